package handlers

import (
	"sync"

	"memplay/memory/chat"
	"memplay/views/playground"
)

// liveReplies holds the replies that are being written. They are never stored, so only this server knows of them.
type liveReplies struct {
	mu      sync.Mutex
	replies map[turnKey]playground.LiveReply
}

// turnKey names the turn that comes next in a chat. Once that is stored, the chat has another key.
type turnKey struct {
	stamp int64
	after int
}

func nextTurnOf(c *chat.Chat) turnKey { return turnKey{stamp: c.Stamp, after: c.Turns} }

func (l *liveReplies) set(c *chat.Chat, reply playground.LiveReply) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.replies == nil {
		l.replies = map[turnKey]playground.LiveReply{}
	}
	l.replies[nextTurnOf(c)] = reply
}

func (l *liveReplies) remove(c *chat.Chat) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.replies, nextTurnOf(c))
}

func (l *liveReplies) get(c *chat.Chat) (reply playground.LiveReply, underWay bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	reply, underWay = l.replies[nextTurnOf(c)]
	return reply, underWay
}
