package chat_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"memplay/memory/formats"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
	"memplay/memory/policy"
)

func (s *session) later() *session { return s.now(s.rig.StartLaterChat(ctx, s.ID, 7)) }

func (s *session) forget(phrase string) *session { return s.now(s.rig.Forget(ctx, s.ID, phrase)) }

func (s *session) correct(old, text string) *session {
	return s.now(s.rig.CorrectMemory(ctx, s.ID, old, text))
}

func (s *session) deleteChat(number int) *session { return s.now(s.rig.DeleteChat(ctx, s.ID, number)) }

func (s *session) currentMemories() (texts []string) {
	for one := range policy.Memories(s.Memory).Current() {
		texts = append(texts, one.Text)
	}
	return texts
}

func (s *session) exportHas(text string) bool {
	var file bytes.Buffer
	if err := s.rig.Export(ctx, s.Chat).WriteJSON(&file, s.Settings); err != nil {
		s.t.Fatal(err)
	}
	return strings.Contains(file.String(), text)
}

func TestADeletedChatIsInNoLaterAnswerOfAModel(t *testing.T) {
	r := newRig(t)
	r.provider.Proposes("user | home | new | Lives in Quito.", "user | home | new | Lives in Quito.\nuser | hobby | new | Keeps bees.", "NONE")
	s := r.start(t, memtest.Settings("strategy", "buffer", "summarizer", memtest.Writer)).send("I live in Quito.").later()
	s.set("saved", "dated").send("I live to keep bees.").send("Hello.").deleteChat(1)
	verify.Equal(t, s.currentMemories(), []string{"Keeps bees."})
	verify.Equal(t, s.exportHas("Quito"), false)
	verify.Equal(t, s.PendingCalls(), 0)
}

func TestACorrectionLastsAsLongAsItsMemory(t *testing.T) {
	const quito = "I live in Quito."
	start := func() *session {
		return newRig(t).start(t, memtest.Settings("saved", "dated")).send(quito).later().send("Hello.")
	}

	edited := start().correct(quito, "I live in Lima.")
	verify.Equal(t, edited.forget("quito").currentMemories(), []string{"I live in Lima."})
	verify.Equal(t, edited.deleteChat(1).exportHas("Lima"), false)
	verify.Equal(t, start().correct(quito, "").deleteChat(1).exportHas("Quito"), false)
	verify.Equal(t, len(start().later().send(quito).correct(quito, "").deleteChat(3).currentMemories()), 0)

	undone := start().send("I work at Tesco.").correct("I work at Tesco.", "I work at Aldi.").correct(quito, "I live in Lima.")
	undone.undo()
	verify.Equal(t, undone.exportHas("Tesco"), false)
	verify.Equal(t, undone.currentMemories(), []string{"I live in Lima."})
}

func TestForgettingAChangeRevivesNothing(t *testing.T) {
	for _, phrase := range []string{"York", "moved", "moved to York"} {
		s := newRig(t).start(t, memtest.Settings("saved", "overwrite")).send("I live in Leeds.").later().send("I moved to York.")
		verify.Equal(t, len(s.forget(phrase).currentMemories()), 0)
	}
	r := newRig(t)
	r.provider.Proposes("user | home | new | Lives in Leeds.", "user | home | changed | Lives in York.")
	s := r.start(t, memtest.Settings("strategy", "buffer", "saved", "dated", "summarizer", memtest.Writer)).send("Leeds").send("York")
	paid := s.Totals(2)
	verify.Equal(t, s.forget("changed").currentMemories(), []string{"Lives in York."})
	verify.Equal(t, s.reloaded().Totals(2), paid)
	verify.Equal(t, len(s.Charges()), 4)
}

func TestForgettingFindsEverySpellingAndLeavesJSONValid(t *testing.T) {
	const file = `{"tools": [{"type": "function", "function": {"name": "find", "description": "Looks in Zanzibar"}}], "messages": [
		{"role": "user", "content": "Anna\u00a0Smith at Cafe\u0301 Nero"},
		{"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "find", "arguments": "{\"zip\":90210}"}}]},
		{"role": "tool", "tool_call_id": "1", "content": "{\"who\":\"Zo\\u00eb\"}"}, {"role": "assistant", "content": "Done."}]}`
	scenario, err := formats.Read(strings.NewReader(file), 0, formats.Limits{File: 1 << 20})
	if err != nil {
		t.Fatal(err)
	}
	r := newRig(t)
	c, _, err := r.Import(ctx, scenario)
	s := (&session{rig: r, t: t}).now(c, err)
	for _, phrase := range []string{"anna smith", "café nero", "ZOË", "90210", "zanzibar", "name", "function"} {
		s.forget(phrase)
	}
	messages := s.reloaded().Memory.Transcript
	verify.Equal(t, messages[0].Content, "[forgotten] at [forgotten]")
	verify.Equal(t, messages[1].Calls()[0].Arguments, `{"zip":"[forgotten]"}`)
	verify.Equal(t, messages[2].Content, `{"who":"[forgotten]"}`)
	verify.Equal(t, s.exportHas("Zanzibar"), false)
	verify.Equal(t, json.Valid([]byte(s.Settings.ToolSchemas)), true)
	s.set("limit", "500").send("Thanks.")
}
