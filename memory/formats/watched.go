package formats

import (
	"io"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
	"memplay/memory/formats/recording"
)

// WriteWatched writes a watched conversation as one line: a scenario that any program can read, and beside that every call as it was stored.
func (s *Scenario) WriteWatched(w io.Writer) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	return out.Encode(struct {
		Title    string                      `json:"title"`
		System   string                      `json:"system,omitempty"`
		Messages []conversation.SavedMessage `json:"messages"`
		Tools    json.RawMessage             `json:"tools,omitempty"`
		Probes   []Probe                     `json:"probes,omitempty"`
		Calls    []*recording.Entry          `json:"watched_calls"`
	}{Title: s.Title, System: s.Instructions, Messages: s.Transcript.Saved(), Tools: json.RawMessage(s.ToolSchemas), Probes: s.Probes, Calls: s.Watched.Entries})
}

// takeWatched gives the scenario the conversation that some calls make, unless the file's messages have been edited.
// It returns the index that each of those messages then has.
func (s *Scenario) takeWatched(calls json.RawMessage, places []int) []int {
	var (
		entries []*recording.Entry
		watched *recording.Recording
	)
	err := json.Unmarshal(calls, &entries)
	if err == nil {
		watched, err = recording.Of(entries)
	}
	if err != nil || len(watched.Transcript) != len(places) || withoutSpaces(watched.Transcript) != withoutSpaces(s.Transcript) {
		s.Notices = append(s.Notices, `Skipped "watched_calls", which do not fit the messages, so the prompts are not quite as they were sent.`)
		return places
	}
	s.Watched, s.Transcript, s.Sources = watched, watched.Transcript, make([]int, len(places))
	for i := range s.Sources {
		s.Sources[i] = i
	}
	return s.Sources
}

func withoutSpaces(t conversation.Transcript) string {
	var text strings.Builder
	for _, m := range t {
		for word := range strings.FieldsSeq(m.Readable()) {
			text.WriteString(word)
		}
	}
	return text.String()
}
