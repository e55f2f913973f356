// Package chat runs turns against stored conversations.
package chat

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"memplay/memory"
	"memplay/memory/formats"
	"memplay/memory/formats/recording"
	"memplay/memory/policy"
	"memplay/memory/policy/recall"
	"memplay/memory/text/prose"
)

// Chat is a snapshot of a conversation. The Service never changes one that it has handed out.
type Chat struct {
	Head
	// Settings are as the user chose them. Memory has them with the blanks filled in.
	Settings memory.Settings
	// Memory is what the next prompt is built from.
	Memory memory.Memory
	// History holds each turn as it happened, whatever the settings are now.
	History []*memory.Turn
	// Lookups are what the steps would find for the last message now, if memory has been rebuilt since its turn.
	Lookups []memory.Update
	// Unembedded is how many exchanges outside the window have no vector yet.
	Unembedded int
	// LastRecall is the budget that recall had when it was last turned off, or 0.
	LastRecall int
	// Probes check the facts that the user tracks.
	Probes []formats.Probe

	// Recording is nil unless the chat is of a watched application.
	Recording *recording.Recording
	// Stamp is a random number that distinguishes this chat from an earlier or later one with the same id.
	Stamp int64

	offline bool // its agent searches the bundled corpus, whatever the server's search
	named   bool // by the user; otherwise the title follows the first message
	edits   []memory.Edit
	// editsSince is the index of the first turn whose memory cannot hold a discarded edit.
	editsSince int
	extras     []Charge
	begun      []begunCall
	// before has the totals of the turns before each of History.
	before []Totals
	// changedTurn is the first turn that a watched call has taken out of History, until it is worked out again.
	changedTurn *memory.Turn
	// logged is the latest settings and state written to the log. New entries store only what differs from it.
	logged memory.Memory
	// logSize and answersSize are the shares of Size that the log and an imported file's answers have.
	logSize, answersSize int
	// index is shared by a chat's snapshots, and used only by whoever holds its lock.
	index *recall.Index
	// readers is a second index, with a mutex of its own, for code that does not hold the chat's lock.
	readers *sharedIndex
}

func newChat(h Head, s memory.Settings) *Chat {
	return &Chat{Head: h, Stamp: rand.Int64(), Settings: s, Memory: policy.New(s), index: &recall.Index{}, readers: &sharedIndex{}}
}

func (c *Chat) clone() *Chat {
	next := *c
	next.History, next.edits = slices.Clone(c.History), slices.Clone(c.edits)
	return &next
}

// heapSize estimates the memory that the chat holds: its text as written and as folded, and the records of its turns.
func (c *Chat) heapSize() int {
	size := 8<<10 + 2*max(c.Size, c.logSize) + 1<<10*len(c.History)
	if c.Watched() {
		size += c.Recording.HeapSize()
	}
	return size
}

// Last returns the latest turn, or nil.
func (c *Chat) Last() *memory.Turn {
	if len(c.History) == 0 {
		return nil
	}
	return c.History[len(c.History)-1]
}

func (c *Chat) appendTurn(t *memory.Turn) {
	var totals Totals
	if n := len(c.History); n > 0 {
		totals = c.before[n-1].with(c.Last())
	}
	c.before = append(c.before, totals)
	c.History = append(c.History, t)
}

// keepTurns shortens History. Older snapshots still read the totals beyond the cut, so the next append must copy them.
func (c *Chat) keepTurns(n int) {
	if n < len(c.History) {
		c.History, c.before = c.History[:n], slices.Clip(c.before[:n])
	}
}

// TurnOf returns the turn whose message has the given id, or nil.
func (c *Chat) TurnOf(messageID string) *memory.Turn {
	for _, t := range slices.Backward(c.History) {
		if messageID != "" && t.MessageID == messageID {
			return t
		}
	}
	return nil
}

// Edit returns the latest summary written by hand, or nil.
func (c *Chat) Edit() *memory.Edit {
	if len(c.edits) == 0 {
		return nil
	}
	return &c.edits[len(c.edits)-1]
}

// Rebuilt reports whether the settings that shape memory have changed since the last turn.
func (c *Chat) Rebuilt() bool {
	return c.Last() != nil && !policy.SameMemory(*c.Last().After.Settings, c.Settings)
}

// editsUpTo returns the edits that outlive a return to the given turn. A later edit
// moves back with it, unless it covers messages that are gone.
func (c *Chat) editsUpTo(turn int) (kept []memory.Edit) {
	for _, e := range c.edits {
		if e.Covers <= c.logged.Transcript.End(turn) {
			e.Turn = min(e.Turn, turn)
			kept = append(kept, e)
		}
	}
	return kept
}

const titleLength = 40

func (c *Chat) openingWords() string {
	if len(c.History) == 0 {
		return ""
	}
	// If the assistant spoke first, the first input is empty.
	second := c.History[min(1, len(c.History)-1)]
	return prose.Excerpt(cmp.Or(c.History[0].Input().Content, second.Input().Content), titleLength)
}
