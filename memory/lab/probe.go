package lab

import (
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/prose"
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
	Warning      string `json:"warning,omitempty"`
}

// holdings is the text of a prompt's memory parts, without their labels, folded for matching.
type holdings struct {
	prompt   memory.Prompt
	recalled []int
	texts    []heldText
}

type heldText struct {
	part memory.Part
	text string
}

// holdingsOf has what every probe's prompt holds, the newest first.
func holdingsOf(m memory.Memory) (h holdings) {
	for i := len(m.Transcript) - 1; i >= m.PendingStart; i-- {
		h.texts = append(h.texts, heldText{m.PartOf(i), prose.Fold(m.Transcript[i].Content)})
	}
	h.texts = append(h.texts, heldText{memory.PartSummary, prose.Fold(m.Summary.Text)})
	return h
}

// with adds what one probe's question brings into its prompt.
func (h holdings) with(p memory.Prompt) holdings {
	h.prompt, h.recalled, h.texts = p, p.Recall.Recalled(), slices.Clip(h.texts)
	for _, i := range h.recalled {
		h.texts = append(h.texts, heldText{memory.PartRecall, prose.Fold(p.Memory.Transcript[i].Content)})
	}
	for _, note := range p.Notes {
		h.texts = append(h.texts, heldText{memory.PartNotes, prose.Fold(note.Name + ": " + note.Text)})
	}
	return h
}

const lost memory.Part = ""

func (h holdings) check(p transcript.Probe) ProbeResult {
	result := ProbeResult{Question: p.Question, PromptTokens: h.prompt.Parts.Total(), Warning: h.prompt.Recall.Warning()}
	var parts []memory.Part
	for _, phrase := range p.Expect {
		parts = append(parts, h.partWith(prose.Fold(phrase), memory.PartOrder...))
	}
	for _, index := range p.Evidence {
		parts = append(parts, h.partWithMessage(index))
	}
	if result.Kept = !slices.Contains(parts, lost); result.Kept {
		var names []string
		for _, part := range memory.PartOrder {
			if slices.Contains(parts, part) {
				names = append(names, string(part))
			}
		}
		result.Where = strings.Join(names, "+")
	}
	return result
}

func (h holdings) partWith(phrase string, among ...memory.Part) memory.Part {
	for _, held := range h.texts {
		if slices.Contains(among, held.part) && prose.ContainsPhrase(held.text, phrase) {
			return held.part
		}
	}
	return lost
}

// partWithMessage counts a summary or a note only if it quotes all of the message.
func (h holdings) partWithMessage(index int) memory.Part {
	m := h.prompt.Memory
	switch {
	case index >= m.PendingStart:
		return m.PartOf(index)
	case slices.Contains(h.recalled, index):
		return memory.PartRecall
	case strings.TrimSpace(m.Transcript[index].Content) == "":
		return lost
	}
	return h.partWith(prose.Fold(m.Transcript[index].Content), memory.PartSummary, memory.PartNotes)
}
