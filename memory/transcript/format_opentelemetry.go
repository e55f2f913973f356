package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"memplay/memory"
)

const openTelemetryName = "OpenTelemetry GenAI"

var openTelemetry = Format{
	Name:   openTelemetryName,
	Source: "Spans with `gen_ai.input.messages`, from the collector's file exporter or the console exporter, or one such list",
	Kept:   "A conversation for each `gen_ai.conversation.id`, with its instructions, tool calls, results, definitions and usage",
	logs: func(o object) bool {
		return o.hasAny("resourceSpans", "resourceLogs", inputMessagesKey) || o.has("attributes") && !o.hasAny("role", "content")
	},
	readLog: readOpenTelemetry,
}

const inputMessagesKey = "gen_ai.input.messages"

// otelNode is a batch, a resource, a scope, a span or an event. Each has only some of these fields.
type otelNode struct {
	ResourceSpans, ScopeSpans, Spans    []otelNode
	ResourceLogs, ScopeLogs, LogRecords []otelNode
	Events                              []otelNode
	Attributes                          otelAttributes
	StartTimeUnixNano, TimeUnixNano     moment
	StartTime                           moment
	SnakeTime                           moment `json:"start_time"`
}

// otelAttributes have their values as plain JSON.
type otelAttributes map[string]json.RawMessage

// UnmarshalJSON reads an object, or OTLP's list of keys with typed values.
func (a *otelAttributes) UnmarshalJSON(data []byte) error {
	var typed []otelPair
	if json.Unmarshal(data, &typed) != nil {
		return json.Unmarshal(data, (*map[string]json.RawMessage)(a))
	}
	*a = otelAttributes{}
	for _, pair := range typed {
		(*a)[pair.Key] = pair.Value.appendJSON(nil)
	}
	return nil
}

type otelPair struct {
	Key   string
	Value otelValue
}

type otelValue struct {
	StringValue, DoubleValue, BoolValue json.RawMessage
	IntValue                            json.Number
	ArrayValue                          *struct{ Values []otelValue }
	KvlistValue                         *struct{ Values []otelPair }
}

func (v otelValue) appendJSON(out []byte) []byte {
	switch {
	case v.ArrayValue != nil:
		out = append(out, '[')
		for _, member := range v.ArrayValue.Values {
			out = append(member.appendJSON(out), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case v.KvlistValue != nil:
		out = append(out, '{')
		for _, pair := range v.KvlistValue.Values {
			key, _ := json.Marshal(pair.Key) // a string always encodes
			out = append(pair.Value.appendJSON(append(append(out, key...), ':')), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	case v.IntValue != "":
		return append(out, v.IntValue...)
	}
	if plain := firstGiven(v.StringValue, v.DoubleValue, v.BoolValue); plain != nil {
		return append(out, plain...)
	}
	return append(out, "null"...)
}

func readOpenTelemetry(records []object, emit readings) error {
	var found otelCalls
	for _, o := range records {
		var node otelNode
		if err := decodeInto(o.item, &node); err != nil {
			return err
		}
		if o.has(inputMessagesKey) { // the attributes stand by themselves
			_ = json.Unmarshal(o.raw, &node.Attributes) // it is an object
		}
		found.add(o.item, node, 0)
	}
	// An agent's span repeats what its calls to the model have in more detail.
	calls := found.ofModels
	if calls == nil {
		calls = found.ofAgents
	}
	if calls == nil {
		return memory.InputError("these are OpenTelemetry's spans, but none has " + inputMessagesKey +
			"; turn on the capture of message content in your instrumentation")
	}
	return emitTraces(calls, emit)
}

type otelCalls struct{ ofModels, ofAgents []tracedCall }

// add takes the time of the span that holds the node, if any does.
func (c *otelCalls) add(place item, node otelNode, time moment) {
	time = cmp.Or(node.StartTimeUnixNano, node.TimeUnixNano, node.StartTime, node.SnakeTime, time)
	a := node.Attributes
	if a[inputMessagesKey] == nil {
		for _, inner := range slices.Concat(
			node.ResourceSpans, node.ScopeSpans, node.Spans, node.ResourceLogs, node.ScopeLogs, node.LogRecords, node.Events,
		) {
			c.add(place, inner, time)
		}
		return
	}
	call := a.call(place)
	call.time = time
	if strings.Contains(a.text("gen_ai.operation.name"), "agent") {
		c.ofAgents = append(c.ofAgents, call)
	} else {
		c.ofModels = append(c.ofModels, call)
	}
}

func (a otelAttributes) call(place item) tracedCall {
	call := readCall(place, a[inputMessagesKey], a["gen_ai.output.messages"])
	call.session = cmp.Or(a.text("gen_ai.conversation.id"), a.text("session.id"))
	var system content
	_ = json.Unmarshal(unwrapped(a["gen_ai.system_instructions"]), &system) // there may be none
	call.input.instructions, call.input.tools = system.parts, a["gen_ai.tool.definitions"]
	var usage recordedUsage
	usage.InputTokens, _ = strconv.Atoi(a.text("gen_ai.usage.input_tokens")) // what is missing is 0
	usage.OutputTokens, _ = strconv.Atoi(a.text("gen_ai.usage.output_tokens"))
	call.noteUsage(usage)
	return call
}

func (a otelAttributes) text(key string) string {
	var text looseText
	_ = json.Unmarshal(a[key], &text) // what is missing is empty
	return string(text)
}
