package playground

import (
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/lab"
	"memplay/memory/lab/inspection"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// toolSteps is the requests of a turn that has more than an input and a reply. It is empty for any other turn.
type toolSteps struct {
	turn     int
	summary  string
	open     bool
	requests []toolRequest
	// unlisted counts the requests that are left out of a long turn's list.
	unlisted int
	// startsWindow is true if the recent window starts at one of its messages.
	startsWindow bool
}

// toolRequest is one request, with the message that answered it and the results that followed.
type toolRequest struct {
	number, tokens int
	url            string
	selected       bool
	// tags name what memory did at this request.
	tags []string
	// messages is empty for the request that got the turn's reply, which has a bubble of its own.
	messages []toolMessage
}

type toolMessage struct {
	bubble
	tool  string
	calls []conversation.ToolCall
}

// mostToolRequests is how many of a turn's requests are listed, around the one on show.
const mostToolRequests = 60

func (p Playground) toolSteps(t *memory.Turn, places messagePlaces) toolSteps {
	messages := t.Messages()
	if len(t.MadeRequests()) < 2 && !slices.ContainsFunc(messages, (*conversation.Message).UsesTools) {
		return toolSteps{}
	}
	steps := toolSteps{turn: t.Number(), open: p.past() && t == p.turn()}
	onShow, total := 0, len(t.MadeRequests())
	if t == p.turn() && !p.showsNext() {
		onShow = p.requestNumber()
	}
	// A turn that has only results has no request, and they are listed under the one that was never made.
	tagsOf := make([][]string, max(1, total))
	for i := range tagsOf {
		tagsOf[i] = p.requestTags(t, i+1)
	}
	first := max(1, min(onShow-mostToolRequests/2, total-mostToolRequests+1))
	for n := first; n <= min(len(tagsOf), first+mostToolRequests-1); n++ {
		r := t.Request(n)
		request := toolRequest{
			number: n, tokens: r.Parts.Total(), url: p.requestURL(lab.Moment{Turn: steps.turn, Request: n}), selected: n == onShow,
			tags: tagsOf[n-1], messages: toolMessages(t, r, places),
		}
		steps.requests = append(steps.requests, request)
	}
	steps.unlisted = max(0, total-len(steps.requests))
	tags := slices.Concat(tagsOf[:total]...)
	start, lastIndex := places.memory.WindowStart, len(t.After.Transcript)-1
	endsWithStep := messages[len(messages)-1].UsesTools()
	steps.startsWindow = start > len(t.Before.Transcript) && (start < lastIndex || start == lastIndex && endsWithStep)
	slices.Sort(tags)
	counts := []string{prose.Count(total, "request"), prose.Count(callsIn(messages), "tool call")}
	steps.summary = strings.Join(append(counts, slices.Compact(tags)...), " · ")
	return steps
}

func callsIn(messages []*conversation.Message) (n int) {
	for _, m := range messages {
		n += len(m.Calls())
	}
	return n
}

func (p Playground) requestTags(t *memory.Turn, n int) (tags []string) {
	r := t.Request(n)
	if inspection.NewlyCleared(p.turnAt, t.Number(), n) > 0 {
		tags = append(tags, "results cleared")
	}
	if memory.UpdateBy(memory.SummaryStep, r.Updates) != nil && !memory.UpdateBy(memory.SummaryStep, r.Updates).Failed() {
		tags = append(tags, "summarised")
	}
	if p.lostNeedTag(r.Message) != "" {
		tags = append(tags, "lost need")
	}
	if len(policy.Remarks(*t, r)) > 0 {
		tags = append(tags, "has a remark")
	}
	return tags
}

// toolMessages lists the answer to a request, with the results that follow it, unless it is the turn's reply.
func toolMessages(t *memory.Turn, r memory.Request, places messagePlaces) (messages []toolMessage) {
	all := t.After.Transcript
	from, isReply := r.Message, r.Message == len(all)-1 && !all[r.Message].UsesTools()
	// Results that no call asked for may come before a turn's first answer.
	if r.Message == t.Request(1).Message {
		from = len(t.Before.Transcript) + 1
	}
	for i := from; i < len(all) && (i <= r.Message || all[i].Role == conversation.Tool); i++ {
		if isReply && i == r.Message {
			break
		}
		messages = append(messages, toolMessage{bubble: places.bubble(i), tool: all[i].ToolName, calls: all[i].Calls()})
	}
	return messages
}
