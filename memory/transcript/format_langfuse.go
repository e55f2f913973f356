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
			!o.has("call_id")
	},
	readLog: readLangfuse,
}

// langfuseRecord is a trace, or an observation within one.
type langfuseRecord struct {
	Type, SessionID          looseText
	Model, ProvidedModelName looseText
	SnakeSession             looseText `json:"session_id"`
	Timestamp, StartTime     moment
	Input, Output            json.RawMessage
	Usage, UsageDetails      recordedUsage
	Observations             []json.RawMessage
}

func readLangfuse(records []storedObject, emit readings) error {
	var s scratch
	defer s.close()
	calls, err := s.storeCalls(records, func(o object) ([]tracedCall, error) {
		var record langfuseRecord
		err := decodeInto(o.item, &record)
		return record.calls(), err
	})
	if err != nil {
		return err
	}
	if calls == nil {
		return memory.InputError(`these are Langfuse's records, but none has an "input" or an "output"; export them with those columns`)
	}
	return emitTraces(calls, emit)
}

// calls prefers a trace's generations, which have the tool calls that its own input and output lack.
func (r langfuseRecord) calls() (calls []tracedCall) {
	for _, raw := range r.Observations {
		var inner langfuseRecord
		if json.Unmarshal(raw, &inner) == nil && inner.Type == "GENERATION" { // a list of traces has only their ids
			inner.SessionID, inner.Observations = cmp.Or(r.SessionID, r.SnakeSession), nil
			calls = append(calls, inner.calls()...)
		}
	}
	isOtherStep := r.Type != "" && r.Type != "GENERATION"
	if calls != nil || isOtherStep || firstGiven(r.Input, r.Output) == nil {
		return calls
	}
	return []tracedCall{{
		session: string(cmp.Or(r.SessionID, r.SnakeSession)), time: cmp.Or(r.StartTime, r.Timestamp),
		reported: memory.ReportedCall{Model: string(cmp.Or(r.Model, r.ProvidedModelName)), Usage: memory.Usage(cmp.Or(r.UsageDetails, r.Usage))},
		input:    r.Input, output: r.Output,
	}}
}
