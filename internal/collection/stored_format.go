package collection

import (
	"memplay/memory"
	"memplay/memory/transcript"
)

// A collection is stored as a chat is, as a head and a log. The JSON of these types is part of the stored format.

// entry is one of the log's. The first has the survey, and then there is one for each conversation, and one for each paid sweep.
type entry struct {
	Survey       *Survey             `json:"survey,omitempty"`
	Conversation *storedConversation `json:"conversation,omitempty"`
	Spent        *Spent              `json:"spent,omitempty"`
}

// Spent is some calls to real models, with their tokens by our count.
type Spent struct {
	Calls  int `json:"calls"`
	Tokens int `json:"tokens"`
}

type storedConversation struct {
	Title        string                  `json:"title,omitempty"`
	Instructions string                  `json:"instructions,omitempty"`
	ToolSchemas  string                  `json:"tool_schemas,omitempty"`
	Turns        [][]memory.SavedMessage `json:"turns"`
	Sources      []int                   `json:"sources"`
	Probes       []transcript.Probe      `json:"probes,omitempty"`
	Edit         *memory.Edit            `json:"summary_edit,omitempty"`
}

func asStored(s *transcript.Scenario) *storedConversation {
	own := s.Settings(memory.Settings{})
	stored := &storedConversation{
		Title: s.Title, Instructions: own.Instructions, ToolSchemas: own.ToolSchemas, Sources: s.Sources, Probes: s.Probes, Edit: s.Edit,
	}
	for turn := 1; turn <= s.Transcript.Turns(); turn++ {
		stored.Turns = append(stored.Turns, memory.Transcript(s.Transcript.Turn(turn)).Saved())
	}
	return stored
}

func (c *storedConversation) scenario() *transcript.Scenario {
	s := &transcript.Scenario{
		Title: c.Title, Instructions: c.Instructions, ToolSchemas: c.ToolSchemas, Sources: c.Sources, Probes: c.Probes, Edit: c.Edit,
	}
	for _, turn := range c.Turns {
		messages := make([]*memory.Message, len(turn))
		for i, m := range turn {
			messages[i] = m.Message()
		}
		s.Transcript = s.Transcript.AppendTurn(messages...)
	}
	return s
}
