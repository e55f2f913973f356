package views

import (
	"slices"
	"strconv"
	"strings"

	"memplay/memory"
	"memplay/memory/model"
)

// control is one setting as a form shows it.
type control struct {
	memory.Field
	id, value string
	url       string // where a new value goes
	unused    bool   // by the chosen strategy
}

func (p Playground) control(idPrefix, name string) control {
	field, _ := memory.FieldNamed(name)
	c := control{Field: field, id: idPrefix + name, value: field.Get(p.Chat.Settings), url: p.path("/settings")}
	if field.Control == memory.ModelSpec {
		c.Choices = p.modelChoices(name, c.value)
	}
	shapesWindow := func(s *memory.Strategy) bool { return slices.Contains(s.Settings, name) }
	c.unused = slices.ContainsFunc(memory.Strategies, shapesWindow) && !shapesWindow(p.Chat.Memory.Strategy()) ||
		name == "recall" && p.Chat.Memory.Strategy().Recalls
	return c
}

func (p Playground) modelChoices(setting, chosen string) (choices []memory.Choice) {
	specs := p.Models.Specs()
	switch setting {
	case "summarizer":
		choices = []memory.Choice{{Label: "The model that replies"}}
	case "embedder":
		choices, specs = []memory.Choice{{Label: "None"}}, strings.Fields(p.Models.EmbedderSpec())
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
	names := m.Strategy().Settings
	if len(names) == 0 {
		return s, false
	}
	s = slider{control: p.control("", names[0]), top: 500}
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

// defaultRecall is the budget that the toggle starts with.
const defaultRecall = "150"

func (p Playground) toggles() []toggle {
	m := p.Chat.Memory
	recall := toggle{"recall", "Recall", "Add the past exchanges most like the new message", m.Recalls(), m.Strategy().Recalls, defaultRecall}
	if recall.on {
		recall.next = "0"
	}
	flag := func(name string, on, builtIn bool) toggle {
		field, _ := memory.FieldNamed(name)
		return toggle{name, field.Label, field.Help, on, builtIn, strconv.FormatBool(!on)}
	}
	return []toggle{recall, flag("entities", m.TakesNotes(), m.Strategy().TakesNotes), flag("agent", m.Settings.Agent, false)}
}

type controlGroup struct {
	title, note string
	controls    []control
}

func (p Playground) controlGroups() []controlGroup {
	group := func(title, note, names string) controlGroup {
		g := controlGroup{title: title, note: note}
		for name := range strings.FieldsSeq(names) {
			g.controls = append(g.controls, p.control("more-", name))
		}
		return g
	}
	s := p.Chat.Memory.Settings
	summaryNote := p.ignoredNote(s.Summarizer, "the summary prompt")
	embedderNote := ""
	if p.Models.EmbedderSpec() == "" {
		embedderNote = "Start memplay with --embedder to match by meaning."
	}
	return []controlGroup{
		group("Window", "", "evict prune_to reset_every"),
		group("Recall", embedderNote, "recall embedder retrieval"),
		group("Summary and notes", summaryNote, "summarizer summary_limit note_limit summary_temperature summary_top_p summary_top_k summary_prompt"),
		group("Prompt", "", "format encoding counting instructions"),
		group("Replies", p.ignoredNote(s.Model), "max_reply temperature top_p top_k"),
	}
}

// ignoredNote says which settings have no effect on a model. The built-in one ignores more.
func (p Playground) ignoredNote(spec string, alsoByBuiltin ...string) string {
	ignored := p.Models.Ignored(spec)
	if spec == memory.Builtin {
		ignored = slices.Concat(ignored, alsoByBuiltin)
	}
	if len(ignored) == 0 {
		return ""
	}
	return "No effect on " + model.Label(spec) + ": " + strings.Join(ignored, ", ") + "."
}
