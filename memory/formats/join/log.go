package join

import (
	"cmp"
	"fmt"
	"slices"

	"memplay/memory/formats/recording"
)

// Log joins calls in memory, as the watcher does in stored chats.
type Log struct {
	*Conversations
	// began has, for each conversation, how many had begun before it.
	began map[string]int
	count int
}

// MostInLog is how many conversations a log has room for.
const MostInLog = 10_000

// NewLog returns an empty one.
func NewLog() *Log { return &Log{Conversations: newWithRoomFor(MostInLog), began: map[string]int{}} }

// Add returns the id of the call's conversation.
func (l *Log) Add(call Call) (id string, err error) {
	p, move := l.Place(call)
	for move != nil {
		for _, moved := range move.Calls {
			if _, err := l.add(moved); err != nil {
				return "", err
			}
		}
		l.remove(move.From)
		p, move = l.Place(call)
	}
	return l.add(p)
}

func (l *Log) add(p Placement) (id string, err error) {
	id = cmp.Or(p.Conversation, fmt.Sprint("\x00", l.count))
	before := l.Recording(id)
	if before == nil {
		before, l.began[id] = &recording.Recording{}, l.count
		l.count++
	}
	after, err := before.With(before.EntryFor(p.Addition))
	if err != nil {
		return "", err
	}
	after, _ = after.Arranged()
	l.Set(id, after)
	return id, nil
}

func (l *Log) remove(id string) {
	l.Set(id, nil)
	delete(l.began, id)
}

// TakeIdle removes and returns the conversation that has waited longest, if there is no room for another. Otherwise it is nil.
func (l *Log) TakeIdle() *recording.Recording {
	id, oldest, _ := l.byID.GetOldest()
	if l.byID.Len() < MostInLog {
		return nil
	}
	l.remove(id)
	return oldest.now.Recording
}

// All returns the conversations in the order in which they began.
func (l *Log) All() (all []*recording.Recording) {
	ids := l.byID.Keys()
	slices.SortFunc(ids, func(a, b string) int { return l.began[a] - l.began[b] })
	for _, id := range ids {
		all = append(all, l.Recording(id))
	}
	return all
}
