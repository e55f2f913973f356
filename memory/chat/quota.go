package chat

import (
	"cmp"
	"context"
	"fmt"

	"memplay/memory"
)

const (
	// maxChatSize bounds what an import or a fork may build in memory.
	maxChatSize = 1 << 30
	// maxChats applies only to a person with a quota.
	maxChats = 200

	errChatTooLarge = memory.LimitError(
		"with every version of its summary and notes, this chat would be over the limit of 1 GB; lower their caps",
	)
	errTooManyChats = memory.LimitError("you have reached the limit of 200 chats; delete one that you no longer need")
)

// sizeLimit is the most that one chat's Size may be. The zero value is no limit.
type sizeLimit struct {
	bytes   int
	refusal error
}

// checkSpace refuses to let the draft grow by more bytes if that would pass its limit.
func (d *draft) checkSpace(more int) error {
	if d.limit.refusal != nil && d.logSize+d.answersSize+more > d.limit.bytes {
		return d.limit.refusal
	}
	return nil
}

// No chat has these ids. They name locks that cover all of one person's chats.
const (
	createLockID = " creating"
	growLockID   = " growing"
)

// reserveSpace works out the limit again from the present size of the person's other chats, and then calls checkSpace. None of those
// chats can grow until release is called.
func (d *draft) reserveSpace(ctx context.Context, more int) (release func(), err error) {
	s := d.service
	if s.person.Quota == 0 {
		return func() {}, d.checkSpace(more)
	}
	ctx = context.WithoutCancel(ctx) // a stopped turn is still saved
	if release, err = s.locks.Acquire(ctx, s.Ref(growLockID)); err != nil {
		return nil, err
	}
	d.limit, _, err = s.sizeLimitFor(ctx, d.ID)
	if err = cmp.Or(err, d.checkSpace(more)); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// sizeLimitFor returns what the person's quota leaves for one of their chats, and how many others they have.
func (s *Service) sizeLimitFor(ctx context.Context, id string) (limit sizeLimit, others int, err error) {
	if s.person.Quota == 0 {
		return sizeLimit{}, 0, nil
	}
	const refusal = "this would take your chats over your storage limit of %d MB; delete or clear a chat to make room"
	limit = sizeLimit{bytes: s.person.Quota, refusal: memory.LimitError(fmt.Sprintf(refusal, s.person.Quota>>20))}
	heads, err := s.store.List(ctx, s.person.ID)
	for _, h := range heads {
		if h.ID != id && !s.expired(h) {
			limit.bytes -= h.Size
			others++
		}
	}
	return limit, others, err
}

// create lets fill work on a draft of a new chat, and stores all of it or none.
func (s *Service) create(ctx context.Context, c *Chat, fill func(*draft) error) (*Chat, error) {
	// A participant makes one chat at a time, and none once DeleteAll has been run for their removal.
	if s.person.CheckSeat != nil {
		unlock, err := s.locks.Acquire(ctx, s.Ref(createLockID))
		if err != nil {
			return nil, err
		}
		defer unlock()
		if err := s.person.CheckSeat(ctx); err != nil {
			return nil, err
		}
	}
	limit, others, err := s.sizeLimitFor(ctx, c.ID)
	switch {
	case err != nil:
		return nil, err
	case others >= maxChats:
		return nil, errTooManyChats
	case limit.refusal == nil || limit.bytes > maxChatSize:
		limit = sizeLimit{bytes: maxChatSize, refusal: errChatTooLarge}
	}
	d := s.draftOf(c, limit)
	if err := fill(d); err != nil {
		return nil, err
	}
	d.Tokens, d.mustKeep = 0, false // any calls in it were made elsewhere
	return d.save(ctx)
}

func leaveEmpty(*draft) error { return nil }
