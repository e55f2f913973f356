package collection

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/model"
	"memplay/memory/model/modeltable"
)

// Trial is one request, or one question after the last turn, to put to a model under some settings and as it was recorded.
type Trial struct {
	name     string
	position int
	// at is the index in the file of the recorded answer, or nil for a question.
	at     *int
	wanted wantedAnswer
	client model.Client
	// underPolicy and control are the two prompts.
	underPolicy, control memory.Prompt
	// draw orders trials for a sample. It depends on nothing but the request, so that a second run finds its answers cached.
	draw [sha256.Size]byte
}

// promptsDiffer goes by size, which spares building the text of every prompt. Whatever memory leaves out or adds changes it.
func (t Trial) promptsDiffer() bool { return t.underPolicy.Parts.Total() != t.control.Parts.Total() }

// Sample is the trials that will be made, of so many that could be.
type Sample struct {
	Trials   []Trial
	Possible int
	// bill and controlBill are the estimates of all the conversations, under the settings and as recorded.
	bill, controlBill cost.Bill
	prices            cost.Prices
}

// HasOtherControlModel reports whether any control goes to another model than its trial.
func (s Sample) HasOtherControlModel() bool {
	return slices.ContainsFunc(s.Trials, func(t Trial) bool { return t.control.Memory.Settings.Model != t.underPolicy.Memory.Settings.Model })
}

// Sample picks at most size trials, or with 0 all, among the requests and questions that have probes.
// It prefers those whose prompt the settings change, since no other can show a fault of memory.
func (c *Collection) Sample(ctx context.Context, s memory.Settings, size int) (sample Sample, err error) {
	sample.prices = c.Prices
	take := func(trials []Trial) {
		sample.Possible += len(trials)
		sample.Trials = append(sample.Trials, trials...)
		if size > 0 && len(sample.Trials) > size {
			slices.SortFunc(sample.Trials, byPreference)
			sample.Trials = slices.Delete(sample.Trials, size, len(sample.Trials))
		}
	}
	progress := c.startProgress(1, 0)
	err = c.each(ctx, []memory.Settings{s}, progress, func(ctx context.Context, j job) error {
		own := c.SettingsFor(j.Scenario, s)
		control := c.controlFor(j.Conversation, own)
		trials, err := c.trialsOf(ctx, j, own, control)
		if err != nil {
			return err
		}
		bill, controlBill, err := j.billsOf(ctx, own, control)
		progress.finish(func() {
			take(trials)
			sample.bill.Add(bill)
			sample.controlBill.Add(controlBill)
		})
		return err
	})
	slices.SortStableFunc(sample.Trials, func(a, b Trial) int {
		return cmp.Or(a.position-b.position, len(a.control.Memory.Transcript)-len(b.control.Memory.Transcript))
	})
	return sample, err
}

func byPreference(a, b Trial) int {
	switch {
	case a.promptsDiffer() == b.promptsDiffer():
		return cmp.Or(bytes.Compare(a.draw[:], b.draw[:]), a.position-b.position)
	case a.promptsDiffer():
		return -1
	}
	return 1
}

// controlFor is what was recorded, with the recorded model if that is on offer. s supplies what the file lacks.
func (c *Collection) controlFor(one Conversation, s memory.Settings) memory.Settings {
	control := one.asRecorded(s)
	control.Instructions, control.ToolSchemas = cmp.Or(control.Instructions, s.Instructions), cmp.Or(control.ToolSchemas, s.ToolSchemas)
	offered := c.Client.Catalog.Specs()
	for _, m := range one.Transcript {
		if m.Model == "" {
			continue
		}
		recorded := modeltable.SpecOf(m.Model)
		if i := slices.IndexFunc(offered, func(spec string) bool { return spec == recorded || strings.HasSuffix(spec, ":"+m.Model) }); i >= 0 {
			control.Model = offered[i]
			break
		}
	}
	return control
}

// billsOf prices each side as its own model if the two differ. Otherwise that model only stands in for the recorded one.
func (j job) billsOf(ctx context.Context, s, control memory.Settings) (bill, controlBill cost.Bill, err error) {
	if s.Model != control.Model {
		s, control = pricedAsItsModel(s), pricedAsItsModel(control)
	}
	end, err := j.replayer().Try(ctx, s)
	controlEnd, controlErr := j.replayer().Try(ctx, control)
	return end.Result.Bill, controlEnd.Result.Bill, cmp.Or(err, controlErr)
}

func pricedAsItsModel(s memory.Settings) memory.Settings {
	s = *s.Resolved()
	s.Model, s.PriceAs = memory.Builtin, s.Model
	return s
}

func (c *Collection) trialsOf(ctx context.Context, j job, s, control memory.Settings) (trials []Trial, err error) {
	underPolicy, err := j.replayer().Replay(ctx, s, model.MayCall, nil)
	if err != nil {
		return nil, err
	}
	underControl, err := j.replayer().Replay(ctx, control, model.MayCall, nil)
	if err := cmp.Or(err, underPolicy.Unfinished()); err != nil {
		return nil, err
	}
	for _, facts := range byPrompt(j.replayer().Facts) {
		fact := facts[0]
		var recorded *conversation.Message
		if fact.At != 0 {
			recorded = j.Transcript[fact.At]
		}
		if wanted := answerWanted(recorded, facts); wanted.canBeJudged() {
			trials = append(trials, Trial{
				name: j.Name, position: j.position, at: j.placeOf(fact), wanted: wanted, client: c.clientFor(j.Conversation),
				underPolicy: underPolicy.Timeline().JudgedOn(ctx, fact), control: underControl.Timeline().JudgedOn(ctx, fact),
				draw: sha256.Sum256(fmt.Append(nil, j.Transcript.Digest(), fact.At, fact.Question)),
			})
		}
	}
	return trials, nil
}

// byPrompt puts the facts of one request together. Each question has a prompt of its own.
func byPrompt(facts []*lab.Fact) (groups [][]*lab.Fact) {
	groupAt := map[int]int{}
	for _, f := range facts {
		if i, seen := groupAt[f.At]; seen && f.At != 0 {
			groups[i] = append(groups[i], f)
		} else {
			groupAt[f.At] = len(groups)
			groups = append(groups, []*lab.Fact{f})
		}
	}
	return groups
}

// Forecast is the calls that the trials need and that are not cached, with the tokens that those would send.
func (s Sample) Forecast(ctx context.Context) (calls, inputTokens int, err error) {
	counted := map[[2]string]bool{}
	for _, t := range s.Trials {
		for _, p := range []memory.Prompt{t.underPolicy, t.control} {
			cached, err := t.client.Resent(ctx, p)
			if err != nil {
				return 0, 0, err
			}
			if key := [2]string{t.client.Owner, model.ResendKey(p)}; cached == nil && !counted[key] {
				counted[key] = true
				calls++
				inputTokens += p.Parts.Total()
			}
		}
	}
	return calls, inputTokens, nil
}
