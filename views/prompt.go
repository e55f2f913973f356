package views

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/model"
	"memplay/memory/policy"
)

func partName(part memory.Part) string { return cost.PartLabel(part) }

func partClass(part memory.Part) string { return "part-" + string(part) }

// showsNext reports whether the prompt on show is yet to be sent.
func (p Playground) showsNext() bool { return p.tab() == TabNext || p.turn() == nil }

// tabs leaves out two for a watched application's prompts: nobody knows its next one, and the JSON would be ours and not its own.
func (p Playground) tabs() []tabLabel {
	return slices.DeleteFunc(slices.Clone(tabs), func(t tabLabel) bool { return !p.offers(t.tab) })
}

func (p Playground) offers(tab Tab) bool {
	return !p.showsRecorded() || !p.Chat.Watched() || tab != TabNext && tab != tabJSON
}

// tab is the one on show.
func (p Playground) tab() Tab {
	if !p.offers(p.View.Tab) {
		return TabSent
	}
	return p.View.Tab
}

func (p Playground) prompt() memory.Prompt {
	if p.showsNext() {
		return p.Memory().Preview()
	}
	return p.turn().RequestPrompt(p.request())
}

// PromptText is what the Copy button takes.
func (p Playground) PromptText() string {
	prompt := p.prompt()
	if p.tab() == tabJSON {
		return string(p.Models.RequestBody(prompt.Memory.Settings.Model, prompt))
	}
	return prompt.Text()
}

func (p Playground) promptCaption() string {
	prompt := p.prompt()
	size := count(prompt.Parts.Total(), "token")
	if prompt.Memory.Settings.Estimated() || p.Chat.Watched() {
		size = "est. " + size
	}
	if p.showsNext() {
		return "for turn " + number(p.turnNumber()+1) + " · " + size + " so far"
	}
	if theirs := p.request().Call.Usage.InputTokens; theirs > 0 {
		size += " · provider\u00a0" + number(theirs)
	} else if logged := p.loggedInput(); logged > 0 {
		size = size + " in the file · provider\u00a0" + number(logged)
	}
	if len(p.turn().MadeRequests()) > 1 {
		return "turn " + number(p.turnNumber()) + ", request " + number(p.requestNumber()) + " · " + size
	}
	return "turn " + number(p.turnNumber()) + " · " + size
}

// loggedInput is the provider's count of the request on show, if that is an imported log's own. Otherwise it is 0.
func (p Playground) loggedInput() int {
	if !p.showsRecorded() || p.Chat.Watched() {
		return 0
	}
	return p.turn().After.Transcript[p.request().Message].Usage.InputTokens
}

func countingNote(s *memory.Settings) string {
	if s.IsRecorded() {
		return "An estimate: counted with " + string(s.Encoding) + ", as every other strategy is here. The provider's count may differ."
	}
	if s.Estimated() {
		return "An estimate: counted with " + string(s.Encoding) + ", which is not this model's vocabulary."
	}
	return "Counted with " + string(s.Encoding) + "."
}

func (p Playground) requestNote() string {
	switch spec := p.prompt().Memory.Settings.Model; {
	case p.showsNext():
		return "Nothing has been sent yet. Your message will end this request."
	case p.turn().LastRequest().Call.Recorded():
		return "This reply was " + p.turn().LastRequest().Call.Model + ", so no request was made. This one would have been."
	case spec == memory.Builtin:
		return "The " + model.Label(spec) + " model needs no request. A real one would be sent this."
	}
	return ""
}

func partSegments(parts memory.Parts) (segments []segment) {
	start := 0.0
	for _, part := range policy.PartOrder {
		if n := parts.Of(part); n > 0 {
			width := float64(n) / float64(parts.Total())
			label := partName(part) + ": " + count(n, "token")
			segments = append(segments, segment{class: partClass(part), start: start, width: width, label: label})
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

const piecesAtEachEnd = 30

func blocksOf(prompt memory.Prompt) (blocks []block) {
	for piece := range prompt.Pieces() {
		if len(blocks) == 0 || blocks[len(blocks)-1].part != piece.Within {
			blocks = append(blocks, block{part: piece.Within})
		}
		b := &blocks[len(blocks)-1]
		b.tokens += piece.Tokens
		switch {
		case len(b.head) < piecesAtEachEnd:
			b.head = append(b.head, piece)
		case len(b.tail) < piecesAtEachEnd:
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
		return number(own) + " + " + number(b.tokens-own) + " for its heading = " + number(b.tokens)
	}
	return number(b.tokens)
}

func toolPieceLabel(piece memory.Piece) string {
	switch name := cmp.Or(piece.Message.ToolName, "a tool"); piece.Part {
	case memory.PartCleared:
		return "cleared result of " + name + " · " + number(piece.Tokens)
	case memory.PartResults:
		return "result of " + name + " · " + number(piece.Tokens)
	}
	return count(len(piece.Message.Calls()), "call") + " · " + number(piece.Tokens)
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
		return count(len(tools), "tool") + ", sent with every request"
	case piece.Part == memory.PartInstructions && len(piece.Text) > longInstructions:
		return excerpt(piece.Text, 50)
	}
	return ""
}
