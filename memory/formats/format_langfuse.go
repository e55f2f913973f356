package formats

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
)

var langfuse = Format{
	Name:   "Langfuse",
	Source: "An export of traces or observations as JSON, JSON Lines or CSV, or a page of its API",
	Kept:   "A conversation for each `sessionId`, with any tool calls, results, schemas and usage that the application logged",
	logs: func(o object) bool {
		return o.has("id") && o.hasAny("input", "output", "observations") && o.hasAny("timestamp", "startTime", "sessionId", "traceId") &&
			!o.has("call_id")
	},
	readCalls: readLangfuse,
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

func readLangfuse(records []storedObject, s *scratch) ([]*storedCall, error) {
	calls, err := s.storeCalls(records, func(o object) ([]tracedCall, error) {
		var record langfuseRecord
		err := decodeInto(o.item, &record)
		return record.calls(), err
	})
	if calls == nil && err == nil {
		return nil, memory.InputError(`these are Langfuse's records, but none has an "input" or an "output"; export them with those columns`)
	}
	return calls, err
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
		reported: conversation.ReportedCall{Model: string(cmp.Or(r.Model, r.ProvidedModelName)), Usage: conversation.Usage(cmp.Or(r.UsageDetails, r.Usage))},
		input:    r.Input, output: r.Output,
	}}
}

// langfuseSeparator recognises the header of its CSV, which has the fields of its JSON.
func langfuseSeparator(start []byte) (separator rune, found bool) {
	header, _, _ := bytes.Cut(start, []byte("\n"))
	for _, separator := range ",;\t" {
		names, _ := newCSVReader(bytes.NewReader(header), separator).Read() // a line that is no CSV has no names
		if langfuse.logs(object{keys: names}) {
			return separator, true
		}
	}
	return 0, false
}

// readLangfuseCSV makes a record of each row. Its input, output and usage are JSON within their cells.
func readLangfuseCSV(rows *csv.Reader, lines *lineCounter, out sink) error {
	var (
		s       scratch
		records []storedObject
	)
	defer s.close()
	names, err := rows.Read()
	for err == nil {
		var cells []string
		if cells, err = rows.Read(); err != nil {
			break
		}
		lines.last() // lets go of what has been read
		record := object{item: item{raw: []byte("{")}}
		record.line, _ = rows.FieldPos(0)
		for i, cell := range cells[:min(len(cells), len(names))] {
			value, _ := json.Marshal(cell) // a string always encodes
			if isJSON := json.Valid([]byte(cell)); isJSON && strings.ContainsAny(cell[:1], `[{"`) {
				value = []byte(cell)
			}
			if cell != "" {
				record.addMember(names[i], value)
			}
		}
		record.raw = append(record.raw, '}')
		var stored storedObject
		stored, err = s.storeObject(record)
		records = append(records, stored)
	}
	if !errors.Is(err, io.EOF) {
		return explainCSV(err, 1)
	}
	return langfuse.emitLog(records, out)
}
