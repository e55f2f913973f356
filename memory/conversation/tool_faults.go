package conversation

import (
	"encoding/json"
	"slices"

	"memplay/memory/text/prose"
)

// ToolFaults counts what a provider would refuse in some messages. Such messages are kept, since applications do record them.
type ToolFaults struct {
	ResultsWithoutCall, CallsWithoutResult int
	// RepeatedIDs counts the calls whose id an earlier call has.
	RepeatedIDs  int
	BadArguments int
}

// FindToolFaults checks messages in the order in which a provider would read them.
func FindToolFaults(messages []ChatMessage) (f ToolFaults) {
	seen := map[string]bool{}
	for _, group := range toolGroups(messages) {
		calls, results := unpaired(group)
		f.CallsWithoutResult += len(calls)
		f.ResultsWithoutCall += len(results)
		for _, call := range group[0].Calls() {
			if seen[call.ID] {
				f.RepeatedIDs++
			}
			seen[call.ID] = true
			if !call.IsFreeText && !json.Valid([]byte(call.Arguments)) {
				f.BadArguments++
			}
		}
	}
	return f
}

// toolGroups splits messages so that each stands with the results that follow it.
func toolGroups(messages []ChatMessage) (groups [][]ChatMessage) {
	for from := 0; from < len(messages); {
		to := from + 1
		for to < len(messages) && messages[to].Role == Tool {
			to++
		}
		groups = append(groups, messages[from:to])
		from = to
	}
	return groups
}

// UnpairedIDs lists those of the calls and the results that lack their other half.
func UnpairedIDs(messages []ChatMessage) (ids []string) {
	for _, group := range toolGroups(messages) {
		calls, results := unpaired(group)
		ids = append(append(ids, calls...), results...)
	}
	return ids
}

// unpaired returns ids.
func unpaired(group []ChatMessage) (calls, results []string) {
	for _, call := range group[0].Calls() {
		calls = append(calls, call.ID)
	}
	for _, m := range group {
		if m.Role != Tool {
			continue
		}
		if i := slices.Index(calls, m.CallID); i >= 0 {
			calls = slices.Delete(calls, i, i+1)
		} else {
			results = append(results, m.CallID)
		}
	}
	return calls, results
}

// Sentences has one for each kind of fault that there is.
func (f ToolFaults) Sentences() (sentences []string) {
	add := func(n int, noun, rest string) {
		if n > 0 {
			sentences = append(sentences, "It has "+prose.Count(n, noun)+rest)
		}
	}
	add(f.ResultsWithoutCall, "tool result", " with no call just before it. Providers refuse a prompt that holds one.")
	add(f.CallsWithoutResult, "tool call", " with no result. Providers refuse a prompt that holds one.")
	add(f.RepeatedIDs, "tool call", " with the id of an earlier one. Some providers refuse a prompt that holds both.")
	add(f.BadArguments, "tool call", " whose arguments are not JSON. Providers that parse them refuse the prompt.")
	return sentences
}
