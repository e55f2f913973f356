package chat

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/model"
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
		if erased := r.callsToErase(old); erased != nil {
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
		s.Instructions, s.SummaryPrompt = r.reword(s.Instructions), r.reword(s.SummaryPrompt)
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

func (r rewriting) drops(index int) bool { return r.gone.From <= index && index < r.gone.To }

// newIndex is where a message that stays will stand.
func (r rewriting) newIndex(index int) int {
	if index >= r.gone.To {
		return index - (r.gone.To - r.gone.From)
	}
	return min(index, r.gone.From)
}

func (r rewriting) transcript(old conversation.Transcript) (t conversation.Transcript) {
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
		if last := messages[len(messages)-1]; end == r.gone.From {
			last.NextChat = cmp.Or(old[r.gone.To-1].NextChat, last.NextChat)
			last.Corrections = append(last.Corrections, r.correctionsOfEarlier(old)...)
		}
		t = t.Append(messages...)
	}
	return t
}

// correctionsOfEarlier are those that were made during the chat that goes. Any that quote its own messages go with it.
func (r rewriting) correctionsOfEarlier(old conversation.Transcript) (kept []conversation.Correction) {
	gone := old[r.gone.From:r.gone.To]
	for _, m := range gone {
		for _, c := range m.Corrections {
			if !slices.ContainsFunc(gone, func(said *conversation.Message) bool {
				return said.Role == conversation.User && strings.Contains(said.Content, c.Old)
			}) {
				kept = append(kept, c)
			}
		}
	}
	return kept
}

func (r rewriting) message(old *conversation.Message) *conversation.Message {
	calls := slices.Clone(old.Calls())
	for i := range calls {
		calls[i].Arguments = r.reword(calls[i].Arguments)
	}
	m := conversation.NewCallMessage(r.reword(old.Content), calls...)
	m.Role, m.CallID, m.ToolName, m.Logged = old.Role, old.CallID, old.ToolName, old.Logged
	m.Corrections, m.SetupChange = nil, nil // the second is a change to the instructions as they were
	for _, c := range old.Corrections {
		if r.reword(c.Old) == c.Old { // or else its memory goes anyway
			if r.reword(c.New) != c.New {
				c.New = ""
			}
			m.Corrections = append(m.Corrections, c)
		}
	}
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
			answers[reading{purpose: u.Call.Purpose, model: u.Call.Model, from: r.newIndex(u.From), to: r.newIndex(u.To)}] = u.Written()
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
		return r.reword(answer), isKnown
	}
}

// callsToErase are those that were paid for, apart from the replies that stay.
func (r rewriting) callsToErase(c *Chat) (calls []memory.Call) {
	for _, charge := range append(c.conversationCharges(), c.extras...) {
		stays := charge.Occasion == InTurn && charge.Purpose == memory.ForReply && !r.drops(c.Memory.Transcript.Start(charge.Turn))
		if charge.Spent() && !stays {
			calls = append(calls, charge.Call)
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
		p.At, p.Evidence = r.newIndex(p.At), slices.Clone(p.Evidence)
		for i, index := range p.Evidence {
			p.Evidence[i] = r.newIndex(index)
		}
		kept = append(kept, p)
	}
	return kept
}
