package tune

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/facts"
	"memplay/views/ui"
)

const tuneIntro = "A sweep replays a conversation with many strategies and limits, and says which keep its facts for the least money."

// Tuner is a sweep of a collection as far as it has come. A chat is tuned as a collection of one.
type Tuner struct {
	// Stored is nil for a chat that has no turns.
	*collection.Stored
	// Study is nil unless it is one chat that is tuned.
	Study *facts.Study
	Bar   ui.Bar
	Plan  Query
	// Base has every setting that is not swept.
	Base   memory.Settings
	Sweep  lab.Sweep
	Tuning lab.Tuning
	// ToConfirm is the calls to real models that wait for the user to confirm them.
	ToConfirm model.Expected
}

// chatHead is the zero value for a collection.
func (t Tuner) chatHead() chat.Head {
	if t.Study == nil {
		return chat.Head{}
	}
	return t.Study.Chat.Head
}

func (t Tuner) title() string {
	if t.Study != nil {
		return "Tune: " + ui.Title(t.chatHead())
	}
	return "Tune: " + t.Head.Title
}

// path is the page's, without a query.
func (t Tuner) path() string {
	if t.Study != nil {
		return ui.InTune.Of(t.chatHead())
	}
	return ui.CollectionURL(t.Head.ID)
}

func (t Tuner) downloadURL(rest string) string {
	t.Plan.Pick = ""
	return t.path() + rest + t.Plan.query()
}

func (t Tuner) pickURL(rest string, r lab.Result) string {
	t.Plan.Pick = keyIn(t.Sweep, r.Settings)
	return t.path() + rest + t.Plan.query()
}

func (t Tuner) picking(r lab.Result) templ.Attributes {
	return templ.Attributes{"hx-get": t.pickURL("", r)}
}

func (t Tuner) allRowsURL() string {
	t.Plan.Rows = allRows
	return t.path() + t.Plan.query()
}

func (t Tuner) conversationURL(r lab.Result, position int) string {
	return t.pickURL(fmt.Sprint("/conversations/", position+1), r)
}

func (t Tuner) missURL(r lab.Result, miss *cost.Request) string {
	return t.pickURL(fmt.Sprint("/conversations/", miss.Conversation+1, "/requests/", miss.Answer), r)
}

// HasNothingToKeep reports whether a sweep would be pointless for want of facts.
func (t Tuner) HasNothingToKeep() bool {
	if t.Study != nil {
		return len(t.Study.Facts) == 0
	}
	return len(t.Tuning.Results) > 0 && t.Tuning.FullHistory.Probes == 0
}

// overview is a tuning with what the page shows of it.
type overview struct {
	lab.Tuning
	advice   lab.Advice
	frontier []lab.Result
	// shown is the result that was picked, or else the best, or else the current settings.
	shown    lab.Result
	isPicked bool
	// billed is the result whose bill is on show: the one that was picked, or else the current settings.
	billed    lab.Result
	breakdown cost.Breakdown
	rows      []lab.Row
	allRows   int
}

func (t Tuner) outcome() overview {
	tuning := t.Tuning
	o := overview{Tuning: tuning, advice: tuning.Advice(), frontier: tuning.Frontier(), billed: tuning.Current}
	o.shown = *cmp.Or(tuning.Verdict.Best, &tuning.Current)
	if picked, found := t.Plan.Picked(t.Sweep); found {
		all := slices.Concat(o.Results, []lab.Result{o.Current, o.FullHistory})
		if i := slices.IndexFunc(all, func(r lab.Result) bool { return r.Settings == picked }); i >= 0 {
			o.shown, o.billed, o.isPicked = all[i], all[i], true
		}
	}
	o.breakdown = o.Prices.Breakdown(o.billed.Estimate)
	most := lab.UsualRows
	if t.Plan.Rows == allRows {
		most = 0
	}
	o.rows, o.allRows = tuning.Rows(most)
	return o
}

func (t Tuner) verdictHeading() string {
	if len(t.Tuning.Results) < len(t.Sweep.All) {
		return "The verdict so far"
	}
	return "The verdict"
}

func (o overview) shownHeading() string {
	switch {
	case o.isPicked:
		return "Selected"
	case o.shown.Prompts == o.Current.Prompts:
		return "What you have"
	case o.Verdict.Switch:
		return "Recommended"
	}
	return "The cheapest that keeps " + o.Aim()
}

// isChosen reports whether the verdict or the user has chosen the result on show.
func (o overview) isChosen() bool { return o.isPicked || o.Verdict.Switch }

func (o overview) useLabel() string {
	if o.isChosen() {
		return "Use these settings"
	}
	return "Set this chat to " + policy.Label(o.shown.Settings)
}

func (o overview) keptLabel() string {
	if o.OfNeeds {
		return "Needs kept"
	}
	return "Facts kept"
}

func (o overview) plotHeading() string {
	if o.ByMoney {
		return o.keptLabel() + " against estimated cost"
	}
	return o.keptLabel() + " against tokens spent"
}

func (o overview) costOf(r lab.Result) string { return cost.Money(o.Prices.Cost(r.Bill)) }

func alikeLabels(row lab.Row) string {
	var labels []string
	for _, s := range row.Alike[:min(len(row.Alike), lab.UsualRows)] {
		labels = append(labels, policy.Label(s))
	}
	return strings.Join(labels, "\n")
}

// lossesOf follows a count of what is kept, or is empty.
func lossesOf(r lab.Result) string {
	if lost := r.Lost.String(); lost != "" {
		return " (" + lost + ")"
	}
	return ""
}

// compareURL sets a result beside full history and the chat's own settings, or what was recorded.
func (t Tuner) compareURL(o overview) string {
	var lanes []memory.Settings
	own := t.Study.Chat.Settings
	if t.Study.Chat.IsRecording() {
		own = policy.Recorded(own)
	}
	for _, s := range []memory.Settings{o.FullHistory.Settings, own, o.shown.Settings} {
		if !slices.ContainsFunc(lanes, func(other memory.Settings) bool { return policy.Label(other) == policy.Label(s) }) {
			lanes = append(lanes, s)
		}
	}
	return facts.CompareURL(t.Study.Chat, lanes...)
}

func (t Tuner) otherSettingsNote() string {
	note := "The summariser is " + model.Label(policy.New(t.Base).Settings.Summarizer) + "."
	if t.Study != nil {
		note = "Every other setting is the chat's. " + note
		if edit := t.Study.Chat.Edit(); edit != nil {
			note += " Every summary starts from your edit after turn " + prose.Number(edit.Turn) + "."
		}
	}
	if t.Spent.Calls > 0 {
		note += fmt.Sprintf(" Sweeps of this collection have made %s to real models, for %s by our count.",
			prose.Count(t.Spent.Calls, "call"), prose.Count(t.Spent.Tokens, "token"))
	}
	return note
}
