package formats

import (
	"fmt"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

// tracedCall is one call to a model, or one run of an application, that a tracing tool recorded.
type tracedCall struct {
	// These are empty if the application named none.
	session, user string
	time          moment
	reported      conversation.ReportedCall
	// These are as they were logged. Most tools have any instructions and tools inside the input.
	input, output, instructions, tools json.RawMessage
}

// storedCall is a call whose JSON is in a scratch.
type storedCall struct {
	outline tracedCall
	place   item
	json    [4]storedBytes
	format  *Format
	file    string
	// order is its time or, if it has none, that of the call before it.
	order moment
}

func (c *tracedCall) jsonFields() [4]*json.RawMessage {
	return [4]*json.RawMessage{&c.input, &c.output, &c.instructions, &c.tools}
}

// storeCalls takes the calls out of each record of a log.
func (s *scratch) storeCalls(records []storedObject, callsIn func(object) ([]tracedCall, error)) (all []*storedCall, err error) {
	for _, stored := range records {
		record, err := stored.load()
		if err != nil {
			return nil, err
		}
		calls, err := callsIn(record)
		if err != nil {
			return nil, err
		}
		for _, call := range calls {
			next, err := s.storeCall(call, stored.outline.item)
			if err != nil {
				return nil, err
			}
			all = append(all, next)
		}
	}
	return all, nil
}

func (s *scratch) storeCall(call tracedCall, place item) (stored *storedCall, err error) {
	stored = &storedCall{outline: call, place: place}
	for i, field := range stored.outline.jsonFields() {
		if stored.json[i], err = s.store(*field); err != nil {
			return nil, err
		}
		*field = nil
	}
	return stored, nil
}

func (c *storedCall) hasOutput() bool {
	_, output, _ := c.read() // a fault is reported when the call is joined
	return output.messages != nil
}

// read returns what was sent and what was answered.
func (c *storedCall) read() (input, output logged, err error) {
	call := c.outline
	for i, field := range call.jsonFields() {
		if *field, err = c.json[i].load(); err != nil {
			return input, output, err
		}
	}
	if input, err = readLogged(call.input, conversation.User); err != nil {
		return input, output, c.place.fault(fmt.Errorf("input: %w", err))
	}
	if output, err = readLogged(call.output, conversation.Assistant); err != nil {
		return input, output, c.place.fault(fmt.Errorf("output: %w", err))
	}
	var system content
	_ = json.Unmarshal(unwrapped(call.instructions), &system) // there may be none
	input.instructions, input.tools = append(system.parts, input.instructions...), firstGiven(call.tools, input.tools)
	return input, output, nil
}
