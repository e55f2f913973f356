package chat

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/policy/saved"
)

// rewriting is a change to what was said. A log only grows, so the change replaces the whole of it, and the call cache too.
type rewriting struct {
	// gone is a chat to leave out, or the zero value. reword changes every text that stays.
	gone   conversation.Chat
	reword func(string) string
}

// rewrite plays the turns that stay again, each under the settings that it had. It calls no real model:
// what one wrote is reworded and used again. Every call that was paid for stays on the bill.
func (s *Service) rewrite(ctx context.Context, id string, plan func(*Chat) (rewriting, error)) (*Chat, error) {
	return s.change(ctx, id, func(d *draft) error {
		if d.Watched() {
			return errWatched
		}
		old := d.Chat
		r, err := plan(old)
		if err != nil {
			return err
		}
		d.empty(old.Settings)
		d.Title, d.begun = r.reword(old.Title), old.begun
		client, answers := d.client(), fileAnswers{}
		client.Cache, client.Known = answers, r.answersIn(old)
		if err := d.playAgain(ctx, old, r, client); err != nil {
			return err
		}
		d.deleteRevived(old, r)
		if erased := r.callsToErase(old, d.Chat); erased != nil {
			d.log(entry{Erased: erased}, nil)
		}
		d.track(r.probes(old.Probes))
		d.Tokens = old.Tokens
		if _, err = d.save(ctx); err != nil {
			return err
		}
		for key, value := range answers { // only now, since the save empties the cache
			err = cmp.Or(err, s.store.Cache(context.WithoutCancel(ctx), client.Owner, key, value))
		}
		return err
	})
}

func (d *draft) playAgain(ctx context.Context, old *Chat, r rewriting, client model.Client) error {
	all, roles := r.transcript(old.Memory.Transcript), client.Roles(model.CacheOnly)
	use := func(s memory.Settings) error {
		s.Instructions, s.SummaryPrompt, s.ToolSchemas = r.reword(s.Instructions), r.reword(s.SummaryPrompt), r.reword(s.ToolSchemas)
		if s == d.Settings {
			return nil
		}
		d.Settings = s
		return d.rebuild(ctx, client)
	}
	for _, was := range old.History {
		if r.drops(len(was.Before.Transcript)) {
			continue
		}
		if err := cmp.Or(ctx.Err(), use(*was.Before.Settings)); err != nil {
			return err
		}
		m, err := client.Prepare(ctx, d.Memory, d.Memory.RecordedRequests(all.UpTo(len(d.History)+1), nil))
		if err != nil {
			return err
		}
		turn := m.Record(ctx, roles, all, nil)
		turn.MessageID, turn.Stopped = was.MessageID, was.Stopped
		for i := range min(len(turn.Requests), len(was.Requests)) {
			turn.Requests[i].Call = was.Requests[i].Call
		}
		d.log(d.exchangeEntry(turn), turn.After.Transcript)
		turn = turn.UpdateMemory(ctx, roles)
		for i, u := range turn.Updates {
			if paid := memory.UpdateBy(u.Step, was.Updates); u.Call.Cached && paid != nil && !paid.Failed() {
				turn.Updates[i].Call = paid.Call
			}
		}
		d.logMemoryUpdate(turn)
		d.Memory = turn.After
		for _, e := range old.edits {
			if e.Turn == was.Number() {
				d.takeEdit(&memory.Edit{
					Text: r.reword(e.Text), Replaces: r.reword(e.Replaces), Turn: len(d.History), From: r.newIndex(e.From), Covers: r.newIndex(e.Covers),
				})
			}
		}
	}
	if err := use(old.Settings); err != nil {
		return err
	}
	return d.rebuild(ctx, client) // a real model's answer may cover several turns
}

// deleteRevived deletes each memory that is current again only because the message that changed it has lost its words.
func (d *draft) deleteRevived(old *Chat, r rewriting) {
	if r.gone.To > 0 || policy.SavedPolicy.Get(d.Settings) == policy.KeepBoth {
		return
	}
	since, before := d.logged.Transcript.Afterwards(), policy.Memories(old.Memory)
	var deletions []conversation.Correction
	for one := range policy.Memories(d.Memory).Current() {
		if slices.ContainsFunc(before.From(one.Source), func(was saved.Memory) bool { return was.IsEnded && was.Text == one.Text }) {
			deletions = append(deletions, conversation.Correction{Old: one.Text})
		}
	}
	if deletions != nil {
		since.Corrections = slices.Concat(since.Corrections, deletions)
		d.noteAfterwards(since)
	}
}

func (r rewriting) drops(index int) bool { return r.gone.From <= index && index < r.gone.To }

// newIndex is where a message that stays will stand.
func (r rewriting) newIndex(index int) int {
	if index >= r.gone.To {
		return index - (r.gone.To - r.gone.From)
	}
	return min(index, r.gone.From)
}

func (r rewriting) transcript(old conversation.Transcript) (t conversation.Transcript) {
	corrections := saved.CorrectionsWithout(old, r.gone.From, r.gone.To)
	for turn := 1; turn <= old.Turns(); turn++ {
		start, end := old.Start(turn), old.End(turn)
		if r.drops(start) {
			continue
		}
		var messages []*conversation.Message
		for _, m := range old.Turn(turn) {
			messages = append(messages, r.message(m))
		}
		if start == r.gone.To { // it may become the first, whose time no other message notes
			messages[0].Time = old.TimeOf(start)
		}
		last := messages[len(messages)-1]
		last.Corrections = r.corrections(corrections[end-1])
		if end == r.gone.From {
			last.NextChat = cmp.Or(old[r.gone.To-1].NextChat, last.NextChat)
			for index := r.gone.From; index < r.gone.To; index++ {
				last.Corrections = append(last.Corrections, corrections[index]...)
			}
		}
		t = t.Append(messages...)
	}
	return t
}

func (r rewriting) corrections(old []conversation.Correction) (reworded []conversation.Correction) {
	for _, c := range old {
		reworded = append(reworded, conversation.Correction{Old: r.reword(c.Old), New: r.reword(c.New)})
	}
	return reworded
}

func (r rewriting) message(old *conversation.Message) *conversation.Message {
	calls := slices.Clone(old.Calls())
	for i := range calls {
		calls[i].Arguments = r.reword(calls[i].Arguments)
	}
	m := conversation.NewCallMessage(r.reword(old.Content), calls...)
	m.Role, m.CallID, m.ToolName, m.Logged = old.Role, old.CallID, old.ToolName, old.Logged
	m.Corrections, m.SetupChange = nil, nil // the second is a change to the instructions as they were
	if s := old.Shortening; s != nil {
		m.Shortening = &conversation.Shortening{From: r.newIndex(s.From), Summary: r.reword(s.Summary), Call: s.Call}
	}
	return m
}

// answersIn gives what real models have written for a chat, by the messages that they read.
func (r rewriting) answersIn(c *Chat) func(memory.WriteRequest) (string, bool) {
	type reading struct {
		purpose  memory.Purpose
		model    string
		from, to int
	}
	answers := map[reading]string{}
	note := func(u memory.Update) {
		if u.MadeCall() && !u.Failed() && !r.drops(u.From) {
			answers[reading{purpose: u.Call.Purpose, model: u.Call.Model, from: r.newIndex(u.From), to: r.newIndex(u.To)}] = policy.RewordedAnswer(u, r.reword)
		}
	}
	seen := map[*memory.History]bool{}
	noteAll := func(m memory.Memory) {
		note(m.Summary)
		for _, h := range m.Histories {
			for ; h != nil && !seen[h]; h = h.Earlier {
				note(h.Last)
				seen[h] = true
			}
		}
	}
	for _, t := range c.History {
		noteAll(t.Before)
		for _, u := range t.AllUpdates() {
			note(u)
		}
	}
	noteAll(c.Memory)
	return func(w memory.WriteRequest) (string, bool) {
		answer, isKnown := answers[reading{purpose: w.Writes.Purpose, model: w.Settings.Summarizer, from: w.From, to: len(w.History)}]
		return answer, isKnown
	}
}

// callsToErase are those that were paid for in the old chat, and that no turn of the new one has.
func (r rewriting) callsToErase(old, rewritten *Chat) (calls []erasedCall) {
	type identity struct {
		purpose memory.Purpose
		took    time.Duration
		tokens  int
	}
	identify := func(c Charge) identity { return identity{purpose: c.Purpose, took: c.Took, tokens: c.Tokens()} }
	kept, t := map[identity]int{}, old.Memory.Transcript
	for _, charge := range rewritten.conversationCharges() {
		if charge.Spent() {
			kept[identify(charge)]++
		}
	}
	for _, charge := range append(old.conversationCharges(), old.extras...) {
		switch {
		case !charge.Spent():
		case kept[identify(charge)] > 0:
			kept[identify(charge)]--
		default:
			end := r.newIndex(t.End(min(charge.Turn, t.Turns())))
			calls = append(calls, erasedCall{Call: charge.Call, Turn: rewritten.Memory.Transcript.TurnsBefore(end)})
		}
	}
	return calls
}

// probes leaves out those that are about what goes.
func (r rewriting) probes(old []formats.Probe) (kept []formats.Probe) {
	for _, p := range old {
		text := strings.Join(slices.Concat([]string{p.Question}, p.Expect, p.Forbid), "\n")
		if r.reword(text) != text || p.At != 0 && r.drops(p.At) || slices.ContainsFunc(p.Evidence, r.drops) {
			continue
		}
		kept = append(kept, p.Renumbered(r.newIndex))
	}
	return kept
}
