package collection

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
)

// A session that is resumed starts a second file, which repeats the first. Counted as it is, the first would add its requests
// and its needs again.

// repeats finds the conversations that another holds whole, by the ids of their responses.
type repeats struct {
	// calls has those of each conversation in turn, and holders the conversations that have each call.
	calls   [][]answerKey
	holders map[answerKey][]int
}

// answerKey has the text too, since a mock or a local server may give the same id to two responses.
type answerKey struct {
	call conversation.CallKey
	text [sha256.Size]byte
}

// answerKeysOf has one for each call of a log. It is nil if any answer lacks an id or a usage.
func answerKeysOf(t conversation.Transcript) (keys []answerKey) {
	for _, m := range t {
		if m.Role != conversation.Assistant || m.Readable() == "" {
			continue
		}
		if m.ResponseID == "" || m.Usage.InputTokens == 0 {
			return nil
		}
		keys = append(keys, answerKey{call: m.Key(), text: sha256.Sum256([]byte(m.Readable()))})
		for _, call := range m.OtherCalls {
			keys = append(keys, answerKey{call: call.Key()})
		}
	}
	return keys
}

func (r *repeats) add(c Conversation) {
	var calls []answerKey
	if c.Fault == nil {
		calls = answerKeysOf(c.Transcript)
	}
	for _, call := range calls {
		r.holders[call] = append(r.holders[call], len(r.calls))
	}
	r.calls = append(r.calls, calls)
}

// isRepeated reports whether a longer conversation has all the calls of the one with a number, or an earlier one has just those.
func (r *repeats) isRepeated(number int) bool {
	calls := r.calls[number]
	if len(calls) == 0 {
		return false
	}
	return slices.ContainsFunc(r.holders[calls[0]], func(other int) bool {
		lacks := func(call answerKey) bool { return !slices.Contains(r.holders[call], other) }
		comesFirst := len(r.calls[other]) > len(calls) || len(r.calls[other]) == len(calls) && other < number
		return comesFirst && !slices.ContainsFunc(calls, lacks)
	})
}

// leftOutOf returns a source in which the repeated conversations have errRepeated.
func (r *repeats) leftOutOf(source Source) Source {
	return func(visit func(Conversation) error) error {
		number := -1
		return source(func(c Conversation) error {
			number++
			if number < len(r.calls) && r.isRepeated(number) {
				c.Scenario, c.Fault = &formats.Scenario{}, errRepeated
			}
			return visit(c)
		})
	}
}

const errRepeated = memory.InputError("Another conversation holds all of it, as a resumed session does, so it is counted only there.")

// SurveyOf reads every conversation. It also returns the source without those that another repeats.
func SurveyOf(ctx context.Context, source Source) (s Survey, distinct Source, err error) {
	return surveyKeeping(ctx, source, func(Conversation, int) error { return nil })
}

// surveyKeeping also gives keep each conversation that it lists. If any is repeated, it starts again from position 0.
func surveyKeeping(ctx context.Context, source Source, keep func(c Conversation, position int) error) (s Survey, distinct Source, err error) {
	seen := repeats{holders: map[answerKey][]int{}}
	err = source(func(c Conversation) error {
		s.add(c)
		seen.add(c)
		if c.Fault != nil {
			return ctx.Err()
		}
		return cmp.Or(keep(c, len(s.Listed)-1), ctx.Err())
	})
	for number := 0; err == nil && number < len(seen.calls); number++ {
		if seen.isRepeated(number) {
			return surveyKeeping(ctx, seen.leftOutOf(source), keep)
		}
	}
	return s, source, err
}
