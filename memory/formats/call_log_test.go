package formats_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
	"memplay/memory/formats"
)

// loggedCall is a line of a log. Its texts are the system prompt, and then what the user and the model said in turn, up to the answer.
func loggedCall(members string, texts ...string) string {
	messages := []conversation.ChatMessage{{Role: conversation.System, Content: texts[0]}}
	for i, text := range texts[1:] {
		messages = append(messages, conversation.ChatMessage{Role: []conversation.Role{conversation.User, conversation.Assistant}[i%2], Content: text})
	}
	sent, _ := json.Marshal(messages[:len(messages)-1])
	answer := messages[len(messages)-1].Content
	const line = `{%s "request": {"messages": %s}, "response": {"id": %q, "choices": [{"message": {"role": "assistant", "content": %[3]q}}], ` +
		`"usage": {"prompt_tokens": 100, "completion_tokens": 5}}}` + "\n"
	return fmt.Sprintf(line, members, sent, answer)
}

const (
	shop                      = "You run a shop."
	firstAnswer, secondAnswer = "We open at nine on weekdays.", "We close at six, as always."
)

func twoCalls(firstMembers, secondMembers string) (first, second string) {
	return loggedCall(firstMembers, shop, "When?", firstAnswer), loggedCall(secondMembers, shop, "When?", firstAnswer, "Until?", secondAnswer)
}

func TestCallsThatMakeOneConversation(t *testing.T) {
	first, second := twoCalls("", "")
	titled, titledNext := twoCalls(`"title": "T", "settings": {},`, `"title": "T", "settings": {},`)
	timed, timeless := twoCalls(`"session_id": "s", "time": 1760000000,`, `"session_id": "s",`)
	for name, files := range map[string][]string{
		"a log that was rotated":        {first, second},
		"logs that overlap":             {first, first + second, second},
		"records with a title":          {titled + titledNext},
		"a call with no time":           {timed + timeless},
		"a call that cannot be read":    {timed + `{"session_id": "s", "request": {"a": 1, "b": 2}, "response": "x"}` + "\n" + timeless},
		"a check of each answer, alone": {first + loggedCall("", "Check this.", firstAnswer, "OK") + second + loggedCall("", "Check this.", secondAnswer, "OK")},
	} {
		if got := conversationsIn(t, files...); !slices.Equal(got, []string{"When?|" + firstAnswer + "|Until?|" + secondAnswer}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestCallsOfDifferentPeopleStayApart(t *testing.T) {
	const tutor = "You teach cooking."
	for name, log := range map[string]string{
		"by their ids":        loggedCall(`"user_id": "a",`, shop, "Hi", firstAnswer) + loggedCall(`"user_id": "b",`, tutor, "Hi", secondAnswer),
		"that only end alike": loggedCall("", shop, "When do you open? Thanks!", firstAnswer) + loggedCall("", tutor, "How long is rice boiled? Thanks!", secondAnswer),
	} {
		if got := conversationsIn(t, log); len(got) != 2 {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestACallWithNoAnswerStaysOnTheBill(t *testing.T) {
	for _, members := range []string{"", `"session_id": "s",`} {
		first, second := twoCalls(members, members)
		s, err := formats.Read(strings.NewReader(loggedCall(members, shop, "When?", "")+first+second), 0, formats.UsualLimits)
		if err != nil || !strings.Contains(s.Description(), "For 3 requests, the file reports 300 tokens in") {
			t.Errorf("%q: got %v", members, err)
		}
	}
}

func TestUsageMayHaveBeenSavedAsTextOrWithAPoint(t *testing.T) {
	want := conversation.Usage{InputTokens: 120, OutputTokens: 7}
	if got := formats.ReadUsage([]byte(`{"prompt_tokens": "120", "completion_tokens": 7.0}`)); got != want {
		t.Errorf("got %+v", got)
	}
}
