package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"memplay/memory/conversation"
	"memplay/memory/formats/join"
	"memplay/memory/text/prose"
	"memplay/memory/watch/wire"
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

func (r *recorder) readRequest(ctx context.Context, call *Copy) (*request, error) {
	body, err := call.request.decoded(call.requestEncoding)
	var sent wire.Request
	if err == nil {
		sent, err = wire.ReadRequest(call.api, call.secrets.hideInBody(body), r.reader, r.itemFinder(ctx))
	}
	if err != nil {
		return nil, fmt.Errorf("the request could not be read: %w", err)
	}
	read := &request{Call: sent.Call, title: strings.ToValidUTF8(call.secrets.hideIn(call.session), ""), retries: call.retries}
	read.Time, read.Took = call.started.UTC().Truncate(time.Millisecond), call.took
	if name := cmp.Or(call.session, sent.StoredConversation); name != "" {
		read.Conversation, read.IsNamed = idOfNamed(name), true
		if _, err := r.refresh(ctx, read.Conversation); err != nil {
			return nil, fmt.Errorf("its conversation could not be read: %w", err)
		}
	}
	read.Digest = join.Digest(read.Conversation+sent.PreviousResponse, read.Messages)
	return read, r.addStoredHistory(ctx, read, call.api, sent)
}

// itemFinder checks each conversation against the store once, because what has been deleted must not come back from memory.
func (r *recorder) itemFinder(ctx context.Context) wire.ItemFinder {
	checked := map[string]bool{}
	return func(id string) (conversation.ChatMessage, bool) {
		item, holder := r.conversations.Item(id)
		if holder != "" && !checked[holder] {
			checked[holder] = true
			if _, err := r.refresh(ctx, holder); err != nil {
				return item, false
			}
			item, holder = r.conversations.Item(id)
		}
		return item, holder != ""
	}
}

// addStoredHistory adds what the provider puts between the instructions and the input of a request.
func (r *recorder) addStoredHistory(ctx context.Context, read *request, api wire.API, sent wire.Request) error {
	var history join.History
	switch {
	case sent.PreviousResponse != "":
		id := r.conversations.HistoryAt(sent.PreviousResponse).Conversation
		if _, err := r.refresh(ctx, id); err != nil { // what has been deleted must not come back from memory
			return fmt.Errorf("its conversation could not be read: %w", err)
		}
		history = r.conversations.HistoryAt(sent.PreviousResponse)
	case sent.StoredConversation != "":
		history = r.conversations.HistoryOf(read.Conversation)
	default:
		return nil
	}
	if api == wire.Messages { // a thread is taken to keep what a request does not give anew
		read.Tools = cmp.Or(read.Tools, history.Tools)
		if !read.HasInstructions {
			read.Messages, read.HasInstructions = append(history.Instructions, read.Messages...), history.Instructions != nil
		}
	}
	read.Call = read.After(history)
	if len(read.Messages) == 0 {
		return errors.New("it has no message, and goes on from history that was not seen")
	}
	return nil
}

func (r *request) answeredBy(a wire.Answer) join.Call {
	call := r.Call
	call.Answer, call.Usage, call.Stopped, call.ResponseID, call.Items = a.Message, a.Usage, !a.Ended, a.ID, a.Items
	call.IsCompaction = a.IsCompaction
	return call
}

// readAnswer fails unless the model wrote something, or is still at work in the background.
func (c *Copy) readAnswer() (a wire.Answer, err error) {
	body, err := c.answer.decoded(c.answerEncoding)
	switch {
	case c.status == 0:
		return a, errors.New(c.unanswered)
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
func (c *Copy) safe(text string) string { return prose.Excerpt(c.secrets.hideIn(text), 200) }
