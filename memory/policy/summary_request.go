package policy

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
)

// There is no worked example, because small models copy one into the summary as if it had happened.
const defaultSummaryPrompt = `Update the summary of a conversation so that it also covers the new lines. Keep every name, ` +
	`number, date, preference and decision, and who said it. If a fact changed, keep the new one. ` +
	`Leave out small talk and add nothing of your own. Write in the language of the conversation, in at most {max_words} words, ` +
	`and answer with the summary only.

Summary so far:
"""
{summary}
"""

New lines:
"""
{new_lines}
"""

Updated summary:`

func adjustSummaryRequest(m memory.Memory, r memory.WriteRequest) memory.WriteRequest {
	if m.Settings.SummaryReads > 0 && m.ActsBeforeRequests() {
		whole := memory.Update{From: r.From, Previous: r.Previous}
		r = newestPart(r)
		if r.Previous == "" && r.From == len(r.History) && isCutShort(r, whole) {
			r.Instead = tooLongText
		}
	}
	r.Key = []string{m.Settings.SummaryPrompt, r.Previous}
	return r
}

// newestPart keeps what the summariser may read, from the first user's message in it. The old summary counts as one of those,
// and one that overflows is read only as far back as its lines fit.
func newestPart(r memory.WriteRequest) memory.WriteRequest {
	s, t := r.Settings, r.History
	sizeFrom := memory.Memory{Policy: memory.Policy{Settings: s}, Transcript: t}.SizeFrom
	from := r.From + sort.Search(len(t)-r.From, func(i int) bool { return sizeFrom(r.From+i) <= s.SummaryReads })
	tokensLeft := s.SummaryReads - sizeFrom(from)
	if from == r.From {
		if r.Previous != "" && sizeOfSummary(s, r.Previous) > tokensLeft {
			r.Previous = lastLinesWithin(s, r.Previous, tokensLeft)
		}
	} else {
		r.Previous = ""
		if overflowing := t[from-1]; overflowing.Role == conversation.User {
			if lastLines := lastLinesWithin(s, overflowing.Content, tokensLeft); lastLines != "" {
				r.From, r.Skipped = from-1, len(overflowing.Content)-len(lastLines)
				return r
			}
		}
	}
	if r.Previous == "" {
		r.From = t.NextInput(from)
	}
	return r
}

func lastLinesWithin(s *memory.Settings, text string, limit int) string {
	lines := slices.Collect(strings.Lines(text))
	from := func(i int) string { return strings.Join(lines[i:], "") }
	return from(sort.Search(len(lines), func(i int) bool { return s.SizeOfText(conversation.User, from(i)) <= limit }))
}

// isCutShort reports whether a request lacks some of what its update stands for.
func isCutShort(r memory.WriteRequest, u memory.Update) bool {
	return r.From > u.From || r.Skipped > 0 || r.Previous != u.Previous
}

func summaryPrompt(r memory.WriteRequest) string {
	return strings.Join(aroundLines(r), strings.TrimSuffix(conversation.AsLines(r.Read()), "\n"))
}

// userLinesPlace stands in a summary prompt for what the user said in the new messages, with no labels and no replies.
const userLinesPlace = "{user_lines}"

// SummaryTemplate is the summary prompt with a place for both {summary} and {new_lines}, and with {max_words} filled in.
// It is for exported code, whose libraries have nothing like {user_lines}, so {new_lines} takes that place too.
func SummaryTemplate(s *memory.Settings) string {
	return strings.ReplaceAll(wholeSummaryPrompt(s), userLinesPlace, "{new_lines}")
}

// SummarizesUserOnly reports whether the summary prompt has {user_lines} in it.
func SummarizesUserOnly(s *memory.Settings) bool {
	return strings.Contains(s.SummaryPrompt, userLinesPlace)
}

func wholeSummaryPrompt(s *memory.Settings) string {
	template := s.SummaryPrompt
	if !strings.Contains(template, "{summary}") {
		template += "\n\nSummary so far:\n{summary}"
	}
	if !strings.Contains(template, "{new_lines}") && !SummarizesUserOnly(s) {
		template += "\n\nNew lines:\n{new_lines}"
	}
	return strings.ReplaceAll(template, "{max_words}", strconv.Itoa(wordsIn(s.SummaryLimit)))
}

// aroundLines returns the filled-in prompt, split wherever the new lines go.
func aroundLines(r memory.WriteRequest) []string {
	pieces := strings.Split(wholeSummaryPrompt(r.Settings), "{new_lines}")
	for i, piece := range pieces {
		if strings.Contains(piece, userLinesPlace) {
			pieces[i] = strings.NewReplacer("{summary}", r.Previous, userLinesPlace, userLines(r)).Replace(piece)
		} else {
			pieces[i] = strings.ReplaceAll(piece, "{summary}", r.Previous)
		}
	}
	return pieces
}

func userLines(r memory.WriteRequest) string {
	var said []string
	for _, m := range r.Read() {
		if m.Role == conversation.User {
			said = append(said, m.Content)
		}
	}
	return strings.Join(said, " ")
}

// wordsIn leaves some slack under a cap: a word is about 1.3 tokens.
func wordsIn(tokens int) int { return tokens * 2 / 3 }

// summaryPromptTokens adds up cached counts. That of the last new line includes the line break after it.
func summaryPromptTokens(r memory.WriteRequest) int {
	enc, total := r.Settings.Encoding, r.Settings.OneMessage("")
	newLines := r.History.TokensFrom(r.From, enc, conversation.Line)
	if r.Skipped > 0 {
		newLines += r.Read()[0].Count(enc, conversation.Line) - r.History[r.From].Count(enc, conversation.Line)
	}
	for i, piece := range aroundLines(r) {
		if i > 0 {
			total += newLines
			piece = strings.TrimPrefix(piece, "\n")
		}
		total += enc.CountLines(piece)
	}
	return total
}
