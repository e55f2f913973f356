package policy

import (
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/policy/saved"
)

// This file has what the three layers across chats share.

// AcrossGroup heads their settings.
const AcrossGroup Group = "Across chats"

// RemembersAcrossChats reports whether any of them is on.
func RemembersAcrossChats(m memory.Memory) bool {
	return slices.ContainsFunc(LayersInUse(m), func(s *Step) bool { return s.Layer.IsAcrossChats })
}

// picked is what a layer has chosen for one input. Its JSON is part of the stored format.
type picked struct {
	step string
	// Numbers are those of memories, or the indexes of messages. They are in order.
	Numbers []int `json:"numbers"`
}

func (p *picked) Step() string { return p.step }

func pickedBy(step string, numbers []int) *memory.Update {
	slices.Sort(numbers)
	return &memory.Update{Step: step, Details: &picked{step: step, Numbers: numbers}}
}

func newPicked(step string) func() memory.Details {
	return func() memory.Details { return &picked{step: step} }
}

// PickedFor lists what a layer has put in a prompt: the numbers of memories, or for past chats the indexes of messages.
func PickedFor(p memory.Prompt, part memory.Part) []int {
	if u := memory.UpdateBy(string(part), p.Lookups); u != nil {
		return u.Details.(*picked).Numbers
	}
	if part == PartProfile && p.Memory.Step(profileName) != nil { // it does not depend on the input, so a preview has it too
		return profileOf(p.Memory)
	}
	return nil
}

func memoriesPickedFor(p memory.Prompt, part memory.Part) (found []saved.Memory) {
	all := Memories(p.Memory)
	for _, number := range PickedFor(p, part) {
		found = append(found, all.Get(number))
	}
	return found
}

// room is what is left of a layer's tokens.
type room struct {
	settings *memory.Settings
	left     int
	// headings are those that have been paid for. refusals counts the latest offers in a row that did not fit.
	headings map[string]bool
	refusals int
}

func roomFor(s *memory.Settings, limit int, heading string) *room {
	return &room{settings: s, left: tokensUnder(s, heading, limit), headings: map[string]bool{"": true}}
}

// take reports whether some tokens fit, with a heading that may be empty or shared with others. If so, it takes the room for them.
func (r *room) take(tokens int, heading string) bool {
	if !r.headings[heading] {
		tokens += r.settings.Encoding.CountLines(heading + "\n")
	}
	if tokens > r.left {
		r.refusals++
		return false
	}
	r.left, r.headings[heading], r.refusals = r.left-tokens, true, 0
	return true
}

func (r *room) takeLine(line, heading string) bool {
	return r.take(r.settings.Encoding.CountLines(line+"\n"), heading)
}

// isFull is true once so much has not fitted that looking further is not worth the time.
func (r *room) isFull() bool { return r.refusals >= 12 }

// straightQuotes keeps a memory from ending its own quotation.
var straightQuotes = strings.NewReplacer("“", `"`, "”", `"`)

// quoted is a memory as a prompt has it. Stored turns refer to this form, so changing it rewrites their prompts.
func quoted(m saved.Memory) string {
	text := "“" + straightQuotes.Replace(m.Dated()) + "”"
	if m.Subject != saved.User && saved.SharedWords(m.Subject, m.Text) == 0 {
		return m.Subject + ": " + text
	}
	return text
}

// Miss says why no layer across chats sent something.
type Miss string

// The misses. A memory that is Closed may have been closed wrongly, which only the user can tell.
const (
	InEarlierChat Miss = "in an earlier chat"
	NeverSaved    Miss = "never saved"
	NotRead       Miss = "not read yet"
	Overwritten   Miss = "overwritten"
	Closed        Miss = "closed"
	Deleted       Miss = "deleted"
	NotFound      Miss = "not found"
	Outranked     Miss = "outranked"
	OverBudget    Miss = "over the budget"
)

// Explanation is the miss as a sentence.
func (m Miss) Explanation() string {
	return map[Miss]string{
		InEarlierChat: "It was said in an earlier chat, and no memory across chats is on.",
		NeverSaved:    "No memory with these words was saved from that message.",
		NotRead:       "It has not been read for memories: the call failed, or saving was turned on later. Catch up reads it.",
		Overwritten:   "It was saved, and a later memory has overwritten it.",
		Closed: "It was saved, and a later memory has closed it, so it is sent only for a question about the past. " +
			"If it still holds, it was wrongly closed.",
		Deleted:    "It was saved, and then deleted or edited by hand.",
		NotFound:   "The search of past chats found no word of the question in it.",
		Outranked:  "It is stored, but others ranked higher and filled the budget.",
		OverBudget: "It is stored, but the budget has no room for it.",
	}[m]
}

// WhyNotSent explains a prompt that lacks something which the message with an index said. holds recognises that in a text.
// The miss is empty if the message is in the present chat, and no layer across chats has stored that.
func WhyNotSent(p memory.Prompt, index int, holds func(text string) bool) Miss {
	var misses []Miss
	for _, step := range LayersInUse(p.Memory) {
		if step.WhyNotSent != nil {
			misses = append(misses, step.WhyNotSent(p, index, holds))
		}
	}
	// What has become of a memory says the most, and that a layer never had it the least.
	candidates := []Miss{Deleted, Closed, Overwritten, Outranked, OverBudget}
	if index < p.Memory.Transcript.ChatStart() {
		candidates, misses = append(candidates, NotRead, NeverSaved, NotFound, InEarlierChat), append(misses, InEarlierChat)
	}
	for _, miss := range candidates {
		if slices.Contains(misses, miss) {
			return miss
		}
	}
	return ""
}

// memoryOf finds the memory that holds something which a message said. If there is none to send, it says why.
func memoryOf(m memory.Memory, index int, holds func(string) bool) (saved.Memory, Miss) {
	if index >= SavedTo(m) {
		return saved.Memory{}, NotRead
	}
	all := Memories(m)
	for _, one := range all.From(index) {
		for one.IsRepeated {
			one = all.Get(one.EndedBy)
		}
		if holds(one.Text) && !one.IsDeleted {
			return one, ""
		}
	}
	if slices.ContainsFunc(all.From(index), func(one saved.Memory) bool { return one.IsDeleted && holds(one.Text) || one.IsEdited }) {
		return saved.Memory{}, Deleted
	}
	return saved.Memory{}, NeverSaved
}

// StaleIn lists the memories that a later one has changed, and that a prompt has with no sign of that.
func StaleIn(p memory.Prompt) (stale []saved.Memory) {
	if SavedPolicy.get(p.Memory.Settings) == KeepBoth {
		stale = memoriesPickedFor(p, PartSaved)
	}
	all := Memories(p.Memory)
	for _, index := range PickedFor(p, PartPastChats) {
		stale = append(stale, all.From(index)...)
	}
	return slices.DeleteFunc(stale, func(one saved.Memory) bool { return !one.IsEnded })
}
