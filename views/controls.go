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
}

const drawerPrefix = "more-"

func (p Playground) form(idPrefix string) settingsForm {
	live := liveControl("hx-patch", p.path("/settings"))
	return settingsForm{settings: p.Chat.Settings, models: p.Models, idPrefix: idPrefix, live: live, chat: p.Chat}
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
	chosen := memory.StrategyNamed(f.settings.Strategy)
	shapesWindow := func(s *memory.Strategy) bool { return slices.Contains(s.Settings, name) }
	c.unused = slices.ContainsFunc(memory.Strategies, shapesWindow) && !shapesWindow(chosen) || name == "recall" && chosen.Recalls
	return c
}

func (f settingsForm) modelChoices(setting, chosen string) (choices []memory.Choice) {
	specs := f.models.Specs()
	switch setting {
	case "summarizer":
		choices = []memory.Choice{{Label: "The model that replies"}}
	case "embedder":
		choices, specs = []memory.Choice{{Label: "None"}}, strings.Fields(f.models.EmbedderSpec())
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
	if m.Strategy().Knob() == "" {
		return s, false
	}
	s = slider{control: p.form("").control(m.Strategy().Knob()), top: 500}
	needed := max(m.Settings.Limit, m.SizeFrom(0))
	if s.Name == "k" {
		s.top, needed = 10, max(m.Settings.K, m.Transcript.Turns())
	}
	for s.top < needed {
		s.top *= 2
	}
	s.top = min(s.top, s.Max)
	return s, true
}

// toggle is a layer that can be added to any strategy.
type toggle struct {
	name, label, help string
	on, builtIn       bool   // a strategy may have the layer built in
	next              string // the value that a click sends
}

// defaultRecall is the budget that the toggle starts with, in a chat that has had none.
const defaultRecall = 150

func (p Playground) toggles() []toggle {
	m := p.Chat.Memory
	recall := toggle{
		name: "recall", label: "Recall", help: "Add the past exchanges most like the new message",
		on: m.Recalls(), builtIn: m.Strategy().Recalls, next: strconv.Itoa(cmp.Or(p.Chat.LastRecall, defaultRecall)),
	}
	if recall.on {
		recall.next = "0"
	}
	flag := func(name string, on, builtIn bool) toggle {
		field, _ := memory.FieldNamed(name)
		return toggle{name: name, label: field.Label, help: field.Help, on: on, builtIn: builtIn, next: strconv.FormatBool(!on)}
	}
	return []toggle{recall, flag("entities", m.TakesNotes(), m.Strategy().TakesNotes), flag("agent", m.Settings.Agent, false)}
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
		embedderNote = "Start memplay with --embedder to match by meaning."
	}
	return []controlGroup{
		f.group("Prompt", "", "instructions format encoding counting"),
		f.group("Window", "", "evict prune_to reset_every"),
		f.group("Recall", embedderNote, "recall embedder retrieval"),
		f.group(
			"Summary and notes",
			summaryNote,
			"summarizer summary_limit note_limit summary_temperature summary_top_p summary_top_k summary_prompt",
		),
		f.group("Replies", f.ignoredNote(s.Model), "max_reply temperature top_p top_k"),
		f.group("Prompt caching", "Only for the estimates of cost on Compare and Tune.", "cache_min cache_step"),
	}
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
