package lab

import (
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/policy"
)

// requestJSON is one request of a turn. Its indexes count in the file's own list of messages.
type requestJSON struct {
	Message      int          `json:"message"`
	PromptTokens int          `json:"prompt_tokens"`
	WindowStart  int          `json:"window_start"`
	Cleared      []int        `json:"cleared"`
	Summarized   bool         `json:"summarized"`
	TextCut      bool         `json:"text_cut,omitempty"`
	Parts        memory.Parts `json:"parts"`
	Remarks      []string     `json:"remarks,omitempty"`
	// Recorded is the usage that the file has for the request, as its application made it.
	Recorded conversation.Usage `json:"recorded_usage,omitzero"`
	// EstimatedInput is the prompt as its provider would count it. It and Cache are there only in a replay.
	EstimatedInput int        `json:"estimated_input_tokens,omitempty"`
	Cache          *cacheJSON `json:"cache,omitempty"`
	// Messages is there only if prompts are asked for.
	Messages []conversation.ChatMessage `json:"messages,omitempty"`
}

type cacheJSON struct {
	Read    int       `json:"read"`
	Written int       `json:"written"`
	Miss    cost.Miss `json:"miss"`
	// Explanation says in a sentence why it missed.
	Explanation string `json:"explanation,omitempty"`
}

func (r *requestJSON) addEstimate(e *cost.Request) {
	r.EstimatedInput = e.Tokens.Input()
	r.Cache = &cacheJSON{Read: e.Tokens[cost.Read], Written: e.Tokens.Writes(), Miss: e.Miss, Explanation: e.Explanation()}
}

// reportRequests takes nil for sources if the transcript's indexes are the file's.
func reportRequests(t memory.Turn, withPrompts bool, sources []int) []requestJSON {
	inFile := func(index int) int {
		if sources == nil {
			return index
		}
		return sources[index]
	}
	reports := []requestJSON{}
	for _, r := range t.MadeRequests() {
		report := requestJSON{
			Message: inFile(r.Message), PromptTokens: r.Parts.Total(), WindowStart: inFile(r.PendingStart), Cleared: []int{},
			Summarized: t.SummarizedBefore(r), TextCut: r.ItemsCut > 0, Parts: r.Parts, Remarks: policy.Remarks(t, r),
			Recorded: t.After.Transcript[r.Message].Usage,
		}
		if r.Parts.Of(memory.PartCleared) > 0 {
			for _, index := range t.RequestPrompt(r).Cleared(0) {
				report.Cleared = append(report.Cleared, inFile(index))
			}
			report.Cleared = slices.Compact(report.Cleared) // one message of a file may hold several results
		}
		if withPrompts {
			report.Messages = t.RequestPrompt(r).Messages()
		}
		reports = append(reports, report)
	}
	return reports
}
