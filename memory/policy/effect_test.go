package policy_test

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
)

func countFields(settings reflect.Type) (n int) {
	for _, field := range reflect.VisibleFields(settings) {
		if !field.Anonymous && field.Name != "Own" {
			n++
		}
	}
	return n
}

func TestEverySettingDeclaresAnEffect(t *testing.T) {
	if declared, all := len(policy.Fields), countFields(reflect.TypeFor[memory.Settings]())+strings.Count(string(policy.Defaults().Own), "\n"); declared != all {
		t.Errorf("Fields describes %d of %d settings", declared, all)
	}
	if i := slices.IndexFunc(policy.Fields, func(f *policy.Field) bool { return f.Affects == 0 }); i >= 0 {
		t.Errorf("%s affects nothing", policy.Fields[i].Name)
	}
}

// failIfUndeclared gives one setting after another the value that it has in other, and compares the memory of a transcript.
func failIfUndeclared(t rapid.TB, transcript conversation.Transcript, before, other memory.Settings) {
	ctx, roles := context.Background(), memtest.Offline().Roles(model.MayCall)
	rebuilt := func(s memory.Settings) memory.Memory {
		return policy.New(s).Rebuild(ctx, roles, transcript, nil).Reread(ctx, roles, nil)
	}
	was := rebuilt(before)
	for _, field := range policy.Fields {
		after := before
		if field.Set(&after, field.Get(other)) != nil || after == before {
			continue
		}
		now := rebuilt(after)
		if policy.SameSummary(before, after) && (was.Bounds != now.Bounds || was.Summary.Text != now.Summary.Text) {
			t.Fatalf("%s changes the window or the summary under %s", field.Name, policy.Label(before))
		}
		if policy.SameHistory("notes", was.Policy, now.Policy) && was.History("notes").Digest() != now.History("notes").Digest() {
			t.Fatalf("%s changes the notes", field.Name)
		}
	}
}

func TestASettingChangesOnlyWhatItDeclares(t *testing.T) {
	transcript, _ := memtest.LongConversation(1, 8, 2)
	memtest.Check(t, func(t *rapid.T) {
		failIfUndeclared(t, transcript, memtest.AnySettings.Draw(t, "before"), memtest.AnySettings.Draw(t, "other"))
	})
}

// A token more or less decides here, so every threshold is tried.
func TestASettingThatChangesSizesDeclaresIt(t *testing.T) {
	transcript := memtest.AnyToolConversation.Example(3)
	for _, formats := range [][2]string{{"chat", "text"}, {"text", "chat"}} {
		other := memtest.Settings("format", formats[1], "instructions", "", "agent", "true", "recall", "60", "entities", "true", "tool_schemas", "[{}]")
		for size := 1; size < 200; size++ {
			n := strconv.Itoa(size)
			failIfUndeclared(t, transcript, memtest.Settings("format", formats[0], "strategy", "compact", "trigger", n, "keep", "1"), other)
			failIfUndeclared(t, transcript, memtest.Settings("format", formats[0], "strategy", "buffer", "clear", "placeholder", "clear_keep", "0", "clear_batch", n), other)
		}
	}
}

func TestTheModelDecidesWhenTheCacheIsCold(t *testing.T) {
	under := func(model string) memory.Settings {
		return memtest.Settings("model", model, "summarizer", "builtin", "encoding", "o200k_base", "clear", "placeholder", "clear_when", "cold")
	}
	if policy.SameMemory(under("openai:gpt-4o"), under("anthropic:claude-sonnet-4-6")) {
		t.Error("a change of model would not rebuild the memory")
	}
}
