package lab

import (
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/transcript"
)

// ProbeResult says whether memory still holds what a question needs.
type ProbeResult struct {
	Question string `json:"question"`
	Kept     bool   `json:"kept"`
	// Where names the parts that hold it, joined by "+". It is empty if the probe is lost.
	Where        string `json:"where"`
	PromptTokens int    `json:"prompt_tokens"`
	Answer       string `json:"answer,omitempty"`
}

// holdings is the text of a prompt's memory parts, without their labels, folded for matching.
type holdings struct {
	memory memory.Memory
	texts  []heldText // newest first
}

type heldText struct {
	place memory.Place
	text  string
}

func holdingsOf(m memory.Memory) holdings {
	h := holdings{memory: m}
	for i := len(m.Transcript) - 1; i >= m.PendingStart; i-- {
		h.texts = append(h.texts, heldText{m.Place(i), fold(m.Transcript[i].Content)})
	}
	h.texts = append(h.texts, heldText{memory.Summarized, fold(m.Summary.Text)})
	return h
}

func (h holdings) check(p transcript.Probe) ProbeResult {
	result := ProbeResult{Question: p.Question}
	result.PromptTokens = h.memory.Prompt(memory.NewMessage(memory.User, p.Question)).Parts.Total()

	var places []memory.Place
	for _, phrase := range p.Expect {
		places = append(places, h.placeOfPhrase(fold(phrase)))
	}
	for _, index := range p.Evidence {
		places = append(places, h.placeOfMessage(index))
	}
	if result.Kept = !slices.Contains(places, memory.Forgotten); result.Kept {
		var names []string
		for _, place := range []memory.Place{memory.Summarized, memory.Pending, memory.InWindow} {
			if slices.Contains(places, place) {
				names = append(names, string(place))
			}
		}
		result.Where = strings.Join(names, "+")
	}
	return result
}

func (h holdings) placeOfPhrase(phrase string) memory.Place {
	for _, held := range h.texts {
		if containsPhrase(held.text, phrase) {
			return held.place
		}
	}
	return memory.Forgotten
}

// placeOfMessage counts a summarised message only if the summary quotes all of it.
func (h holdings) placeOfMessage(index int) memory.Place {
	place, summary := h.memory.Place(index), h.texts[len(h.texts)-1].text
	if place == memory.Summarized && !containsPhrase(summary, fold(h.memory.Transcript[index].Content)) {
		return memory.Forgotten
	}
	return place
}
