package web_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
)

const (
	longSummary = "The user is Ines, who lives in Braga and wants a quiet room for two nights."
	firstTurn   = "u:I am Ines. | a:Hello, Ines."
	secondTurn  = "u:I live in Braga. | a:Braga is lovely."
	thirdTurn   = "u:A quiet room, please. | a:Room 12 is quiet."
	threeTurns  = firstTurn + " | " + secondTurn + " | " + thirdTurn
)

// In these a call may start with the name of its conversation, as in "one@u:Hi | a:Hello".
var joinings = []struct {
	name string
	// calls are made in order, and want has the conversations in any order.
	calls, want []string
	// bill is that of the conversation which changed last, unless it is empty. remark is a part of one of its remarks.
	bill, remark string
}{
	{
		name:  "a window of one exchange",
		calls: []string{firstTurn, firstTurn + " | " + secondTurn, secondTurn + " | " + thirdTurn},
		want:  []string{threeTurns},
	},
	{
		name:  "a window of one message",
		calls: []string{firstTurn, "a:Hello, Ines. | " + secondTurn, "a:Braga is lovely. | " + thirdTurn},
		want:  []string{threeTurns},
	},
	{
		name:  "the first message is always kept",
		calls: []string{firstTurn, firstTurn + " | " + secondTurn, "u:I am Ines. | a:Braga is lovely. | " + thirdTurn},
		want:  []string{threeTurns},
	},
	{
		name:  "no history, with a name",
		calls: []string{"x@" + firstTurn, "y@u:Hi | a:Hello", "x@" + secondTurn, "x@u:Yes | a:Good", "x@u:Yes | a:Good"},
		want:  []string{firstTurn + " | " + secondTurn + " | u:Yes | a:Good | u:Yes | a:Good", "u:Hi | a:Hello"},
	},
	{
		name:  "only the system prompt, with a name",
		calls: []string{"x@s:Help. | u:Find it | c:1", "x@s:Help. | a:How can I help?"},
		want:  []string{"u:Find it | c:1 | a:How can I help?"},
	},
	{
		name:  "no history and no name",
		calls: []string{firstTurn, secondTurn},
		want:  []string{firstTurn, secondTurn},
	},
	{
		name: "the same opening, side by side",
		calls: []string{
			"u:Hi | a:Hello", "u:Hi | a:Hello", "u:Hi | a:Hello | u:Ann | a:OK", "u:Hi | a:Hello | u:Bob | a:OK",
			"u:Bob | a:OK | u:Tea | a:OK", "u:Ann | a:OK | u:Milk | a:OK",
		},
		want: []string{"u:Hi | a:Hello | u:Ann | a:OK | u:Milk | a:OK", "u:Hi | a:Hello | u:Bob | a:OK | u:Tea | a:OK"},
	},
	{
		name:  "the same opening, and always the same answer",
		calls: []string{"u:Hi | a:OK", "u:Hi | a:OK | u:Ann | a:OK", "u:Hi | a:OK", "u:Hi | a:OK | u:Bob | a:OK"},
		want:  []string{"u:Hi | a:OK | u:Ann | a:OK", "u:Hi | a:OK | u:Bob | a:OK"},
	},
	{
		name:  "the same script twice",
		calls: []string{firstTurn, firstTurn + " | " + secondTurn, firstTurn, firstTurn + " | " + secondTurn},
		want:  []string{firstTurn + " | " + secondTurn, firstTurn + " | " + secondTurn},
	},
	{
		name:  "the same words again and again",
		calls: []string{"u:Go | a:OK", "u:Go | a:OK | u:Go | a:OK", "u:Go | a:OK | u:Go | a:OK", "u:Go | a:OK | u:Go | a:OK"},
		want:  []string{"u:Go | a:OK | u:Go | a:OK | u:Go | a:OK | u:Go | a:OK"},
	},
	{
		name:  "a greeting and examples that every conversation has",
		calls: []string{"a:How can I help? | u:Tea | a:Here", "a:How can I help? | u:Milk | a:There"},
		want:  []string{"u: | a:How can I help? | u:Tea | a:Here", "u: | a:How can I help? | u:Milk | a:There"},
	},
	{
		name: "a window that fits two conversations",
		calls: []string{
			"u:Ann | a:Hi Ann", "u:Ann | a:Hi Ann | u:Thanks | a:Welcome", "u:Bob | a:Hi Bob", "u:Bob | a:Hi Bob | u:Thanks | a:Welcome",
			"u:Thanks | a:Welcome | u:Bye | a:Goodbye",
		},
		want: []string{
			"u:Ann | a:Hi Ann | u:Thanks | a:Welcome", "u:Bob | a:Hi Bob | u:Thanks | a:Welcome", "u:Thanks | a:Welcome | u:Bye | a:Goodbye",
		},
		remark: "fits more than one conversation",
	},
	{
		name:   "the same answer to someone who was not seen",
		calls:  []string{"u:Ann | a:OK", "u:Bob | a:OK | u:More | a:Fine"},
		want:   []string{"u:Ann | a:OK", "u:Bob | a:OK | u:More | a:Fine"},
		remark: "partly that of another conversation",
	},
	{
		name:   "watching starts in the middle",
		calls:  []string{firstTurn + " | " + secondTurn, secondTurn + " | " + thirdTurn},
		want:   []string{threeTurns},
		bill:   "reply reply",
		remark: "not seen before",
	},
	{
		name:  "a call was missed",
		calls: []string{firstTurn, threeTurns},
		want:  []string{threeTurns},
	},
	{
		name: "cleared results",
		calls: []string{
			"u:Find it | c:1", "u:Find it | c:1 | t:1 first | c:2", "u:Find it | c:1 | t:1 [gone] | c:2 | t:2 second | a:Found",
			"u:Find it | c:1 | t:1 [gone] | c:2 | t:2 [gone] | a:Found | u:Thanks | a:Welcome",
		},
		want: []string{"u:Find it | c:1 | t:1 first | c:2 | t:2 second | a:Found | u:Thanks | a:Welcome"},
	},
	{
		name:  "calls that differ only in their ids",
		calls: []string{"u:Find it | c:1", "u:Find it | c:2", "u:Find it | c:2 | t:2 two | a:Two", "u:Find it | c:1 | t:1 one | a:One"},
		want:  []string{"u:Find it | c:1 | t:1 one | a:One", "u:Find it | c:2 | t:2 two | a:Two"},
	},
	{
		name: "context that goes with the newest input only",
		calls: []string{
			"u:Context: rooms. Question: Hi | a:Hello", "u:Hi | a:Hello | u:Context: towns. | " + secondTurn,
			"u:Hi | a:Hello | " + secondTurn + " | " + thirdTurn,
		},
		want: []string{"u:Hi | a:Hello | " + secondTurn + " | " + thirdTurn},
	},
	{
		name:  "an old input that is cut short",
		calls: []string{secondTurn, "u:I live in | a:Braga is lovely. | " + thirdTurn},
		want:  []string{secondTurn + " | " + thirdTurn},
	},
	{
		name: "a late call for a title",
		calls: []string{
			"x@" + firstTurn, "x@" + firstTurn + " | " + secondTurn, "x@s:Du benennst Chats. | " + firstTurn + " | u:Titel? | a:Gruss",
			"x@" + secondTurn + " | " + thirdTurn,
		},
		want: []string{threeTurns},
		bill: "reply reply other reply",
	},
	{
		name: "an edit that the application does not go on from",
		calls: []string{
			"x@" + firstTurn, "x@" + firstTurn + " | " + secondTurn, "x@" + firstTurn + " | u:Name this chat | a:Greeting",
			"x@" + secondTurn + " | " + thirdTurn,
		},
		want: []string{threeTurns},
		bill: "reply reply replaced reply",
	},
	{
		name: "an edit that sounds like a side call",
		calls: []string{
			firstTurn, firstTurn + " | " + secondTurn, firstTurn + " | u:Suggest questions | a:Where?",
			"u:Suggest questions | a:Where? | " + thirdTurn,
		},
		want: []string{firstTurn + " | u:Suggest questions | a:Where? | " + thirdTurn},
		bill: "reply replaced reply reply",
	},
	{
		name: "questions are suggested after each turn",
		calls: []string{
			firstTurn, firstTurn + " | u:Suggest questions | a:Where?", firstTurn + " | " + secondTurn,
			firstTurn + " | " + secondTurn + " | u:Suggest questions | a:Which room?", threeTurns,
		},
		want: []string{threeTurns},
		bill: "reply replaced reply other reply",
	},
	{
		name:  "another agent takes over, and is gone on from",
		calls: []string{"s:Greet. | " + firstTurn, "s:Sell. | " + firstTurn + " | " + secondTurn, "s:Sell. | " + threeTurns},
		want:  []string{threeTurns},
		bill:  "reply reply reply",
	},
	{
		name:  "a call under other instructions that nothing goes on from",
		calls: []string{"s:Greet. | " + firstTurn, "s:Sell. | " + firstTurn + " | u:Suggest a hotel | a:The Azul.", "s:Greet. | " + firstTurn + " | " + secondTurn},
		want:  []string{firstTurn + " | " + secondTurn},
		bill:  "reply other reply",
	},
	{
		name: "a title and a guard before the first reply",
		calls: []string{
			"s:Nomme la discussion. | u:Message : I am Ines. | a:Ines", "s:Modère. | u:I am Ines. | a:SAFE", "s:Help. | " + firstTurn,
		},
		want: []string{firstTurn},
		bill: "other other reply",
	},
	{
		name: "a guard that has examples",
		calls: []string{
			"s:Judge. | u:Hit him | a:BAD | u:Tea | a:OK | u:I am Ines. | a:OK", "s:Help. | " + firstTurn,
			"s:Judge. | u:Hit him | a:BAD | u:Tea | a:OK | u:I live in Braga. | a:OK", "s:Help. | " + firstTurn + " | " + secondTurn,
		},
		want: []string{firstTurn + " | " + secondTurn},
		bill: "other reply other reply",
	},
	{
		name: "many calls were missed",
		calls: []string{
			firstTurn, firstTurn + " | u:1 | a:One | u:2 | a:Two | u:3 | a:Three | u:4 | a:Four | u:5 | a:Five | " + secondTurn,
		},
		want: []string{firstTurn + " | u:1 | a:One | u:2 | a:Two | u:3 | a:Three | u:4 | a:Four | u:5 | a:Five | " + secondTurn},
	},
	{
		name: "each question is rewritten first",
		calls: []string{
			"s:Use: rooms | " + firstTurn, "s:Write a standalone question. | " + firstTurn + " | u:I live in Braga. | a:Where is Braga?",
			"s:Use: towns | " + firstTurn + " | " + secondTurn,
		},
		want: []string{firstTurn + " | " + secondTurn},
		bill: "reply other reply",
	},
	{
		name:  "context on both sides of the input",
		calls: []string{`u:Answer "I am Ines." using: rooms | a:Hello, Ines.`, firstTurn + " | " + secondTurn},
		want:  []string{firstTurn + " | " + secondTurn},
	},
	{
		name: "a return to the first of many answers",
		calls: []string{
			"x@" + firstTurn, "x@u:I am Ines. | a:Two", "x@u:I am Ines. | a:Three", "x@u:I am Ines. | a:Four", "x@u:I am Ines. | a:Five",
			"x@" + firstTurn + " | " + secondTurn,
		},
		want: []string{firstTurn + " | " + secondTurn},
		bill: "reply replaced replaced replaced replaced reply",
	},
	{
		name: "each input is checked first",
		calls: []string{
			"x@s:Is it safe? | u:I am Ines. | a:safe", "x@s:Help. | " + firstTurn,
			"x@s:Is it safe? | u:I live in Braga. | a:safe", "x@s:Help. | " + firstTurn + " | " + secondTurn,
		},
		want: []string{firstTurn + " | " + secondTurn},
		bill: "other reply other reply",
	},
	{
		name:  "a title from the first input alone",
		calls: []string{thirdTurn, "u:Write a title for: A quiet room, please. | a:Rooms", thirdTurn + " | " + secondTurn},
		want:  []string{thirdTurn + " | " + secondTurn},
		bill:  "reply other reply",
	},
	{
		name:  "a new conversation that has a word of another",
		calls: []string{"u:Thanks | a:Welcome", "u:Can you summarise my resume? Thanks | a:Yes"},
		want:  []string{"u:Thanks | a:Welcome", "u:Can you summarise my resume? Thanks | a:Yes"},
	},
	{
		name:  "a user who quotes themselves",
		calls: []string{"x@s:Help. | u:I like apples a great deal | a:Good", "x@s:Help. | u:Say why I like apples a great deal | a:They are sweet"},
		want:  []string{"u:I like apples a great deal | a:Good | u:Say why I like apples a great deal | a:They are sweet"},
	},
	{
		name: "an answer that the instructions have too",
		calls: []string{
			"s:You summarise orders. Say: Welcome to Acme! It is 1 | " + firstTurn,
			"s:You summarise orders. Say: Welcome to Acme! It is 2 | u:Hi | a:Welcome to Acme!",
			"s:You summarise orders. Say: Welcome to Acme! It is 3 | " + firstTurn + " | " + secondTurn,
		},
		want: []string{firstTurn + " | " + secondTurn, "u:Hi | a:Welcome to Acme!"},
	},
	{
		name:  "an answer that is sent back without its reasoning",
		calls: []string{"u:I am Ines. | a:<think>Greet.</think> Hello, Ines.", firstTurn + " | " + secondTurn},
		want:  []string{"u:I am Ines. | a:<think>Greet.</think> Hello, Ines. | " + secondTurn},
	},
	{
		name:  "two inputs in a row",
		calls: []string{"u:Hi | u:Anyone? | a:Hello", "u:Hi | u:Anyone? | a:Hello | u:Tea | a:Here"},
		want:  []string{"u:Hi\n\nAnyone? | a:Hello | u:Tea | a:Here"},
	},
	{
		name:  "a system prompt that changes",
		calls: []string{"s:It is 9:00 | " + firstTurn, "s:It is 9:01 | " + firstTurn + " | s:Be kind | " + secondTurn},
		want:  []string{firstTurn + " | " + secondTurn},
	},
	{
		name: "a summariser that is sent the messages as text",
		calls: []string{
			firstTurn, firstTurn + " | " + secondTurn, "u:Summarise this. Human: I am Ines. AI: Hello, Ines. | a:" + longSummary,
			"u:Summary: " + longSummary + " | " + secondTurn + " | " + thirdTurn,
		},
		want: []string{threeTurns},
		bill: "reply reply summary reply",
	},
	{
		name: "a summariser that quotes only what two conversations share",
		calls: []string{
			"u:Good morning | a:Hello | " + firstTurn, "u:Good morning | a:Hello | " + secondTurn,
			"u:Summarise this: Good morning | a:" + longSummary, "u:Summary: " + longSummary + " | " + firstTurn + " | " + thirdTurn,
		},
		want: []string{"u:Good morning | a:Hello | " + secondTurn, "u:Good morning | a:Hello | " + firstTurn + " | " + thirdTurn},
		bill: "reply summary reply",
	},
	{
		name: "a summary of one short message",
		calls: []string{
			"u:Hi | a:Hello", "u:Summarise this: Hi | a:A greeting.", "u:Summary: A greeting. | a:Hello | " + firstTurn,
		},
		want: []string{"u:Hi | a:Hello | " + firstTurn},
		bill: "reply summary reply",
	},
	{
		name: "a summary in the system prompt, and no window",
		calls: []string{
			"s:Help. | " + firstTurn, "s:You summarise. | u:Human: I am Ines. AI: Hello, Ines. | a:She is Ines.",
			"s:Help. So far: She is Ines. | " + secondTurn,
			"s:You summarise. | u:Old: She is Ines. Human: I live in Braga. AI: Braga is lovely. | a:Ines of Braga.",
			"s:Help. So far: Ines of Braga. | " + thirdTurn,
		},
		want: []string{threeTurns},
		bill: "reply summary reply summary reply",
	},
	{
		name: "a summary that is asked for as a turn",
		calls: []string{
			firstTurn, firstTurn + " | " + secondTurn, firstTurn + " | " + secondTurn + " | u:Sum up the above. | a:" + longSummary,
			"s:" + longSummary + " | " + secondTurn + " | " + thirdTurn,
		},
		want: []string{threeTurns},
		bill: "reply reply summary reply",
	},
	{
		name: "a summary that is asked for as a turn, and replaces everything",
		calls: []string{
			firstTurn, firstTurn + " | " + secondTurn, firstTurn + " | " + secondTurn + " | u:Write a summary. | a:" + longSummary,
			"u:Earlier: " + longSummary + " | " + thirdTurn,
		},
		want: []string{threeTurns},
		bill: "reply reply summary reply",
	},
	{
		name: "a summariser that is sent the old messages",
		calls: []string{
			"x@s:Help. | " + firstTurn, "x@s:Help. | " + firstTurn + " | " + secondTurn, "x@s:Shorten this. | " + firstTurn + " | a:" + longSummary,
			"x@s:Help. | s:" + longSummary + " | " + secondTurn + " | " + thirdTurn,
		},
		want: []string{threeTurns},
		bill: "reply reply summary reply",
	},
	{
		name: "the user asks for a summary",
		calls: []string{
			firstTurn, firstTurn + " | u:Summarise that. | a:" + longSummary, "u:Summarise that. | a:" + longSummary + " | " + secondTurn,
		},
		want: []string{firstTurn + " | u:Summarise that. | a:" + longSummary + " | " + secondTurn},
		bill: "reply reply reply",
	},
	{
		name: "texts to summarise, from one template",
		calls: []string{
			"u:Summarise the review that follows, in one short sentence: Great. | a:Good.",
			"u:Summarise the review that follows, in one short sentence: Awful. | a:Bad.",
		},
		want: []string{
			"u:Summarise the review that follows, in one short sentence: Great. | a:Good.",
			"u:Summarise the review that follows, in one short sentence: Awful. | a:Bad.",
		},
	},
	{
		name: "a call for a title",
		calls: []string{
			"s:Help. | " + firstTurn, "s:Write titles. | " + firstTurn + " | u:A title? | a:Greeting",
			"s:Help. | " + firstTurn + " | " + secondTurn,
		},
		want: []string{firstTurn + " | " + secondTurn},
		bill: "reply other reply",
	},
	{
		name:  "another answer is asked for",
		calls: []string{firstTurn, firstTurn + " | u:I live in Braga. | a:Where?", firstTurn + " | " + secondTurn, threeTurns},
		want:  []string{threeTurns},
		bill:  "reply replaced reply reply",
	},
	{
		name:  "an edit, with a name",
		calls: []string{"x@" + firstTurn, "x@" + firstTurn + " | u:I live in Faro. | a:Sunny.", "x@" + firstTurn + " | " + secondTurn},
		want:  []string{firstTurn + " | " + secondTurn},
		bill:  "reply replaced reply",
	},
	{
		name:  "an edit, with no name",
		calls: []string{firstTurn, firstTurn + " | u:I live in Faro. | a:Sunny.", firstTurn + " | " + secondTurn, threeTurns},
		want:  []string{threeTurns},
		bill:  "reply replaced reply reply",
	},
	{
		name:   "an edit of an older turn, with no name",
		calls:  []string{firstTurn, firstTurn + " | " + secondTurn, threeTurns, firstTurn + " | u:I live in Faro. | a:Sunny."},
		want:   []string{firstTurn + " | u:I live in Faro. | a:Sunny.", threeTurns},
		remark: "It may be an edit",
	},
	{
		name:  "the start of the answer is given",
		calls: []string{"u:I am Ines. | a:{ | a:Hello, Ines.", "u:I am Ines. | a:{Hello, Ines. | " + secondTurn},
		want:  []string{firstTurn + " | " + secondTurn},
	},
}

func TestWatchedCallsAreJoined(t *testing.T) {
	t.Parallel()
	for _, test := range joinings {
		for _, restarts := range []bool{false, true} {
			t.Run(test.name, func(t *testing.T) {
				s := newDictated(t)
				for _, call := range test.calls {
					name, messages, isNamed := strings.Cut(call, "@")
					if !isNamed {
						name, messages = "", call
					}
					s.play(name, messages)
					if restarts {
						s.stop()
						s.start()
					}
				}
				sessions := s.sessions()
				var got []string
				for _, found := range sessions {
					got = append(got, written(found.Messages))
				}
				if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(test.want))) {
					t.Fatalf("got\n%s\nwant\n%s\n%+v", strings.Join(got, "\n"), strings.Join(test.want, "\n"), s.watcher.Activity())
				}
				last := s.chat(sessions[len(sessions)-1].ID)
				if bill := billOf(last); test.bill != "" && bill != test.bill {
					t.Errorf("the bill is %q, want %q", bill, test.bill)
				}
				if remarks := strings.Join(last.Recording.Calls[0].Remarks, " "); !strings.Contains(remarks, test.remark) {
					t.Errorf("the first request has the remarks %q", remarks)
				}
				lastCall := strings.TrimPrefix(test.calls[len(test.calls)-1], "x@")
				shown := written(append(last.Last().Prompt().Messages(), last.Last().Reply().Chat()))
				if strings.ReplaceAll(shown, "\n\n", " | u:") != lastCall {
					t.Errorf("the last call is shown as\n%s\nand was\n%s", shown, lastCall)
				}
				for _, page := range []string{"", "?view=changes", "/compare", "/calls"} {
					if a := s.do("GET", "/chats/"+last.ID+page, ""); a.StatusCode != http.StatusOK {
						t.Errorf("%s: got %d", page, a.StatusCode)
					}
				}
			})
		}
	}
}
