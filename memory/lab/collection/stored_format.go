package collection

import (
	"bytes"
	"encoding/json"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/formats/recording"
)

// A collection is stored as a chat is, as a head and a log. The JSON of these types is part of the stored format.

// entry is one of the log's. The first has the survey, and then there is one for each conversation, and then those of paid calls.
type entry struct {
	Survey       *Survey             `json:"survey,omitempty"`
	Conversation *storedConversation `json:"conversation,omitempty"`
	Spent        *CallTotals         `json:"spent,omitempty"`
}

// piece is a part of the JSON of an entry that is too large for one write to Cassandra.
type piece struct {
	Bytes  []byte `json:"piece"`
	IsLast bool   `json:"last,omitempty"`
}

const (
	largestPiece = 3 << 20
	pieceStart   = `{"piece":`
)

func (e entry) inPieces() (log []json.RawMessage, err error) {
	whole, err := json.Marshal(e)
	if len(whole) <= largestPiece {
		return []json.RawMessage{whole}, err
	}
	for from := 0; from < len(whole); from += largestPiece {
		to := min(len(whole), from+largestPiece)
		encoded, _ := json.Marshal(piece{Bytes: whole[from:to], IsLast: to == len(whole)}) // bytes always encode
		log = append(log, encoded)
	}
	return log, nil
}

// wholeEntries puts the pieces in a log together.
func wholeEntries(log []json.RawMessage) (entries []json.RawMessage, err error) {
	var whole []byte
	for _, stored := range log {
		if !bytes.HasPrefix(stored, []byte(pieceStart)) {
			entries = append(entries, stored)
			continue
		}
		var next piece
		if err := json.Unmarshal(stored, &next); err != nil {
			return nil, err
		}
		whole = append(whole, next.Bytes...)
		if next.IsLast {
			entries, whole = append(entries, whole), nil
		}
	}
	return entries, nil
}

// CallTotals is some calls to real models, with their tokens by our count.
type CallTotals struct {
	Calls  int `json:"calls"`
	Tokens int `json:"tokens"`
}

type storedConversation struct {
	Title        string                        `json:"title,omitempty"`
	Instructions string                        `json:"instructions,omitempty"`
	ToolSchemas  string                        `json:"tool_schemas,omitempty"`
	Turns        [][]conversation.SavedMessage `json:"turns"`
	Sources      []int                         `json:"sources"`
	Probes       []formats.Probe               `json:"probes,omitempty"`
	Edit         *memory.Edit                  `json:"summary_edit,omitempty"`
	// Watched takes the place of Turns if every call is known.
	Watched []*recording.Entry `json:"watched,omitempty"`
}

func asStored(s *formats.Scenario) *storedConversation {
	own := s.Settings(memory.Settings{})
	stored := &storedConversation{
		Title: s.Title, Instructions: own.Instructions, ToolSchemas: own.ToolSchemas, Sources: s.Sources, Probes: s.Probes, Edit: s.Edit,
	}
	if s.Watched != nil {
		stored.Watched = s.Watched.Entries
		return stored
	}
	for turn := 1; turn <= s.Transcript.Turns(); turn++ {
		stored.Turns = append(stored.Turns, conversation.Transcript(s.Transcript.Turn(turn)).Saved())
	}
	return stored
}

func (c *storedConversation) scenario() (s *formats.Scenario, err error) {
	s = &formats.Scenario{
		Title: c.Title, Instructions: c.Instructions, ToolSchemas: c.ToolSchemas, Sources: c.Sources, Probes: c.Probes, Edit: c.Edit,
	}
	for _, turn := range c.Turns {
		messages := make([]*conversation.Message, len(turn))
		for i, m := range turn {
			messages[i] = m.Message()
		}
		s.Transcript = s.Transcript.Append(messages...)
	}
	if c.Watched != nil {
		if s.Watched, err = recording.Of(c.Watched); err != nil {
			return nil, err
		}
		s.Transcript = s.Watched.Transcript
	}
	return s, nil
}
