package lessons

import (
	"context"
	"math"
	"slices"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/lab/experiment"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// moment is a chat as conditions see it.
type moment struct {
	ctx          context.Context
	chats        *chat.Service
	chat, before *chat.Chat
	// asked is a question whose prompt stands in for the one that was sent last, or is empty.
	asked string
	// isOfReply is true if a setting counts only if the last reply had it too.
	isOfReply bool
}

func (at moment) last() memory.Turn {
	if t := at.chat.Last(); t != nil {
		return *t
	}
	return memory.Turn{}
}

func (at moment) prompt() memory.Prompt {
	switch {
	case at.asked != "":
		return experiment.TimelineOf(at.chats, at.chat).PromptFor(at.ctx, at.chat.Memory, conversation.NewMessage(conversation.User, at.asked))
	case at.chat.Last() == nil:
		return at.chat.Memory.Preview()
	}
	return at.last().Prompt()
}

// inPrompt returns the text of some parts of the prompt.
func inPrompt(parts ...memory.Part) func(moment) []string {
	return func(at moment) (texts []string) {
		for piece := range at.prompt().Pieces() {
			if slices.Contains(parts, piece.Part) {
				texts = append(texts, piece.Text)
			}
		}
		return texts
	}
}

// places are what "has" and "lacks" look in. The window, its oldest message, the summary and the notes are as they stand now.
var places = map[string]func(moment) []string{
	"prompt": inPrompt(append(
		policy.LayerParts(), memory.PartSummary, memory.PartPending, memory.PartWindow, memory.PartCalls, memory.PartResults, memory.PartCleared,
	)...),
	"recall": inPrompt(policy.PartRecall),
	"window": func(at moment) (texts []string) {
		for _, m := range at.chat.Memory.Window() {
			texts = append(texts, m.Content)
		}
		return texts
	},
	"oldest": func(at moment) (texts []string) {
		window := at.chat.Memory.Window()
		if len(window) > 0 {
			texts = append(texts, window[0].Content)
		}
		return texts
	},
	"summary": func(at moment) []string { return []string{at.chat.Memory.Summary.Text} },
	"notes": func(at moment) (texts []string) {
		for _, e := range policy.Entities(at.chat.Memory) {
			texts = append(texts, e.Name+": "+e.Versions[0].Text)
		}
		return texts
	},
	"profile":    inPrompt(policy.PartProfile),
	"past_chats": inPrompt(policy.PartPastChats),
	"saved": func(at moment) (texts []string) {
		for one := range policy.HeldMemories(at.chat.Memory) {
			texts = append(texts, one.Dated())
		}
		return texts
	},
	"messages": func(at moment) (texts []string) {
		for _, m := range at.chat.Memory.Transcript {
			texts = append(texts, m.Content)
		}
		return texts
	},
	"input": inPrompt(memory.PartInput),
	"reply": func(at moment) []string {
		if at.chat.Last() == nil {
			return nil
		}
		return []string{at.last().Reply().Content}
	},
	"search": func(at moment) (texts []string) {
		for _, step := range at.last().AgentSteps {
			texts = append(texts, step.Input)
		}
		return texts
	},
}

// overCalls adds something up over the calls of the chat's turns.
func overCalls(of func(memory.Call) int) func(moment) int {
	return func(at moment) (total int) {
		for _, t := range at.chat.History {
			for _, call := range t.Calls() {
				total += of(call.Call)
			}
		}
		return total
	}
}

// replayed adds up the chat's messages from turn 1, under its settings or with full history. It calls no real model.
func (at moment) replayed(fullHistory bool) lab.Result {
	settings := at.chat.Settings
	if fullHistory {
		settings = policy.FullHistory(settings)
	}
	// The replayer has no scheduler: a lesson's chat is short, and its guide must not wait behind a sweep.
	replayer := lab.NewReplayer(at.chat.Memory.Transcript, nil, at.chats.Client(at.chat))
	replayer.Edit = at.chat.Edit()
	// The error is ignored: it means that the request has ended, so nobody will read the result.
	replay, _ := replayer.Replay(at.ctx, settings, model.CacheOnly, nil)
	return replay.Result
}

var figures = map[string]func(moment) int{
	"turns":              func(at moment) int { return len(at.chat.History) },
	"requests":           func(at moment) int { return at.chat.Memory.Transcript.Requests() },
	"transcript_tokens":  func(at moment) int { return at.chat.Memory.SizeFrom(0) },
	"schema_tokens":      func(at moment) int { return at.prompt().Parts.Of(memory.PartSchemas) },
	"result_tokens":      func(at moment) int { return at.prompt().Parts.Of(memory.PartResults) },
	"cleared_results":    func(at moment) int { return len(at.prompt().Cleared(0)) },
	"prompt_tokens":      func(at moment) int { return at.prompt().Parts.Total() },
	"full_prompt_tokens": func(at moment) int { return at.last().LastRequest().FullHistory },
	"next_tokens":        func(at moment) int { return at.chat.Memory.Preview().Parts.Total() },
	"window_tokens":      func(at moment) int { return at.chat.Memory.WindowTokens() },
	"window_messages":    func(at moment) int { return len(at.chat.Memory.Window()) },
	"summary_tokens":     func(at moment) int { return at.chat.Memory.SummaryTokens() },
	"calls":              overCalls(func(memory.Call) int { return 1 }),
	"input_tokens":       overCalls(func(c memory.Call) int { return c.InputTokens }),
	"output_tokens":      overCalls(func(c memory.Call) int { return c.OutputTokens }),
	"total_tokens":       overCalls(memory.Call.Tokens),
	"replay_tokens":      func(at moment) int { return at.replayed(false).Tokens() },
	"full_input_tokens":  func(at moment) int { return at.replayed(true).InputTokens },
	"full_output_tokens": func(at moment) int { return at.replayed(true).OutputTokens },
	"full_tokens":        func(at moment) int { return at.replayed(true).Tokens() },
	"replay_cost":        func(at moment) int { return dollarsForMany(at.replayed(false)) },
	"full_cost":          func(at moment) int { return dollarsForMany(at.replayed(true)) },
	"cached_percent":     func(at moment) int { return at.replayed(false).Bill.Tokens().ReadPercent() },
}

// dollarsForMany is the estimated cost of 100,000 such chats at listed prices, which is a whole number that tells small savings apart.
func dollarsForMany(r lab.Result) int { return int(math.Round(100_000 * cost.Prices{}.Cost(r.Bill))) }
