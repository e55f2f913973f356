package memory_test

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/model"
)

func countFields(settings reflect.Type) (n int) {
	for _, field := range reflect.VisibleFields(settings) {
		if !field.Anonymous {
			n++
		}
	}
	return n
}

func TestEverySettingDeclaresAnEffect(t *testing.T) {
	if declared, all := len(memory.Fields), countFields(reflect.TypeFor[memory.Settings]()); declared != all {
		t.Errorf("Fields describes %d of %d settings", declared, all)
	}
	if i := slices.IndexFunc(memory.Fields, func(f memory.Field) bool { return f.Affects == 0 }); i >= 0 {
		t.Errorf("%s affects nothing", memory.Fields[i].Name)
	}
}

func TestASettingChangesOnlyWhatItDeclares(t *testing.T) {
	conversation, _ := memtest.LongConversation(1, 8, 2)
	roles := memtest.Offline().Roles(model.MayCall)
	memtest.Check(t, func(rt *rapid.T) {
		before, other := memtest.AnySettings.Draw(rt, "before"), memtest.AnySettings.Draw(rt, "other")
		rebuilt := func(s memory.Settings) memory.Memory {
			return memory.New(s).Rebuild(t.Context(), conversation, nil, roles.Summarizer).RebuildNotes(t.Context(), nil, roles.Extractor)
		}
		was := rebuilt(before)
		for _, field := range memory.Fields {
			after := before
			if field.Set(&after, field.Get(other)) != nil || after == before {
				continue
			}
			now := rebuilt(after)
			if before.SameSummary(after) && (was.Bounds != now.Bounds || was.Summary.Text != now.Summary.Text) {
				rt.Fatalf("%s changes the window or the summary", field.Name)
			}
			if was.SameNotes(now) && was.Notes.Digest() != now.Notes.Digest() {
				rt.Fatalf("%s changes the notes", field.Name)
			}
		}
	})
}
