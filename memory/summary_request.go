package memory

import (
	"slices"
	"sort"
	"strconv"
	"strings"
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

// SummaryRequest asks for some messages to be folded into a summary.
type SummaryRequest struct {
	Settings *Settings
	Previous string
	// History ends with the messages to fold, which start at From.
	History Transcript
	From    int
	// Skipped is how many bytes at the start of that message the summariser may not read.
	Skipped int
}

// Request returns the request behind a version of m's summary.
func (m Memory) Request(s *Summary) SummaryRequest {
	r := SummaryRequest{Settings: m.Settings, Previous: s.Previous, History: m.Transcript[:s.To], From: s.From}
	if m.Settings.SummaryReads > 0 && m.Strategy().ByRules {
		return r.newestPart()
	}
	return r
}

// newestPart keeps what the summariser may read, from the first user's message in it. The old summary counts as one of those,
// and one that overflows is read only as far back as its lines fit.
func (r SummaryRequest) newestPart() SummaryRequest {
	s, t := r.Settings, r.History
	sizeFrom := Memory{Settings: s, Transcript: t}.SizeFrom
	from := r.From + sort.Search(len(t)-r.From, func(i int) bool { return sizeFrom(r.From+i) <= s.SummaryReads })
	tokensLeft := s.SummaryReads - sizeFrom(from)
	if from == r.From {
		if r.Previous != "" && s.sizeOfSummary(r.Previous) > tokensLeft {
			r.Previous = s.lastLinesWithin(r.Previous, tokensLeft)
		}
	} else {
		r.Previous = ""
		if overflowing := t[from-1]; overflowing.Role == User {
			if lastLines := s.lastLinesWithin(overflowing.Content, tokensLeft); lastLines != "" {
				r.From, r.Skipped = from-1, len(overflowing.Content)-len(lastLines)
				return r
			}
		}
	}
	if r.Previous == "" {
		r.From = t.nextInput(from)
	}
	return r
}

func (s *Settings) lastLinesWithin(text string, limit int) string {
	lines := slices.Collect(strings.Lines(text))
	from := func(i int) string { return strings.Join(lines[i:], "") }
	return from(sort.Search(len(lines), func(i int) bool { return s.sizeOfText(User, from(i)) <= limit }))
}

func (r SummaryRequest) isEmpty() bool { return r.Previous == "" && r.From == len(r.History) }

// isCutShortOf reports whether the request lacks some of what the version stands for.
func (r SummaryRequest) isCutShortOf(s *Summary) bool {
	return r.From > s.From || r.Skipped > 0 || r.Previous != s.Previous
}

// Folded returns the messages to fold.
func (r SummaryRequest) Folded() []*Message {
	if r.Skipped == 0 {
		return r.History[r.From:]
	}
	first := r.History[r.From]
	return append([]*Message{NewMessage(first.Role, first.Content[r.Skipped:])}, r.History[r.From+1:]...)
}

// Messages is what a real model is sent. The lines are quoted inside one user message,
// because a model that is handed chat turns goes on with the chat.
func (r SummaryRequest) Messages() []ChatMessage {
	return []ChatMessage{{Role: User, Content: strings.Join(r.aroundLines(), strings.TrimSuffix(quoteLines(r.Folded()), "\n"))}}
}

// userLinesPlace stands in a summary prompt for what the user said in the new messages, with no labels and no replies.
const userLinesPlace = "{user_lines}"

// SummaryTemplate is the summary prompt with a place for both {summary} and {new_lines}, and with {max_words} filled in.
// It is for exported code, whose libraries have nothing like {user_lines}, so {new_lines} takes that place too.
func (s *Settings) SummaryTemplate() string {
	return strings.ReplaceAll(s.wholeSummaryPrompt(), userLinesPlace, "{new_lines}")
}

// SummarizesUserOnly reports whether the summary prompt has {user_lines} in it.
func (s *Settings) SummarizesUserOnly() bool {
	return strings.Contains(s.SummaryPrompt, userLinesPlace)
}

func (s *Settings) wholeSummaryPrompt() string {
	template := s.SummaryPrompt
	if !strings.Contains(template, "{summary}") {
		template += "\n\nSummary so far:\n{summary}"
	}
	if !strings.Contains(template, "{new_lines}") && !s.SummarizesUserOnly() {
		template += "\n\nNew lines:\n{new_lines}"
	}
	return strings.ReplaceAll(template, "{max_words}", strconv.Itoa(wordsIn(s.SummaryLimit)))
}

// aroundLines returns the filled-in prompt, split wherever the new lines go.
func (r SummaryRequest) aroundLines() []string {
	pieces := strings.Split(r.Settings.wholeSummaryPrompt(), "{new_lines}")
	for i, piece := range pieces {
		if strings.Contains(piece, userLinesPlace) {
			pieces[i] = strings.NewReplacer("{summary}", r.Previous, userLinesPlace, r.userLines()).Replace(piece)
		} else {
			pieces[i] = strings.ReplaceAll(piece, "{summary}", r.Previous)
		}
	}
	return pieces
}

func (r SummaryRequest) userLines() string {
	var said []string
	for _, m := range r.Folded() {
		if m.Role == User {
			said = append(said, m.Content)
		}
	}
	return strings.Join(said, " ")
}

func quoteLines(messages []*Message) string {
	var lines strings.Builder
	for _, m := range messages {
		lines.WriteString(m.text(line))
	}
	return lines.String()
}

// wordsIn leaves some slack under a cap: a word is about 1.3 tokens.
func wordsIn(tokens int) int { return tokens * 2 / 3 }

// Sampling leaves room above the cap, so that a summary is cut at a sentence end by us.
func (r SummaryRequest) Sampling() Sampling {
	return r.Settings.memorySampling(4 * r.Settings.SummaryLimit)
}

// Fills reports whether a text is as long as the summary may be, so that nothing is lost if it was broken off there.
func (r SummaryRequest) Fills(text string) bool {
	return r.Settings.Encoding.CountLines(text) >= r.Settings.SummaryLimit
}

// memorySampling always leaves a reasoning model some room to think first.
func (s *Settings) memorySampling(tokens int) Sampling {
	return Sampling{
		MaxTokens: max(1024, tokens), LowEffort: true,
		Temperature: s.SummaryTemperature, TopP: s.SummaryTopP, TopK: s.SummaryTopK,
	}
}

// tokens adds up cached counts. That of the last new line includes the line break after it.
func (r SummaryRequest) tokens() int {
	enc, total := r.Settings.Encoding, r.Settings.Counting.envelope()+replyPrimer
	newLines := r.History.tokensFrom(r.From, enc, line)
	if r.Skipped > 0 {
		newLines += r.Folded()[0].count(enc, line) - r.History[r.From].count(enc, line)
	}
	for i, piece := range r.aroundLines() {
		if i > 0 {
			total += newLines
			piece = strings.TrimPrefix(piece, "\n")
		}
		total += enc.CountLines(piece)
	}
	return total
}
