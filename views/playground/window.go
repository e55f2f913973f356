package playground

import (
	"memplay/memory"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/ui"
)

type windowRow struct {
	speaker, excerpt string
	tokens           int
}

const mostWindowRows = 40

func windowRows(m memory.Memory) (rows []windowRow, more int) {
	window := m.Window()
	for _, msg := range window[:min(len(window), mostWindowRows)] {
		rows = append(rows, windowRow{speaker: msg.Role.Label(), excerpt: prose.Excerpt(msg.Readable(), 120), tokens: m.Settings.Size(msg)})
	}
	return rows, len(window) - len(rows)
}

// tokenLimit is the size at which the window is cut, if its size decides that.
func tokenLimit(m memory.Memory) (limit int, limited bool) {
	switch s := m.Settings; {
	case !policy.StrategyOf(m.Settings).ByRules():
		return s.Limit, policy.Limit.InUse(*m.Settings)
	case !s.KeepsByNumber():
		return max(0, s.WindowLimit()), true
	default:
		return s.Trigger.Value, s.Trigger.Value > 0
	}
}

func windowCaption(m memory.Memory) string {
	size, messages := prose.Count(m.WindowTokens(), "token"), prose.Count(len(m.Window()), "message")
	switch limit, limited := tokenLimit(m); {
	case limited:
		size = prose.Number(m.WindowTokens()) + " / " + prose.Count(limit, "token")
	case policy.K.InUse(*m.Settings) && !policy.AsksForSummary(m):
		messages = prose.Number(m.WindowTurns()) + " / " + prose.Count(m.Settings.K, "exchange")
	}
	return size + " · " + messages
}

// windowSegments draws each message against the limit: of tokens, of exchanges, or none.
func windowSegments(m memory.Memory) (segments []ui.Segment) {
	rows, more := windowRows(m)
	capacity := float64(m.WindowTokens())
	switch limit, limited := tokenLimit(m); {
	case limited:
		capacity = max(capacity, float64(limit))
	case policy.K.InUse(*m.Settings) && !policy.AsksForSummary(m) && len(rows) > 0:
		capacity *= float64(m.Settings.K) / float64(max(1, m.WindowTurns()))
	}
	start := 0.0
	add := func(tokens int, label string) {
		width := float64(tokens) / capacity
		segments = append(segments, ui.Segment{Class: "part-window", Start: start, Width: width, Label: label})
		start += width
	}
	for _, row := range rows {
		add(row.tokens, row.speaker+": "+prose.Count(row.tokens, "token"))
	}
	if more > 0 {
		add(m.SizeFrom(m.WindowStart+len(rows))-windowOverhead(m), prose.Count(more, "more message"))
	}
	if overhead := windowOverhead(m); overhead > 0 {
		add(overhead, "Framing: "+prose.Count(overhead, "token"))
	}
	return segments
}

// windowOverhead is what the counting rule adds to the window's messages.
func windowOverhead(m memory.Memory) int {
	if len(m.Window()) == 0 {
		return 0
	}
	last := len(m.Transcript) - 1
	return m.SizeFrom(last) - m.Settings.Size(m.Transcript[last])
}

func (p Playground) windowSentence() string {
	m, edit := p.Memory(), p.editInForce()
	more := ""
	if edit != nil && edit.Covers > 0 && m.WindowStart == edit.Covers {
		more = " Your edit of the summary stands for " + ui.MessageRange(edit.From, edit.Covers) +
			", so the window starts after that, whatever its limit."
	}
	more += rulesSentence(m) + clearingSentence(m) + countingSentence(m)
	if p.past() || !p.Chat.Rebuilt() {
		return policy.Explain(m) + more
	}
	return "With the new settings, " + policy.Describe(m) + more
}

// rulesSentence accounts for a cut that comes sooner than the main setting suggests.
func rulesSentence(m memory.Memory) string {
	switch s := m.Settings; {
	case !policy.StrategyOf(m.Settings).ByRules():
		return ""
	case s.Trigger.Value > 0 && m.Summary.Text != "":
		return " The summary counts toward the trigger too."
	case s.KeepsByNumber():
		return ""
	case s.WindowLimit() < s.ShareOfLimit():
		return " The instructions take " + prose.Number(s.ShareOfLimit()-s.WindowLimit()) + " of the limit of " + prose.Number(s.Limit) + "."
	case s.LimitShare < 100:
		return " The window gets " + prose.Number(s.LimitShare) + "% of the limit of " + prose.Number(s.Limit) + "."
	}
	return ""
}

func clearingSentence(m memory.Memory) string {
	switch s := m.Settings; {
	case !s.Clears() || !m.Transcript.UsesTools():
		return ""
	case m.SizeFrom(m.PendingStart) <= s.ClearTrigger:
		return " Tool results are cleared only once it is over " + prose.Count(s.ClearTrigger, "token") + "."
	}
	return " Its size is that before old tool results are cleared."
}

func countingSentence(m memory.Memory) string {
	switch m.Settings.Counting {
	case memory.CountEstimate:
		return " Sizes here are LangChain's estimate, and not real tokens."
	case memory.CountContent:
		return " Sizes here are LlamaIndex's count, which leaves out tool calls."
	}
	return ""
}
