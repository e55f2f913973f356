package prompts

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/ui"
)

// PartName is the label of a part of a prompt.
func PartName(part memory.Part) string { return cost.PartLabel(part) }

// PartClass gives an element the colour of a part.
func PartClass(part memory.Part) string { return "part-" + string(part) }

// PartSegments are the shares of a prompt, for a meter.
func PartSegments(parts memory.Parts) (segments []ui.Segment) {
	start := 0.0
	for _, part := range policy.PartOrder {
		if n := parts.Of(part); n > 0 {
			width := float64(n) / float64(parts.Total())
			label := PartName(part) + ": " + prose.Count(n, "token")
			segments = append(segments, ui.Segment{Class: PartClass(part), Start: start, Width: width, Label: label})
			start += width
		}
	}
	return segments
}

// block is one stretch of a prompt, with the calls and results that stand in it. Of a long one, only the two ends are shown.
type block struct {
	part       memory.Part
	tokens     int
	head, tail []memory.Piece
	skipped    int
}

// PiecesAtEachEnd is how many are drawn at the start and at the end of a long part.
const PiecesAtEachEnd = 30

func blocksOf(prompt memory.Prompt) (blocks []block) {
	for piece := range prompt.Pieces() {
		if len(blocks) == 0 || blocks[len(blocks)-1].part != piece.Within {
			blocks = append(blocks, block{part: piece.Within})
		}
		b := &blocks[len(blocks)-1]
		b.tokens += piece.Tokens
		switch {
		case len(b.head) < PiecesAtEachEnd:
			b.head = append(b.head, piece)
		case len(b.tail) < PiecesAtEachEnd:
			b.tail = append(b.tail, piece)
		default:
			b.tail = append(b.tail[1:], piece)
			b.skipped++
		}
	}
	if prompt.Input == nil {
		blocks = slices.Insert(blocks, len(blocks)-1, block{part: memory.PartInput})
		if policy.Recalls(prompt.Memory) {
			later := func(b block) bool {
				return slices.Index(policy.PartOrder, b.part) > slices.Index(policy.PartOrder, policy.PartRecall)
			}
			blocks = slices.Insert(blocks, slices.IndexFunc(blocks, later), block{part: policy.PartRecall})
		}
	}
	return blocks
}

// figure is the block's token count. For the summary it lists the heading apart, since that does not count against the summary's cap.
func (b block) figure(m memory.Memory) string {
	if own := m.SummaryTokens(); b.part == memory.PartSummary && !m.Settings.IsRecorded() {
		return prose.Number(own) + " + " + prose.Number(b.tokens-own) + " for its heading = " + prose.Number(b.tokens)
	}
	return prose.Number(b.tokens)
}

func toolPieceLabel(piece memory.Piece) string {
	switch name := cmp.Or(piece.Message.ToolName, "a tool"); piece.Part {
	case memory.PartCleared:
		return "cleared result of " + name + " · " + prose.Number(piece.Tokens)
	case memory.PartResults:
		if piece.ShortenedFrom > 0 {
			return "shortened result of " + name + " · " + prose.Number(piece.Tokens)
		}
		return "result of " + name + " · " + prose.Number(piece.Tokens)
	}
	return prose.Count(len(piece.Message.Calls()), "call") + " · " + prose.Number(piece.Tokens)
}

// longInstructions is in bytes. Longer ones would push the rest of the prompt out of sight.
const longInstructions = 1500

// foldedSummary stands for a piece that is long and the same in every prompt. It is empty for any other.
func foldedSummary(piece memory.Piece) string {
	switch {
	case piece.Part == memory.PartSchemas:
		var tools []json.RawMessage
		list := piece.Text[max(0, strings.Index(piece.Text, "[")):] // the text format puts a heading first
		_ = json.Unmarshal([]byte(list), &tools)                    // the setting was checked
		return prose.Count(len(tools), "tool") + ", sent with every request"
	case piece.Part == memory.PartInstructions && len(piece.Text) > longInstructions:
		return prose.Excerpt(piece.Text, 50)
	}
	return ""
}

// MethodName says how recall ranked the exchanges.
func MethodName(method memory.Retrieval, embedder string) string {
	switch method {
	case memory.Fused:
		return "keywords fused with " + embedder
	case memory.ByEmbeddings:
		return embedder
	}
	return "keyword matching (BM25)"
}

// SummaryChanges marks what the latest version changed. Once a turn has passed without one, nothing is marked.
func SummaryChanges(m memory.Memory) []ui.Change {
	if fresh := m.Summary.Edited || (m.Left > 0 && m.PendingCount() == 0); !fresh {
		return []ui.Change{{Type: ui.Kept, Text: m.Summary.Text}}
	}
	return ui.WordDiff(m.Summary.Previous, m.Summary.Text)
}
