package formats

import (
	"cmp"
	"fmt"
	"slices"

	"memplay/memory/conversation"
	"memplay/memory/formats/join"
	"memplay/memory/formats/recording"
	"memplay/memory/text/prose"
)

// addRecording takes one that is not empty.
func (b *turnBuilder) addRecording(r *recording.Recording, log *callLog) error {
	first := r.FirstRequest()
	place := log.notes[first.Digest].stored.place
	b.started = moment(max(0, first.Time.Unix()))
	if err := b.instruct([]part{{text: first.Sent.Instructions()}}); err != nil {
		return place.fault(err)
	}
	for _, call := range r.OtherCalls() {
		b.addOtherCall(call)
	}
	for i, saved := range r.Transcript.Saved() {
		m := messageFrom(saved)
		if sent := r.Transcript[i].Sent; sent != nil && !log.notes[r.CallOf(sent).Digest].showsPrompt {
			m.shortening = nil
		}
		if err := b.add(m); err != nil {
			return place.fault(err)
		}
	}
	b.noteWhatIsLeftOut(r, log)
	return nil
}

func messageFrom(saved conversation.SavedMessage) message {
	m := said(saved.Role, saved.Content)
	if saved.Role == conversation.Tool {
		m.parts = toolResult(saved.CallID, saved.ToolName, m.parts)
	}
	for _, call := range saved.Calls() {
		m.parts = append(m.parts, part{kind: callPart, call: call})
	}
	m.call, m.shortening, m.setupChange = saved.ReportedCall, saved.Shortening, saved.SetupChange
	if !saved.Time.IsZero() {
		m.time = moment(float64(saved.Time.UnixMilli()) / 1000)
	}
	return m
}

const staysOnTheBill = " (any usage stays on the bill)"

// noteWhatIsLeftOut names all that the calls held and the conversation does not.
func (b *turnBuilder) noteWhatIsLeftOut(r *recording.Recording, log *callLog) {
	first, timeless, rewritten := r.FirstRequest(), 0, 0
	for _, call := range r.Calls {
		notes := log.notes[call.Digest]
		switch call.Kind {
		case recording.SideCall:
			b.omit(omission{noun: "call", rest: " beside the conversation, as for a title or a check" + staysOnTheBill})
		case recording.Replaced:
			b.omit(omission{noun: "answer", rest: " on other branches, from edits and retries" + staysOnTheBill})
		case recording.Request:
			b.noteRequestOfLog(call, notes)
			if call.Sent.Summary == "" && call.Sent.Instructions() != "" && call.Sent.Instructions() != first.Sent.Instructions() {
				b.omit(omission{noun: "later version", rest: " of the system prompt (their effect on the cache stays on the bill)"})
			}
			if !call.Sent.IsWindow() {
				rewritten++
			}
		}
		if call.Time.IsZero() {
			timeless = cmp.Or(timeless, notes.stored.place.line)
		}
	}
	if slices.ContainsFunc(r.Calls, func(c *recording.Call) bool { return !c.Time.IsZero() }) && timeless > 0 {
		b.notices = append(b.notices, fmt.Sprintf("The call at line %d has no time that can be read, so the turns may be out of order.", timeless))
	}
	if rewritten > 0 {
		const notice = "In %s, the application also cleared, rewrote or added text. As recorded has the messages as they were first said."
		b.notices = append(b.notices, fmt.Sprintf(notice, prose.Count(rewritten, "request")))
	}
	switch unseen := r.Transcript.Requests() - countFunc(r.Transcript, func(m *conversation.Message) bool { return m.Sent != nil }); {
	case unseen > 0 && log.hasOverflowed:
		b.notices = append(b.notices, "The log has over "+prose.Number(join.MostInLog)+" conversations that it does not name, "+
			"so the start of this one may be counted as another too. A session's id in each record would settle it.")
	case unseen > 0 && len(r.Calls) > 1:
		b.notices = append(b.notices, "The log lacks the calls for "+prose.Count(unseen, "answer")+" that later requests repeat.")
	}
}

func countFunc[T any](all []T, passes func(T) bool) (n int) {
	for _, each := range all {
		if passes(each) {
			n++
		}
	}
	return n
}

// noteRequestOfLog counts each kind of omission by the request that has most of it, since every request repeats the earlier ones.
func (b *turnBuilder) noteRequestOfLog(call *recording.Call, notes callNotes) {
	if b.extras.Tools == nil && call.Sent.Tools != "" {
		b.extras.Tools = []byte(call.Sent.Tools)
	}
	for _, t := range notes.omitted {
		if i := slices.IndexFunc(b.omitted, func(known tally) bool { return known.omission == t.omission }); i >= 0 {
			b.omitted[i].count = max(b.omitted[i].count, t.count)
		} else if len(b.omitted) < mostKindsOmitted {
			b.omitted = append(b.omitted, t)
		}
	}
	for _, remark := range call.Remarks {
		if remark != join.RemarkUnseen && !slices.Contains(b.notices, remark) {
			b.notices = append(b.notices, remark)
		}
	}
}
