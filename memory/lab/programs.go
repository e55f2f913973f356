package lab

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"memplay/memory"
	"memplay/memory/model/modeltable"
	"memplay/memory/policy"
)

// Program is a coding agent whose users cannot change its code, and so have only its own settings.
type Program struct {
	// Name is that of its logs' format, and Where says where its settings go.
	Name, Where string
	// changes says what those can change.
	changes string
	// smallestWindow is the lowest size, by the provider's count, at which it can be told to compact.
	smallestWindow int
	// window writes the line for that size. Of the other two, either is nil if the program has no such setting.
	window    func(tokens, context int) string
	resultCap func(tokens int) string
	cacheLife func(memory.CacheLife) string
}

// charactersPerToken is about right for code and English.
const charactersPerToken = 4

// programs has their settings as they document them. Claude Code caps each tool in another way, so none of those is tried.
var programs = []*Program{
	{
		Name: "Claude Code", Where: "your shell", changes: "when it compacts and how long its cache lasts", smallestWindow: 100_000,
		window: func(tokens, _ int) string { return fmt.Sprint("export CLAUDE_CODE_AUTO_COMPACT_WINDOW=", tokens) },
		cacheLife: func(life memory.CacheLife) string {
			if life.Duration() == time.Hour {
				return "export ENABLE_PROMPT_CACHING_1H=1"
			}
			return "export FORCE_PROMPT_CACHING_5M=1"
		},
	},
	{
		Name: "Codex", Where: "~/.codex/config.toml", changes: "when it compacts and how it caps results",
		window:    func(tokens, _ int) string { return fmt.Sprint("model_auto_compact_token_limit = ", tokens) },
		resultCap: func(tokens int) string { return fmt.Sprint("tool_output_token_limit = ", tokens) },
	},
	{
		Name: "Gemini CLI", Where: "~/.gemini/settings.json", changes: "when it compacts and how it caps results",
		window: func(tokens, context int) string {
			return fmt.Sprintf(`"model": {"compressionThreshold": %.2f}`, max(0.01, float64(tokens)/float64(cmp.Or(context, 1<<20))))
		},
		resultCap: func(tokens int) string {
			return fmt.Sprintf(`"tools": {"truncateToolOutputThreshold": %d}`, tokens*charactersPerToken)
		},
	},
}

// ProgramOf returns the one that wrote logs of these formats, or nil if they are not all its own.
func ProgramOf(formats []string) *Program {
	if i := slices.IndexFunc(programs, func(p *Program) bool { return slices.Equal(formats, []string{p.Name}) }); i >= 0 {
		return programs[i]
	}
	return nil
}

func (p *Program) axes(w workload, g Grid, start memory.Settings) (axes []axis) {
	if start.Resolved().Summarizer == memory.Builtin {
		axes = append(axes, w.compactions(g, start), numbers(g, policy.Trigger))
	}
	if p.resultCap != nil {
		w.tools = nil // none can be spared
		axes = append(axes, w.caps(g))
	}
	return axes
}

// lines sets the program up for a result. It returns nil if the result has something that no setting gives.
func (p *Program) lines(r Result) (lines []string) {
	s := r.Settings
	if s.Clears() || policy.Results.Get(s) != policy.ResultsAsIs || s.CacheMarks == memory.MarksOn {
		return nil
	}
	if s.Strategy == policy.CompactName {
		if r.PeakInput < p.smallestWindow {
			return nil
		}
		row, _ := modeltable.Of(r.Bill.Models()[0])
		lines = append(lines, p.window((r.PeakInput+500)/1000*1000, row.Context)) // the trigger leaves out what the file lacks
	}
	if limit := policy.ResultCap.Number(&s); limit > 0 && p.resultCap != nil {
		lines = append(lines, p.resultCap(limit))
	}
	if s.CacheLife != "" && p.cacheLife != nil {
		lines = append(lines, p.cacheLife(s.CacheLife))
	}
	return lines
}

// ProgramAdvice is the best that a program's own settings allow.
type ProgramAdvice struct {
	Program string `json:"program"`
	Text    string `json:"text"`
	// Lines are to be set. There are none if no setting passes the tests of a verdict.
	Lines []string `json:"lines"`
}

// ProgramAdvice returns nil unless the conversations are one program's logs, and have been searched.
func (t Tuning) ProgramAdvice() *ProgramAdvice {
	p := t.sweep.Program
	if p == nil || t.sweep.ofProgram.all == nil || !t.ByMoney {
		return nil
	}
	own := t
	own.Results, own.reach = nil, t.sweep.ofProgram
	for _, s := range t.sweep.ofProgram.all {
		if sum := t.sums[s]; sum != nil && p.lines(sum.Result()) != nil {
			own.Results = append(own.Results, sum.Result())
		}
	}
	advice := &ProgramAdvice{Program: p.Name, Lines: []string{}}
	if own.Verdict = own.decide(); !own.Verdict.Switch {
		const text = "%s cannot run a policy of yours. We tried what its own settings can change, which is %s, and none reliably keeps %s for less."
		advice.Text = fmt.Sprintf(text, p.Name, p.changes, t.Aim())
		return advice
	}
	choice := own.Verdict.Choice
	advice.Lines = p.lines(choice)
	const text = "%s cannot run a policy of yours. The best of its own settings would %s and keep %s. " +
		"That is our simulation, which has not been tried against the program. Set in %s:"
	advice.Text = fmt.Sprintf(text, p.Name, t.changeInSpend(t.Current, choice), t.keptOf(choice), p.Where)
	return advice
}
