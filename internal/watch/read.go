package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"memplay/internal/recording"
	"memplay/internal/watch/join"
	"memplay/internal/watch/wire"
	"memplay/memory"
	"memplay/memory/prose"
)

// The errors of this file complete "Not recorded, because …".

// request is a call that lacks only its answer.
type request struct {
	join.Call
	// title is the name that the application gave the conversation, or is empty.
	title string
	// retries is how often the client says that it has sent this before.
	retries int
}

const (
	remarkUnseenResponse = "It goes on from a response that memplay did not see, so the history before it is missing here."
	remarkStoredItems    = "It names a conversation that the provider stores. Whatever that held before is missing here."
)

func (r *recorder) readRequest(ctx context.Context, call *callCopy) (*request, error) {
	body, err := call.request.decoded(call.requestEncoding)
	var sent wire.Request
	if err == nil {
		sent, err = wire.ReadRequest(call.api, call.secrets.hideInBody(body), r.itemFinder(ctx))
	}
	if err != nil {
		return nil, fmt.Errorf("the request could not be read: %w", err)
	}
	read := &request{title: strings.ToValidUTF8(call.secrets.hideIn(call.session), ""), retries: call.retries}
	read.Call = join.Call{
		Messages: sent.Messages, Tools: sent.Tools,
		Details: recording.Details{
			Time: call.started.UTC().Truncate(time.Millisecond), Took: call.took,
			Model: prose.Excerpt(sent.Model, 100), Remarks: sent.Remarks, HasInstructions: sent.HasInstructions,
		},
	}
	if name := cmp.Or(call.session, sent.Conversation); name != "" {
		read.Conversation, read.IsNamed = idOfNamed(name), true
		if _, err := r.refresh(ctx, read.Conversation); err != nil {
			return nil, fmt.Errorf("its conversation could not be read: %w", err)
		}
	}
	isSaid := func(m memory.ChatMessage) bool { return m.Role != memory.System }
	if read.Conversation+sent.PreviousResponse == "" && !slices.ContainsFunc(read.Messages, isSaid) {
		return nil, errors.New("it held only the system prompt, so nothing shows which conversation it belongs to")
	}
	read.Digest = join.Digest(read.Conversation+sent.PreviousResponse, read.Messages)
	return read, r.addStoredHistory(ctx, read, sent)
}

// itemFinder checks each conversation against the store once, because what has been deleted must not come back from memory.
func (r *recorder) itemFinder(ctx context.Context) wire.ItemFinder {
	checked := map[string]bool{}
	return func(id string) (memory.ChatMessage, bool) {
		item, conversation := r.conversations.Item(id)
		if conversation != "" && !checked[conversation] {
			checked[conversation] = true
			if _, err := r.refresh(ctx, conversation); err != nil {
				return item, false
			}
			item, conversation = r.conversations.Item(id)
		}
		return item, conversation != ""
	}
}

// addStoredHistory adds what the provider puts between the instructions and the input of a request to the Responses API.
func (r *recorder) addStoredHistory(ctx context.Context, read *request, sent wire.Request) error {
	var history []memory.ChatMessage
	missing := ""
	switch {
	case sent.PreviousResponse != "":
		_, id := r.conversations.HistoryAt(sent.PreviousResponse)
		if _, err := r.refresh(ctx, id); err != nil { // what has been deleted must not come back from memory
			return fmt.Errorf("its conversation could not be read: %w", err)
		}
		history, read.Continues = r.conversations.HistoryAt(sent.PreviousResponse)
		missing = remarkUnseenResponse
	case sent.Conversation != "":
		history, missing = r.conversations.HistoryOf(read.Conversation), remarkStoredItems
	}
	if history == nil && missing != "" {
		read.Remarks = append(read.Remarks, missing)
	}
	afterInstructions := 0
	if sent.HasInstructions && read.Messages[0].Role == memory.System {
		afterInstructions = 1
	}
	read.Messages, read.HasInstructions = slices.Insert(read.Messages, afterInstructions, history...), afterInstructions == 1
	return nil
}

func (r *request) answeredBy(a wire.Answer) join.Call {
	call := r.Call
	call.Answer, call.Usage, call.Stopped, call.ResponseID, call.Items = a.Message, a.Usage, !a.Ended, a.ID, a.Items
	return call
}

// readAnswer fails unless the model wrote something, or is still at work in the background.
func (c *callCopy) readAnswer() (a wire.Answer, err error) {
	body, err := c.answer.decoded(c.answerEncoding)
	switch {
	case c.status == 0:
		return a, errors.New(cmp.Or(c.unanswered, "it became a connection of another kind"))
	case c.status == http.StatusUnauthorized || c.status == http.StatusForbidden: // these errors may quote a part of the key
		return a, fmt.Errorf("the provider refused it with %d %s", c.status, http.StatusText(c.status))
	case c.status >= http.StatusMultipleChoices:
		return a, fmt.Errorf("the provider answered %d: %s", c.status, c.safe(cmp.Or(wire.ErrorIn(body), http.StatusText(c.status))))
	case err == nil:
		a, err = wire.ReadAnswer(c.api, body)
	}
	switch {
	case err != nil:
		return a, fmt.Errorf("the answer could not be read: %w", err)
	case a.Failure != "":
		return a, errors.New("the answer ended in an error: " + c.safe(a.Failure))
	case a.IsEmpty() && !a.Background:
		return a, errors.New("the answer had no text and no tool call")
	}
	a.Message = c.secrets.hideInMessage(a.Message)
	return a, nil
}

// safe returns a provider's words as they may be stored and shown.
func (c *callCopy) safe(text string) string { return prose.Excerpt(c.secrets.hideIn(text), 200) }
