package policy

import (
	"context"
	"fmt"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

// CompactName is that of the strategy which compacts as coding agents do.
const CompactName = "compact"

// compaction lets the prompt grow to the trigger, so that the cache serves it, and then cuts it down at once.
var compaction = Step{
	Step:    memory.Step{Name: "compaction", BeforeRequest: compactIfDue, Shape: keepTask},
	Options: []*Field{Trigger, Keep.onlyWhen(whenever)},
	Words:   func(s *memory.Settings) []string { return []string{Keep.words(s)} },
	Reason: func(m memory.Memory) string {
		if s := m.Settings; s.Trigger.Set && s.Keep.Set {
			return "Above " + prose.Count(s.Trigger.Value, "token") + ", all but the task and the last " + prose.Count(s.Keep.Value, "message") + " are compacted"
		}
		return "Without a trigger and a number to keep, nothing is compacted"
	},
}

func compactIfDue(ctx context.Context, roles memory.Roles, m memory.Memory, _ *conversation.Message) (memory.Memory, *memory.Update) {
	s, t := m.Settings, m.Transcript
	if size := sizeAsSent(m); s.Trigger.Set && s.Keep.Set && size > s.Trigger.Value {
		// If what is kept nearly fills the trigger, compacting at every request would gain little and pay for a summary each time.
		if cut := m.CutAt(t.BackToCall(max(0, len(t)-s.Keep.Value)), 0); 4*(size-sizeAsSent(cut)) >= s.Trigger.Value {
			m = cut
		}
	}
	return m.Summarize(ctx, roles, m.WindowStart)
}

// keepTask sends the message that opened the turn of the latest compaction. It stays in later turns, so that their prompts start alike.
// If it came beside a tool's result, as a reminder does, the message that began that run of calls is sent too.
func keepTask(p memory.Prompt) memory.Plan {
	m := p.Memory
	if m.Summary.Text == "" || m.Summary.Edited {
		return p.Plan
	}
	t := m.Transcript
	input := t.Start(t.TurnOf(m.Summary.WrittenAt - 1))
	task := input
	for task > 0 && t[task-1].Role == conversation.Tool {
		task = t.Start(t.TurnOf(task - 1))
	}
	return p.Plan.Keeping(task, min(task+1, m.PendingStart)).Keeping(input, min(input+1, m.PendingStart))
}

// ContinuesConversation reports whether an application would ask for its summaries at the end of the conversation itself,
// so that those calls read the provider's cache.
func ContinuesConversation(s *memory.Settings) bool {
	return s.Strategy == CompactName && s.Summarizer == s.Model
}

// CompactionPrompt is the message with which it asks.
func CompactionPrompt(s *memory.Settings) string {
	const prompt = "Summarise our conversation so far in at most %d words, for yourself to go on from. Keep the goal, the decisions, " +
		"what is done and what is left, and every name, path and number that you may need. Call no tool, and answer with the summary only."
	return fmt.Sprintf(prompt, wordsIn(s.SummaryLimit))
}
