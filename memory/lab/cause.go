package lab

import (
	"encoding/json"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Cause says why a prompt failed a probe.
type Cause string

// The first five are what memory did to the last message that held a phrase.
const (
	Dropped        Cause = "dropped"
	Cleared        Cause = "cleared"
	Shortened      Cause = "shortened"
	SummarisedAway Cause = "summarised away"
	NotRecalled    Cause = "not recalled"
	// NeverSaid is for a phrase that no earlier message holds, so that no policy can keep it.
	NeverSaid Cause = "never said"
	// Forbidden is for a prompt that still holds what the probe forbids.
	Forbidden Cause = "forbidden"
)

var causes = [...]Cause{
	Dropped, Cleared, Shortened, SummarisedAway, NotRecalled, NeverSaid, Forbidden,
	Cause(policy.InEarlierChat), Cause(policy.NeverSaved), Cause(policy.Overwritten), Cause(policy.Closed), Cause(policy.Deleted),
	Cause(policy.NotFound), Cause(policy.Outranked), Cause(policy.OverBudget), Cause(policy.NotRead),
}

// Explanation is the cause as a sentence.
func (c Cause) Explanation() string {
	switch c {
	case Dropped:
		return "Every message that held it had left the window."
	case Cleared:
		return "The tool's result that held it had been cleared."
	case Shortened:
		return "The tool's result that held it had been shortened, and that part was left out."
	case SummarisedAway:
		return "The message that held it had gone into the summary, which leaves it out."
	case NotRecalled:
		return "It had left the window, and recall brought back no message that holds it."
	case NeverSaid:
		return "No earlier message holds it, so no settings can keep it."
	case Forbidden:
		return "The prompt still holds a phrase that is forbidden."
	}
	return policy.Miss(c).Explanation()
}

// causeOfLoss takes a prompt that lacks the passage.
func (n passage) causeOfLoss(p memory.Prompt) Cause {
	said := n.before(len(p.Memory.Transcript))
	if len(said) == 0 {
		return NeverSaid
	}
	last := said[len(said)-1]
	switch miss := n.missAcrossChats(p, said); {
	case miss != "":
		return Cause(miss)
	case p.IsCleared(last):
		return Cleared
	case p.AsSent(last) != nil && p.AsSent(last).Role == conversation.Tool:
		return Shortened
	case policy.Recallable(p.Memory, last):
		return NotRecalled
	case p.Plan.Place(last) == memory.Summarized:
		return SummarisedAway
	}
	return Dropped
}

// missAcrossChats goes by the user's last mention if there is one, since a reply that repeats it is never saved.
func (n passage) missAcrossChats(p memory.Prompt, said []int) policy.Miss {
	source := said[len(said)-1]
	for _, index := range said {
		if p.Memory.Transcript[index].Role == conversation.User {
			source = index
		}
	}
	return policy.WhyNotSent(p, source, func(text string) bool { return prose.ContainsPhrase(searchable(text), n.folded) })
}

// Losses counts the probes that were lost, by cause.
type Losses [len(causes)]int

// Count notes a loss. An empty cause is none.
func (l *Losses) Count(cause Cause) {
	if i := slices.Index(causes[:], cause); i >= 0 {
		l[i]++
	}
}

// Of is the number that one cause lost.
func (l Losses) Of(cause Cause) int { return l[slices.Index(causes[:], cause)] }

// MarshalJSON writes an object, without the causes that lost nothing.
func (l Losses) MarshalJSON() ([]byte, error) {
	counts := map[Cause]int{}
	for i, n := range l {
		if n > 0 {
			counts[causes[i]] = n
		}
	}
	return json.Marshal(counts)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (l *Losses) UnmarshalJSON(data []byte) error {
	var counts map[Cause]int
	err := json.Unmarshal(data, &counts)
	for i, cause := range causes {
		l[i] = counts[cause]
	}
	return err
}

// String is as in "3 dropped, 1 cleared", or empty.
func (l Losses) String() string {
	var counts []string
	for i, n := range l {
		if n > 0 {
			counts = append(counts, prose.Number(n)+" "+string(causes[i]))
		}
	}
	return strings.Join(counts, ", ")
}
