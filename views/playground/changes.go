package playground

import (
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/lab/inspection"
	"memplay/memory/policy"
	"memplay/views/prompts"
	"memplay/views/ui"
)

// changeBlock is how one part of a prompt differs from the turn before.
type changeBlock struct {
	part    memory.Part
	delta   int
	text    []ui.Change // of a part that is not made of messages
	entries []messageChanges
}

// messageChanges is a run of messages that left a part, stayed in it or joined it.
type messageChanges struct {
	ui.Change
	count int
}

// changeBlocks compares the prompt on show with the one before it. The first is compared with nothing.
func (p Playground) changeBlocks() (blocks []changeBlock) {
	var before map[memory.Part][]memory.Piece
	var beforeParts memory.Parts
	if previous, found := inspection.PromptBefore(p.turnAt, p.turnNumber(), p.requestNumber()); found {
		before, beforeParts = piecesByPart(previous), previous.Parts
	}
	after := piecesByPart(p.prompt())
	for _, part := range policy.PartOrder {
		old, now := before[part], after[part]
		b := changeBlock{part: part, delta: p.request().Parts.Of(part) - beforeParts.Of(part)}
		switch {
		case len(old)+len(now) == 0, part == memory.PartFraming && b.delta == 0:
			continue
		case slices.ContainsFunc(old, isMessage), slices.ContainsFunc(now, isMessage):
			b.entries = diffMessages(old, now)
		case textOf(old) != textOf(now):
			b.text = ui.WordDiff(textOf(old), textOf(now))
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func isMessage(piece memory.Piece) bool { return piece.Message != nil }

func piecesByPart(prompt memory.Prompt) map[memory.Part][]memory.Piece {
	parts := map[memory.Part][]memory.Piece{}
	for piece := range prompt.Pieces() {
		parts[piece.Part] = append(parts[piece.Part], piece)
	}
	return parts
}

func textOf(pieces []memory.Piece) string {
	var lines []string
	for _, piece := range pieces {
		lines = append(lines, strings.TrimSpace(piece.Text))
	}
	return strings.Join(lines, "\n")
}

func diffMessages(old, now []memory.Piece) (runs []messageChanges) {
	inOld, inNow := messageSet(old), messageSet(now)
	note := func(kind ui.Change, m *conversation.Message) {
		if m == nil {
			return // a heading
		}
		if len(runs) == 0 || runs[len(runs)-1].Type != kind.Type {
			runs = append(runs, messageChanges{Change: kind})
		}
		run := &runs[len(runs)-1]
		run.count++
		if run.count <= prompts.PiecesAtEachEnd && kind.Type != ui.Kept {
			run.Text += m.Role.Label() + ": " + ui.Clipped(m.Readable()) + "\n"
		}
	}
	for _, piece := range old {
		if !inNow[piece.Message] {
			note(ui.Change{Type: ui.Removed}, piece.Message)
		}
	}
	for _, piece := range now {
		if inOld[piece.Message] {
			note(ui.Change{Type: ui.Kept}, piece.Message)
		} else {
			note(ui.Change{Type: ui.Added}, piece.Message)
		}
	}
	return runs
}

func messageSet(pieces []memory.Piece) map[*conversation.Message]bool {
	set := make(map[*conversation.Message]bool, len(pieces))
	for _, piece := range pieces {
		set[piece.Message] = true
	}
	return set
}
