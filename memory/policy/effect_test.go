package policy_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memplay/memory"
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

func TestASettingChangesOnlyWhatItDeclares(t *testing.T) {
	transcript, _ := memtest.LongConversation(1, 8, 2)
	roles := memtest.Offline().Roles(model.MayCall)
	memtest.Check(t, func(rt *rapid.T) {
		before, other := memtest.AnySettings.Draw(rt, "before"), memtest.AnySettings.Draw(rt, "other")
		rebuilt := func(s memory.Settings) memory.Memory {
			return policy.New(s).Rebuild(t.Context(), roles, transcript, nil).Reread(t.Context(), roles, nil)
		}
		was := rebuilt(before)
		for _, field := range policy.Fields {
			after := before
			if field.Set(&after, field.Get(other)) != nil || after == before {
				continue
			}
			now := rebuilt(after)
			if policy.SameSummary(before, after) && (was.Bounds != now.Bounds || was.Summary.Text != now.Summary.Text) {
				rt.Fatalf("%s changes the window or the summary", field.Name)
			}
			if policy.SameHistory("notes", was.Policy, now.Policy) && was.History("notes").Digest() != now.History("notes").Digest() {
				rt.Fatalf("%s changes the notes", field.Name)
			}
		}
	})
}
