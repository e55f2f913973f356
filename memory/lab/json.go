package lab

import (
	"encoding/json"
	"slices"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/policy"
)

// ReplayJSON is the output of replay --json.
type ReplayJSON struct {
	Settings *memory.Settings `json:"settings"`
	Turns    []TurnJSON       `json:"turns"`
	Probes   []ProbeResult    `json:"probes"`
	Totals   Totals           `json:"totals"`
	cost.JSON
	Recorded *cost.RecordedJSON `json:"recorded,omitempty"`
	// Format is for the caller to set: the name of the one that the file was read as.
	Format string `json:"format,omitempty"`
}

// TurnJSON is a turn as the command line and the HTTP API both report it.
type TurnJSON struct {
	Turn     int           `json:"turn"`
	Input    string        `json:"input"`
	Reply    string        `json:"reply"`
	Prompt   promptJSON    `json:"prompt"`
	Memory   MemoryJSON    `json:"memory"`
	Calls    []callJSON    `json:"calls"`
	Requests []requestJSON `json:"requests"`
	Recall   *recallJSON   `json:"recall,omitempty"`
	Steps    []stepJSON    `json:"steps,omitempty"`
	Warning  string        `json:"warning,omitempty"`
	Notice   string        `json:"notice,omitempty"`
}

type promptJSON struct {
	Tokens    int                        `json:"tokens"`
	Parts     memory.Parts               `json:"parts"`
	Estimated bool                       `json:"estimated,omitempty"`
	Text      string                     `json:"text,omitempty"`
	Messages  []conversation.ChatMessage `json:"messages,omitempty"`
	Tools     json.RawMessage            `json:"tools,omitempty"`
}

// MemoryJSON is a state of memory. Its four counts of messages add up to the transcript.
type MemoryJSON struct {
	WindowMessages     int          `json:"window_messages"`
	WindowTokens       int          `json:"window_tokens"`
	Summary            string       `json:"summary"`
	SummaryTokens      int          `json:"summary_tokens"`
	SummaryCut         bool         `json:"summary_cut,omitempty"`
	SummaryCopies      bool         `json:"summary_copies,omitempty"`
	SummarizedMessages int          `json:"summarized_messages"`
	PendingMessages    int          `json:"pending_messages"`
	ForgottenMessages  int          `json:"forgotten_messages"`
	Entities           []entityJSON `json:"entities,omitempty"`
	// Chat counts a person's chats from 1, and is 0 until there is a second.
	Chat int `json:"chat,omitempty"`
	// Saved is only in a session, and in the last turn of a replay.
	Saved []savedJSON `json:"saved,omitempty"`
}

// savedJSON is a saved memory. Message and ChangedBy are the indexes of messages.
type savedJSON struct {
	Subject   string            `json:"subject"`
	Attribute string            `json:"attribute"`
	Text      string            `json:"text"`
	Speaker   conversation.Role `json:"speaker"`
	Message   int               `json:"message"`
	SaidOn    time.Time         `json:"said_on,omitzero"`
	ChangedBy int               `json:"changed_by,omitempty"`
	Until     time.Time         `json:"until,omitzero"`
	Edited    bool              `json:"edited,omitempty"`
}

// WithSaved adds the memories that m's policy holds, the oldest first. inFile gives a message's index in its file, and may be nil.
func (j MemoryJSON) WithSaved(m memory.Memory, inFile func(int) int) MemoryJSON {
	if inFile == nil {
		inFile = func(index int) int { return index }
	}
	all := policy.Memories(m)
	for one := range policy.HeldMemories(m) {
		out := savedJSON{
			Subject: one.Subject, Attribute: one.Attribute, Text: one.Dated(), Speaker: one.Speaker, Message: inFile(one.Source),
			SaidOn: one.SaidOn, Edited: one.IsEdited,
		}
		if one.IsEnded {
			out.ChangedBy, out.Until = inFile(all.Get(one.EndedBy).Source), one.Until
		}
		j.Saved = append(j.Saved, out)
	}
	slices.Reverse(j.Saved)
	return j
}

type entityJSON struct {
	Name string `json:"name"`
	Note string `json:"note"`
	Turn int    `json:"turn"`
}

type recallJSON struct {
	Method     memory.Retrieval   `json:"method"`
	Searched   int                `json:"searched"`
	Candidates []memory.Candidate `json:"candidates"`
}

type stepJSON struct {
	Thought     string `json:"thought"`
	Action      string `json:"action"`
	Input       string `json:"input"`
	Observation string `json:"observation"`
	Prompt      string `json:"prompt,omitempty"`
}

type callJSON struct {
	Purpose      memory.Purpose     `json:"purpose"`
	Model        string             `json:"model"`
	InputTokens  int                `json:"input_tokens"`
	OutputTokens int                `json:"output_tokens"`
	Cached       bool               `json:"cached"`
	Usage        conversation.Usage `json:"usage,omitzero"`
	Milliseconds int64              `json:"milliseconds,omitempty"`
	Error        string             `json:"error,omitempty"`
	Attempts     int                `json:"attempts,omitempty"`
}

// JSON reports the replay, with the text of each prompt if that is asked for.
func (r *Replay) JSON(prices cost.Prices, withPrompts bool) ReplayJSON {
	out := ReplayJSON{
		Settings: r.Memory.Settings, Probes: append([]ProbeResult{}, r.Probes...), Totals: r.Result.Totals,
		JSON: prices.Report(r.Result.Estimate), Recorded: prices.Accuracy(r.Audit).JSON(),
	}
	for i, f := range r.Facts {
		if f.At != 0 {
			out.Probes[i].At = new(r.InFile(f.At))
		}
	}
	for i, turn := range r.Turns {
		out.Turns = append(out.Turns, ReportTurn(turn, withPrompts, r.recording.Sources))
		for j, request := range r.Costs[i].Requests {
			out.Turns[i].Requests[j].addEstimate(request)
		}
		if i == len(r.Turns)-1 {
			out.Turns[i].Memory = out.Turns[i].Memory.WithSaved(r.Memory, r.InFile)
		}
	}
	return out
}

// ReportTurn reports a turn, with the text of its prompt if that is asked for. sources is nil if its indexes are those of the file.
func ReportTurn(t memory.Turn, withPrompt bool, sources []int) TurnJSON {
	out := TurnJSON{
		Turn: t.Number(), Input: t.Input().Content, Reply: t.After.Transcript.ReplyText(t.Number()),
		Requests: reportRequests(t, withPrompt, sources), Calls: []callJSON{},
		Prompt: promptJSON{Tokens: t.LastRequest().Parts.Total(), Parts: t.LastRequest().Parts, Estimated: t.Before.Settings.Estimated()},
		Memory: ReportMemory(t.After), Warning: policy.Warning(t), Notice: t.Notice(),
	}
	if withPrompt {
		prompt := t.Prompt()
		out.Prompt.Text, out.Prompt.Messages = prompt.Text(), prompt.Messages()
		out.Prompt.Tools = json.RawMessage(prompt.Tools())
	}
	if r := policy.RecallIn(t.Lookups); r != nil {
		out.Recall = &recallJSON{Method: r.Method, Searched: r.Searched, Candidates: append([]memory.Candidate{}, r.Candidates...)}
	}
	for i, step := range t.AgentSteps {
		out.Steps = append(out.Steps, stepJSON{
			Thought: step.Thought, Action: step.Action, Input: step.Input, Observation: step.Observation,
		})
		if withPrompt {
			out.Steps[i].Prompt = t.AgentPrompt(i).Text()
		}
	}
	for _, c := range t.LiveCalls() {
		call := callJSON{
			Purpose: c.Purpose, Model: c.Model, InputTokens: c.InputTokens, OutputTokens: c.OutputTokens,
			Cached: c.Cached, Usage: c.Usage, Error: c.Failure,
		}
		if c.Retried != nil {
			call.Attempts = len(c.Attempts())
		}
		// Without a time, a replay that calls no real model gives the same bytes on every run.
		if c.Model != memory.Builtin && !c.Cached {
			call.Milliseconds = c.Took.Milliseconds()
		}
		out.Calls = append(out.Calls, call)
	}
	return out
}

// ReportMemory reports a state of memory.
func ReportMemory(m memory.Memory) MemoryJSON {
	var entities []entityJSON
	for _, e := range policy.Entities(m) {
		entities = append(entities, entityJSON{Name: e.Name, Note: e.Versions[0].Text, Turn: e.Versions[0].Turn})
	}
	chat := 0
	if m.Transcript.HasChats() {
		chat = m.Transcript.ChatNumber()
	}
	return MemoryJSON{
		Entities: entities, Chat: chat,
		WindowMessages: len(m.Window()), WindowTokens: m.WindowTokens(),
		Summary: m.Summary.Text, SummaryTokens: m.SummaryTokens(), SummaryCopies: policy.SummaryCopies(m),
		SummaryCut:         m.Summary.Dropped != "",
		SummarizedMessages: m.SummarizedCount(), PendingMessages: m.PendingCount(), ForgottenMessages: m.SummaryStart,
	}
}
