package formats_test

import (
	"slices"
	"testing"

	"memplay/memory/memtest"
	"memplay/memory/policy"
)

const parallelResults = `"messages": [
	{"role": "user", "content": "Go."},
	{"role": "assistant", "content": [
		{"type": "tool_use", "id": "a", "name": "find", "input": {"city": "\u4eac\u90fd \\u4eac \u0022"}},
		{"type": "tool_use", "id": "b", "name": "find", "input": {}}]},
	{"role": "user", "content": [
		{"type": "tool_result", "tool_use_id": "a", "content": "One."}, {"type": "tool_result", "tool_use_id": "b", "content": "Two."}]},
	{"role": "assistant", "content": "Done."}]`

func TestEvidenceCoversEveryResultOfItsMessage(t *testing.T) {
	s, _ := read(t, `{`+parallelResults+`, "probes": [{"question": "What?", "evidence": [2, 3]}]}`)
	if got := s.Probes[0].Evidence; !slices.Equal(got, []int{2, 3, 4}) {
		t.Errorf("got %v", got)
	}
}

func TestEscapedCharactersInSchemasAndArgumentsAreWrittenOut(t *testing.T) {
	s, _ := read(t, `{`+parallelResults+`, "tools": [{"name": "find", "description": "\u691c\u7d22 \ud83c\udf89"}]}`)
	if want := `[{"name":"find","description":"検索 🎉"}]`; s.ToolSchemas != want {
		t.Errorf("got %s", s.ToolSchemas)
	}
	if got, want := s.Transcript[1].Calls()[0].Arguments, `{"city":"京都 \\u4eac \u0022"}`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAFileWithNoInstructionsGetsOursOnlyWithoutToolsOrAPreset(t *testing.T) {
	withTools, _ := read(t, `{`+parallelResults+`}`)
	plain, _ := read(t, `[{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Hello."}]`)
	ours := policy.Defaults()
	got := []string{
		withTools.Settings(ours).Instructions, plain.Settings(memtest.Settings("preset", "langchain-trim")).Instructions,
		plain.Settings(ours).Instructions, withTools.WithoutSettings().Settings(ours).Instructions,
	}
	if !slices.Equal(got, []string{"", "", ours.Instructions, ours.Instructions}) {
		t.Errorf("got %q", got)
	}
}
