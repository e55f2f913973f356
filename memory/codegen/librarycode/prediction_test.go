package librarycode

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// predict returns the messages of each request, and the number of summary calls before them.
func predict(ctx context.Context, s memory.Settings, transcript conversation.Transcript) (requests [][]conversation.ChatMessage, summaries int) {
	roles := memtest.Offline().Roles(model.MayCall)
	roles.Writer = fixedSummarizer{}
	m := policy.New(s)
	for range transcript.Turns() {
		turn := m.Record(ctx, roles, transcript, nil).UpdateMemory(ctx, roles)
		for _, r := range turn.MadeRequests() {
			requests = append(requests, turn.RequestPrompt(r).Messages())
			if memory.UpdateBy(memory.SummaryStep, r.Updates).MadeCall() {
				summaries++
			}
		}
		m = turn.After
	}
	return requests, summaries
}

// ownWords are the texts that each side words for itself: a placeholder, a preview's header, and a summary's label with any apology.
var ownWords = regexp.MustCompile(`^(\[(removed|cleared)\]$|\[(Shortened|Trimmed): .*\]\n|` +
	`(This summary stands|Here is a summary).*\n\n(.*too long.*)?)`)

// spell writes a message so that equal ones are equal as text. Of ownWords only the length counts.
func spell(m conversation.ChatMessage) string {
	text := ownWords.ReplaceAllStringFunc(m.Content, func(words string) string {
		return fmt.Sprintf("<%d characters>", utf8.RuneCountInString(words))
	})
	line := fmt.Sprintf("%s %s %q", m.Role, m.CallID, text)
	for _, call := range m.Calls() {
		arguments := []byte(call.Arguments)
		var value any
		if json.Unmarshal(arguments, &value) == nil {
			arguments, _ = json.Marshal(value) // the libraries space it in their own ways
		}
		line += fmt.Sprintf(" %s:%s(%s)", call.ID, call.Name, arguments)
	}
	return line
}

// firstDifference is empty if the requests are the same.
func firstDifference(sent, predicted [][]conversation.ChatMessage) string {
	if len(sent) != len(predicted) {
		return fmt.Sprintf("%d requests were sent, and %d predicted", len(sent), len(predicted))
	}
	for i := range sent {
		if got, want := spellAll(sent[i]), spellAll(predicted[i]); !slices.Equal(got, want) {
			return fmt.Sprintf("request %d was\n%s\nand we predicted\n%s", i+1, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
	return ""
}

func spellAll(messages []conversation.ChatMessage) (lines []string) {
	for _, m := range messages {
		lines = append(lines, spell(m))
	}
	return lines
}
