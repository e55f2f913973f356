package transcript

import (
	"encoding/json"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/prose"
)

// nowhere is the place of a message that is not in the transcript.
const nowhere = -1

// turnBuilder shapes a file's messages into turns: runs of one role merge,
// leading system messages become the instructions, and a missing side is empty.
type turnBuilder struct {
	speaker      memory.Role // of the last of texts
	instructions strings.Builder
	texts        []*strings.Builder // the user's at even indexes
	places       []int              // for each message of the file, its index in texts
	omitted      []tally
}

type tally struct {
	omission
	count int
}

func (b *turnBuilder) addAll(items []item, read func(json.RawMessage) (message, error)) error {
	for _, it := range items {
		m, err := read(it.raw)
		if err == nil {
			err = b.add(m)
		}
		if err != nil {
			return it.fault(err)
		}
	}
	return nil
}

func (b *turnBuilder) add(m message) error {
	if m.role == memory.System && len(b.texts) > 0 {
		m = skipped(lateSystem)
	}
	if m.role == "" || m.role == memory.System {
		b.places = append(b.places, nowhere)
		return b.instruct(m.parts)
	}
	b.turnTo(m.role)
	b.places = append(b.places, len(b.texts)-1)
	return b.write(b.texts[len(b.texts)-1], m.parts)
}

// turnTo makes the last text one of the role's. A turn that lacks a message gets an empty one.
func (b *turnBuilder) turnTo(role memory.Role) {
	for b.speaker != role {
		if b.speaker == memory.User {
			b.speaker = memory.Assistant
		} else {
			b.speaker = memory.User
		}
		b.texts = append(b.texts, &strings.Builder{})
	}
}

func (b *turnBuilder) instruct(parts []part) error { return b.write(&b.instructions, parts) }

// What is attached leaves this much of a message for the words that follow it.
const reservedForWords = 64 << 10

// write puts a line break between the parts of a message, and a blank line between messages.
func (b *turnBuilder) write(r *strings.Builder, parts []part) error {
	separator := "\n\n"
	for _, p := range parts {
		switch {
		case p.omitted != omission{}:
			b.omit(p.omitted)
		case p.attached && r.Len()+len(p.text) > memory.MaxText-reservedForWords:
			b.omit(oversized)
		case !blank(p.text):
			if r.Len() > 0 {
				r.WriteString(separator)
			}
			r.WriteString(p.text)
			separator = "\n"
		}
	}
	if r.Len() > memory.MaxText {
		return memory.ErrTooLarge
	}
	return nil
}

func (b *turnBuilder) omit(what omission) {
	i := slices.IndexFunc(b.omitted, func(t tally) bool { return t.omission == what })
	if i < 0 {
		i = len(b.omitted)
		b.omitted = append(b.omitted, tally{omission: what})
	}
	b.omitted[i].count++
}

func (b *turnBuilder) scenario() *Scenario {
	s := &Scenario{Instructions: b.instructions.String()}
	if b.speaker == memory.User {
		b.turnTo(memory.Assistant)
	}
	for len(s.Transcript) < len(b.texts) {
		input, reply := b.texts[len(s.Transcript)].String(), b.texts[len(s.Transcript)+1].String()
		s.Transcript = s.Transcript.Append(memory.NewMessage(memory.User, input), memory.NewMessage(memory.Assistant, reply))
	}
	for _, t := range b.omitted {
		s.Notices = append(s.Notices, "Skipped "+prose.Count(t.count, t.noun)+t.rest+".")
	}
	return s
}
