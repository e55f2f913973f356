package watch

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/formats"
	"memplay/memory/formats/join"
	"memplay/memory/formats/recording"
	"memplay/memory/watch/wire"
)

// recorder turns copies into chats. Only one goroutine uses it.
type recorder struct {
	chats         *chat.Service
	activity      *activityLog
	conversations *join.Conversations
	reader        *formats.SentReader
	failures      failures
	// inBackground has the requests whose answers the application will fetch, by the id of their response.
	inBackground *lru.Cache[string, *request]
}

// mostWaiting bounds the failed calls and the background calls that are remembered.
const mostWaiting = 500

// mostRemembered is the bytes of messages that need not be read again when the next request repeats them.
const mostRemembered = 64 << 20

const errNotFetched = memory.InputError("it runs in the background, and the application has not fetched its answer")

func newRecorder(chats *chat.Service, activity *activityLog) *recorder {
	r := &recorder{chats: chats, activity: activity, conversations: join.New(), reader: formats.NewSentReader(mostRemembered), failures: newFailures()}
	r.inBackground, _ = lru.New[string, *request](mostWaiting) // fails only on a size below 1
	return r
}

func (r *recorder) run(ctx context.Context, q *queue) {
	if err := r.loadStored(ctx); err != nil {
		slog.Error("the watched conversations could not be read, so calls may start new ones", "error", err)
	}
	q.each(func(call *Copy) {
		if err := r.recordSafely(ctx, call); err != nil {
			r.activity.missed(call.secrets.hideIn(err.Error()))
		}
		r.activity.ended()
	})
}

// loadStored lets an application go on with its conversations after memplay has been started again.
func (r *recorder) loadStored(ctx context.Context) error {
	heads, err := r.chats.ListWatched(ctx)
	for _, head := range slices.Backward(heads[:min(len(heads), join.MostConversations)]) {
		_, loadErr := r.refresh(ctx, head.ID)
		err = errors.Join(err, loadErr)
	}
	return err
}

// recordSafely keeps a fault of ours from stopping the program, which the application's calls depend on.
func (r *recorder) recordSafely(ctx context.Context, call *Copy) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a call could not be recorded", "error", fault, "stack", string(debug.Stack()))
			err = errors.New("something went wrong in memplay, and its log has the cause")
		}
	}()
	return r.record(ctx, call)
}

// record's error completes "Not recorded, because …".
func (r *recorder) record(ctx context.Context, call *Copy) error {
	if call.api == wire.ResponseFetch {
		return r.recordFetched(ctx, call)
	}
	answer, failure := call.readAnswer()
	sent, err := r.readRequest(ctx, call)
	switch {
	case err != nil:
		return cmp.Or(failure, err)
	case failure != nil:
		delivered := call.status == http.StatusOK
		r.failures.add(sent.Digest, memory.Attempt{Failure: failure.Error(), Took: call.took, Delivered: delivered, Usage: answer.Usage})
		return failure
	case answer.Background:
		r.inBackground.Add(answer.ID, sent)
		return errNotFetched
	}
	return r.store(ctx, sent, answer)
}

// recordFetched does nothing unless the call brings the end of a response that was started in the background.
func (r *recorder) recordFetched(ctx context.Context, call *Copy) error {
	answer, failure := call.readAnswer()
	sent, isAwaited := r.inBackground.Get(call.lastOfPath)
	if !isAwaited || answer.Background || call.status != http.StatusOK || answer.ID == "" {
		return nil
	}
	r.inBackground.Remove(call.lastOfPath)
	r.activity.removeMiss(errNotFetched.Error())
	if failure != nil {
		return failure
	}
	return r.store(ctx, sent, answer)
}

// mostPlacings bounds how often a call is placed again because a conversation was deleted or cleared meanwhile.
const mostPlacings = 10

func (r *recorder) store(ctx context.Context, sent *request, answer wire.Answer) error {
	call := sent.answeredBy(answer)
	call.Retried, call.IsRetry = r.failures.take(call.Digest, sent.retries)
	for attempt := call.Retried; attempt != nil; attempt = attempt.Earlier {
		call.Took += attempt.Took
		r.activity.removeMiss(attempt.Failure)
	}
	for tries := 0; tries < mostPlacings; {
		var err error
		p, move := r.conversations.Place(call)
		if move != nil {
			err = r.move(ctx, move)
		} else {
			err = r.add(ctx, p, sent.title)
		}
		switch {
		case isStale(err):
			tries++
		case err != nil:
			return fmt.Errorf("it could not be stored: %w", err)
		case move == nil:
			r.activity.recorded()
			return nil
		}
	}
	return errors.New("its conversation kept changing while it was being stored")
}

// isStale reports whether a placement failed because a conversation was no longer as it was remembered.
func isStale(err error) bool {
	return errors.Is(err, chat.ErrConflict) || errors.Is(err, chat.ErrNotFound)
}

func (r *recorder) add(ctx context.Context, p join.Placement, title string) error {
	changed, err := r.refresh(ctx, p.Considered...)
	if err != nil {
		return err
	}
	if changed {
		return chat.ErrConflict
	}
	id := cmp.Or(p.Conversation, chat.WatchedPrefix+strings.ToLower(rand.Text()[:16]))
	stored, err := r.chats.AddWatched(ctx, id, title, p.Addition)
	if err == nil {
		r.conversations.Set(id, stored.Recording)
	}
	return err
}

func (r *recorder) move(ctx context.Context, m *join.Move) error {
	for _, p := range m.Calls {
		if err := r.add(ctx, p, ""); err != nil {
			return err
		}
	}
	r.conversations.Set(m.From, nil)
	return r.chats.Delete(ctx, m.From)
}

// refresh reads some conversations from the store, and reports whether any was not as it is remembered.
func (r *recorder) refresh(ctx context.Context, ids ...string) (changed bool, err error) {
	for _, id := range ids {
		var now *recording.Recording
		if stored, err := r.chats.Get(ctx, id); err == nil {
			now = stored.Recording
		} else if !errors.Is(err, chat.ErrNotFound) {
			return false, err
		}
		if callsIn(now) != callsIn(r.conversations.Recording(id)) {
			r.conversations.Set(id, now)
			changed = true
		}
	}
	return changed, nil
}

func callsIn(r *recording.Recording) int {
	if r == nil {
		return 0
	}
	return len(r.Calls)
}

// idOfNamed is the id of the chat for a conversation that the application has named. A name may be any text.
func idOfNamed(name string) string {
	sum := sha256.Sum256([]byte(name))
	return chat.WatchedPrefix + hex.EncodeToString(sum[:8])
}
