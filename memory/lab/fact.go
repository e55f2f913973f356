package lab

import (
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/memo"
	"memplay/memory/prose"
	"memplay/memory/transcript"
)

// Fact is something that a conversation says, with the messages that say it. Its Probe is the check that a prompt still holds it.
type Fact struct {
	transcript.Probe
	// Said is the turn by which all of it has been said, or 0 if some of it never is.
	Said int

	saidIn   int // the index of the message that completes it
	needs    []need
	question *memory.Message
}

// need is a phrase or a whole message that memory must hold.
type need struct {
	folded   string
	messages []int // that hold it, in order
}

// Track finds each probe in t.
func Track(t memory.Transcript, probes []transcript.Probe) []*Fact {
	var expected []string
	for _, probe := range probes {
		expected = append(expected, probe.Expect...)
	}
	said := mentions(t, expected)
	facts := make([]*Fact, len(probes))
	for i, probe := range probes {
		f := &Fact{Probe: probe, question: memory.NewMessage(memory.User, probe.Question)}
		for _, phrase := range probe.Expect {
			f.needs = append(f.needs, need{folded: searchable(phrase), messages: said[phrase]})
		}
		for _, index := range probe.Evidence {
			f.needs = append(f.needs, need{folded: searchable(t[index].Readable()), messages: []int{index}})
		}
		for _, n := range f.needs {
			if len(n.messages) == 0 {
				f.Said = 0
				break
			}
			f.saidIn = max(f.saidIn, n.messages[0])
			f.Said = t.TurnOf(f.saidIn)
		}
		facts[i] = f
	}
	return facts
}

// mentions gives each phrase the indexes of the messages that hold it, in order. It reads t once.
func mentions(t memory.Transcript, phrases []string) map[string][]int {
	if len(phrases) == 0 {
		return nil
	}
	var set prose.PhraseSet
	numbers := make([]int, len(phrases))
	for i, phrase := range phrases {
		numbers[i] = set.Add(searchable(phrase))
	}
	byNumber := map[int][]int{}
	for i, m := range t {
		for number := range set.In(searchableMessage(m)) {
			if found := byNumber[number]; len(found) == 0 || found[len(found)-1] != i {
				byNumber[number] = append(found, i)
			}
		}
	}
	byPhrase := make(map[string][]int, len(phrases))
	for i, phrase := range phrases {
		byPhrase[phrase] = byNumber[numbers[i]]
	}
	return byPhrase
}

// Label is a short name for the fact.
func (f *Fact) Label() string {
	if len(f.Expect) == 0 {
		return f.Question
	}
	return f.Expected()
}

// where returns the parts of p that hold the fact, in their order there. It is empty unless they hold all of it.
func (f *Fact) where(p memory.Prompt) []memory.Part {
	var found []memory.Part
	for _, n := range f.needs {
		part, held := n.partIn(p)
		if !held {
			return nil
		}
		found = append(found, part)
	}
	return slices.DeleteFunc(slices.Clone(memory.PartOrder), func(part memory.Part) bool { return !slices.Contains(found, part) })
}

// searchable is a text as phrases are looked for in it: folded, and without Markdown's emphasis.
// It is remembered, because every fact is looked for in the same messages, summary and notes.
var searchable = memo.Func(32<<20, func(text string) string { return prose.Fold(withoutEmphasis(text)) })

func searchableMessage(m *memory.Message) string {
	if !strings.ContainsAny(m.Content, "*`_~") && m.ToolCalls == nil {
		return m.Folded()
	}
	return searchable(m.Readable())
}

// partIn finds the part of p that holds the need, ignoring labels. It prefers whole messages and the summary to the layers, whose
// content depends on the question.
func (n need) partIn(p memory.Prompt) (part memory.Part, held bool) {
	m := p.Memory
	holds := func(text string) bool { return n.folded != "" && prose.ContainsPhrase(searchable(text), n.folded) }
	said, _ := slices.BinarySearch(n.messages, len(m.Transcript)+1) // the prompt's input may be the next message
	for _, index := range slices.Backward(n.messages[:said]) {
		if index < m.PendingStart {
			break
		}
		// A result that is cleared to a preview may still hold the phrase.
		sent := p.AsSent(index)
		if sent != nil && (sent == p.Input || sent == m.Transcript[index] || holds(sent.Readable())) {
			return m.PartOf(index), true
		}
	}
	if holds(m.Summary.Text) {
		return memory.PartSummary, true
	}
	saysIt := func(index int) bool {
		_, found := slices.BinarySearch(n.messages, index)
		return found
	}
	for _, section := range p.Sections {
		if slices.ContainsFunc(section.Messages, saysIt) || slices.ContainsFunc(section.Lines, holds) {
			return section.Layer.Part, true
		}
	}
	return "", false
}

// AnsweredBy reports whether an answer holds every expected phrase. Of a fact with none, that cannot be told.
func (f *Fact) AnsweredBy(answer string) (right, known bool) {
	folded := searchable(answer)
	lacks := func(n need) bool { return !prose.ContainsPhrase(folded, n.folded) }
	return !slices.ContainsFunc(f.needs[:len(f.Expect)], lacks), len(f.Expect) > 0
}

// ProbeResult says whether memory still holds what a question needs.
type ProbeResult struct {
	Question string `json:"question"`
	Kept     bool   `json:"kept"`
	// Where names the parts that hold it, joined by "+". It is empty if the probe is lost.
	Where        string `json:"where"`
	PromptTokens int    `json:"prompt_tokens"`
	Answer       string `json:"answer,omitempty"`
	Warning      string `json:"warning,omitempty"`
}

func (f *Fact) result(p memory.Prompt) ProbeResult {
	var names []string
	for _, part := range f.where(p) {
		names = append(names, string(part))
	}
	return ProbeResult{
		Question:     f.Question,
		Kept:         names != nil,
		Where:        strings.Join(names, "+"),
		PromptTokens: p.Parts.Total(),
		Warning:      p.Recall.Warning(),
	}
}
