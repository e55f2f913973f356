package watchtest

import (
	"fmt"
	"strings"

	"memplay/memory/conversation"
)

// Usage is what every answer reports, in its API's own way.
var Usage = conversation.Usage{InputTokens: 100, OutputTokens: 20, CachedTokens: 64, WrittenTokens: 16, ReasoningTokens: 5}

// formats are by the end of the path.
var formats = map[string]struct {
	whole  func(reply) string
	events func(reply) []string
}{
	"completions": {chatAnswer, chatEvents},
	"responses":   {responsesAnswer, responsesEvents},
	"messages":    {messagesAnswer, messagesEvents},
}

func halves(text string) []string { return []string{text[:len(text)/2], text[len(text)/2:]} }

// named writes an event whose type is both its name and a field.
func named(kind, fields string, args ...any) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\":%q%s}", kind, kind, fmt.Sprintf(fields, args...))
}

const chatUsage = `"usage":{"prompt_tokens":100,"completion_tokens":20,"total_tokens":120,` +
	`"prompt_tokens_details":{"cached_tokens":64,"cache_write_tokens":16},"completion_tokens_details":{"reasoning_tokens":5}}`

func chatAnswer(r reply) string {
	calls := ""
	if r.arguments != "" {
		const call = `,"tool_calls":[{"id":%q,"type":"function","function":{"name":"find_order","arguments":%q}}]`
		calls = fmt.Sprintf(call, r.id("call"), r.arguments)
	}
	const answer = `{"id":%q,"object":"chat.completion","model":"m","choices":[{"index":0,"finish_reason":"stop",` +
		`"message":{"role":"assistant","content":%q%s}}],%s}`
	return fmt.Sprintf(answer, r.id("chatcmpl"), r.text, calls, chatUsage)
}

func chatEvents(r reply) (events []string) {
	add := func(choice string, args ...any) {
		const chunk = `data: {"id":%q,"object":"chat.completion.chunk","choices":[{"index":0,%s}]}`
		events = append(events, fmt.Sprintf(chunk, r.id("chatcmpl"), fmt.Sprintf(choice, args...)))
	}
	add(`"delta":{"role":"assistant"}`)
	for _, half := range halves(r.text) {
		add(`"delta":{"content":%q}`, half)
	}
	if r.arguments != "" {
		add(`"delta":{"tool_calls":[{"index":0,"id":%q,"type":"function","function":{"name":"find_order","arguments":""}}]}`, r.id("call"))
		for _, half := range halves(r.arguments) {
			add(`"delta":{"tool_calls":[{"index":0,"function":{"arguments":%q}}]}`, half)
		}
	}
	add(`"delta":{},"finish_reason":"stop"`)
	return append(events, `data: {"object":"chat.completion.chunk","choices":[],`+chatUsage+`}`, "data: [DONE]")
}

func responsesItems(r reply) []string {
	const message = `{"id":%q,"type":"message","role":"assistant","status":"completed",` +
		`"content":[{"type":"output_text","text":%q,"annotations":[]}]}`
	items := []string{fmt.Sprintf(`{"id":%q,"type":"reasoning","summary":[]}`, r.id("rs")), fmt.Sprintf(message, r.id("msg"), r.text)}
	if r.arguments != "" {
		const call = `{"id":%q,"type":"function_call","status":"completed","call_id":%q,"name":"find_order","arguments":%q}`
		items = append(items, fmt.Sprintf(call, r.id("fc"), r.id("call"), r.arguments))
	}
	return items
}

func responsesAnswer(r reply) string {
	const answer = `{"id":%q,"object":"response","created_at":1,"model":"m","status":"completed","error":null,"output":[%s],` +
		`"usage":{"input_tokens":100,"output_tokens":20,"total_tokens":120,` +
		`"input_tokens_details":{"cached_tokens":64,"cache_write_tokens":16},"output_tokens_details":{"reasoning_tokens":5}}}`
	return fmt.Sprintf(answer, r.id("resp"), strings.Join(responsesItems(r), ","))
}

func responsesEvents(r reply) []string {
	const created = `,"response":{"id":%q,"created_at":1,"model":"m","status":"in_progress","output":[]}`
	events := []string{named("response.created", created, r.id("resp"))}
	for i, item := range responsesItems(r) {
		events = append(events, named("response.output_item.added", `,"output_index":%d,"item":%s`, i, item))
		if strings.Contains(item, `"output_text"`) {
			for _, half := range halves(r.text) {
				events = append(events, named("response.output_text.delta", `,"item_id":%q,"output_index":%d,"delta":%q`, r.id("msg"), i, half))
			}
		}
		events = append(events, named("response.output_item.done", `,"output_index":%d,"item":%s`, i, item))
	}
	return append(events, named("response.completed", `,"response":%s`, responsesAnswer(r)))
}

const (
	messagesInput  = `"input_tokens":20,"cache_read_input_tokens":64,"cache_creation_input_tokens":16`
	messagesOutput = `"output_tokens":20,"output_tokens_details":{"thinking_tokens":5}`
)

func messagesAnswer(r reply) string {
	content := fmt.Sprintf(`{"type":"text","text":%q}`, r.text)
	if r.arguments != "" {
		content += fmt.Sprintf(`,{"type":"tool_use","id":%q,"name":"find_order","input":%s}`, r.id("call"), r.arguments)
	}
	const answer = `{"id":%q,"type":"message","role":"assistant","model":"m","content":[%s],"stop_reason":"end_turn","usage":{%s,%s}}`
	return fmt.Sprintf(answer, r.id("msg"), content, messagesInput, messagesOutput)
}

func messagesEvents(r reply) []string {
	const start = `,"message":{"id":%q,"type":"message","role":"assistant","model":"m","content":[],"usage":{%s,"output_tokens":1}}`
	events := []string{named("message_start", start, r.id("msg"), messagesInput), named("ping", "")}
	addBlock := func(index int, block, delta, text string) {
		events = append(events, named("content_block_start", `,"index":%d,"content_block":%s`, index, block))
		for _, half := range halves(text) {
			events = append(events, named("content_block_delta", `,"index":%d,"delta":`+delta, index, half))
		}
		events = append(events, named("content_block_stop", `,"index":%d`, index))
	}
	addBlock(0, `{"type":"text","text":""}`, `{"type":"text_delta","text":%q}`, r.text)
	if r.arguments != "" {
		block := fmt.Sprintf(`{"type":"tool_use","id":%q,"name":"find_order","input":{}}`, r.id("call"))
		addBlock(1, block, `{"type":"input_json_delta","partial_json":%q}`, r.arguments)
	}
	const end = `,"delta":{"stop_reason":"end_turn"},"usage":{%s}`
	return append(events, named("message_delta", end, messagesOutput), named("message_stop", ""))
}
