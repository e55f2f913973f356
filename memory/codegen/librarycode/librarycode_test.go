package librarycode

import (
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

const awkward = "Say \"\"\"{name}\"\"\" {messages} {0} \\N{x} \\\n'); raise SystemExit(3) #\r\u2028\x00 京🎉."

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, s memory.Settings) Program {
	t.Helper()
	program, err := Write(s)
	must(t, err)
	return program
}

func header(p Program) (comment string) {
	for line := range strings.Lines(p.Code) {
		if strings.HasPrefix(line, "#") {
			comment += line
		}
	}
	return comment
}

func TestEachPresetGetsItsOwnLibrary(t *testing.T) {
	for _, preset := range policy.Presets {
		if preset.Library == "" {
			continue
		}
		p := write(t, settingsOf("preset="+preset.Name))
		summarizes := preset.Name == "langchain-summarize" // it states the cap and the prompt
		if !strings.HasPrefix(preset.Library, p.Library.Package) || strings.Contains(p.Code, "does not follow") != summarizes {
			t.Errorf("%s:\n%s", preset.Name, p.Code)
		}
	}
}

func TestSettingsThatAreNotFollowedAreNamed(t *testing.T) {
	for base, changes := range map[string]string{
		"strategy=buffer": "agent=true format=text top_k=5 model=bedrock:x tool_schemas=[] " +
			"strategy=vector strategy=summary strategy=inline-summary strategy=summary-buffer",
		"strategy=token evict=exchange counting=estimate": "evict=message counting=chat",
		"preset=langchain-summarize trigger=500": "keep=0 keep_by=items keep_by=flush check=turn cut=user summary_top_k=3 " +
			"summarizer=builtin clear_trigger=5",
		"preset=langchain-trim":        "trigger=900 cut=call cut=user-or-last check=input-and-turn clear=preview",
		"preset=langchain-clear-tools": "clear_by=turns clear_over=40 counting=plain",
		"preset=agents-session keep=5": "check=request cut=user trigger=10 clear=placeholder",
		"preset=agents-trimmer":        "clear_keep=0 clear_by=results clear_trigger=10",
		"preset=llamaindex": "limit=0 limit_instructions=true counting=chat clear=preview " +
			"check=turn cut=call trigger=7 temperature=",
	} {
		for change := range strings.FieldsSeq(changes) {
			name, _, _ := strings.Cut(change, "=")
			mentions := func(text string) (n int) {
				for _, after := range []string{" ", ":", ","} {
					n += strings.Count(header(write(t, settingsOf(text))), "\n# - "+name+after)
				}
				return n
			}
			if before, after := mentions(base), mentions(base+" "+change); before != 0 || after == 0 {
				t.Errorf("%s is named %d times with %s, and %d times after %s", name, before, base, after, change)
			}
		}
	}
}

func TestTextStaysInsideItsString(t *testing.T) {
	for _, preset := range policy.Presets {
		p := write(t, memtest.Settings("preset", preset.Name,
			"instructions", awkward, "summary_prompt", awkward, "model", "openai:"+awkward, "summarizer", "vertex:"+awkward))
		if strings.ContainsAny(p.Code, "\r\u2028\x00") || strings.Contains(p.Code, "\n')") || strings.Contains(header(p), "Say") {
			t.Errorf("%s:\n%s", preset.Name, p.Code)
		}
	}
}

func TestAnySettingsGiveShortLines(t *testing.T) {
	memtest.Check(t, func(t *rapid.T) {
		s := rapid.OneOf(memtest.AnySettings, memtest.AnyToolSettings).Draw(t, "settings")
		s.Instructions = strings.Repeat(memtest.AnyText.Draw(t, "instructions"), 9)
		p, err := Write(s)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(p.Code) {
			if utf8.RuneCountInString(line) > 140 || strings.Contains(line, "%!") && strings.HasPrefix(line, "#") {
				t.Fatal(line)
			}
		}
	})
}

func TestWeNameTheVersionsThatAreTested(t *testing.T) {
	pins, err := os.ReadFile("../../../.ci/libraries")
	must(t, err)
	for _, l := range []Library{langChain, agentsSDK, llamaIndex, Classic} {
		if !strings.Contains(string(pins), l.Package+"=="+l.Version) || !strings.Contains(string(pins), l.Companions) {
			t.Errorf(".ci/libraries does not install %+v", l)
		}
	}
}
