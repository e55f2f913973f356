package policy

import (
	"context"
	"fmt"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// rules cuts the window as the libraries do, perhaps before each request. The presets are made from its settings.
var rules = Step{
	Step:    memory.Step{Name: "rules", BeforeRequest: checkBeforeRequest, Shape: cutItems, AfterTurn: checkAfterTurn},
	Options: ruleFields,
	Words: func(s *memory.Settings) []string {
		isTriggered := s.Preset != "" && s.Trigger != always && s.KeepsByNumber()
		return []string{
			onlyIf(isTriggered && s.Keep.Set, Keep.words(s)),
			onlyIf(s.Trigger != always, Trigger.words(s)),
			onlyIf(s.KeepBy == memory.KeepFlush, "flush "+prose.Number(s.FlushSize())),
		}
	},
	Reason:  rulesReason,
	Remarks: ruleRemarks,
}

// checkBeforeRequest applies the rules if they are due, and then has any summary take in all that is pending.
func checkBeforeRequest(ctx context.Context, roles memory.Roles, m memory.Memory, _ *conversation.Message) (memory.Memory, *memory.Update) {
	if m.Transcript.OpensWithoutInput() && m.WindowStart == 0 {
		m.Bounds = memory.Bounds{SummaryStart: 1, PendingStart: 1, WindowStart: 1}
	}
	check, afterInput, resummarize := m.Settings.Check, m.Transcript[len(m.Transcript)-1].Role == conversation.User, false
	if check == memory.CheckEachRequest || check == memory.CheckInputAndTurn && afterInput {
		m, resummarize = applyRules(m)
	}
	switch {
	case !m.Summarizes():
		return m, nil
	case resummarize:
		return m.WriteAgain(ctx, roles, m.Step(memory.SummaryStep), m.WindowStart)
	}
	return m.Summarize(ctx, roles, m.WindowStart)
}

// cutItems sends the window's first message without the items that are outside the window, and without the results of those.
func cutItems(p memory.Prompt) memory.Plan {
	m, plan := p.Memory, p.Plan
	if m.ItemsCut == 0 {
		return plan
	}
	start := m.WindowStart
	for i, kept := range m.Transcript.WithoutFirstItems(start, m.Transcript.PastResults(start+1), m.ItemsCut) {
		if kept == nil {
			plan = plan.Dropping(start+i, start+i+1, memory.Forgotten)
		} else if kept != m.Transcript[start+i] {
			plan = plan.Replacing(start+i, kept)
		}
	}
	return plan
}

func checkAfterTurn(m memory.Memory) memory.Memory {
	if m.Settings.Check != memory.CheckEachRequest {
		m, _ = applyRules(m)
	}
	return m
}

// applyRules moves the window's start. resummarize is true if the cut falls just after the summary. A summary counts as a message,
// so it is then summarised again by itself.
func applyRules(m memory.Memory) (next memory.Memory, resummarize bool) {
	s := m.Settings
	if s.NeverCuts() || triggerSize(m) < s.Trigger.Value {
		return m, false
	}
	switch s.KeepBy {
	case memory.KeepMessages:
		return keepMessages(m)
	case memory.KeepItems:
		return keepItems(m), false
	case memory.KeepFlush:
		return flushUntilFits(m), false
	}
	return m.CutAt(allowedCut(m, firstThatFits(m, max(0, s.WindowLimit()))), 0), false
}

func keepMessages(m memory.Memory) (next memory.Memory, resummarize bool) {
	start := len(m.Transcript) - m.Settings.Keep.Value
	if start < m.WindowStart {
		return m, false
	}
	start = allowedCut(m, start)
	return m.CutAt(start, 0), start <= m.PendingStart && m.Summary.Text != ""
}

// triggerSize is the size of everything that a cut could remove.
func triggerSize(m memory.Memory) int {
	return m.SizeFrom(m.WindowStart) + sizeOfSummary(m.Settings, m.Summary.Text)
}

// allowedCut moves an index to where a cut may land.
func allowedCut(m memory.Memory, index int) int {
	t := m.Transcript
	switch m.Settings.Cut {
	case memory.CutAtCall:
		return t.BackToCall(index)
	case memory.CutAtUser:
		return t.NextInput(index)
	case memory.CutAtUserOrLast:
		return min(t.NextInput(index), t.Start(t.TurnOf(len(t)-1)))
	}
	return t.PastResults(index)
}

func keepItems(m memory.Memory) memory.Memory {
	t, start, items := m.Transcript, len(m.Transcript), 0
	for start > m.WindowStart && items < m.Settings.Keep.Value {
		start--
		items += t[start].Items()
	}
	// What is cut from inside a message could not be summarised, so a summary takes whole messages.
	if cut := allowedCut(m, start); cut != start || m.Summarizes() {
		return m.CutAt(cut, 0)
	}
	return m.CutAt(start, max(0, items-m.Settings.Keep.Value))
}

// flushUntilFits always leaves the last message.
func flushUntilFits(m memory.Memory) memory.Memory {
	s, t := m.Settings, m.Transcript
	for m.WindowTokens() > s.WindowLimit() {
		start := m.WindowStart
		for removed := 0; removed < s.FlushSize() && start < len(t)-1; start++ {
			removed += s.Size(t[start])
		}
		start = allowedCut(m, start)
		if start <= m.WindowStart {
			break
		}
		m = m.CutAt(start, 0)
	}
	return m
}

func rulesReason(m memory.Memory) string {
	s := m.Settings
	countsMessages := s.KeepsByNumber()
	switch {
	case !s.Trigger.Set:
		return "No trigger is set, and without one the window is never cut"
	case countsMessages && !s.Keep.Set:
		return "No number to keep is set, and without one the window is never cut"
	case countsMessages && s.Trigger.Value > 0:
		trigger := prose.Count(s.Trigger.Value, "token")
		return fmt.Sprintf("From %s on, a check keeps the last %s %s", trigger, prose.Number(s.Keep.Value), s.KeepBy)
	case countsMessages:
		return fmt.Sprintf("A check keeps the last %s %s", prose.Number(s.Keep.Value), s.KeepBy)
	}
	return "A check cuts the window when it is over " + prose.Count(max(0, s.WindowLimit()), "token")
}
