package views

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/a-h/templ"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/policy"
)

const keptMeans = "“Kept” means that the phrase is in the prompt. It is a match of the text, not a test of the model."

// Subject is a memory in which facts are followed: a chat's own, or a lane's.
type Subject struct {
	Chat *chat.Chat
	// Lane is nil for the chat's own memory.
	Lane     *memory.Settings
	Timeline lab.Timeline
	// Now is the memory that the next turn would start from.
	Now   memory.Memory
	Facts []*lab.Fact
	// Prices are read only where the model can be asked.
	Prices cost.Prices
}

// At returns memory after a turn, or Now if there is no such turn.
func (s Subject) At(turn int) memory.Memory {
	if turn < 1 || turn > len(s.Chat.History) {
		return s.Now
	}
	return s.Timeline.After(turn)
}

func (s Subject) url(rest string, extra ...string) string {
	query := url.Values{}
	if s.Lane != nil {
		query = laneQuery(s.Chat, *s.Lane)
	}
	for i := 0; i < len(extra); i += 2 {
		query.Set(extra[i], extra[i+1])
	}
	return ChatURL(s.Chat.ID) + rest + "?" + query.Encode()
}

// Subject is the chat's own memory with its tracked facts.
func (p Playground) Subject() Subject {
	return Subject{Chat: p.Chat, Timeline: p.Timeline, Now: p.Chat.Memory, Facts: lab.Track(p.Chat.Memory.Transcript, p.Chat.Probes)}
}

// FactList lets the user add and remove a chat's tracked facts.
func FactList(c *chat.Chat, suggested []formats.Probe, typing bool) templ.Component {
	t := c.Memory.Transcript
	return factList(c, lab.Track(t, c.Probes), lab.Track(t, suggested), typing)
}

// trackedFacts is the playground's panel of facts. It is empty if the chat tracks none.
type trackedFacts struct {
	Subject
	grid factGrid
	kept int
	// when names the turn that kept is about, unless that is the present.
	when string
}

func (p Playground) trackedFacts(ctx context.Context) trackedFacts {
	if len(p.Chat.Probes) == 0 {
		return trackedFacts{}
	}
	facts := trackedFacts{Subject: p.Subject()}
	facts.grid = facts.Subject.grid(ctx, 20, p.View.Turn)
	if p.past() {
		facts.when = " " + afterTurn(p.turnNumber())
	}
	for _, where := range facts.locateAll(ctx, p.Memory()) {
		if where.Kept() {
			facts.kept++
		}
	}
	return facts
}

// locateAll says where m holds each of the facts.
func (s Subject) locateAll(ctx context.Context, m memory.Memory) (all []lab.Whereabouts) {
	for _, f := range s.Facts {
		all = append(all, s.Timeline.Locate(ctx, f, m))
	}
	return all
}

// factGrid is a map of facts as it is drawn.
type factGrid struct {
	moments  []lab.Moment // turn 0 stands for now
	rows     []factRow
	hidden   int
	selected int
}

func (g factGrid) isSelected(column int) bool {
	return g.selected > 0 && g.moments[column].Turn == g.selected
}

type factRow struct {
	lab.FactRow
	status string
	link   lab.Moment // where its label leads
}

// lossMark is the turn of loss for a narrow map, or empty if the fact is not lost.
func (r factRow) lossMark() string {
	if r.Counted == lab.Stale {
		return r.status
	}
	if r.LostAt == 0 {
		return ""
	}
	return "turn " + number(r.LostAt)
}

// mostFactRows keeps a map of hundreds of probes quick and legible.
const mostFactRows = 40

// factsToShow puts those that m has lost first, if there is no room for all.
func (s Subject) factsToShow(ctx context.Context, m memory.Memory) []*lab.Fact {
	if len(s.Facts) <= mostFactRows {
		return s.Facts
	}
	var lost, others []*lab.Fact
	for i, where := range s.locateAll(ctx, m) {
		if where == lab.Lost || where == lab.Stale {
			lost = append(lost, s.Facts[i])
		} else {
			others = append(others, s.Facts[i])
		}
	}
	return slices.Concat(lost, others)[:mostFactRows]
}

// grid gives a chat that has been rebuilt one more column, for what its memory holds now.
func (s Subject) grid(ctx context.Context, columns, selected int) factGrid {
	shown := s.factsToShow(ctx, s.At(selected))
	m := s.Timeline.Map(ctx, shown, columns)
	g := factGrid{moments: m.Moments, hidden: len(s.Facts) - len(shown)}
	if i, _ := slices.BinarySearch(m.Turns, selected); i < len(m.Turns) && selected > 0 {
		g.selected = m.Turns[i]
	}
	last := s.Chat.Last()
	rebuilt := s.Lane == nil && (last == nil || s.Chat.Rebuilt() || last.After.State != s.Now.State)
	if rebuilt {
		g.moments = append(g.moments, lab.Moment{})
	}
	for _, row := range m.Rows {
		if rebuilt {
			row = s.withPresent(ctx, row)
		}
		r := factRow{FactRow: row, status: wordingOf(row.Counted).short}
		r.link = cmp.Or(row.Needed, lab.Moment{Turn: row.LostAt, Request: row.LostAtRequest})
		if row.LostAt > 0 {
			r.status = "lost at turn " + number(row.LostAt)
		}
		g.rows = append(g.rows, r)
	}
	return g
}

// withPresent adds the cell for what memory holds now, which decides the outcome unless a request did.
func (s Subject) withPresent(ctx context.Context, row lab.FactRow) lab.FactRow {
	if row.At != 0 {
		row.Cells = append(row.Cells, lab.Unneeded)
		return row
	}
	row.Counted, row.LostAt, row.LostAtRequest = s.Timeline.Locate(ctx, row.Fact, s.Now), 0, 0
	row.Cells = append(row.Cells, row.Counted)
	return row
}

// whenJudged is the fact's question, or else names its request.
func whenJudged(f *lab.Fact) string {
	switch {
	case f.At == 0:
		return f.Question
	case len(f.Expect)+len(f.Evidence) == 0:
		return "Forbidden " + momentName(f.Needed)
	}
	return "Needed " + momentName(f.Needed)
}

// whereaboutsWording is how a map names a cell. The mark repeats what the colour says, for those who cannot tell colours apart.
type whereaboutsWording struct{ short, mark, sentence string }

func wordingOf(where lab.Whereabouts) whereaboutsWording {
	if layer := policy.LayerOf(memory.Part(where)); layer != nil {
		mark, _ := utf8.DecodeRuneInString(layer.ShortLabel)
		return whereaboutsWording{short: strings.ToLower(layer.ShortLabel), mark: string(mark), sentence: "Kept in " + layer.Source + "."}
	}
	switch where {
	case lab.Unsaid:
		return whereaboutsWording{short: "not said", sentence: "No message has said it by then."}
	case lab.Lost:
		return whereaboutsWording{short: "lost", mark: "×", sentence: "Lost: it has been said, and no part of the prompt holds it."}
	case lab.Stale:
		return whereaboutsWording{short: "still there", mark: "!", sentence: lab.Forbidden.Explanation()}
	case lab.Gone:
		return whereaboutsWording{short: "absent", sentence: "No part of the prompt holds the forbidden phrase."}
	case lab.Unneeded:
		return whereaboutsWording{short: "no longer needed", sentence: "The request that needed it has been made by then."}
	case lab.Whereabouts(memory.PartPending):
		return whereaboutsWording{short: "pending", mark: "P", sentence: "Kept, word for word, in messages that wait for a summary call."}
	case lab.Whereabouts(lab.WithProvider):
		return whereaboutsWording{short: "not known", mark: "?", sentence: "The request lacks it, but the provider holds history that cannot be seen."}
	case lab.Whereabouts(memory.PartAdded):
		return whereaboutsWording{short: "added text", mark: "A", sentence: "Kept in a text that the application added to the prompt."}
	case lab.Whereabouts(memory.PartSummary):
		return whereaboutsWording{short: "summary", mark: "S", sentence: "Kept in the summary."}
	}
	return whereaboutsWording{short: "window", sentence: "Kept, word for word, in the recent window."}
}

// keysOf lists the whereabouts that some cell has.
func keysOf(grids ...factGrid) (keys []lab.Whereabouts) {
	all := []lab.Whereabouts{"window", "pending", "summary", "added", lab.Whereabouts(lab.WithProvider)}
	for _, layer := range policy.Layers {
		all = append(all, lab.Whereabouts(layer.Part()))
	}
	for _, key := range append(all, lab.Gone, lab.Lost, lab.Stale, lab.Unsaid, lab.Unneeded) {
		inRow := func(r factRow) bool { return slices.Contains(r.Cells, key) }
		if slices.ContainsFunc(grids, func(g factGrid) bool { return slices.ContainsFunc(g.rows, inRow) }) {
			keys = append(keys, key)
		}
	}
	return keys
}

func afterTurn(turn int) string {
	if turn == 0 {
		return "now"
	}
	return "after turn " + number(turn)
}

// cellKey names a fact and a moment in a query.
func cellKey(f *lab.Fact, at lab.Moment) string {
	key := f.Key() + "-" + strconv.Itoa(at.Turn)
	if at.Request > 0 {
		key += "." + strconv.Itoa(at.Request)
	}
	return key
}

// firstLoss is a sentence on the fact that went first, of those that are lost at the end.
func (g factGrid) firstLoss() string {
	var first *factRow
	for i, row := range g.rows {
		if row.LostAt > 0 && (first == nil || row.LostAt < first.LostAt) {
			first = &g.rows[i]
		}
	}
	stale := slices.IndexFunc(g.rows, func(r factRow) bool { return r.Counted == lab.Stale })
	switch {
	case first == nil && stale >= 0:
		return "A prompt still holds the forbidden “" + excerpt(strings.Join(g.rows[stale].Forbid, "” or “"), 60) + "”."
	case first == nil && g.hidden > 0:
		return "None of these is lost."
	case first == nil && !slices.ContainsFunc(g.rows, func(r factRow) bool { return r.At == 0 }):
		return "Each of these was in the prompt when it was needed."
	case first == nil:
		return "Nothing that was said is lost."
	}
	if first.At != 0 {
		return fmt.Sprintf("First missing when it was needed: “%s” %s.", excerpt(first.Label(), 40), momentName(first.link))
	}
	if first.LostAtRequest > 0 {
		return fmt.Sprintf("First lost for good: “%s” %s.", excerpt(first.Label(), 40), momentName(first.link))
	}
	return fmt.Sprintf("First lost for good: “%s” at turn %s.", excerpt(first.Label(), 40), number(first.LostAt))
}
