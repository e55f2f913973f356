package presetmatch

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
)

// observation is what the application did to each request, in the terms that a preset has.
type observation struct {
	transcript conversation.Transcript
	// requests are by the index of their answers.
	requests  map[int]request
	shortened int
	// isIrregular is true if some request does what no preset can: it leaves a gap, rewrites what was said, adds a text,
	// or relies on history that the provider holds.
	isIrregular        bool
	instructionsChange bool
	summaries          []string
	clear              memory.ClearTo
	// fewestKeptBySummary is the fewest messages that followed a new summary,
	// and resultsSpared the fewest results that followed a cleared one.
	fewestKeptBySummary, resultsSpared int
}

type request struct {
	start int
	// startIsCut is true if only a part of the first message was sent.
	startIsCut bool
	cleared    []int
	// newSummary is empty unless one was written for this request.
	newSummary string
}

func observe(t conversation.Transcript) observation {
	o := observation{transcript: t, requests: map[int]request{}, clear: memory.ClearOff, fewestKeptBySummary: len(t), resultsSpared: len(t)}
	var before *conversation.SentPrompt
	for index, m := range t {
		if m.Sent == nil {
			continue
		}
		o.instructionsChange = o.instructionsChange || before != nil && !slices.Equal(systemTexts(before), systemTexts(m.Sent))
		before = m.Sent
		r := o.read(m.Sent)
		o.requests[index] = r
		if r.start > firstSaid(t) || r.startIsCut || r.cleared != nil || !isUnbroken(m.Sent) {
			o.shortened++
		}
		if r.newSummary != "" {
			o.summaries, o.fewestKeptBySummary = append(o.summaries, r.newSummary), min(o.fewestKeptBySummary, index-r.start)
		}
		if r.cleared != nil {
			o.resultsSpared = min(o.resultsSpared, resultsIn(t[r.cleared[len(r.cleared)-1]+1:index]))
		}
	}
	return o
}

func systemTexts(sent *conversation.SentPrompt) (texts []string) {
	for _, s := range sent.Stretches {
		if s.Text != nil && s.Text.Role == conversation.System {
			texts = append(texts, s.Text.Content)
		}
	}
	return texts
}

// firstSaid passes over the empty input of a conversation that the assistant opens.
func firstSaid(t conversation.Transcript) int {
	if t[0].Content == "" {
		return 1
	}
	return 0
}

func resultsIn(messages conversation.Transcript) (n int) {
	for _, m := range messages {
		if m.Role == conversation.Tool {
			n++
		}
	}
	return n
}

// isUnbroken reports whether a prompt has every message from its first on, each as it was said unless it is a result or that first.
func isUnbroken(sent *conversation.SentPrompt) bool {
	next := sent.Start()
	for _, s := range sent.Stretches {
		if s.From == s.To {
			continue
		}
		if isRewritten := s.Text != nil && s.Text.Role != conversation.Tool; s.From != next || isRewritten && s.From != sent.Start() {
			return false
		}
		next = s.To
	}
	return next == sent.At
}

// read also notes the way of clearing, and anything irregular.
func (o *observation) read(sent *conversation.SentPrompt) request {
	r := request{start: sent.Start()}
	if sent.SummaryCall != nil {
		r.newSummary = sent.Summary
	}
	o.isIrregular = o.isIrregular || !isUnbroken(sent) || sent.HidesHistory
	for _, s := range sent.Stretches {
		switch {
		case s.Text == nil:
		case s.From == s.To: // the presets send a summary as the user's message, and no other text but the instructions
			o.isIrregular = o.isIrregular || s.HoldsSummary != (s.Text.Role != conversation.System) || s.Text.Role == conversation.Assistant
		case s.Text.Role == conversation.Tool:
			r.cleared, o.clear = append(r.cleared, s.From), wayOfClearing(o.transcript[s.From], s.Text)
		default:
			r.startIsCut = true
		}
	}
	return r
}

func wayOfClearing(result, standIn *conversation.Message) memory.ClearTo {
	const startOfPreview = 20
	if len(result.Content) > startOfPreview && strings.Contains(standIn.Content, result.Content[:startOfPreview]) {
		return memory.ClearToPreview
	}
	return memory.ClearToPlaceholder
}

// verdict is how a preset's first request that differs from the application's does so.
type verdict int

const (
	holdsLess verdict = iota - 1
	same
	holdsMore
)

// compare replays the conversation under the settings, with the application's own summaries, since their size moves the next cut.
func (o observation) compare(ctx context.Context, s memory.Settings) (v verdict) {
	s.SummaryLimit, s.SummaryReads = policy.SummaryLimit.Max, 0
	roles := memory.Roles{Writer: &summariser{left: o.summaries}}
	var cleared clearedResults
	for m := policy.New(s); v == same && m.Transcript.Turns() < o.transcript.Turns(); {
		m = m.Record(ctx, roles, o.transcript, func(p memory.Prompt) {
			if v == same {
				v = o.compareRequest(p, cleared.in(p))
			}
		}).After
	}
	return v
}

// clearedResults lists those that a replay clears once they are old, so that each is looked at once and not at every request.
type clearedResults struct {
	indexes []int
	checked int
}

// in takes the prompts of the replay in order.
func (c *clearedResults) in(p memory.Prompt) []int {
	for ; c.checked < p.ClearedEnd(); c.checked++ {
		if p.IsCleared(c.checked) {
			c.indexes = append(c.indexes, c.checked)
		}
	}
	from, to := sort.SearchInts(c.indexes, p.Memory.PendingStart), sort.SearchInts(c.indexes, p.ClearedEnd())
	return c.indexes[from:max(from, to)]
}

func (o observation) compareRequest(p memory.Prompt, cleared []int) verdict {
	ours, index := p.Memory, len(p.Memory.Transcript)
	if !o.transcript.AnswersRequest(index) { // the prompt holds the turn's input apart
		index++
	}
	theirs, wasSeen := o.requests[index]
	if !wasSeen {
		return same
	}
	first := firstSaid(o.transcript)
	order := cmp.Or(
		cmp.Compare(count(theirs.newSummary != ""), count(ours.Summary.WrittenAt == index)),
		cmp.Compare(max(first, theirs.start), max(first, ours.PendingStart)),
		cmp.Compare(count(theirs.startIsCut), count(ours.ItemsCut > 0)),
		cmp.Compare(len(theirs.cleared), len(cleared)),
	)
	if order == 0 && !slices.Equal(theirs.cleared, cleared) {
		return holdsMore
	}
	return verdict(order)
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// summariser answers with the application's summaries, in their order. Past the last, any text will do, since the replay then differs.
type summariser struct{ left []string }

func (s *summariser) Write(context.Context, memory.WriteRequest) (memory.Completion, error) {
	if len(s.left) == 0 {
		return memory.Completion{Text: "-"}, nil
	}
	next := s.left[0]
	s.left = s.left[1:]
	return memory.Completion{Text: next}, nil
}
