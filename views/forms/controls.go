package forms

import (
	"fmt"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// Form draws some settings as controls.
type Form struct {
	Settings memory.Settings
	Models   *model.Catalog
	// The prefixes go before each control's id and name.
	IDPrefix, NamePrefix string
	// Live has a control send its value as it changes. Each sends only itself, so a stale tab cannot undo another's change.
	Live templ.Attributes
	// Chat is nil unless the settings are saved to one as they change.
	Chat *chat.Chat
	// OffersRecorded puts "As recorded" in the menu of strategies.
	OffersRecorded bool
}

// LiveControl has a control send its value to a URL as it changes.
func LiveControl(verb, url string) templ.Attributes {
	return templ.Attributes{"data-setting": true, verb: url, "hx-sync": "this:queue last"}
}

// Control is one setting as a form shows it.
type Control struct {
	policy.Field
	ID, name, Value string
	live            templ.Attributes
	unused          bool // by the chosen strategy
	// ruleChoices follow the choices of the strategy menu, under a heading.
	ruleChoices []policy.Choice
	// seen is the version of a text that is saved to a chat, and is otherwise empty.
	seen string
}

func (c Control) url() string { return fmt.Sprint(c.live["hx-patch"]) }

// Control returns that of one setting.
func (f Form) Control(field *policy.Field) Control {
	name := field.Name
	c := Control{Field: *field, ID: f.IDPrefix + name, name: f.NamePrefix + name, Value: field.Get(f.Settings), live: f.Live}
	if field.Control == policy.ModelSpec {
		c.Choices = f.modelChoices(name, c.Value)
	}
	if field.Control == policy.Text && f.Chat != nil {
		c.seen = chat.Setting(field).Version(f.Chat)
	}
	if field == policy.StrategyField {
		c.Value = f.Settings.MenuChoice()
		c.Choices, c.ruleChoices = strategyMenu()
		if own := policy.CommandStrategy; f.Models.OffersCommand() || own.Name == c.Value {
			c.Choices = slices.Insert(c.Choices, 0, policy.Choice{Value: own.Name, Label: own.Label})
		}
		for _, s := range slices.Backward(policy.StrategiesOfRecordings) {
			if f.OffersRecorded || s.Name == c.Value {
				c.Choices = slices.Insert(c.Choices, 0, policy.Choice{Value: s.Name, Label: s.Label})
			}
		}
	}
	c.unused = field.IsIgnored(f.Settings)
	return c
}

// strategyMenu has our own strategies, and apart from them the presets and the strategies that those are made from.
func strategyMenu() (own, byRules []policy.Choice) {
	for _, p := range policy.Presets {
		byRules = append(byRules, policy.Choice{Value: p.Name, Label: strings.TrimSuffix(p.Label+" ("+p.Version+")", " ()")})
	}
	for _, s := range policy.Strategies {
		if choice := (policy.Choice{Value: s.Name, Label: s.Label}); s.ByRules() {
			byRules = append(byRules, choice)
		} else {
			own = append(own, choice)
		}
	}
	return own, byRules
}

func (f Form) modelChoices(setting, chosen string) (choices []policy.Choice) {
	specs := f.Models.Specs()
	switch setting {
	case "summarizer":
		choices = []policy.Choice{{Label: "The model that replies"}}
	case "embedder":
		choices, specs = []policy.Choice{{Label: "None"}}, f.Models.EmbedderSpecs()
	}
	for _, spec := range specs {
		choices = append(choices, policy.Choice{Value: spec, Label: model.Label(spec)})
	}
	if chosen != "" && !slices.Contains(specs, chosen) {
		choices = append(choices, policy.Choice{Value: chosen, Label: chosen + " (not offered)"})
	}
	return choices
}

func (c Control) step() string {
	if c.Control == policy.Decimal {
		return "any"
	}
	return "1"
}

// Group is some controls under a title.
type Group struct {
	Title, note string
	Controls    []Control
}

// Groups has every setting that the playground's bars do not. Those that the settings make much of come first.
func (f Form) Groups() (groups []Group) {
	s := policy.New(f.Settings).Settings
	usesTools, usesRules := s.Preset != "" || s.ToolSchemas != "" || s.Clears() || f.Chat != nil && f.Chat.Memory.Transcript.UsesTools(), policy.Trigger.InUse(*s)
	for _, group := range policy.Groups() {
		drawn := Group{Title: string(group), note: f.noteOn(group, s)}
		for _, field := range group.Fields() {
			drawn.Controls = append(drawn.Controls, f.Control(field))
		}
		switch {
		case group == policy.InToolbar, group == policy.RulesGroup && !usesRules:
		case group == policy.RulesGroup, group == policy.ToolsGroup && usesTools:
			groups = slices.Insert(groups, 0, drawn)
		default:
			groups = append(groups, drawn)
		}
	}
	return groups
}

func (f Form) noteOn(group policy.Group, s *memory.Settings) string {
	switch {
	case group == policy.RulesGroup:
		return presetNote(s)
	case group == policy.RecallGroup && f.Models.EmbedderSpec() == "":
		return "To match by meaning, connect an embedder or start memplay with --embedder."
	case group == policy.SummaryGroup:
		return f.ignoredNote(s.Summarizer, "the summary prompt")
	case group == policy.RepliesGroup:
		return f.ignoredNote(s.Model)
	case group == policy.CachingGroup:
		return "Only for the estimates of cost on Compare and Tune."
	}
	return ""
}

func presetNote(s *memory.Settings) string {
	preset := policy.PresetNamed(s.Preset)
	if preset == nil {
		return ""
	}
	if preset.Library == "" {
		return "The preset follows the provider's description, and could not be checked against its API."
	}
	return "The preset was checked against " + preset.Library + " " + preset.Version + "."
}

// ignoredNote says which settings have no effect on a model. The built-in one ignores more.
func (f Form) ignoredNote(spec string, alsoByBuiltin ...string) string {
	ignored := f.Models.Ignored(spec)
	if spec == memory.Builtin {
		ignored = slices.Concat(ignored, alsoByBuiltin)
	}
	if len(ignored) == 0 {
		return ""
	}
	return "No effect on " + model.Label(spec) + ": " + strings.Join(ignored, ", ") + "."
}

func (c Control) rows() int {
	if c.IsShort {
		return 1
	}
	return 5
}
