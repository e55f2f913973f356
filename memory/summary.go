package memory

import (
	"context"
	"errors"
	"sort"
	"strings"
	"time"

	"memplay/memory/text/prose"
)

// Summary is one version of the moving summary, with how it came to be.
type Summary struct {
	Text string `json:"text"`
	// Dropped is the end of what was written, if it had to be cut to the cap.
	Dropped string `json:"dropped,omitempty"`
	// Previous is the version before, into which the messages [From, To) were folded.
	Previous string `json:"previous,omitempty"`
	From     int    `json:"from"`
	To       int    `json:"to"`
	Call     Call   `json:"call,omitzero"`
	Edited   bool   `json:"edited,omitempty"` // by hand, so with no call
	Inline   bool   `json:"inline,omitempty"` // written with a reply, whose call this is
	// WrittenAt is how many messages the transcript had then.
	WrittenAt int `json:"written_at,omitempty"`
}

// Failed reports whether the call gave no usable summary.
func (s *Summary) Failed() bool { return s.Call.Failure != "" }

// MadeCall reports whether a model was asked for this version. s may be nil.
func (s *Summary) MadeCall() bool { return s != nil && s.Call != Call{} }

// tooLongText is the summary when the summariser may read none of the messages. It is as long as LangChain's.
const tooLongText = "(The earlier messages were too long to condense)"

// foldPending is Fold for all that is pending. With resummarize it makes the call even if nothing is.
func (m Memory) foldPending(ctx context.Context, model Summarizer, resummarize bool) (Memory, *Summary) {
	if resummarize {
		return m.fold(ctx, model, m.WindowStart)
	}
	return m.Fold(ctx, model, m.WindowStart)
}

// Fold makes one call that adds the messages up to index to to the summary.
// It returns the attempt, or nil if no call was made. A failed attempt leaves memory as it was.
func (m Memory) Fold(ctx context.Context, model Summarizer, to int) (Memory, *Summary) {
	if to <= m.PendingStart {
		return m, nil
	}
	return m.fold(ctx, model, to)
}

func (m Memory) fold(ctx context.Context, model Summarizer, to int) (Memory, *Summary) {
	next := &Summary{Previous: m.Summary.Text, From: m.PendingStart, To: to, WrittenAt: len(m.Transcript)}
	request, started := m.Request(next), time.Now()
	if request.isEmpty() && request.isCutShortOf(next) {
		next.Text = tooLongText
		return m.apply(next), next
	}
	answer, err := model.Summarize(ctx, request)
	if errors.Is(err, ErrNotCached) {
		return m, nil
	}
	written := strings.TrimSpace(answer.Text)
	answered := err == nil || answer.reachedModel()
	if err == nil && written == "" {
		err = ModelError("the summariser answered with nothing")
	}
	next.Call = newCall(ForSummary, m.Settings.Summarizer, started, answer, err).WithInput(request.tokens(), answered)
	next.Call.OutputTokens = m.Settings.Encoding.CountLines(written)
	if err == nil {
		next.Text, next.Dropped = m.Settings.capSummary(written, answer.Truncated)
	}
	return m.apply(next), next
}

func (m Memory) apply(attempt *Summary) Memory {
	if !attempt.Failed() {
		m.Summary, m.PendingStart = *attempt, attempt.To
	}
	return m
}

// NextFold is the index up to which the next summary call would reach, at the least:
// all that is pending, or else the rest of the window's oldest exchange.
func (m Memory) NextFold() int {
	if m.PendingCount() > 0 {
		return m.WindowStart
	}
	return min(len(m.Transcript), m.Transcript.NextEnd(m.WindowStart))
}

func (s *Settings) capSummary(text string, unfinished bool) (kept, dropped string) {
	return s.cut(text, s.SummaryLimit, unfinished)
}

// cut shortens text to a number of tokens at a sentence end, or mid-sentence if even the first is too long.
// An unfinished text loses its last sentence, which the model broke off.
func (s *Settings) cut(text string, limit int, unfinished bool) (kept, dropped string) {
	if !unfinished && s.Encoding.CountLines(text) <= limit {
		return text, ""
	}
	sentences := prose.Sentences(text)
	first := func(n int) string { return strings.TrimSpace(strings.Join(sentences[:n], "")) }
	fitting := sort.Search(len(sentences)-1, func(i int) bool { return s.Encoding.Count(first(i+1)) > limit })
	kept = first(fitting)
	if kept == "" {
		kept = s.Encoding.Truncate(text, limit)
	}
	return kept, text[len(kept):]
}
