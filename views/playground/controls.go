package playground

import (
	"cmp"
	"strconv"

	"memplay/memory"
	"memplay/memory/policy"
	"memplay/views/forms"
)

const drawerPrefix = "more-"

func (p Playground) form(idPrefix string) forms.Form {
	live := forms.LiveControl("hx-patch", p.path("/settings"))
	return forms.Form{
		Settings: p.Chat.Settings, Models: p.Models, IDPrefix: idPrefix, Live: live, Chat: p.Chat, OffersRecorded: p.Chat.IsRecording(),
	}
}

// slider is the strategy's main setting. Its range doubles until the whole chat fits.
type slider struct {
	forms.Control
	top int
}

func (p Playground) slider() (s slider, ok bool) {
	m := p.Chat.Memory
	knob := policy.Knob(*m.Settings)
	if knob == nil {
		return s, false
	}
	s = slider{Control: p.form("").Control(knob), top: 10}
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
func (s slider) position() string { return cmp.Or(s.Value, strconv.Itoa(s.top)) }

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

// layerToggles has those of the layers across chats, or those of the others.
func (p Playground) layerToggles(acrossChats bool) (toggles []toggle) {
	m := p.Chat.Memory
	for _, layer := range policy.Layers {
		if layer.Layer.IsAcrossChats != acrossChats {
			continue
		}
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
	return toggles
}

// toggles are those of the toolbar.
func (p Playground) toggles() []toggle {
	m, toggles := p.Chat.Memory, p.layerToggles(false)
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
