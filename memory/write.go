package memory

import (
	"context"
	"errors"
	"strings"
	"time"

	"memplay/memory/conversation"
)

// Writes says how a step has the summariser read messages and write something of them. The engine makes the call,
// and it is cached, billed, stored and caught up on like any other. Only the first three fields are needed.
type Writes struct {
	Purpose Purpose
	// Limit is the most tokens in the text that is kept.
	Limit func(*Settings) int
	// Prompt is what a real model is sent.
	Prompt func(WriteRequest) string

	// Lasts keeps its history through resets, and from one of a person's chats to the next.
	Lasts bool
	// MostTurns, unless it is 0, bounds what one call reads. It then also keeps to one chat, so that deleting a chat takes all that was written of it.
	MostTurns int
	// Check refuses a real model's answer that cannot be used, which is then a failed call and is not cached.
	Check func(r WriteRequest, answer string) error
	// Previous picks what the model is given of earlier updates, if that is not the text of the last.
	Previous func(m Memory, next Update) string
	// Adjust changes the usual request.
	Adjust func(Memory, WriteRequest) WriteRequest
	// Tokens counts the prompt as one message, more quickly than from its text.
	Tokens func(WriteRequest) int
	// Keep picks the text to keep from an answer, if that is not all of it up to the limit.
	Keep func(r WriteRequest, answer string, unfinished bool) string
}

// WriteRequest asks a model to read some messages and write something for memory.
type WriteRequest struct {
	Writes   *Writes
	Settings *Settings
	Previous string
	// History ends with the messages to read, which start at From.
	History conversation.Transcript
	From    int
	// Skipped is how many bytes at the start of that message the model may not read.
	Skipped int
	// Limit is that of Writes. An answer of FullAt tokens is all that memory has room for, and the model may write MaxTokens.
	Limit, FullAt, MaxTokens int
	// Key has the texts that, with the fields above, decide the prompt. It spares building that to look an answer up, and may be nil.
	Key []string
	// Instead, unless it is empty, is kept in place of an answer, and no model is asked.
	Instead string
}

// Read returns the messages to read.
func (r WriteRequest) Read() []*conversation.Message {
	if r.Skipped == 0 {
		return r.History[r.From:]
	}
	first := r.History[r.From]
	return append([]*conversation.Message{conversation.NewMessage(first.Role, first.Content[r.Skipped:])}, r.History[r.From+1:]...)
}

// Text is the prompt.
func (r WriteRequest) Text() string { return r.Writes.Prompt(r) }

// Messages has the prompt as one user's message, because a model that is handed chat turns goes on with the chat.
func (r WriteRequest) Messages() []conversation.ChatMessage {
	return []conversation.ChatMessage{{Role: conversation.User, Content: r.Text()}}
}

// Tools is empty, since none is offered.
func (WriteRequest) Tools() string { return "" }

// Sampling always leaves a reasoning model some room to think first.
func (r WriteRequest) Sampling() Sampling {
	s := r.Settings
	return Sampling{
		MaxTokens: max(1024, r.MaxTokens), LowEffort: true,
		Temperature: s.SummaryTemperature, TopP: s.SummaryTopP, TopK: s.SummaryTopK,
	}
}

// Fills reports whether a text is all that memory has room for, so that nothing is lost if it was broken off there.
func (r WriteRequest) Fills(text string) bool {
	return r.Settings.Encoding.CountLines(text) >= r.FullAt
}

func (r WriteRequest) tokens() int {
	if r.Writes.Tokens != nil {
		return r.Writes.Tokens(r)
	}
	return r.Settings.OneMessage(r.Text())
}

// RequestFor returns the request behind an update of a step that writes.
func (m Memory) RequestFor(step *Step, u Update) WriteRequest {
	limit := step.Writes.Limit(m.Settings)
	r := WriteRequest{
		Writes: step.Writes, Settings: m.Settings, Previous: u.Previous, History: m.Transcript[:u.To], From: u.From,
		Limit: limit, FullAt: limit, MaxTokens: 4 * limit, // room above the limit lets us cut at the end of a sentence
	}
	if step.Writes.Adjust != nil {
		return step.Writes.Adjust(m, r)
	}
	return r
}

// Unread returns the messages [from, to) that a step which writes has yet to read.
func (m Memory) Unread(step *Step) (from, to int) {
	if step.Name == SummaryStep {
		return m.PendingStart, m.WindowStart
	}
	if history := m.History(step.Name); history != nil {
		return history.Last.To, len(m.Transcript)
	}
	return m.readsFrom(step), len(m.Transcript)
}

// Write makes one call in which a step reads up to an index. It returns the attempt, or nil if there was nothing to read or no call
// was allowed. A failed attempt leaves memory as it was, so the same messages are read again next time.
func (m Memory) Write(ctx context.Context, roles Roles, step *Step, to int) (Memory, *Update) {
	from, _ := m.Unread(step)
	if to <= from {
		return m, nil
	}
	if most := step.Writes.MostTurns; most > 0 {
		to = min(to, m.Transcript.End(m.Transcript.TurnsBefore(from)+most), m.Transcript.ChatOf(from).To)
	}
	return m.WriteAgain(ctx, roles, step, to)
}

// NextUpdate is the start of the one in which a step would read up to an index.
func (m Memory) NextUpdate(step *Step, to int) Update {
	u := Update{Step: step.Name, To: to, WrittenAt: len(m.Transcript)}
	u.From, _ = m.Unread(step)
	u.Previous = m.History(step.Name).Text()
	if step.Writes.Previous != nil {
		u.Previous = step.Writes.Previous(m, u)
	}
	return u
}

// WriteAgain is Write, and makes the call even if no message is new.
func (m Memory) WriteAgain(ctx context.Context, roles Roles, step *Step, to int) (Memory, *Update) {
	if roles.Writer == nil {
		return m, nil
	}
	u := m.NextUpdate(step, to)
	request, started := m.RequestFor(step, u), time.Now()
	if request.Instead != "" {
		u.Text = request.Instead
		return m.With(u), &u
	}
	answer, err := roles.Writer.Write(ctx, request)
	if errors.Is(err, ErrNotCached) {
		return m, nil
	}
	written, answered := strings.TrimSpace(answer.Text), err == nil || answer.reachedModel()
	if err == nil && written == "" {
		err = ModelError("the summariser answered with nothing")
	}
	u.Call = newCall(step.Writes.Purpose, m.Settings.Summarizer, started, answer, err).WithInput(request.tokens(), answered)
	u.Call.OutputTokens = m.Settings.Encoding.CountLines(written)
	switch {
	case err != nil:
		u.Output = written
	case step.Writes.Keep != nil:
		u.Text, u.Output = step.Writes.Keep(request, written, answer.Truncated), written
	default:
		u.Text, u.Dropped = m.Settings.Shorten(written, request.Limit, answer.Truncated)
	}
	if roles.Wrote != nil {
		roles.Wrote(u)
	}
	return m.With(u), &u
}

// Summarize is Write for the summary, which the policy must have.
func (m Memory) Summarize(ctx context.Context, roles Roles, to int) (Memory, *Update) {
	return m.Write(ctx, roles, m.Step(SummaryStep), to)
}

// NextSummaryEnd is the index up to which the next summary call would reach, at the least:
// all that is pending, or else the rest of the window's oldest exchange.
func (m Memory) NextSummaryEnd() int {
	if m.PendingCount() > 0 {
		return m.WindowStart
	}
	return min(len(m.Transcript), m.Transcript.NextEnd(m.WindowStart))
}

// MostUnread counts the messages that the step which is furthest behind has yet to read.
func (m Memory) MostUnread() (messages int) {
	for _, step := range m.Steps {
		if step.Writes != nil {
			from, to := m.Unread(step)
			messages = max(messages, to-from)
		}
	}
	return messages
}
