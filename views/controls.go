package views

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// settingsForm draws some settings as controls.
type settingsForm struct {
	settings memory.Settings
	models   *model.Catalog
	// The prefixes go before each control's id and name.
	idPrefix, namePrefix string
	// live has a control send its value as it changes. Each sends only itself, so a stale tab cannot undo another's change.
	live templ.Attributes
	// chat is nil unless the settings are saved to one as they change.
	chat *chat.Chat
	// offersRecorded puts "As recorded" in the menu of strategies.
	offersRecorded bool
}

const drawerPrefix = "more-"

func (p Playground) form(idPrefix string) settingsForm {
	live := liveControl("hx-patch", p.path("/settings"))
	return settingsForm{
		settings: p.Chat.Settings, models: p.Models, idPrefix: idPrefix, live: live, chat: p.Chat, offersRecorded: p.Chat.IsRecording(),
	}
}

func liveControl(verb, url string) templ.Attributes {
	return templ.Attributes{"data-setting": true, verb: url, "hx-sync": "this:queue last"}
}

// control is one setting as a form shows it.
type control struct {
	policy.Field
	id, name, value string
	live            templ.Attributes
	unused          bool // by the chosen strategy
	// ruleChoices follow the choices of the strategy menu, under a heading.
	ruleChoices []policy.Choice
	// seen is the version of a text that is saved to a chat, and is otherwise empty.
	seen string
}

func (c control) url() string { return fmt.Sprint(c.live["hx-patch"]) }

func (f settingsForm) control(field *policy.Field) control {
	name := field.Name
	c := control{Field: *field, id: f.idPrefix + name, name: f.namePrefix + name, value: field.Get(f.settings), live: f.live}
	if field.Control == policy.ModelSpec {
		c.Choices = f.modelChoices(name, c.value)
	}
	if field.Control == policy.Text && f.chat != nil {
		c.seen = chat.Setting(field).Version(f.chat)
	}
	if field == policy.StrategyField {
		c.value = f.settings.MenuChoice()
		c.Choices, c.ruleChoices = strategyMenu()
		if recorded := policy.StrategyNamed(memory.AsRecorded); f.offersRecorded {
			c.Choices = slices.Insert(c.Choices, 0, policy.Choice{Value: recorded.Name, Label: recorded.Label})
		}
	}
	c.unused = field.IsIgnored(f.settings)
	return c
}

// strategyMenu has our own strategies, and apart from them the presets and the strategies that those are made from.
func strategyMenu() (own, byRules []policy.Choice) {
	for _, p := range policy.Presets {
		byRules = append(byRules, policy.Choice{Value: p.Name, Label: p.Label + " (" + p.Version + ")"})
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

func (f settingsForm) modelChoices(setting, chosen string) (choices []policy.Choice) {
	specs := f.models.Specs()
	switch setting {
	case "summarizer":
		choices = []policy.Choice{{Label: "The model that replies"}}
	case "embedder":
		choices, specs = []policy.Choice{{Label: "None"}}, f.models.EmbedderSpecs()
	}
	for _, spec := range specs {
		choices = append(choices, policy.Choice{Value: spec, Label: model.Label(spec)})
	}
	if chosen != "" && !slices.Contains(specs, chosen) {
		choices = append(choices, policy.Choice{Value: chosen, Label: chosen + " (not offered)"})
	}
	return choices
}

func (c control) step() string {
	if c.Control == policy.Decimal {
		return "any"
	}
	return "1"
}

// slider is the strategy's main setting. Its range doubles until the whole chat fits.
type slider struct {
	control
	top int
}

func (p Playground) slider() (s slider, ok bool) {
	m := p.Chat.Memory
	knob := policy.Knob(*m.Settings)
	if knob == nil {
		return s, false
	}
	s = slider{control: p.form("").control(knob), top: 10}
	needed := knob.Number(m.Settings)
	switch knob.Unit {
	case policy.Turns:
		needed = max(needed, m.Transcript.Turns())
	case policy.Messages:
		needed = max(needed, len(m.Transcript))
	default:
		s.top, needed = 500, max(needed, m.SizeFrom(0))
	}
	for s.top < needed {
		s.top *= 2
	}
	s.top = min(s.top, s.Max)
	return s, true
}

// position is the top for a setting that is empty, which means no limit.
func (s slider) position() string { return cmp.Or(s.value, strconv.Itoa(s.top)) }

func (p Playground) explanation() string {
	switch s := p.Chat.Settings; {
	case policy.FollowsPreset(s):
		return policy.PresetNamed(s.Preset).Explanation
	case s.Preset != "":
		return "Varied from the library's policy, under More settings."
	case s.Clears() && p.Chat.Memory.Transcript.UsesTools():
		return "Old tool results are cleared from what this strategy would send."
	}
	return policy.StrategyOf(p.Chat.Memory.Settings).Explanation
}

// toggle is a layer that can be added to any strategy.
type toggle struct {
	name, label, help string
	on, builtIn       bool   // a strategy may have the layer built in
	next              string // the value that a click sends
}

func (p Playground) toggles() (toggles []toggle) {
	m := p.Chat.Memory
	for _, layer := range policy.Layers {
		t := toggle{
			name: layer.Switch.Name, label: layer.Layer.Label, help: layer.Layer.Explanation,
			on: layer.InUse(m.Settings), builtIn: layer.BuiltInto(m.Settings), next: layer.Layer.OnValue,
		}
		if t.on {
			t.next = layer.Switch.Get(policy.WithoutLayers(*m.Settings))
		} else if layer.Part() == policy.PartRecall && p.Chat.LastRecall > 0 {
			t.next = strconv.Itoa(p.Chat.LastRecall)
		}
		toggles = append(toggles, t)
	}
	if m.Transcript.UsesTools() {
		clearing := toggle{name: "clear", label: "Clear results", help: "Replace old tool results with a placeholder", on: m.Settings.Clears()}
		clearing.next = string(memory.ClearToPlaceholder)
		if clearing.on {
			clearing.next = string(memory.ClearOff)
		}
		toggles = append(toggles, clearing)
	}
	if p.Chat.Watched() { // it makes no replies of its own
		return toggles
	}
	agent := policy.Agent
	on := m.Settings.Agent
	return append(toggles, toggle{name: agent.Name, label: agent.Label, help: agent.Help, on: on, next: strconv.FormatBool(!on)})
}

type controlGroup struct {
	title, note string
	controls    []control
}

// groups has every setting that the playground's bars do not. Those that the settings make much of come first.
func (f settingsForm) groups() (groups []controlGroup) {
	s := policy.New(f.settings).Settings
	usesTools, usesRules := s.Preset != "" || s.ToolSchemas != "" || s.Clears(), policy.StrategyOf(s).ByRules()
	for _, group := range policy.Groups() {
		drawn := controlGroup{title: string(group), note: f.noteOn(group, s)}
		for _, field := range group.Fields() {
			drawn.controls = append(drawn.controls, f.control(field))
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

func (f settingsForm) noteOn(group policy.Group, s *memory.Settings) string {
	switch {
	case group == policy.RulesGroup:
		return presetNote(s)
	case group == policy.RecallGroup && f.models.EmbedderSpec() == "":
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
	return "The preset was checked against " + preset.Library + " " + preset.Version + "."
}

// ignoredNote says which settings have no effect on a model. The built-in one ignores more.
func (f settingsForm) ignoredNote(spec string, alsoByBuiltin ...string) string {
	ignored := f.models.Ignored(spec)
	if spec == memory.Builtin {
		ignored = slices.Concat(ignored, alsoByBuiltin)
	}
	if len(ignored) == 0 {
		return ""
	}
	return "No effect on " + model.Label(spec) + ": " + strings.Join(ignored, ", ") + "."
}
