package sheets

import (
	"errors"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"memplay/memory/chat"
	"memplay/memory/chat/connect"
	"memplay/memory/cost"
	"memplay/memory/model"
	"memplay/memory/model/modeltable"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/ui"
)

// Connection is what the sheet that connects real models is drawn from.
type Connection struct {
	Chat       *chat.Chat
	Models     *model.Catalog
	Sources    []model.Source
	Listings   []connect.Listing
	Choice     chat.ModelChoice
	InWorkshop bool
	// ForEmbedder is true if the person came for an embedder alone.
	ForEmbedder bool
}

// ForEmbedder is the query that opens the sheet for an embedder.
const ForEmbedder = "?for=embedder"

func (v Connection) path(rest string) string {
	if v.ForEmbedder {
		rest += ForEmbedder
	}
	return ui.ChatURL(v.Chat.ID) + "/connect" + rest
}

func (v Connection) heading() string {
	if v.ForEmbedder {
		return "Add an embedder"
	}
	return "Use a real model"
}

// missing names the chat's models that the server does not have, or is empty.
func (v Connection) missing() string { return strings.Join(v.Models.Missing(v.Chat.Settings), " and ") }

// localTargets names what the search of this machine contacts.
func (v Connection) localTargets() string {
	var targets []string
	for _, s := range v.Sources {
		if s.IsLocal() {
			targets = append(targets, s.Label()+" ("+s.Address()+")")
		}
	}
	return strings.Join(targets, ", ")
}

func (v Connection) providerChoices() (choices []policy.Choice) {
	for _, s := range v.Sources {
		label := s.Label() + " (" + s.Address() + ")"
		if !s.LacksKey() {
			label += ", key optional"
		}
		if !s.IsLocal() {
			choices = append(choices, policy.Choice{Value: s.Name(), Label: label})
		}
	}
	return choices
}

func (v Connection) listingsOf(local bool) []connect.Listing {
	return slices.DeleteFunc(slices.Clone(v.Listings), func(l connect.Listing) bool { return l.Source.IsLocal() != local })
}

// noLocalServer reports whether this machine has been searched, and nothing answered.
func (v Connection) noLocalServer() bool {
	local := v.listingsOf(true)
	return len(local) > 0 && !slices.ContainsFunc(local, func(l connect.Listing) bool { return l.Err == nil })
}

func listingOutcome(l connect.Listing) string {
	switch {
	case errors.Is(l.Err, model.ErrNotRunning):
		return l.Source.Label() + " did not answer."
	case l.Err != nil:
		return ui.Sentence(l.Err.Error())
	case len(l.Models) == 0:
		return l.Source.Label() + " answered, and has no models yet."
	}
	return l.Source.Label() + " has " + prose.Count(len(l.Models), "model") + "."
}

// choices lists the models of one kind: those that were found, and then any others that the server offers.
func (v Connection) choices(embeds bool) (choices []policy.Choice) {
	for _, l := range v.Listings {
		for _, m := range l.Models {
			if m.Embeds == embeds {
				choices = append(choices, policy.Choice{Value: m.Spec, Label: foundLabel(m)})
			}
		}
	}
	offered := v.Models.Specs()
	if embeds {
		offered = v.Models.EmbedderSpecs()
	}
	for _, spec := range offered {
		if !slices.ContainsFunc(choices, func(c policy.Choice) bool { return c.Value == spec }) {
			choices = append(choices, policy.Choice{Value: spec, Label: model.Label(spec)})
		}
	}
	return choices
}

// needsDownload reports whether a listing lacks a chat model, or an embedder that the chat could use.
func (v Connection) needsDownload(l connect.Listing) bool {
	has := func(embeds bool) bool {
		return slices.ContainsFunc(l.Models, func(m model.Found) bool { return m.Embeds == embeds })
	}
	return !has(false) || policy.Recalls(v.Chat.Memory) && !has(true)
}

// hasChoice reports whether there is any model to choose but the built-in one.
func (v Connection) hasChoice() bool { return len(v.choices(false))+len(v.choices(true)) > 1 }

func foundLabel(m model.Found) string {
	label := m.Spec
	if m.Context > 0 {
		label += " · context " + prose.Number(m.Context)
	}
	if price, listed := cost.Listed(m.Spec); listed {
		label += " · " + priceLabel(price)
	}
	if row, _ := modeltable.Of(m.Spec); row.Ends != "" {
		label += " · ends " + row.Ends
	}
	return label
}

// roomNote says who else can spend on a connected model, or is empty.
func (v Connection) roomNote() string {
	if !v.InWorkshop {
		return ""
	}
	return "Every participant can then choose these models, within any budgets on the Room page."
}

func pullProgress(job, name string, p model.PullProgress) ui.Progress {
	const kilobyte = 1000 // so that the bar's numbers fit an int of 32 bits
	text := "Downloading " + name + "…"
	if p.Total > 0 {
		text = name + ": " + humanize.Bytes(uint64(p.Completed)) + " of " + humanize.Bytes(uint64(p.Total))
	}
	return ui.Progress{Job: job, Text: text, Done: int(p.Completed / kilobyte), Total: int(p.Total / kilobyte), StopLabel: "Cancel"}
}
