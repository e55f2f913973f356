package cost

import (
	"cmp"
	"slices"
	"time"
)

// useCache passes a request through its provider's cache. It fills in r's input and any miss, and returns when the new entry expires.
func (m *Meter) useCache(r *Request, sent sentRequest) expiry {
	p, o := sent.provider, sent.outline
	seen := m.observedAt(sent)
	life, isLong := m.lifeOf(p, seen)
	found, hasExpired := m.find(sent, seen)
	m.explain(r, sent, found, hasExpired)

	read := p.readable(max(found.tokens, m.startFromOthers(sent, seen, life)))
	if m.learns {
		m.calibration.cache.learn(m.calibration.Transcript, r.Miss, sent, m.previous, read)
		seen = m.observedAt(sent)
	}
	expected := read
	if p.isAsRecorded {
		read = m.calibration.cache.correct(read, o.start.tokens, r.Miss, seen)
	}
	if r.Miss == "" && read < expected/2 {
		r.Miss = Unexplained
	}

	r.MissedAs = Fresh
	switch {
	case o.tokens() < p.Min || !p.countsWrites:
	case isLong:
		r.MissedAs = WrittenLong
	default:
		r.MissedAs = Written
	}
	unmarked := o.tokens() - max(read, o.marked())
	r.Tokens[Read], r.Tokens[r.MissedAs] = read, o.tokens()-read-unmarked
	r.Tokens[Fresh] += unmarked
	if r.Miss == "" {
		r.Missed = expected - read
	} else {
		r.Missed = max(0, m.sentBefore(sent)-read)
	}
	until := expiryAfter(sent.time, life)
	p.store(o, found, until)
	return until
}

func (m *Meter) observedAt(sent sentRequest) observation {
	if !sent.provider.isAsRecorded {
		return observation{}
	}
	return m.calibration.cache.at(sent.answer)
}

// lifeOf says how long a request's entry lasts, and whether it costs more for that.
func (m *Meter) lifeOf(p *provider, seen observation) (life time.Duration, isLong bool) {
	life = p.Life
	if seen.writesForAnHour {
		life = time.Hour
	}
	life = cmp.Or(m.settings.CacheLife.Duration(), life)
	return life, life > p.Life && p.longWritePrice > 0
}

// find returns what the cache holds of a request, and whether the entry of the one before has expired.
// Where the recording shows that the cache outlived what we know of it, the recording wins.
func (m *Meter) find(sent sentRequest, seen observation) (found prefix, hasExpired bool) {
	previous, o := m.previous, sent.outline
	hasExpired = previous.hasPassed(sent.time)
	outlived := seen.readPrevious && !sent.provider.hasOwnMarks && sent.provider == previous.provider && (!hasExpired || m.settings.CacheLife == "")
	switch {
	case outlived && o.startsLike(previous.outline, previous.whole.blocks):
		return o.first(previous.whole.blocks), false
	case outlived && hasExpired:
		return sent.provider.find(o, previous.time), false
	}
	return sent.provider.find(o, sent.time), hasExpired
}

// explain sets the request's miss by comparing it with the one before.
func (m *Meter) explain(r *Request, sent sentRequest, found prefix, hasExpired bool) {
	previous, o := m.previous, sent.outline
	if previous.outline == nil {
		r.Miss = First
		return
	}
	if !previous.time.IsZero() {
		r.Idle = sent.time.Sub(previous.time)
	}
	shared := o.sharedBlocks(previous.outline)
	goesOn := shared == previous.whole.blocks
	switch {
	case min(previous.whole.tokens, o.whole.tokens) < sent.provider.Min:
		r.Miss = TooShort
	case found.blocks >= previous.whole.blocks && goesOn:
	case hasExpired:
		r.Miss = Expired
	case goesOn:
		r.Miss = Changed
	default:
		r.Miss, r.Before, r.After = Changed, previous.at(shared).Block, o.at(shared).Block
	}
}

// startFromOthers is how much of the prompt's fixed start other conversations have left in the cache.
func (m *Meter) startFromOthers(sent sentRequest, seen observation, life time.Duration) int {
	c := m.calibration
	if !seen.hasUsage && slices.Contains(sent.marks, sent.start.blocks) && c.start.isCached(c.Position, sent.time, life) {
		return sent.start.tokens
	}
	return 0
}

// sentBefore is the size of a prompt without the messages that have come since the request before. A first request has none before it,
// so all of it counts.
func (m *Meter) sentBefore(sent sentRequest) int {
	if m.previous.outline == nil {
		return sent.whole.tokens
	}
	newMessages := sent.answer - m.previous.answer
	return min(m.previous.whole.tokens, sent.first(max(sent.start.blocks, sent.whole.blocks-newMessages)).tokens)
}
