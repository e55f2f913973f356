package policy

import (
	"cmp"
	"slices"

	"memplay/memory"
)

// Fields lists every setting once. The order of those that are not at their defaults is in the keys of cached answers,
// so a new one may go anywhere, but none may move.
var Fields = allFields()

func allFields() (fields []*Field) {
	all := slices.Concat([]*Field{StrategyField, PresetField, Limit, K, SummaryLimit, Evict, pruneTo}, promptFields)
	for _, step := range Steps {
		for _, f := range step.fields() {
			if step.Layer != nil {
				f.Affects, f.Group = cmp.Or(f.Affects, OnLayers), cmp.Or(f.Group, step.groupOf(f))
			}
			all = append(all, f)
		}
	}
	for _, f := range slices.Concat(all, modelFields, pricingFields) {
		if !slices.ContainsFunc(fields, f.is) {
			fields = append(fields, f)
		}
	}
	return fields
}

// groupOf is for a layer's setting that names none. A switch that is only on or off has its button.
func (step *Step) groupOf(f *Field) Group {
	if f == step.Switch && f.Control == Switch {
		return InToolbar
	}
	return Group(step.Layer.Label)
}

func (f *Field) is(other *Field) bool { return f.Name == other.Name }

// FieldNamed looks a setting up by its JSON key, and returns nil if there is none.
func FieldNamed(name string) *Field {
	if i := slices.IndexFunc(Fields, func(f *Field) bool { return f.Name == name }); i >= 0 {
		return Fields[i]
	}
	return nil
}

// Groups lists every group once.
func Groups() []Group {
	groups := []Group{InToolbar, PromptGroup, WindowGroup, RecallGroup, SummaryGroup, AcrossGroup, RepliesGroup, CachingGroup, ToolsGroup, RulesGroup}
	for _, f := range Fields {
		if !slices.Contains(groups, f.Group) {
			groups = append(groups, f.Group)
		}
	}
	return groups
}

// Fields lists the group's settings, with the long texts last.
func (g Group) Fields() []*Field {
	var short, long []*Field
	for _, f := range Fields {
		if f.Group == g && f.Control == Text {
			long = append(long, f)
		} else if f.Group == g {
			short = append(short, f)
		}
	}
	return append(short, long...)
}

// Defaults returns the settings of a new chat on the built-in model.
func Defaults() memory.Settings { return defaults }

var defaults = func() (s memory.Settings) {
	for _, f := range Fields {
		if err := f.Set(&s, f.Default); err != nil {
			panic(err)
		}
	}
	return s
}()

// Validate names the first setting that is out of range.
func Validate(s memory.Settings) error {
	for _, f := range Fields {
		if err := f.Set(&s, f.get(&s)); err != nil {
			return err
		}
	}
	return nil
}

// InUse reports whether the setting has an effect, given the others. One that no step declares always has.
func (f *Field) InUse(s memory.Settings) bool {
	isDeclared := false
	for _, step := range Steps {
		for _, declared := range step.fields() {
			if !declared.is(f) {
				continue
			}
			isDeclared = true
			if (declared == step.Switch || step.InUse(&s)) && (declared.Applies == nil || declared.Applies(&s)) {
				return true
			}
		}
	}
	// A strategy's main setting may serve a step that does not declare it.
	strategy := StrategyOf(&s)
	return !isDeclared || strategy.Knob == f && strategy.Recalls()
}

// IsIgnored reports whether pages and commands should say that the setting has no effect.
func (f *Field) IsIgnored(s memory.Settings) bool { return !f.StaysOpen && !f.InUse(s) }

// Knob is the setting to reach for first, or nil if there is none.
func Knob(s memory.Settings) *Field {
	switch strategy := StrategyOf(&s); {
	case FollowsPreset(s):
		return PresetNamed(s.Preset).Knob
	case strategy.ByRules() && s.KeepsByNumber():
		return Keep
	default:
		return strategy.Knob
	}
}
