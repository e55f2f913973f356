package formats

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
)

const openTelemetryName = "OpenTelemetry GenAI"

var openTelemetry = Format{
	Name:   openTelemetryName,
	Source: "Spans with `gen_ai.input.messages`, from the collector's file exporter or the console exporter, or one such list",
	Kept: "A conversation for each `gen_ai.conversation.id`, with its instructions, tool calls, results, definitions and usage. " +
		"Of several choices, the first is kept",
	logs: func(o object) bool {
		return o.hasAny("resourceSpans", "resourceLogs", inputMessagesKey) || o.has("attributes") && !o.has("content")
	},
	readCalls: readOpenTelemetry,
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

func readOpenTelemetry(records []storedObject, s *scratch) ([]*storedCall, error) {
	// An agent's span repeats what its calls to the model have in more detail, so it is read only if there are none of those.
	calls, err := s.storeCalls(records, func(o object) ([]tracedCall, error) { return otelCallsIn(o, false) })
	if calls == nil && err == nil {
		calls, err = s.storeCalls(records, func(o object) ([]tracedCall, error) { return otelCallsIn(o, true) })
	}
	if calls == nil && err == nil {
		return nil, memory.InputError("these are OpenTelemetry's spans, but none has " + inputMessagesKey +
			"; turn on the capture of message content in your instrumentation")
	}
	return calls, err
}

func otelCallsIn(o object, ofAgents bool) ([]tracedCall, error) {
	var node otelNode
	err := decodeInto(o.item, &node)
	if o.has(inputMessagesKey) { // the attributes stand by themselves
		_ = json.Unmarshal(o.raw, &node.Attributes) // it is an object
	}
	return node.calls(0, ofAgents), err
}

// calls takes the time of the span that holds the node, if any does.
func (n otelNode) calls(time moment, ofAgents bool) (calls []tracedCall) {
	time = cmp.Or(n.StartTimeUnixNano, n.TimeUnixNano, n.StartTime, n.SnakeTime, time)
	if n.Attributes[inputMessagesKey] == nil {
		for _, inner := range slices.Concat(n.ResourceSpans, n.ScopeSpans, n.Spans, n.ResourceLogs, n.ScopeLogs, n.LogRecords, n.Events) {
			calls = append(calls, inner.calls(time, ofAgents)...)
		}
		return calls
	}
	if strings.Contains(n.Attributes.text("gen_ai.operation.name"), "agent") != ofAgents {
		return nil
	}
	return []tracedCall{n.Attributes.call(time)}
}

func (a otelAttributes) call(time moment) tracedCall {
	call := tracedCall{
		session: cmp.Or(a.text("gen_ai.conversation.id"), a.text("session.id")), time: time,
		input: a[inputMessagesKey], output: a["gen_ai.output.messages"],
		instructions: a["gen_ai.system_instructions"], tools: a["gen_ai.tool.definitions"],
	}
	// Each message of a model's output is a choice. An agent's output has its steps instead, with their results.
	var choices []json.RawMessage
	_ = json.Unmarshal(unwrapped(call.output), &choices) // reading the output reports any fault
	if len(choices) > 1 && !bytes.Contains(call.output, []byte("tool_call")) {
		call.output = choices[0]
	}
	tokens := func(name string) int {
		n, _ := strconv.Atoi(a.text("gen_ai.usage." + name)) // what is missing is 0
		return n
	}
	call.reported.Model = cmp.Or(a.text("gen_ai.response.model"), a.text("gen_ai.request.model"))
	call.reported.Usage = conversation.Usage{
		InputTokens: tokens("input_tokens"), CachedTokens: tokens("cache_read.input_tokens"), WrittenTokens: tokens("cache_creation.input_tokens"),
		OutputTokens: tokens("output_tokens"), ReasoningTokens: tokens("reasoning.output_tokens"),
	}
	return call
}

func (a otelAttributes) text(key string) string {
	var text looseText
	_ = json.Unmarshal(a[key], &text) // what is missing is empty
	return string(text)
}
