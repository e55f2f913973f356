package cost

import (
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"memplay/memory/conversation"
	"memplay/memory/model/modeltable"
)

// Recording is one conversation, with all that its bill depends on besides a policy.
type Recording struct {
	Transcript conversation.Transcript
	// Instructions and ToolSchemas are those that its application sent, as far as they are known.
	Instructions, ToolSchemas string
	// OtherCalls are those that left no message, and that no message lists.
	OtherCalls []conversation.ReportedCall
	// Sources gives each message its index in its file. It is nil if that is the same.
	Sources []int
	// Traffic is nil for a conversation by itself. Position is its place there.
	Traffic  *Traffic
	Position int
}

// InFile returns a message's index in the file that it came from.
func (r Recording) InFile(index int) int {
	if r.Sources == nil {
		return index
	}
	return r.Sources[index]
}

// otherCalls lists all that this conversation is billed for.
func (r Recording) otherCalls() []conversation.ReportedCall {
	calls := slices.Clone(r.OtherCalls)
	for _, m := range r.Transcript {
		calls = append(calls, m.OtherCalls...)
	}
	return slices.DeleteFunc(calls, r.repeats)
}

// repeats reports whether a call is on the bill of another conversation.
func (r Recording) repeats(call conversation.ReportedCall) bool {
	if r.Traffic == nil || call.ResponseID == "" {
		return false
	}
	return r.Traffic.owners[call.Key()].position != r.Position
}

// Traffic is what conversations mean for each other's bills: they share the start of their prompts in the provider's cache,
// and a call may stand in several of their files. The zero value is empty. It may be read by many at once when nothing is added.
type Traffic struct {
	starts map[uint64]*sharedStart
	owners map[conversation.CallKey]owner
	// Models has the specs of those that made the calls, and logged their names as the files have them.
	Models, logged []string
	// HasRecordings is true if any conversation shows what was sent.
	HasRecordings bool
	// HasTimes is true if any request has one. Tools has the names of those that were called, in lower case.
	HasTimes bool
	Tools    map[string]bool
}

// sharedStart is the use of one set of tools and instructions.
type sharedStart struct {
	firstPosition int
	// times has those of its requests, in order.
	times []time.Time
}

// owner is the conversation that pays for a call: the first that has its answer, or else the first that mentions it.
type owner struct {
	position  int
	hasAnswer bool
}

var hashSeed = maphash.MakeSeed()

func (r Recording) startKey() uint64 {
	return maphash.Comparable(hashSeed, [2]string{r.Instructions, r.ToolSchemas})
}

// Add takes in the next conversation.
func (t *Traffic) Add(r Recording) {
	if t.starts == nil {
		t.starts, t.owners = map[uint64]*sharedStart{}, map[conversation.CallKey]owner{}
		t.Tools = map[string]bool{}
	}
	start := t.starts[r.startKey()]
	if start == nil {
		start = &sharedStart{firstPosition: r.Position}
		t.starts[r.startKey()] = start
	}
	for _, m := range r.Transcript {
		if m.Role == conversation.Assistant && !m.Time.IsZero() {
			at, _ := slices.BinarySearchFunc(start.times, m.Time, time.Time.Compare)
			start.times = slices.Insert(start.times, at, m.Time)
			t.HasTimes = true
		}
		for _, call := range m.Calls() {
			t.Tools[strings.ToLower(call.Name)] = true
		}
		t.addCall(m.ReportedCall, owner{position: r.Position, hasAnswer: true})
		for _, call := range m.OtherCalls {
			t.addCall(call, owner{position: r.Position})
		}
	}
	t.HasRecordings = t.HasRecordings || r.Transcript.ShowsWhatWasSent()
}

func (t *Traffic) addCall(call conversation.ReportedCall, claimant owner) {
	if call.Model != "" && !slices.Contains(t.logged, call.Model) {
		t.logged = append(t.logged, call.Model)
		if spec := modeltable.SpecOf(call.Model); !slices.Contains(t.Models, spec) {
			t.Models = append(t.Models, spec)
		}
	}
	if earlier, isClaimed := t.owners[call.Key()]; call.ResponseID != "" && (!isClaimed || claimant.hasAnswer && !earlier.hasAnswer) {
		t.owners[call.Key()] = claimant
	}
}

// sharedStart is nil for a conversation by itself.
func (r Recording) sharedStart() *sharedStart {
	if r.Traffic == nil {
		return nil
	}
	return r.Traffic.starts[r.startKey()]
}

// isCached reports whether any conversation has sent the start within a life before now. Without times, the traffic is taken
// to be steady, so only the first conversation finds it missing. s may be nil.
func (s *sharedStart) isCached(position int, now time.Time, life time.Duration) bool {
	if s == nil {
		return false
	}
	if now.IsZero() {
		return position > s.firstPosition
	}
	earlier, _ := slices.BinarySearchFunc(s.times, now, time.Time.Compare)
	return earlier > 0 && now.Sub(s.times[earlier-1]) <= life
}
