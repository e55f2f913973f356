package ui

import (
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/words"
	"github.com/sergi/go-diff/diffmatchpatch"

	"memplay/memory/text/prose"
)

// Change is some text that was kept, added or removed.
type Change = diffmatchpatch.Diff

// The types of a change.
const (
	Removed = diffmatchpatch.DiffDelete
	Kept    = diffmatchpatch.DiffEqual
	Added   = diffmatchpatch.DiffInsert
)

// WordDiff matches sentences first, so that a dropped sentence is struck out
// whole and not mixed with an unrelated new one.
func WordDiff(before, after string) (changes []Change) {
	coarse := diffUnits(sentencesOf(before), sentencesOf(after), false)
	for i := 0; i < len(coarse); i++ {
		if i+1 < len(coarse) && coarse[i].Type == Removed && coarse[i+1].Type == Added {
			fine := diffUnits(wordsOf(coarse[i].Text), wordsOf(coarse[i+1].Text), true)
			if 2*keptBytes(fine) >= min(len(coarse[i].Text), len(coarse[i+1].Text)) {
				changes = append(changes, fine...)
				i++
				continue
			}
		}
		changes = append(changes, coarse[i])
	}
	return changes
}

func keptBytes(changes []Change) (n int) {
	for _, c := range changes {
		if c.Type == Kept {
			n += len(c.Text)
		}
	}
	return n
}

// sentencesOf ends text with a line break, so that its last sentence still matches once another line follows.
func sentencesOf(text string) []string {
	if text == "" {
		return nil
	}
	return prose.Sentences(text + "\n")
}

func wordsOf(text string) (units []string) {
	for it := words.FromString(text); it.Next(); {
		units = append(units, it.Value())
	}
	return units
}

// firstUnit is above the surrogates, and leaves room for more units than a text can have.
const firstUnit = unicode.MaxRune - 1<<20 + 1

// diffUnits diffs two sequences by giving each distinct unit a character of its own.
func diffUnits(before, after []string, tidy bool) []Change {
	var units []string
	codes := map[string]rune{}
	encode := func(sequence []string) (encoded []rune) {
		for _, unit := range sequence {
			if _, ok := codes[unit]; !ok {
				codes[unit] = firstUnit + rune(len(units))
				units = append(units, unit)
			}
			encoded = append(encoded, codes[unit])
		}
		return encoded
	}
	differ := diffmatchpatch.New()
	changes := differ.DiffMainRunes(encode(before), encode(after), false)
	if tidy {
		changes = differ.DiffCleanupSemantic(changes)
	}
	for i, c := range changes {
		var text strings.Builder
		for _, code := range c.Text {
			text.WriteString(units[code-firstUnit])
		}
		changes[i].Text = text.String()
	}
	return changes
}
