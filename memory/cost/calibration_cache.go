package cost

import (
	"memplay/memory"
	"memplay/memory/conversation"
)

// observedCache is how a recording's cache behaved.
type observedCache struct {
	// isOff is true if prompts that were long enough were neither read nor written. hasNoWrites is true if they were only read.
	isOff, hasNoWrites bool
	// shortestRead is 0 if nothing was read.
	shortestRead int
	// byAnswer has an observation for each message of the transcript.
	byAnswer []observation
	// startAfterChange is the most of the fixed start that was read when what followed it had changed.
	// It is less than all of it if the application's mark lies within what the file lacks.
	startAfterChange memory.Optional[int]
	// expectedHits counts the requests that should have hit, and unread the tokens that they failed to read.
	// A request that has no usage falls short by the mean. That is a number of tokens and not a share,
	// because a miss late in a conversation mostly still finds one of its earlier prompts.
	expectedHits, unread int
}

// observation is what the usage of one request shows.
type observation struct {
	hasUsage        bool
	writesForAnHour bool
	// readPrevious is true if it read back most of the request before it.
	readPrevious bool
	// readWhenCold is what it read although its conversation had left nothing to read, which other conversations then had.
	readWhenCold int
	// If it missed for no visible reason, these are the shares that it lost: of the fixed start, and of what followed.
	lostOfStart, lostOfRest float64
	// shortfall is the tokens by which a hit fell short. A cache that stores whole pages, or lags behind,
	// takes as many from a short prompt as from a long one.
	shortfall int
}

// observeCache notes what the usage shows by itself.
func observeCache(t conversation.Transcript, rule Rule) observedCache {
	c := observedCache{byAnswer: make([]observation, len(t))}
	var previous conversation.Usage
	var forAnHour, anyWritten bool
	longEnough := 0
	for i, m := range t {
		u := m.Usage
		if u.WrittenTokens > 0 {
			forAnHour, anyWritten = 2*u.LongWrittenTokens > u.WrittenTokens, true
		}
		c.byAnswer[i] = observation{
			hasUsage: u.InputTokens > 0, writesForAnHour: forAnHour,
			readPrevious: previous.InputTokens > 0 && 10*u.CachedTokens >= 9*previous.InputTokens,
		}
		if u.CachedTokens > 0 && (c.shortestRead == 0 || u.CachedTokens < c.shortestRead) {
			c.shortestRead = u.CachedTokens
		}
		if u.InputTokens >= rule.Min {
			longEnough++
		}
		if m.Role == conversation.Assistant {
			previous = u
		}
	}
	c.hasNoWrites = !anyWritten && longEnough > 0
	// A cache that needs no marks shows itself only from the second request on.
	c.isOff = c.hasNoWrites && c.shortestRead == 0 && (rule.NeedsMarks || longEnough > 1)
	return c
}

// adjust gives a provider what was observed of it, unless the settings say otherwise.
func (c *observedCache) adjust(p *provider, s memory.Pricing) {
	p.isOff = c.isOff && s.CacheMarks != memory.MarksOn
	if c.hasNoWrites && !c.isOff {
		p.countsWrites = false
	}
	if c.shortestRead > 0 && !s.HasOwnCacheSizes() {
		p.Min = min(p.Min, c.shortestRead)
	}
}

func (c *observedCache) at(answer int) observation {
	seen := c.byAnswer[answer]
	if !seen.hasUsage && c.expectedHits > 0 {
		seen.shortfall = c.unread / c.expectedHits
	}
	return seen
}

// learn sets what the simulated cache gave a recorded request beside what the real one did.
func (c *observedCache) learn(t conversation.Transcript, miss Miss, sent, previous sentRequest, simulated int) {
	seen, usage, start := &c.byAnswer[sent.answer], t[sent.answer].Usage, sent.start.tokens
	switch {
	case !seen.hasUsage:
	case miss != "" && miss != Changed, simulated == 0:
		seen.readWhenCold = usage.CachedTokens
	case simulated <= start && miss == Changed:
		c.startAfterChange = memory.Optional[int]{Value: max(c.startAfterChange.Value, usage.CachedTokens), Set: true}
	default:
		// The provider's own count of the request before says best what could have been read.
		expected := simulated * usage.InputTokens / sent.tokens()
		if before := t[previous.answer].Usage.InputTokens; before > 0 {
			expected = min(before, usage.InputTokens) * simulated / min(previous.tokens(), sent.tokens())
		}
		read := min(usage.CachedTokens, expected)
		c.expectedHits, c.unread = c.expectedHits+1, c.unread+expected-read
		if read > start && read >= expected/2 {
			seen.shortfall = expected - read
		} else {
			seen.lostOfStart, seen.lostOfRest = shareLost(read, min(start, expected)), shareLost(read-start, expected-start)
		}
	}
}

func shareLost(read, expected int) float64 {
	if expected <= 0 || read >= expected {
		return 0
	}
	return 1 - float64(max(0, read))/float64(expected)
}

// correct returns what a request reads under any policy, given what the simulated cache gave it and the size of its fixed start.
func (c *observedCache) correct(read, start int, miss Miss, seen observation) int {
	if miss == Changed && read <= start && c.startAfterChange.Set {
		read = min(read, c.startAfterChange.Value)
	}
	ofStart := min(read, start)
	read = rounded(float64(ofStart)*(1-seen.lostOfStart) + float64(max(0, read-ofStart-seen.shortfall))*(1-seen.lostOfRest))
	return max(read, min(seen.readWhenCold, start))
}
