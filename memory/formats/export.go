package formats

import (
	"io"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
)

// WriteJSON writes a scenario file from which Read gets s back, with these settings.
func (s *Scenario) WriteJSON(w io.Writer, settings memory.Settings) error {
	if slices.ContainsFunc(s.Transcript, func(m *conversation.Message) bool { return m.Sent != nil }) {
		settings = policy.WithoutRecording(settings) // a file cannot hold watched prompts whole
	}
	tools := json.RawMessage(settings.ToolSchemas)
	settings.ToolSchemas = "" // they stand beside the messages, as in other programs' files
	messages, chats := s.Transcript.Saved(), []savedChat(nil)
	if s.Transcript.HasChats() {
		messages, chats = nil, savedChats(s.Transcript)
	}
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	return out.Encode(struct {
		Title    string                      `json:"title"`
		Settings memory.Settings             `json:"settings"`
		Messages []conversation.SavedMessage `json:"messages,omitzero"`
		Chats    []savedChat                 `json:"chats,omitzero"`
		Tools    json.RawMessage             `json:"tools,omitempty"`
		Probes   []Probe                     `json:"probes"`
		Edit     *memory.Edit                `json:"summary_edit,omitempty"`
		Answers  []Answer                    `json:"answers,omitempty"`
	}{
		Title:    s.Title,
		Settings: settings,
		Messages: messages,
		Chats:    chats,
		Tools:    tools,
		Probes:   append([]Probe{}, s.Probes...),
		Edit:     s.Edit,
		Answers:  s.Answers,
	})
}
