package compare

import (
	"slices"
	"strconv"
	"strings"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/lab/experiment"
	"memplay/memory/lab/inspection"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/facts"
	"memplay/views/forms"
	"memplay/views/prompts"
	"memplay/views/ui"
)

// Comparison is one conversation replayed in several lanes.
type Comparison struct {
	facts.Study
	Models *model.Catalog
	Lanes  []Lane
	// Turn is the turn on show, or 0 for the last.
	Turn int
	// Request is the one on show of that turn's requests, or 0 for the last.
	Request  int
	Question string
	// ToConfirm is the calls to real models that the lanes still need.
	ToConfirm model.Expected
}

const compareIntro = "Each lane replays one conversation with its own settings, and shows where its facts are lost."

func (c Comparison) title() string {
	return "Compare: " + ui.Title(c.Chat.Head)
}

// Settings returns the settings of each lane.
func (c Comparison) Settings() (all []memory.Settings) {
	for _, l := range c.Lanes {
		all = append(all, l.Settings)
	}
	return all
}

// Shown is the number of the turn on show.
func (c Comparison) Shown() int {
	if c.Turn > 0 {
		return c.Turn
	}
	return len(c.Chat.History)
}

func (c Comparison) link(rest string, lanes []memory.Settings, turn int) string {
	query := facts.LaneQuery(c.Chat, lanes...)
	if turn > 0 && turn < len(c.Chat.History) {
		query.Set("turn", strconv.Itoa(turn))
	}
	if c.Question != "" {
		query.Set("q", c.Question)
	}
	return ui.InCompare.Of(c.Chat.Head) + rest + "?" + query.Encode()
}

func (c Comparison) url() string { return c.requestURL(c.Request) }

func (c Comparison) requestURL(n int) string {
	if n == 0 {
		return c.turnURL(c.Turn)
	}
	return c.turnURL(c.Turn) + "&request=" + strconv.Itoa(n)
}

// requestNumber is that of the request on show within its turn, from 1.
func (c Comparison) requestNumber() int {
	return ui.RequestNumberIn(c.Chat.History[c.Shown()-1], c.Request)
}

func (l Lane) turnAt(n int) *memory.Turn { return &l.Replay.Turns[n-1] }

func (c Comparison) turnURL(turn int) string { return c.link("", c.Settings(), turn) }

func (c Comparison) withLaneURL() string {
	return c.link("", append(c.Settings(), anotherLane(c.Settings())), c.Turn)
}

func (c Comparison) withoutLaneURL(i int) string {
	return c.link("", slices.Delete(c.Settings(), i, i+1), c.Turn)
}

// Lane is one set of settings, with what came of them.
type Lane struct {
	experiment.Lane
	// Index is its place on the page, from 0.
	Index int
	// Facts is empty unless there is a replay.
	Facts inspection.Grid
}

func (l Lane) letter() string { return facts.LaneLetters[l.Index] }

func (l Lane) name() string { return strings.ToUpper(l.letter()) }

// explain says what memory did in the turn on show or, in a recording, at its request.
func (l Lane) explain(c Comparison) string {
	if !l.Settings.IsVerbatim() {
		return policy.Explain(l.turnAt(c.Shown()).After)
	}
	return prompts.ChangesOfRequest(l.turnAt, c.Shown(), c.requestNumber()).Text()
}

func (l Lane) billDetail() string {
	r := l.Replay.Result
	return prose.Number(r.InputTokens) + " in and " + prose.Number(r.OutputTokens) + " out, in " + prose.Count(r.Calls, "call")
}

// tokensLabel says if the conversation holds only a part of what was sent.
func (c Comparison) tokensLabel(l Lane) string {
	if l.Replay.Audit != nil && !c.Chat.Watched() {
		return "tokens in the file, all calls"
	}
	return "tokens, all calls"
}

// isFree reports whether no lane costs anything, as on a model of the person's own.
func (c Comparison) isFree() bool {
	return !slices.ContainsFunc(c.Lanes, func(l Lane) bool { return l.Replay != nil && c.Prices.Cost(l.Replay.Result.Bill) > 0 })
}

// costNotes are those of the first lane that has a result.
func (c Comparison) costNotes() string {
	i := slices.IndexFunc(c.Lanes, func(l Lane) bool { return l.Replay != nil })
	if i < 0 || c.isFree() {
		return ""
	}
	replay := c.Lanes[i].Replay
	return strings.Join(lab.CostNotes(replay.Result, c.Prices, c.Prices.Accuracy(replay.Audit)), " ")
}

func (c Comparison) laneKeys() []lab.Whereabouts {
	var grids []inspection.Grid
	for _, l := range c.Lanes {
		grids = append(grids, l.Facts)
	}
	return facts.KeysOf(grids...)
}

func (c Comparison) form(l Lane) forms.Form {
	return forms.Form{
		Settings:       l.Settings,
		Models:         c.Models,
		IDPrefix:       l.letter() + "-",
		NamePrefix:     l.letter() + ".",
		Live:           forms.LiveControl("hx-get", c.url()),
		OffersRecorded: c.Chat.IsRecording(),
	}
}

// extras is what a lane's label says beyond its two controls, and its model.
func (l Lane) extras() string {
	if l.Settings.IsRecorded() {
		return "what your application sent, with its own summaries"
	}
	words := strings.Split(policy.Label(l.Settings), " · ")[1:]
	if policy.Knob(l.Settings) != nil {
		words = words[1:]
	}
	for _, spec := range policy.Models(policy.New(l.Settings)) {
		words = append(words, model.Label(spec))
	}
	return strings.Join(words, " · ")
}

// expectedToAsk takes a lane that has not been replayed to send the whole chat.
func (c Comparison) expectedToAsk() (all model.Expected) {
	for _, lane := range c.Lanes {
		m := policy.New(lane.Settings)
		m.Transcript = c.Chat.Memory.Transcript
		if lane.Replay != nil {
			m = lane.Replay.Memory
		}
		all = all.Plus(model.ExpectedToAsk(m, 1))
	}
	return all
}

func (c Comparison) askCost() string {
	expected := c.expectedToAsk()
	if expected.Calls == 0 {
		return ""
	}
	return " (up to " + prose.Count(expected.Calls, "call") + ui.PriceTag(c.Prices, expected) + ")"
}

// falseEconomy sets the lanes against that of full history, if there is one.
func (c Comparison) falseEconomy() string {
	var results []lab.Result
	for _, l := range c.Lanes {
		if l.Replay != nil {
			results = append(results, l.Replay.Result)
		}
	}
	i := slices.IndexFunc(results, func(r lab.Result) bool { return policy.SameMemory(r.Settings, policy.FullHistory(r.Settings)) })
	if i < 0 {
		return ""
	}
	return lab.FalseEconomy(c.Prices, results[i], results...)
}

// turnCost is the price of one turn, or is empty if that is free.
func (c Comparison) turnCost(l Lane) string {
	bill := l.Replay.Costs[c.Shown()-1].Bill()
	if c.Prices.Cost(bill) == 0 {
		return ""
	}
	return "est. " + cost.Money(c.Prices.Cost(bill)) + ", with " + prose.Count(bill.Tokens()[cost.Read], "token") + " cached"
}

// laneGroups has every setting of a lane that its own controls do not.
func laneGroups(models *model.Catalog, lanes []memory.Settings, i int) []forms.Group {
	f := forms.Form{Settings: lanes[i], Models: models, IDPrefix: "lane-", NamePrefix: facts.LaneLetters[i] + "."}
	first := forms.Group{Title: "Model and layers", Controls: []forms.Control{f.Control(policy.Model)}}
	for _, field := range policy.InToolbar.Fields() {
		if field.Control == policy.Switch {
			first.Controls = append(first.Controls, f.Control(field))
		}
	}
	return append([]forms.Group{first}, f.Groups()...)
}

func (c Comparison) moment() lab.Moment {
	return lab.Moment{Turn: c.Shown(), Request: c.requestNumber()}
}

// cacheUse is nil if the request on show was never made, or if the model is free.
func (c Comparison) cacheUse(l Lane) *cost.Request {
	if c.isFree() {
		return nil
	}
	return l.Replay.CostAt(c.moment())
}
