package lab

import (
	"cmp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Fact is something that a conversation says, with the messages that say it. Its Probe is the check that a prompt still holds it.
type Fact struct {
	formats.Probe
	// Said is the turn by which all of it has been said, or 0 if some of it never is, or is not before its request.
	Said int
	// Needed is the request that At names, or the zero value.
	Needed Moment

	saidIn              int // the index of the message that completes it
	required, forbidden []passage
	question            *conversation.Message
}

// passage is a phrase or a whole message that is looked for in a prompt.
type passage struct {
	folded   string
	messages []int // that hold it, in order
}

// Track finds each probe in t.
func Track(t conversation.Transcript, probes []formats.Probe) []*Fact {
	var phrases []string
	for _, probe := range probes {
		phrases = append(append(phrases, probe.Expect...), probe.Forbid...)
	}
	said := mentions(t, phrases)
	facts := make([]*Fact, len(probes))
	for i, probe := range probes {
		facts[i] = track(t, probe, said)
	}
	return facts
}

func track(t conversation.Transcript, probe formats.Probe, said map[string][]int) *Fact {
	f := &Fact{Probe: probe}
	question := probe.Question
	if probe.At != 0 {
		f.Needed.Turn, f.Needed.Request = t.RequestAt(probe.At)
		question = cmp.Or(question, t.Input(f.Needed.Turn).Content)
	}
	f.question = conversation.NewMessage(conversation.User, question)
	for _, phrase := range probe.Expect {
		f.required = append(f.required, passage{folded: searchable(phrase), messages: said[phrase]})
	}
	for _, index := range probe.Evidence {
		f.required = append(f.required, passage{folded: searchable(t[index].Readable()), messages: []int{index}})
	}
	for _, phrase := range probe.Forbid {
		f.forbidden = append(f.forbidden, passage{folded: searchable(phrase), messages: said[phrase]})
	}
	for _, p := range f.required {
		if len(p.messages) == 0 || probe.At != 0 && p.messages[0] >= probe.At {
			return f
		}
		f.saidIn = max(f.saidIn, p.messages[0])
	}
	f.Said = t.TurnOf(f.saidIn)
	return f
}

// Label is a short name for the fact.
func (f *Fact) Label() string {
	if len(f.Expect)+len(f.Forbid) == 0 && f.Question != "" {
		return f.Question
	}
	if len(f.Expect) > 3 {
		return f.Expect[0] + " and " + prose.Count(len(f.Expect)-1, "more line")
	}
	return f.Expected()
}

// Mentions returns the indexes of the messages before a given one that hold what the fact requires or forbids.
func (f *Fact) Mentions(before int) (indexes []int) {
	for _, p := range slices.Concat(f.required, f.forbidden) {
		indexes = append(indexes, p.before(before)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(indexes)))
}

// judge returns the parts of p that hold the fact, in their order there, or else why p fails it.
func (f *Fact) judge(p memory.Prompt) (parts []memory.Part, lost Cause) {
	for _, required := range f.required {
		part, held := required.partIn(p)
		if !held && !required.mayBeWithProvider(p) {
			return nil, required.causeOfLoss(p)
		}
		part = cmp.Or(part, WithProvider)
		if !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	for _, forbidden := range f.forbidden {
		if _, held := forbidden.partIn(p); held {
			return nil, Forbidden
		}
	}
	slices.SortFunc(parts, func(a, b memory.Part) int {
		return slices.Index(policy.PartOrder, a) - slices.Index(policy.PartOrder, b)
	})
	return parts, ""
}

// LostFrom returns the last message that held something which the fact requires and p lacks, or false if there is none.
func (f *Fact) LostFrom(p memory.Prompt) (index int, found bool) {
	for _, required := range f.required {
		said := required.before(len(p.Memory.Transcript))
		if _, held := required.partIn(p); !held && len(said) > 0 {
			return said[len(said)-1], true
		}
	}
	return 0, false
}

// before returns the messages that hold the passage and come before an index.
func (n passage) before(index int) []int {
	end, _ := slices.BinarySearch(n.messages, index)
	return n.messages[:end]
}

// partIn finds the part of p that holds the passage, ignoring labels. It prefers whole messages and the summary to the layers, whose
// content depends on the question.
func (n passage) partIn(p memory.Prompt) (part memory.Part, held bool) {
	m, first := p.Memory, p.FirstSent()
	holds := func(text string) bool {
		return n.folded != "" && text != "" && prose.ContainsPhrase(searchable(text), n.folded)
	}
	for _, index := range slices.Backward(n.before(len(m.Transcript) + 1)) { // the prompt's input may be the next message
		if index < first {
			break
		}
		// A result that is cleared to a preview may still hold the phrase.
		sent := p.AsSent(index)
		if sent != nil && (sent == p.Input || sent == m.Transcript[index] || holds(sent.Readable())) {
			return p.Plan.Place(index).Part(), true
		}
	}
	if holds(p.Plan.Summary) {
		return memory.PartSummary, true
	}
	if slices.ContainsFunc(p.AddedTexts(), holds) {
		return memory.PartAdded, true
	}
	for _, section := range slices.Backward(p.Plan.Sections) {
		if policy.LayerOf(section.Part) != nil && (section.QuotesAny(n.messages...) || slices.ContainsFunc(section.Lines, holds)) {
			return section.Part, true
		}
	}
	return "", false
}

// WithProvider stands in the place of a part for what was said and is not in a request, if its provider holds history that cannot be seen.
const WithProvider memory.Part = "provider"

func (n passage) mayBeWithProvider(p memory.Prompt) bool {
	return p.Plan.HidesHistory && len(n.before(len(p.Memory.Transcript))) > 0
}

// AnsweredBy reports whether an answer holds every expected phrase and no forbidden one. Of a fact with neither, that cannot be told.
func (f *Fact) AnsweredBy(answer string) (right, known bool) {
	folded := searchable(answer)
	holds := func(n passage) bool { return prose.ContainsPhrase(folded, n.folded) }
	lacks := func(n passage) bool { return !holds(n) }
	right = !slices.ContainsFunc(f.required[:len(f.Expect)], lacks) && !slices.ContainsFunc(f.forbidden, holds)
	return right, len(f.Expect)+len(f.Forbid) > 0
}

// ProbeResult says whether a prompt was as a probe requires.
type ProbeResult struct {
	Question string `json:"question"`
	Kept     bool   `json:"kept"`
	// Where names the parts that hold it, joined by "+". It is empty if the probe is lost, or only forbids.
	Where string `json:"where"`
	// Cause is empty if it is kept.
	Cause        Cause  `json:"cause,omitempty"`
	PromptTokens int    `json:"prompt_tokens"`
	Answer       string `json:"answer,omitempty"`
	Warning      string `json:"warning,omitempty"`
	// At is the probe's, for reports, and is nil for a question after the last turn.
	At *int `json:"at,omitempty"`
	// Refetch is what it would take to fetch a lost need again. It is nil for anything else.
	Refetch cost.Bill `json:"-"`
}

// Result judges the fact on a prompt.
func (f *Fact) Result(p memory.Prompt) ProbeResult {
	parts, lost := f.judge(p)
	var names []string
	for _, part := range parts {
		names = append(names, string(part))
	}
	return ProbeResult{
		Question:     f.Question,
		Kept:         lost == "",
		Where:        strings.Join(names, "+"),
		Cause:        lost,
		PromptTokens: p.Parts.Total(),
		Warning:      policy.LookupWarning(p),
	}
}
