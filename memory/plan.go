package memory

import (
	"cmp"
	"slices"
	"sort"

	"memplay/memory/conversation"
)

// Plan says what a request sends, replaces, adds and leaves out, and why. Counting, caching, judging and drawing read only the plan.
// It is a value: methods return a new one. It names messages by ranges, so that making one never walks the transcript.
type Plan struct {
	// Tools is the JSON list of schemas that goes beside the messages, or is empty.
	Tools    string
	Sections []Section
	// Stretches are the messages that follow the sections.
	Stretches []conversation.Stretch
	// Gaps say what became of the messages that no stretch has. The last gap that has an index holds.
	Gaps []Gap
	// Summary is the one that a section or a stretch holds, or is empty.
	Summary string
	// Answer is nil unless the reply must have a form.
	Answer *AnswerForm
	// IsVerbatim is true if an application sent just this, so that nothing is to be added.
	// HidesHistory is true if its model also read history that the provider holds.
	IsVerbatim, HidesHistory bool
}

// Section is a part of the system message.
type Section struct {
	Part Part
	// Heading opens it. Lines follow, and then the messages of Quotes, which are in time order.
	Heading string
	Lines   []string
	Quotes  []Span
	// AsMessage sends it as a user's message after the system message.
	AsMessage bool
}

// Span is the messages [From, To).
type Span struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// QuotesAny reports whether the section quotes a message with one of some indexes, which are in order.
func (s Section) QuotesAny(indexes ...int) bool {
	return slices.ContainsFunc(s.Quotes, func(span Span) bool {
		first, _ := slices.BinarySearch(indexes, span.From)
		return first < len(indexes) && indexes[first] < span.To
	})
}

// Gap is the messages [From, To), which are left out.
type Gap struct {
	From, To int
	Why      Place
}

// AnswerForm has a reply bring more than the answer.
type AnswerForm struct {
	// Schema is what a server with structured output holds the reply to, and MoreTokens what the reply may take beyond the usual.
	Schema     string
	MoreTokens int
	// SoFar picks the answer from a reply that is still arriving, and Whole from one that has ended.
	SoFar, Whole func(reply string) string
}

// firstPlan is what the steps start from: the instructions, and the messages that the bounds still hold.
func (m Memory) firstPlan() Plan {
	s, end := m.Settings, len(m.Transcript)
	if m.Sent != nil {
		return planOf(m.Sent).Keeping(m.Sent.At, end)
	}
	p := Plan{Sections: make([]Section, 0, 2)}
	if s.HasInstructions() {
		p.Sections = append(p.Sections, Section{Part: PartInstructions, Heading: s.Instructions})
	}
	if s.Format != FormatText {
		p.Tools = s.ToolSchemas
	} else if s.ToolSchemas != "" {
		p.Sections = append(p.Sections, Section{Part: PartSchemas, Heading: schemasLabel + s.ToolSchemas})
	}
	if s.Agent {
		p.Sections = append(p.Sections, Section{Part: PartTools, Heading: agentDirective})
	}
	if m.PendingStart > 0 {
		p.Gaps = []Gap{{To: m.SummaryStart, Why: Forgotten}, {From: m.SummaryStart, To: m.PendingStart, Why: Summarized}}
	}
	if m.PendingStart < m.WindowStart {
		p.Stretches = append(p.Stretches, conversation.Stretch{From: m.PendingStart, To: m.WindowStart, Pending: true})
	}
	if m.WindowStart < end {
		p.Stretches = append(p.Stretches, conversation.Stretch{From: m.WindowStart, To: end})
	}
	return p
}

func planOf(sent *conversation.SentPrompt) Plan {
	rest := Gap{To: sent.At, Why: Forgotten}
	if sent.Summary != "" {
		rest.Why = Summarized
	}
	return Plan{
		Tools: sent.Tools, Stretches: sent.Stretches, Gaps: []Gap{rest}, Summary: sent.Summary,
		IsVerbatim: true, HidesHistory: sent.HidesHistory,
	}
}

// StretchOf returns the one that sends the message with an index, or nil if that is left out.
func (p Plan) StretchOf(index int) *conversation.Stretch {
	i := sort.Search(len(p.Stretches), func(i int) bool { return p.Stretches[i].To > index })
	if i == len(p.Stretches) || index < p.Stretches[i].From {
		return nil
	}
	return &p.Stretches[i]
}

// Place says where the message with an index stands. One that the plan does not reach is yet to come, and so in the window.
func (p Plan) Place(index int) Place {
	switch s := p.StretchOf(index); {
	case s != nil && s.Pending:
		return Pending
	case s != nil:
		return InWindow
	}
	for _, gap := range slices.Backward(p.Gaps) {
		if gap.From <= index && index < gap.To {
			return gap.Why
		}
	}
	return InWindow
}

// firstSentFrom returns the first index from the given one on whose message is sent, or false if there is none.
func (p Plan) firstSentFrom(index int) (int, bool) {
	for _, s := range p.Stretches {
		if !s.IsAdded() && s.To > index {
			return max(index, s.From), true
		}
	}
	return 0, false
}

// Section returns the one with a part, which is empty if there is none.
func (p Plan) Section(part Part) Section {
	if i := slices.IndexFunc(p.Sections, func(s Section) bool { return s.Part == part }); i >= 0 {
		return p.Sections[i]
	}
	return Section{}
}

// WithSection adds one after the others, unless it has no text in its lines, and no quotes.
func (p Plan) WithSection(s Section) Plan {
	if len(s.Quotes) > 0 || cmp.Or(s.Lines...) != "" {
		p.Sections = append(slices.Clip(p.Sections), s)
	}
	return p
}

// Keeping sends the messages [from, to) as they were said.
func (p Plan) Keeping(from, to int) Plan {
	if from >= to {
		return p
	}
	return p.splicing(from, to, func([]conversation.Stretch) []conversation.Stretch {
		return []conversation.Stretch{{From: from, To: to}}
	})
}

// Dropping leaves the messages [from, to) out.
func (p Plan) Dropping(from, to int, why Place) Plan {
	p.Gaps = append(slices.Clip(p.Gaps), Gap{From: from, To: to, Why: why})
	return p.splicing(from, to, func([]conversation.Stretch) []conversation.Stretch { return nil })
}

// Replacing sends a text in place of the message with an index, if that is sent.
func (p Plan) Replacing(index int, text *conversation.Message) Plan {
	return p.changing(index, index+1, func(s *conversation.Stretch) { s.Text, s.Rewrite = text, nil })
}

// Rewriting applies a rule to the tools' results among the messages [from, to), after any that they have already.
func (p Plan) Rewriting(from, to int, rule *conversation.Rewrite) Plan {
	return p.changing(from, to, func(s *conversation.Stretch) { s.Rewrite = rule.After(s.Rewrite) })
}

func (p Plan) changing(from, to int, change func(*conversation.Stretch)) Plan {
	return p.splicing(from, to, func(inside []conversation.Stretch) []conversation.Stretch {
		for i := range inside {
			change(&inside[i])
		}
		return inside
	})
}

// splicing cuts the stretches at from and at to, and gives those in between to replace.
func (p Plan) splicing(from, to int, replace func(inside []conversation.Stretch) []conversation.Stretch) Plan {
	var before, inside, after []conversation.Stretch
	for _, s := range p.Stretches {
		addPart := func(list *[]conversation.Stretch, low, high int) {
			part := s
			if part.From, part.To = max(s.From, low), min(s.To, high); part.From < part.To {
				*list = append(*list, part)
			}
		}
		switch {
		case s.To <= from:
			before = append(before, s)
		case s.From >= to:
			after = append(after, s)
		default:
			addPart(&before, 0, from)
			addPart(&inside, from, to)
			addPart(&after, to, s.To)
		}
	}
	p.Stretches = slices.Concat(before, replace(inside), after)
	return p
}
