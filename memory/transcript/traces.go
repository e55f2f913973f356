package transcript

import (
	"cmp"
	"slices"

	"memplay/internal/recording"
	"memplay/memory"
	"memplay/memory/prose"
)

// emitTraces makes a conversation of each session, and then of the calls with no session that belong together.
func emitTraces(calls []*storedCall, emit readings) error {
	slices.SortStableFunc(calls, func(a, b *storedCall) int { return cmp.Compare(a.outline.time, b.outline.time) })
	var sessions []string
	bySession := map[string][]*storedCall{}
	for _, call := range calls {
		name := call.outline.session
		if bySession[name] == nil && name != "" {
			sessions = append(sessions, name)
		}
		bySession[name] = append(bySession[name], call)
	}
	for _, name := range sessions {
		if err := emit(func(b *turnBuilder) error { return b.addSession(name, bySession[name]) }); err != nil {
			return err
		}
	}
	return emitUnnamed(bySession[""], emit)
}

func (b *turnBuilder) addSession(name string, calls []*storedCall) error {
	b.title = name
	log := newCallLog()
	for i, stored := range calls {
		call, err := log.read(stored)
		switch {
		case err != nil:
			return err
		case call.Stopped && i < len(calls)-1: // a later call brings its messages again
			b.omit(omission{noun: "call", rest: " with no answer"})
			b.addOtherCall(memory.ReportedCall{Model: call.Model, Usage: call.Usage})
		default:
			if err := log.add(call); err != nil {
				return stored.place.fault(err)
			}
		}
	}
	return b.addRecording(log.Recording(name), log)
}

// emitUnnamed takes a call that cannot be read for a conversation that cannot be. Calls with no answer are read only if all are such.
func emitUnnamed(calls []*storedCall, emit readings) error {
	log, unanswered := newCallLog(), 0
	hasAnswers := slices.ContainsFunc(calls, (*storedCall).hasOutput)
	emitRecording := func(r *recording.Recording) error {
		left := unanswered
		unanswered = 0
		return emit(func(b *turnBuilder) error {
			if left > 0 {
				b.notices = append(b.notices, "The log has "+prose.Count(left, "call")+" with no answer, which no conversation counts.")
			}
			return b.addRecording(r, log)
		})
	}
	for _, stored := range calls {
		if idle := log.TakeIdle(); idle != nil {
			if err := emitRecording(idle); err != nil {
				return err
			}
		}
		call, fault := log.read(stored)
		switch {
		case fault != nil:
		case call.Stopped && hasAnswers:
			unanswered++
		default:
			fault = log.add(call)
		}
		if fault != nil {
			if err := emit(func(*turnBuilder) error { return fault }); err != nil {
				return err
			}
		}
	}
	for _, r := range log.All() {
		if err := emitRecording(r); err != nil {
			return err
		}
	}
	return nil
}
