package facts

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/a-h/templ"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/lab/inspection"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/ui"
)

// KeptMeans explains the word wherever facts are counted.
const KeptMeans = "“Kept” means that the phrase is in the prompt. It is a match of the text, not a test of the model."

// SubjectURL leads to something of a chat or a lane. extra has pairs of name and value for the query.
func SubjectURL(s inspection.Subject, rest string, extra ...string) string {
	query := url.Values{}
	if s.Lane != nil {
		query = LaneQuery(s.Chat, *s.Lane)
	}
	for i := 0; i < len(extra); i += 2 {
		query.Set(extra[i], extra[i+1])
	}
	return ui.ChatURL(s.Chat.ID) + rest + "?" + query.Encode()
}

// List lets the user add and remove a chat's tracked facts.
func List(c *chat.Chat, suggested []formats.Probe, typing bool) templ.Component {
	t := c.Memory.Transcript
	return factList(c, lab.Track(t, c.Probes), lab.Track(t, suggested), typing)
}

func rowStatus(r lab.FactRow) string {
	if r.LostAt > 0 {
		return "lost at turn " + prose.Number(r.LostAt)
	}
	return wordingOf(r.Counted).short
}

// decidingMoment is the request that needed a fact, or else the moment at which it was lost.
func decidingMoment(r lab.FactRow) lab.Moment {
	return cmp.Or(r.Needed, lab.Moment{Turn: r.LostAt, Request: r.LostAtRequest})
}

// lossMark is the turn of loss for a narrow map, or empty if the fact is not lost.
func lossMark(r lab.FactRow) string {
	if r.Counted == lab.Stale {
		return rowStatus(r)
	}
	if r.LostAt == 0 {
		return ""
	}
	return "turn " + prose.Number(r.LostAt)
}

// WhenJudged is the fact's question, or else names its request.
func WhenJudged(f *lab.Fact) string {
	switch {
	case f.At == 0:
		return f.Question
	case len(f.Expect)+len(f.Evidence) == 0:
		return "Forbidden " + ui.MomentName(f.Needed)
	}
	return "Needed " + ui.MomentName(f.Needed)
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

// KeysOf lists the whereabouts that some cell has.
func KeysOf(grids ...inspection.Grid) (keys []lab.Whereabouts) {
	all := []lab.Whereabouts{"window", "pending", "summary", "added", lab.Whereabouts(lab.WithProvider)}
	for _, layer := range policy.Layers {
		all = append(all, lab.Whereabouts(layer.Part()))
	}
	for _, key := range append(all, lab.Gone, lab.Lost, lab.Stale, lab.Unsaid, lab.Unneeded) {
		inRow := func(r lab.FactRow) bool { return slices.Contains(r.Cells, key) }
		if slices.ContainsFunc(grids, func(g inspection.Grid) bool { return slices.ContainsFunc(g.Rows, inRow) }) {
			keys = append(keys, key)
		}
	}
	return keys
}

// cellKey names a fact and a moment in a query.
func cellKey(f *lab.Fact, at lab.Moment) string {
	key := f.Key() + "-" + strconv.Itoa(at.Turn)
	if at.Request > 0 {
		key += "." + strconv.Itoa(at.Request)
	}
	return key
}

// FirstLoss is a sentence on the fact that went first, of those that are lost at the end.
func FirstLoss(g inspection.Grid) string {
	var first *lab.FactRow
	for i, row := range g.Rows {
		if row.LostAt > 0 && (first == nil || row.LostAt < first.LostAt) {
			first = &g.Rows[i]
		}
	}
	stale := slices.IndexFunc(g.Rows, func(r lab.FactRow) bool { return r.Counted == lab.Stale })
	switch {
	case first == nil && stale >= 0:
		return "A prompt still holds the forbidden “" + prose.Excerpt(strings.Join(g.Rows[stale].Forbid, "” or “"), 60) + "”."
	case first == nil && g.Hidden == 0 && !slices.ContainsFunc(g.Rows, func(r lab.FactRow) bool { return r.At == 0 }):
		return "Each of these was in the prompt when it was needed."
	case first == nil:
		return "None of these is lost."
	}
	if first.At != 0 {
		return fmt.Sprintf("First missing when it was needed: “%s” %s.", prose.Excerpt(first.Label(), 40), ui.MomentName(decidingMoment(*first)))
	}
	if first.LostAtRequest > 0 {
		return fmt.Sprintf("First lost for good: “%s” %s.", prose.Excerpt(first.Label(), 40), ui.MomentName(decidingMoment(*first)))
	}
	return fmt.Sprintf("First lost for good: “%s” at turn %s.", prose.Excerpt(first.Label(), 40), prose.Number(first.LostAt))
}

// viewAt is the playground with the prompt by which facts are judged at a moment.
func viewAt(at lab.Moment) ui.View {
	if at.Request > 0 {
		return ui.View{Turn: at.Turn, Request: at.Request, Tab: ui.TabSent}
	}
	return ui.View{Turn: at.Turn, Tab: ui.TabNext}
}

func judgedPromptName(at lab.Moment) string {
	if at.Request > 0 {
		return "The request's prompt"
	}
	return "The prompt, were its question the next message"
}

// ResultURL is for prompts.Style, in the prompt of a request or, with none, in the one that follows the turn.
func ResultURL(s inspection.Subject, at lab.Moment) string {
	return SubjectURL(s, "/result", "turn", strconv.Itoa(at.Turn), "request", strconv.Itoa(at.Request)) + "&message="
}
