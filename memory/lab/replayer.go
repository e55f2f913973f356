// Package lab runs experiments on a recorded conversation: replays, facts kept and lost, costs, and sweeps of settings.
package lab

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"time"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/policy/recall"
	"memplay/memory/text/prose"
)

// Replayer holds one conversation with its facts. It keeps the recorded replies and runs only memory.
type Replayer struct {
	cost.Recording
	// DefaultModel is the one as which replies are priced if neither the recording nor the settings name any.
	DefaultModel string
	Facts        []*Fact
	// Edit is a summary written by hand, which every replay that summarises passes through, as a chat does. It may be nil.
	Edit *memory.Edit
	// Spent, which may be nil, is called for each call to a real model. It is never called concurrently.
	Spent func(chat.LabCall)
	// Scheduler may be nil.
	Scheduler memory.Scheduler
	Client    model.Client

	histories    *sharedHistories
	calibrations *calibrations
}

// NewReplayer returns a replayer that calls models through client. Each run gets an index of its own.
func NewReplayer(t conversation.Transcript, probes []formats.Probe, client model.Client) *Replayer {
	return &Replayer{
		Recording: cost.Recording{Transcript: t}, DefaultModel: cost.StandIn, Facts: Track(t, probes),
		Client: client, histories: &sharedHistories{}, calibrations: &calibrations{known: map[calibrationKey]*cost.Calibration{}},
	}
}

// CacheOwner names the cache entries of a replayed file. No chat id can look like it.
func CacheOwner(t conversation.Transcript) string {
	digest := t.Digest()
	return "file/" + hex.EncodeToString(digest[:])
}

func (r *Replayer) freshClient() model.Client {
	client := r.Client
	client.Index = &recall.Index{}
	return client
}

// CallsRealModels reports whether a replay with any of the settings needs a real model, or its cached answers.
func CallsRealModels(all ...memory.Settings) bool {
	return slices.ContainsFunc(all, func(s memory.Settings) bool { return policy.RealCallsPerTurn(policy.New(s)) > 0 })
}

// Forecast is the most calls to real models that replays with all these settings would make.
func (r *Replayer) Forecast(ctx context.Context, all ...memory.Settings) (model.Expected, error) {
	var forecast model.Forecast
	dry, possible := *r, 0
	dry.Spent = nil
	for _, settings := range all {
		if !CallsRealModels(settings) {
			continue
		}
		roles, known := r.freshClient().DryRun(&forecast), forecast.Calls
		if _, err := dry.play(ctx, settings, roles, r.Scheduler, func(memory.Turn, TurnCost) error { return nil }); err != nil {
			return model.Expected{}, err
		}
		// Under rules, a summary's size decides when the next is made. So with one unknown, any request may need a call.
		if missing := forecast.Calls - known; missing > 0 && policy.SummarySizeMovesWindow(policy.New(settings)) {
			possible += max(0, r.Transcript.Requests()-missing)
		}
	}
	return forecast.ScaledTo(forecast.Calls + possible), nil
}

// ReplayEnd is where a replay ends.
type ReplayEnd struct {
	// Memory is the state after the last turn.
	Memory memory.Memory
	Probes []ProbeResult
	Result Result
	// Audit is nil if the recording has no usage.
	Audit *cost.Audit

	warning string // of the last turn
}

// schedulerFor is nil for a run that may wait on a model, which would hold up others while it left the processor idle.
func (r *Replayer) schedulerFor(settings memory.Settings, spending model.Spending) memory.Scheduler {
	if spending == model.MayCall && CallsRealModels(settings) {
		return nil
	}
	return r.Scheduler
}

var hashSeed = maphash.MakeSeed()

// play is the one loop behind replays, forecasts and sweeps.
func (r *Replayer) play(
	ctx context.Context,
	settings memory.Settings,
	roles memory.Roles,
	scheduler memory.Scheduler,
	each func(memory.Turn, TurnCost) error,
) (o ReplayEnd, err error) {
	o.Memory = policy.New(settings).WithEditIfDue(r.Edit)
	turns := r.Transcript.Turns()
	o.Probes = make([]ProbeResult, len(r.Facts))
	atRequest, atTheEnd := r.factsByMoment()
	if o.Memory, err = r.prepared(ctx, o.Memory); err != nil {
		return o, err
	}
	histories := r.histories.writerFor(o.Memory)
	calibration := r.calibration(o.Memory.Settings)
	meter := calibration.NewMeter(o.Memory.Settings)
	err = scheduler.Each(ctx, turns+len(atTheEnd), func(i int) error {
		if i >= turns {
			fact := atTheEnd[i-turns]
			prompt := o.Memory.PromptFor(ctx, roles.Retriever, r.Facts[fact].question)
			r.report(memory.Turn{Lookups: prompt.Lookups})
			o.Probes[fact] = r.Facts[fact].Result(prompt)
			return ctx.Err()
		}
		var turnCost TurnCost
		turn := o.Memory.Record(ctx, roles, r.Transcript, func(p memory.Prompt) {
			request, summaryCall := meter.Request(&p)
			turnCost.Requests = append(turnCost.Requests, request)
			turnCost.memoryCalls.Add(summaryCall)
			o.Result.addRequest(&p)
			o.judge(r.Facts, atRequest[Moment{Turn: i + 1, Request: len(turnCost.Requests)}], p, func(sources ...int) cost.Bill {
				return meter.Refetch(request, sources...)
			})
		})
		turn.After = turn.After.WithEditIfDue(r.Edit)
		turn = histories.updateMemory(ctx, roles, turn)
		r.report(turn)
		turnCost.memoryCalls.Add(o.Result.addTurn(turn, meter))
		o.Memory = turn.After
		if i == turns-1 {
			o.warning = policy.Warning(turn)
			histories.finish()
		}
		return cmp.Or(ctx.Err(), each(turn, turnCost))
	})
	o.Audit, o.Result.Settings, o.Result.Estimate = calibration.Audit, settings, meter.Estimate()
	o.Result.NamesNoModel = !calibration.NamesModel && settings.PricedAs(settings.Model) == memory.Builtin
	o.Result.Kept, o.Result.Probes = o.Kept(), len(o.Probes)
	for _, probe := range o.Probes {
		o.Result.Lost.Count(probe.Cause)
	}
	for _, fact := range atTheEnd { // their prompts are no requests, and yet tell settings apart
		if !o.Probes[fact].Kept {
			o.Result.Prompts += maphash.Comparable(hashSeed, fact)
		}
	}
	return o, err
}

// prepared has any command answer every request, and then each question that comes after the last turn.
func (r *Replayer) prepared(ctx context.Context, m memory.Memory) (memory.Memory, error) {
	requests := m.RecordedRequests(r.Transcript, r.InFile)
	for _, question := range r.Questions() {
		requests = append(requests, m.NextRequest(r.Transcript, question, time.Time{})...)
	}
	return r.Client.Prepare(ctx, m, requests)
}

// judge notes whether a request's prompt holds the facts with some indexes. refetch bills one more request for some messages.
func (o *ReplayEnd) judge(facts []*Fact, due []int, p memory.Prompt, refetch func(sources ...int) cost.Bill) {
	var sources []int
	for _, i := range due {
		o.Probes[i] = facts[i].Result(p)
		if o.Probes[i].Kept {
			continue
		}
		if source, found := facts[i].LostFrom(p); found {
			o.Probes[i].Refetch, sources = refetch(source), append(sources, source)
		}
	}
	if sources != nil {
		o.Result.Refetch.Add(refetch(slices.Compact(slices.Sorted(slices.Values(sources)))...))
	}
}

// Try replays with some settings, and keeps only what they come to. It ends at the first failed call, which would change its figures.
func (r *Replayer) Try(ctx context.Context, settings memory.Settings) (ReplayEnd, error) {
	if !settings.IsCommand() {
		return r.try(ctx, settings, func(memory.Turn, TurnCost) {})
	}
	end, faults, err := r.TryWithFaults(ctx, settings, policy.Recorded(settings))
	for _, fault := range faults {
		if fault.Kind == Unpaired || fault.Kind == ToolMissing {
			end.Result.Malformed++
		}
	}
	return end, err
}

func (r *Replayer) try(ctx context.Context, settings memory.Settings, each func(memory.Turn, TurnCost)) (ReplayEnd, error) {
	checkCalls := func(t memory.Turn, billed TurnCost) error {
		each(t, billed)
		for _, call := range t.Calls() {
			if call.OverBudget {
				return model.BudgetError(call.Failure)
			}
			if call.Failure != "" {
				return memory.ModelError(fmt.Sprintf("in turn %d, %s", t.Number(), call.Failure))
			}
		}
		return nil
	}
	o, err := r.play(ctx, settings, r.freshClient().Roles(model.MayCall), r.schedulerFor(settings, model.MayCall), checkCalls)
	if err == nil {
		err = o.Unfinished()
	}
	if failure, ok := errors.AsType[memory.ModelError](err); ok {
		err = memory.ModelError(fmt.Sprintf("%s has no result: %s. Run again to go on from that call", policy.Label(settings), failure))
	}
	return o, err
}

// factsByMoment sorts the indexes of the facts into those that a request needs, and those that are asked after the last turn.
func (r *Replayer) factsByMoment() (atRequest map[Moment][]int, atTheEnd []int) {
	atRequest = map[Moment][]int{}
	for i, f := range r.Facts {
		if f.At == 0 {
			atTheEnd = append(atTheEnd, i)
		} else {
			atRequest[f.Needed] = append(atRequest[f.Needed], i)
		}
	}
	return atRequest, atTheEnd
}

func (r *Replayer) report(t memory.Turn) {
	if r.Spent == nil {
		return
	}
	for _, call := range t.Calls() {
		if call.Spent() {
			r.Spent(chat.LabCall{Call: call.Call, Output: t.Output(call)})
		}
	}
}

// RealBill is by the recorded usage if the settings are what was recorded and there is any. Otherwise it is the estimate.
func (o ReplayEnd) RealBill() (bill cost.Bill, isByUsage bool) {
	if o.Audit == nil || !o.Result.Settings.IsRecorded() {
		return o.Result.Bill, false
	}
	bill.Add(o.Audit.Reported)
	bill.Add(o.Audit.Unreported)
	return bill, true
}

// Kept counts the facts whose prompts were as they require.
func (o ReplayEnd) Kept() (kept int) {
	for _, p := range o.Probes {
		if p.Kept {
			kept++
		}
	}
	return kept
}

// Unfinished reports a model's failure that the rest of the replay did not make good.
func (o ReplayEnd) Unfinished() error {
	if pending := o.Memory.MostUnread(); pending > 0 {
		return memory.ModelError(
			"the summariser failed, and left " + prose.Count(pending, "message") + " pending; " +
				"run again to go on from the first failed call",
		)
	}
	if o.warning != "" {
		return memory.ModelError(o.warning)
	}
	for _, probe := range o.Probes {
		if probe.Warning != "" {
			return memory.ModelError(fmt.Sprintf("the probe %q: %s", prose.Excerpt(probe.Question, 60), probe.Warning))
		}
	}
	return nil
}
