package transcript

import (
	"cmp"
	"encoding/json"

	"memplay/memory"
)

var langfuse = Format{
	Name:   "Langfuse",
	Source: "An export of traces or observations as JSON or JSON Lines, or a page of its API",
	Kept:   "A conversation for each `sessionId`, with any tool calls, results, schemas and usage that the application logged",
	logs: func(o object) bool {
		return o.has("id") && o.hasAny("input", "output", "observations") && o.hasAny("timestamp", "startTime", "sessionId", "traceId") &&
			!o.hasAny("role", "call_id")
	},
	readLog: readLangfuse,
}

// langfuseRecord is a trace, or an observation within one.
type langfuseRecord struct {
	Type, SessionID      looseText
	SnakeSession         looseText `json:"session_id"`
	Timestamp, StartTime moment
	Input, Output        json.RawMessage
	Usage, UsageDetails  recordedUsage
	Observations         []json.RawMessage
}

func readLangfuse(records []object, emit readings) error {
	var calls []tracedCall
	for _, o := range records {
		var record langfuseRecord
		if err := decodeInto(o.item, &record); err != nil {
			return err
		}
		calls = append(calls, record.calls(o.item)...)
	}
	if calls == nil {
		return memory.InputError(`these are Langfuse's records, but none has an "input" or an "output"; export them with those columns`)
	}
	return emitTraces(calls, emit)
}

// calls prefers a trace's generations, which have the tool calls that its own input and output lack.
func (r langfuseRecord) calls(place item) (calls []tracedCall) {
	for _, raw := range r.Observations {
		var inner langfuseRecord
		if json.Unmarshal(raw, &inner) == nil && inner.Type == "GENERATION" { // a list of traces has only their ids
			inner.SessionID, inner.Observations = cmp.Or(r.SessionID, r.SnakeSession), nil
			calls = append(calls, inner.calls(place)...)
		}
	}
	isOtherStep := r.Type != "" && r.Type != "GENERATION"
	if calls != nil || isOtherStep || firstGiven(r.Input, r.Output) == nil {
		return calls
	}
	call := readCall(place, r.Input, r.Output)
	call.session, call.time = string(cmp.Or(r.SessionID, r.SnakeSession)), cmp.Or(r.StartTime, r.Timestamp)
	call.noteUsage(cmp.Or(r.UsageDetails, r.Usage))
	return []tracedCall{call}
}
