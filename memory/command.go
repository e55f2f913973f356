package memory

import (
	"cmp"
	"context"
	"crypto/sha256"
	"strings"
	"time"

	"memplay/memory/conversation"
)

// Command is the user's own memory, which a program of theirs runs.
type Command interface {
	// Prompts returns what it would send for each of one conversation's requests, which are in order.
	// owner and name together tell the conversation from any other, and the program is told the name. Its faults are CommandErrors.
	Prompts(ctx context.Context, owner, name string, requests []CommandRequest) ([]*conversation.SentPrompt, error)
}

// CommandRequest is all that came before one request.
type CommandRequest struct {
	conversation.Setup
	History conversation.Transcript
	// InFile is the index that the answer has in the conversation's file.
	InFile int
	// Model and Time are zero if they are not known.
	Model string
	Time  time.Time
}

// CommandError says how a command failed, and at which request.
type CommandError string

func (e CommandError) Error() string { return string(e) }

// Prepared has a command's prompts by the digest of their history. It is never written to.
type Prepared map[[sha256.Size]byte]*conversation.SentPrompt

// RecordedRequests lists those of a conversation for a command, or none under any other strategy.
// inFile gives a message's index in its file, and may be nil.
func (m Memory) RecordedRequests(t conversation.Transcript, inFile func(int) int) (requests []CommandRequest) {
	if !m.Settings.IsCommand() {
		return nil
	}
	setups := t.Setups(m.Settings.Setup())
	var answers []int
	for turn := range t.Turns() {
		answers = append(answers, t.AnswersIn(turn+1)...)
	}
	for _, i := range answers {
		answer := t[i]
		r := CommandRequest{Setup: cmp.Or(setups[i], m.Settings.Setup()), History: t[:i], InFile: i, Model: answer.Model, Time: answer.Time}
		if inFile != nil {
			r.InFile = inFile(i)
		}
		requests = append(requests, r)
	}
	return requests
}

// NextRequest lists the one for an input that follows t, as RecordedRequests does. now is zero unless the input is live.
func (m Memory) NextRequest(t conversation.Transcript, input string, now time.Time) []CommandRequest {
	if !m.Settings.IsCommand() {
		return nil
	}
	r := CommandRequest{Setup: m.Settings.Setup(), History: withCopyOf(conversation.NewMessage(conversation.User, input), t), Time: now}
	r.InFile = len(r.History)
	_, r.Model, _ = strings.Cut(m.Settings.Model, ":")
	return []CommandRequest{r}
}

// callsBehind has an update for each call that a command made for the prompt of the request that m is about to make.
func (m Memory) callsBehind() (updates []Update) {
	if m.Sent == nil || m.Sent.At != len(m.Transcript) {
		return nil
	}
	for _, call := range m.Sent.Calls {
		u := call.Usage
		updates = append(updates, Update{
			Step: AsCommand, Call: Call{Purpose: ForCommand, Model: call.Model, InputTokens: u.InputTokens, OutputTokens: u.OutputTokens, Usage: u},
		})
	}
	return updates
}
