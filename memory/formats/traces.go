package formats

import (
	"cmp"
	"slices"

	"memplay/memory/conversation"
	"memplay/memory/formats/recording"
)

// traces are the calls of some logs.
type traces struct {
	scratch scratch
	calls   []*storedCall
}

func (t *traces) add(calls []*storedCall, format *Format, file string) {
	var order moment
	for _, call := range calls {
		order = cmp.Or(call.outline.time, order)
		call.format, call.file, call.order = format, file, order
	}
	t.calls = append(t.calls, calls...)
}

// emit makes a conversation of each session, and then of the calls with no session that belong together.
func (t *traces) emit(out sink) error {
	slices.SortStableFunc(t.calls, func(a, b *storedCall) int { return cmp.Compare(a.order, b.order) })
	var sessions []string
	bySession := map[string][]*storedCall{}
	for _, call := range t.calls {
		name := call.outline.session
		if bySession[name] == nil && name != "" {
			sessions = append(sessions, name)
		}
		bySession[name] = append(bySession[name], call)
	}
	for _, name := range sessions {
		if err := bySession[name][0].opens(out)(func(b *turnBuilder) error { return b.addSession(name, bySession[name]) }); err != nil {
			return err
		}
	}
	return emitUnnamed(bySession[""], out)
}

// opens returns the readings for a conversation that begins with the call, and so goes by its file and its format.
func (c *storedCall) opens(out sink) readings {
	out.file = c.file
	return c.format.into(out)
}

// addSession fails only if none of the calls can be read.
func (b *turnBuilder) addSession(name string, calls []*storedCall) (firstFault error) {
	b.title = name
	log := newCallLog()
	for i, stored := range calls {
		call, fault := log.read(stored)
		switch {
		case fault != nil:
		case call.Stopped && i < len(calls)-1: // a later call brings its messages again
			b.addUnanswered(conversation.ReportedCall{Model: call.Model, Usage: call.Usage})
		default:
			fault = log.add(call)
		}
		if fault != nil && firstFault == nil {
			b.notices, firstFault = append(b.notices, "The first call that cannot be read is at "+fault.Error()+"."), fault
		}
		if fault != nil {
			b.omit(omission{noun: "call", rest: " that cannot be read"})
		}
	}
	if log.Recording(name) == nil {
		return firstFault
	}
	return b.addRecording(log.Recording(name), log)
}

func (b *turnBuilder) addUnanswered(call conversation.ReportedCall) {
	b.omit(omission{noun: "call", rest: " with no answer" + staysOnTheBill})
	b.addOtherCall(call)
}

// emitUnnamed takes a call that cannot be read for a conversation that cannot be. Calls with no answer go on the bill
// of the next conversation that ends, unless no call has one.
func emitUnnamed(calls []*storedCall, out sink) error {
	var unanswered []conversation.ReportedCall
	log, hasAnswers := newCallLog(), slices.ContainsFunc(calls, (*storedCall).hasOutput)
	emitRecording := func(r *recording.Recording) error {
		due := unanswered
		unanswered = nil
		return log.notes[r.FirstRequest().Digest].stored.opens(out)(func(b *turnBuilder) error {
			for _, call := range due {
				b.addUnanswered(call)
			}
			return b.addRecording(r, log)
		})
	}
	for _, stored := range calls {
		if idle := log.TakeIdle(); idle != nil {
			log.hasOverflowed = true
			if err := emitRecording(idle); err != nil {
				return err
			}
		}
		call, fault := log.read(stored)
		switch {
		case fault != nil:
		case call.Stopped && hasAnswers:
			unanswered = append(unanswered, conversation.ReportedCall{Model: call.Model, Usage: call.Usage})
		default:
			fault = log.add(call)
		}
		out.file = stored.file
		if err := out.emitFault(fault); err != nil {
			return err
		}
	}
	for _, r := range log.All() {
		if err := emitRecording(r); err != nil {
			return err
		}
	}
	return nil
}
