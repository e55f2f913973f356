package cost

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"memplay/memory"
	"memplay/memory/text/prose"
)

// Miss says why a request read less from the cache than its conversation had sent before. It is empty if it did not.
type Miss string

// The causes of a miss.
const (
	First       Miss = "first"
	Expired     Miss = "expired"
	Changed     Miss = "changed"
	TooShort    Miss = "too-short"
	Unexplained Miss = "unexplained"
)

// Label names the cause for people.
func (m Miss) Label() string {
	switch m {
	case First:
		return "First request"
	case Expired:
		return "The cache had expired"
	case Changed:
		return "The prompt had changed"
	case TooShort:
		return "Too short to cache"
	case Unexplained:
		return "No visible reason"
	}
	return ""
}

// Request is what one request for a reply is estimated to have used.
type Request struct {
	// Conversation is a position in the traffic. Answer is an index in its transcript, and InFile the same in its file.
	Conversation, Answer, InFile int
	Tariff
	Tokens Tokens
	Miss   Miss
	// Missed is the tokens that a hit would have read besides. They were billed as the kind MissedAs.
	Missed   int
	MissedAs Kind
	// Idle is the time since the request before, or 0 if that is not known.
	Idle time.Duration
	// OverContext is true if its model could not read so much.
	OverContext bool
	// Before and After are the first blocks that differ, if the miss is Changed and any do.
	Before, After memory.Block
}

// Waste is what the miss cost above a hit.
func (r *Request) Waste() Bill {
	tokens := Tokens{Read: -r.Missed}
	tokens[r.MissedAs] = r.Missed
	return Bill{{Line: Line{Tariff: r.Tariff}, Tokens: tokens}}
}

// Explanation says what happened at this request, in a sentence. It is empty if there was no miss.
func (r *Request) Explanation() string {
	switch {
	case r.Miss == First:
		return "It opens its conversation."
	case r.Miss == Expired:
		return "It came " + timeSpan(r.Idle) + " after the request before."
	case r.Miss == TooShort:
		return "What it shares with the request before is under the provider's minimum."
	case r.Miss == Unexplained:
		return "The recording shows a miss, although nothing in the file had changed."
	case r.Miss == "":
		return ""
	case !r.HasChange():
		return "It went to another model, or no cache mark was near enough to the end of the request before."
	}
	before, after := r.FirstChange(50)
	part := strings.ToLower(PartLabel(billedPart(cmp.Or(r.Before.Part, r.After.Part))))
	return "The first change is in the " + part + ": “" + before + "” became “" + after + "”."
}

// HasChange reports whether the request missed for a text that had changed.
func (r *Request) HasChange() bool { return r.Before.Tokens+r.After.Tokens > 0 }

// FirstChange returns about so many characters of each prompt, from the word at which they start to differ.
func (r *Request) FirstChange(characters int) (before, after string) {
	before, after = r.Before.Text(), r.After.Text()
	shared := sharedWords(before, after)
	shared = shared[:strings.LastIndexAny(shared, " \n")+1]
	return prose.Excerpt(before[len(shared):], characters), prose.Excerpt(after[len(shared):], characters)
}

// MissGroup is the misses that have one cause.
type MissGroup struct {
	Cause    Miss
	Requests int
	// Partial counts other requests, which for no visible reason read less than they could have, but over half.
	Partial int
	// Waste is what all of them cost above hits.
	Waste Bill
	// Largest has those that missed most, in that order. They are never written to.
	Largest []*Request
}

// Extent says how many requests the group has.
func (g MissGroup) Extent() string {
	switch partial := prose.Number(g.Partial) + " that missed in part"; {
	case g.Partial == 0:
		return prose.Count(g.Requests, "request")
	case g.Requests == 0:
		return prose.Count(g.Partial, "request") + " that missed in part"
	default:
		return prose.Count(g.Requests, "request") + ", and " + partial
	}
}

// mostListed is how many requests a group names.
const mostListed = 10

// Misses has a group for each cause that occurred.
type Misses []MissGroup

func (m *Misses) of(cause Miss) *MissGroup {
	i := slices.IndexFunc(*m, func(g MissGroup) bool { return g.Cause == cause })
	if i < 0 {
		i = len(*m)
		*m = append(*m, MissGroup{Cause: cause})
	}
	return &(*m)[i]
}

func (m *Misses) note(r *Request) {
	const negligible = 100 // providers leave a prompt's last few tokens out of the cache
	if r.Miss == "" && r.Missed < negligible {
		return
	}
	m.of(cmp.Or(r.Miss, Unexplained)).note(r)
}

func (g *MissGroup) note(r *Request) {
	g.Waste.Add(r.Waste())
	if r.Miss == "" {
		g.Partial++
		return
	}
	g.Requests++
	g.list(r)
}

func (g *MissGroup) list(r *Request) {
	at, _ := slices.BinarySearchFunc(g.Largest, r, func(a, b *Request) int {
		return cmp.Or(b.Missed-a.Missed, a.Conversation-b.Conversation, a.Answer-b.Answer)
	})
	if at < mostListed {
		g.Largest = slices.Insert(g.Largest[:min(len(g.Largest), mostListed-1)], at, r)
	}
}

func (m *Misses) add(other Misses) {
	for _, more := range other {
		m.of(more.Cause).add(more)
	}
}

func (g *MissGroup) add(more MissGroup) {
	g.Requests += more.Requests
	g.Partial += more.Partial
	g.Waste.Add(more.Waste)
	for _, r := range more.Largest {
		g.list(r)
	}
}

func (ps Prices) dearestFirst(m Misses) Misses {
	return slices.SortedFunc(slices.Values(m), func(a, b MissGroup) int {
		return cmp.Or(cmp.Compare(ps.Cost(b.Waste), ps.Cost(a.Waste)), cmp.Compare(a.Cause, b.Cause))
	})
}
