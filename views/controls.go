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
	memory.Field
	id, name, value string
	live            templ.Attributes
	unused          bool // by the chosen strategy
	// ruleChoices follow the choices of the strategy menu, under a heading.
	ruleChoices []memory.Choice
	// seen is the version of a text that is saved to a chat, and is otherwise empty.
	seen string
}

func (c control) url() string { return fmt.Sprint(c.live["hx-patch"]) }

func (f settingsForm) control(name string) control {
	field, _ := memory.FieldNamed(name)
	c := control{Field: field, id: f.idPrefix + name, name: f.namePrefix + name, value: field.Get(f.settings), live: f.live}
	if field.Control == memory.ModelSpec {
		c.Choices = f.modelChoices(name, c.value)
	}
	if field.Control == memory.Text && f.chat != nil {
		c.seen = chat.Setting(field).Version(f.chat)
	}
	if name == "strategy" {
		c.value = f.settings.MenuChoice()
		c.Choices, c.ruleChoices = strategyMenu()
		if recorded := memory.StrategyNamed(memory.AsRecorded); f.offersRecorded {
			c.Choices = slices.Insert(c.Choices, 0, memory.Choice{Value: recorded.Name, Label: recorded.Label})
		}
	}
	c.unused = f.settings.Ignores(name)
	return c
}

// strategyMenu has our own strategies, and apart from them the presets and the strategies that those are made from.
func strategyMenu() (own, byRules []memory.Choice) {
	for _, p := range memory.Presets {
		byRules = append(byRules, memory.Choice{Value: p.Name, Label: p.Label + " (" + p.Version + ")"})
	}
	for _, s := range memory.Strategies {
		if choice := (memory.Choice{Value: s.Name, Label: s.Label}); s.ByRules {
			byRules = append(byRules, choice)
		} else {
			own = append(own, choice)
		}
	}
	return own, byRules
}

func (f settingsForm) modelChoices(setting, chosen string) (choices []memory.Choice) {
	specs := f.models.Specs()
	switch setting {
	case "summarizer":
		choices = []memory.Choice{{Label: "The model that replies"}}
	case "embedder":
		choices, specs = []memory.Choice{{Label: "None"}}, f.models.EmbedderSpecs()
	}
	for _, spec := range specs {
		choices = append(choices, memory.Choice{Value: spec, Label: model.Label(spec)})
	}
	if chosen != "" && !slices.Contains(specs, chosen) {
		choices = append(choices, memory.Choice{Value: chosen, Label: chosen + " (not offered)"})
	}
	return choices
}

func (c control) step() string {
	if c.Control == memory.Decimal {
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
	if m.Settings.Knob() == "" {
		return s, false
	}
	s = slider{control: p.form("").control(m.Settings.Knob()), top: 10}
	needed, _ := strconv.Atoi(s.value) // a setting that is empty needs no room
	switch s.Name {
	case "k", "clear_keep":
		needed = max(needed, m.Transcript.Turns())
	case "keep":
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
	case s.FollowsPreset():
		return memory.PresetNamed(s.Preset).Explanation
	case s.Preset != "":
		return "Varied from the library's policy, under More settings."
	case s.Clears() && p.Chat.Memory.Transcript.UsesTools():
		return "Old tool results are cleared from what this strategy would send."
	}
	return p.Chat.Memory.Strategy().Explanation
}

// toggle is a layer that can be added to any strategy.
type toggle struct {
	name, label, help string
	on, builtIn       bool   // a strategy may have the layer built in
	next              string // the value that a click sends
}

func (p Playground) toggles() (toggles []toggle) {
	m := p.Chat.Memory
	for _, layer := range memory.Layers {
		t := toggle{
			name: layer.Switch.Name, label: layer.Label, help: layer.Explanation,
			on: layer.On(m), builtIn: layer.BuiltInto(m.Strategy()), next: layer.OnValue,
		}
		if t.on {
			t.next = layer.Switch.Get(m.Settings.WithoutLayers())
		} else if layer.Part == memory.PartRecall && p.Chat.LastRecall > 0 {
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
	agent, _ := memory.FieldNamed("agent")
	on := m.Settings.Agent
	return append(toggles, toggle{name: agent.Name, label: agent.Label, help: agent.Help, on: on, next: strconv.FormatBool(!on)})
}

type controlGroup struct {
	title, note string
	controls    []control
}

func (f settingsForm) group(title, note, names string) controlGroup {
	g := controlGroup{title: title, note: note}
	for name := range strings.FieldsSeq(names) {
		g.controls = append(g.controls, f.control(name))
	}
	return g
}

// groups has every setting that the playground's bars do not.
func (f settingsForm) groups() []controlGroup {
	s := memory.New(f.settings).Settings
	summaryNote := f.ignoredNote(s.Summarizer, "the summary prompt")
	embedderNote := ""
	if f.models.EmbedderSpec() == "" {
		embedderNote = "To match by meaning, connect an embedder or start memplay with --embedder."
	}
	const summarySettings = "summarizer summary_limit note_limit summary_temperature summary_top_p summary_top_k summary_prompt"
	groups := []controlGroup{
		f.group("Prompt", "", "instructions format encoding counting"),
		f.group("Window", "", "evict prune_to reset_every"),
		f.group("Recall", embedderNote, "recall embedder retrieval"),
		f.group("Summary and notes", summaryNote, summarySettings),
		f.group("Replies", f.ignoredNote(s.Model), "max_reply temperature top_p top_k"),
		f.group("Prompt caching", "Only for the estimates of cost on Compare and Tune.", "cache_marks cache_life cache_min cache_step"),
	}
	tools := f.group("Tool calls", "", "clear clear_trigger clear_keep clear_by clear_over tool_schemas")
	if s.Preset != "" || s.ToolSchemas != "" || s.Clears() {
		groups = slices.Insert(groups, 0, tools)
	} else {
		groups = append(groups, tools)
	}
	if memory.StrategyNamed(s.Strategy).ByRules {
		const rules = "check trigger keep_by keep flush limit_share limit_instructions cut summary_reads"
		groups = slices.Insert(groups, 0, f.group("Rules", presetNote(s), rules))
	}
	return append(groups, f.layerGroups(groups)...)
}

func presetNote(s *memory.Settings) string {
	preset := memory.PresetNamed(s.Preset)
	if preset == nil {
		return ""
	}
	return "The preset was checked against " + preset.Library + " " + preset.Version + "."
}

// layerGroups gives each layer a group for those of its settings that have no place yet. A flag needs none, since it has a button.
func (f settingsForm) layerGroups(placed []controlGroup) (groups []controlGroup) {
	for _, layer := range memory.Layers {
		group := controlGroup{title: layer.Label}
		for _, field := range append([]memory.Field{layer.Switch}, layer.Options...) {
			isButton := field.Name == layer.Switch.Name && field.Control == memory.Switch
			if !isButton && !slices.ContainsFunc(placed, func(g controlGroup) bool { return g.has(field.Name) }) {
				group.controls = append(group.controls, f.control(field.Name))
			}
		}
		if group.controls != nil {
			groups = append(groups, group)
		}
	}
	return groups
}

func (g controlGroup) has(name string) bool {
	return slices.ContainsFunc(g.controls, func(c control) bool { return c.Name == name })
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
