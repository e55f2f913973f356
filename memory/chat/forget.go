package chat

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
	"memplay/memory/policy/saved"
	"memplay/memory/text/prose"
)

// Place is one kind of place in which a phrase survives.
type Place struct {
	Name  string
	Count int
	// Example is the first text there that holds it.
	Example string
}

// latestPrompts bounds how many are built to be searched.
const latestPrompts = 100

// replacerFor checks a phrase that is to be forgotten.
func replacerFor(phrase string) (func(string) string, error) {
	const longest = 500
	if err := memory.CheckText(phrase); err != nil {
		return nil, err
	}
	if prose.Words(phrase) == nil || len(phrase) > longest {
		return nil, memory.InputError("type the word or the short phrase to forget")
	}
	if prose.ContainsPhrase(saved.Removed, prose.Fold(phrase)) {
		return nil, memory.InputError(saved.Removed + " only marks where something was")
	}
	return keepingJSON(prose.PhraseReplacer(phrase, saved.Removed)), nil
}

var jsonValue = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[\w.+-]+`)

// keepingJSON has reword leave JSON valid, as a provider demands of a call's arguments. A number that it changes becomes a string.
func keepingJSON(reword func(string) string) func(string) string {
	return func(text string) string {
		reworded := reword(text)
		if reworded == text || json.Valid([]byte(reworded)) || !json.Valid([]byte(text)) || !strings.ContainsAny(text, "{[") {
			return reworded
		}
		return jsonValue.ReplaceAllStringFunc(text, func(value string) string {
			if inner := strings.TrimSuffix(strings.TrimPrefix(value, `"`), `"`); reword(inner) != inner {
				return `"` + reword(inner) + `"`
			}
			return value
		})
	}
}

// PlacesOf lists where a chat holds a phrase, as whole words in any case.
func (c *Chat) PlacesOf(phrase string) (places []Place, err error) {
	without, err := replacerFor(phrase)
	if err != nil {
		return nil, err
	}
	look := func(name string, texts ...string) {
		i := slices.IndexFunc(texts, func(text string) bool { return without(text) != text })
		switch last := len(places) - 1; {
		case i < 0:
		case last >= 0 && places[last].Name == name:
			places[last].Count++
		default:
			places = append(places, Place{Name: name, Count: 1, Example: texts[i]})
		}
	}
	c.lookInMemory(look)
	c.lookInRecords(look)
	return places, nil
}

// lookInMemory goes through what a later prompt may hold.
func (c *Chat) lookInMemory(look func(place string, texts ...string)) {
	m := c.Memory
	for _, message := range m.Transcript {
		look("Messages", message.Readable())
	}
	for one := range policy.Memories(m).Current() {
		look("Saved memories", one.Text)
	}
	for one := range policy.Memories(m).Latest() {
		if !one.IsCurrent() {
			look("Memories that were changed or deleted", one.Text)
		}
	}
	look("The profile", m.Preview().Plan.Section(policy.PartProfile).Lines...)
	look("The summary", m.Summary.Text)
	for _, e := range policy.Entities(m) {
		look("Entity notes", e.Name+": "+e.Versions[0].Text)
	}
	look("The instructions", c.Settings.Instructions, c.Settings.SummaryPrompt)
	look("The tools' schemas", c.Settings.ToolSchemas)
}

// lookInRecords goes through what is only kept to be shown.
func (c *Chat) lookInRecords(look func(place string, texts ...string)) {
	for _, t := range c.History[max(0, len(c.History)-latestPrompts):] {
		p := t.Prompt()
		for piece := range p.Pieces() {
			if piece.Part != memory.PartInput && piece.Part != memory.PartWindow {
				look("Lines of memory in the latest prompts", piece.Text)
			}
		}
	}
	for _, charge := range c.Charges() {
		switch {
		case charge.Occasion == Undone && charge.Request != nil:
			look("Calls on the bill", charge.Output, charge.Request())
		case charge.Occasion != InTurn || charge.ForMemory():
			look("Calls on the bill", charge.Output+charge.Dropped)
		}
	}
	for _, index := range c.Memory.Transcript.CorrectedAt() {
		for _, correction := range c.Memory.Transcript[index].Corrections {
			look("Your edits", correction.Old, correction.New)
		}
	}
	for _, edit := range c.edits {
		look("Your edits", edit.Text, edit.Replaces)
	}
	for _, probe := range c.Probes {
		look("Tracked facts", strings.Join(slices.Concat([]string{probe.Question}, probe.Expect, probe.Forbid), " · "))
	}
	look("The title", c.Title)
}

// OthersWith lists the person's other stored chats, such as forks, whose messages hold a phrase. It leaves watched ones out.
func (s *Service) OthersWith(ctx context.Context, id, phrase string) (others []Head, err error) {
	heads, err := s.List(ctx)
	folded := prose.Fold(phrase)
	holds := func(m *conversation.Message) bool { return prose.ContainsPhrase(m.Folded(), folded) }
	for _, head := range heads {
		if head.ID == id || strings.HasPrefix(head.ID, WatchedPrefix) {
			continue
		}
		if other, unread := s.Get(ctx, head.ID); unread == nil && slices.ContainsFunc(other.Memory.Transcript, holds) {
			others = append(others, head)
		}
	}
	return others, err
}

// Forget removes a phrase from all that is stored of a chat, for good. A saved memory that holds it goes whole.
func (s *Service) Forget(ctx context.Context, id, phrase string) (*Chat, error) {
	without, err := replacerFor(phrase)
	if err != nil {
		return nil, err
	}
	return s.rewrite(ctx, id, func(*Chat) (rewriting, error) { return rewriting{reword: without}, nil })
}

// DeleteChat removes one of a person's chats for good, with all that was saved from it. They count from 1.
func (s *Service) DeleteChat(ctx context.Context, id string, number int) (*Chat, error) {
	return s.rewrite(ctx, id, func(c *Chat) (rewriting, error) {
		chats := c.Memory.Transcript.Chats()
		if number < 1 || number > len(chats) || chats[number-1].From == chats[number-1].To {
			return rewriting{}, memory.Invalid("there is no chat %d with messages; reload to see them as they are now", number)
		}
		return rewriting{gone: chats[number-1], reword: func(text string) string { return text }}, nil
	})
}
