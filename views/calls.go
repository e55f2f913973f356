package views

import (
	"memplay/memory"
	"memplay/memory/chat"
)

var purposeNames = map[memory.Purpose]string{
	memory.ForReply:     "Reply",
	memory.ForAgent:     "Agent step",
	memory.ForSummary:   "Summary",
	memory.ForEntities:  "Notes",
	memory.ForEmbedding: "Embedding",
}

func chargeName(c chat.Charge) string {
	switch name := purposeNames[c.Purpose]; {
	case c.Stopped() || c.Interrupted:
		return name + ", stopped"
	case c.Repeated:
		return name + ", failed and retried"
	case c.Failure != "":
		return name + ", failed"
	case c.Occasion != chat.InTurn:
		return name + ", " + string(c.Occasion)
	case c.RequestNumber > 0:
		return "Request " + number(c.RequestNumber)
	default:
		return name
	}
}

func providerCount(c memory.Call) string {
	if c.Usage == (memory.Usage{}) {
		return "–"
	}
	text := number(c.Usage.InputTokens) + " + " + number(c.Usage.OutputTokens)
	if c.Usage.CachedTokens > 0 {
		text += " (" + number(c.Usage.CachedTokens) + " cached)"
	}
	return text
}

func tokensInAndOut(c memory.Call) string {
	return number(c.InputTokens) + " in + " + number(c.OutputTokens) + " out"
}

func callTime(c memory.Call) string {
	switch {
	case c.Cached:
		return "cached"
	case c.Recorded():
		return "–"
	}
	return duration(c.Took)
}

const callsPerPage = 200

// billPage returns the range of the bill that ends at end, or at its last call if end is out of range.
func billPage(calls, end int) (from, to int) {
	if end <= 0 || end > calls {
		end = calls
	}
	return max(0, end-callsPerPage), end
}

// previewScope says which messages a previewed call takes in.
func previewScope(m memory.Memory) string {
	switch to := m.NextFold(); {
	case to == m.PendingStart:
		return "No message is waiting to leave the window, so the next summary depends on your next turn. Its lines will go into this request."
	case m.PendingCount() > 0:
		return "What the summary becomes when it takes in the pending " + messageRange(m.PendingStart, to) + "."
	default:
		return "What the summary would become if " + messageRange(m.PendingStart, to) + ", next in line, left the window now."
	}
}
