package memory

import (
	"fmt"
	"slices"

	"memplay/memory/text/prose"
)

var trim = Strategy{
	Name:        "trim",
	Label:       "Trim by rules",
	Explanation: "Drops old messages by rules that you set, even in the middle of a turn.",
	Settings:    trimSettings,
	Niche:       true,
	ByRules:     true,
	reason:      rulesReason,
}

var trimSummary = Strategy{
	Name:        "trim-summary",
	Label:       "Summarise by rules",
	Explanation: "Summarises old messages by rules that you set, even in the middle of a turn.",
	Settings:    slices.Concat(trimSettings, []string{"summary_reads"}),
	Summarizes:  true,
	Niche:       true,
	ByRules:     true,
	reason:      rulesReason,
}

var trimSettings = []string{"limit", "check", "trigger", "keep_by", "keep", "flush", "limit_share", "limit_instructions", "cut"}

// checkBeforeRequest applies the rules if they are due before the request that answers m's transcript.
func (m Memory) checkBeforeRequest() (next Memory, resummarize bool) {
	if m.Transcript.opensWithoutInput() && m.WindowStart == 0 {
		m.Bounds = Bounds{SummaryStart: 1, PendingStart: 1, WindowStart: 1}
	}
	check, afterInput := m.Settings.Check, m.Transcript[len(m.Transcript)-1].Role == User
	if check == CheckEachRequest || check == CheckInputAndTurn && afterInput {
		return m.applyRules()
	}
	return m, false
}

func (m Memory) checkAfterTurn() Memory {
	if m.Settings.Check != CheckEachRequest {
		m, _ = m.applyRules()
	}
	return m
}

// applyRules moves the window's start. resummarize is true if the cut falls just after the summary. A summary counts as a message,
// so it is then summarised again by itself.
func (m Memory) applyRules() (next Memory, resummarize bool) {
	s := m.Settings
	if s.NeverCuts() || m.triggerSize() < s.Trigger.Value {
		return m, false
	}
	switch s.KeepBy {
	case KeepMessages:
		return m.keepMessages()
	case KeepItems:
		return m.keepItems(), false
	case KeepFlush:
		return m.flushUntilFits(), false
	}
	return m.keepWhatFits(), false
}

func (m Memory) keepWhatFits() Memory {
	start, limit := m.WindowStart, max(0, m.Settings.WindowLimit())
	for m.SizeFrom(start) > limit {
		start++
	}
	return m.cutAt(m.allowedCut(start), 0)
}

func (m Memory) keepMessages() (next Memory, resummarize bool) {
	start := len(m.Transcript) - m.Settings.Keep.Value
	if start < m.WindowStart {
		return m, false
	}
	start = m.allowedCut(start)
	return m.cutAt(start, 0), start <= m.PendingStart && m.Summary.Text != ""
}

// triggerSize is the size of everything that a cut could remove.
func (m Memory) triggerSize() int {
	return m.SizeFrom(m.WindowStart) + m.Settings.sizeOfSummary(m.Summary.Text)
}

func (s *Settings) sizeOfSummary(text string) int {
	if text == "" {
		return 0
	}
	return s.sizeOfText(User, summaryMessageLabel+text)
}

// ShareOfLimit is the window's share of the limit. It is taken in floating point, as LlamaIndex takes it, so 70% of 700 is 489.
func (s *Settings) ShareOfLimit() int { return int(float64(s.Limit) * (float64(s.LimitShare) / 100)) }

// WindowLimit is the most that the rules let the window hold, if they keep by size. The instructions can make it negative.
func (s *Settings) WindowLimit() int {
	limit := s.ShareOfLimit()
	if s.LimitInstructions && s.hasInstructions() {
		limit -= s.sizeOfText(System, s.Instructions)
	}
	return limit
}

// allowedCut moves an index to where a cut may land.
func (m Memory) allowedCut(index int) int {
	t := m.Transcript
	switch m.Settings.Cut {
	case CutAtCall:
		return t.backToCall(index)
	case CutAtUser:
		return t.nextInput(index)
	case CutAtUserOrLast:
		return min(t.nextInput(index), t.Start(t.TurnOf(len(t)-1)))
	}
	return t.pastResults(index)
}

func (m Memory) keepItems() Memory {
	t, start, items := m.Transcript, len(m.Transcript), 0
	for start > m.WindowStart && items < m.Settings.Keep.Value {
		start--
		items += t[start].items()
	}
	// What is cut from inside a message could not be summarised, so a summary takes whole messages.
	if cut := m.allowedCut(start); cut != start || m.Strategy().Summarizes {
		return m.cutAt(cut, 0)
	}
	return m.cutAt(start, max(0, items-m.Settings.Keep.Value))
}

// FlushSize is how many tokens one flush takes off. In place of none, or of more than the limit, it is a tenth of the limit.
func (s *Settings) FlushSize() int {
	if s.Flush == 0 || s.Flush > s.Limit {
		return max(1, s.Limit/10)
	}
	return s.Flush
}

// flushUntilFits always leaves the last message.
func (m Memory) flushUntilFits() Memory {
	s, t := m.Settings, m.Transcript
	for m.WindowTokens() > s.WindowLimit() {
		start := m.WindowStart
		for removed := 0; removed < s.FlushSize() && start < len(t)-1; start++ {
			removed += s.Size(t[start])
		}
		start = m.allowedCut(start)
		if start <= m.WindowStart {
			break
		}
		m = m.cutAt(start, 0)
	}
	return m
}

func rulesReason(m Memory) string {
	s := m.Settings
	countsMessages := s.KeepsByNumber()
	switch {
	case !s.Trigger.Set:
		return "No trigger is set, and without one the window is never cut"
	case countsMessages && !s.Keep.Set:
		return "No number to keep is set, and without one the window is never cut"
	case countsMessages && s.Trigger.Value > 0:
		trigger := prose.Count(s.Trigger.Value, "token")
		return fmt.Sprintf("From %s on, a check keeps the last %s %s", trigger, prose.Number(s.Keep.Value), s.KeepBy)
	case countsMessages:
		return fmt.Sprintf("A check keeps the last %s %s", prose.Number(s.Keep.Value), s.KeepBy)
	}
	return "A check cuts the window when it is over " + prose.Count(max(0, s.WindowLimit()), "token")
}
