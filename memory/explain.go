package memory

import (
	"fmt"

	"memplay/memory/text/prose"
)

// Explain says in one sentence what the last turn did to the window, and why.
func (m Memory) Explain() string {
	if len(m.Transcript) == 0 {
		return "Nothing has been said yet, so the window is empty."
	}
	if m.justReset() {
		interval := prose.Count(m.Settings.ResetEvery, "turn")
		return fmt.Sprintf("Memory is reset after every %s, so everything up to here was forgotten.", interval)
	}
	outcome := "nothing left it"
	if m.Strategy().ByRules {
		outcome += " in this turn"
	}
	if m.Left > 0 {
		outcome = prose.Count(m.Left, "message")
		switch m.Place(m.WindowStart - 1) {
		case Summarized:
			outcome += " moved into the summary"
		case Pending:
			outcome += " must wait for a summary call"
		case Forgotten:
			if m.Recalls() {
				outcome += " can now only be recalled"
			} else {
				outcome += " dropped out of memory"
			}
		}
	}
	return m.Strategy().reason(m) + ", so " + outcome + "."
}

// Describe says where the messages stand, and why if that leaves the window empty.
func (m Memory) Describe() string {
	text := fmt.Sprintf("the window holds %s of %s", prose.Number(len(m.Window())), prose.Count(len(m.Transcript), "message"))
	for _, rest := range []struct {
		n     int
		place string
	}{{m.PendingCount(), "pending"}, {m.SummarizedCount(), "summarised"}, {m.SummaryStart, "forgotten"}} {
		if rest.n > 0 {
			text += ", with " + prose.Number(rest.n) + " " + rest.place
		}
	}
	if len(m.Window()) == 0 && m.Left > 0 && !m.justReset() {
		text += ". " + m.Strategy().reason(m)
	}
	return text + "."
}
