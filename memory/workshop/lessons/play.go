package lessons

import (
	"slices"
	"strings"
	"sync"

	"memplay/memory/conversation"
)

// playTools is the one value of Scene.Play.
const playTools = "tools"

// recording is a conversation that a scene can play.
type recording struct {
	// settings are those that its prompts need, whatever the memory.
	settings Changes
	turns    [][]conversation.ChatMessage
}

var toolRecording = sync.OnceValues(func() (recording, error) {
	s, err := ToolExample()
	if err != nil {
		return recording{}, err
	}
	r := recording{settings: Changes{"instructions": s.Instructions, "tool_schemas": s.ToolSchemas}}
	for turn := range s.Transcript.Turns() {
		r.turns = append(r.turns, conversation.Transcript(s.Transcript.Turn(turn+1)).Messages())
	}
	return r, nil
})

// recording is empty for a scene that plays none.
func (s Scene) recording() recording {
	if s.Play != playTools {
		return recording{}
	}
	r, _ := toolRecording() // the lesson's check has reported any error
	return r
}

// ScriptedTurns counts the turns of Play and Script together.
func (s Scene) ScriptedTurns() int { return len(s.turns()) }

// turns lists the messages of each of those.
func (s Scene) turns() [][]conversation.ChatMessage {
	turns := slices.Clone(s.recording().turns)
	for _, x := range s.Script {
		turns = append(turns, []conversation.ChatMessage{
			{Role: conversation.User, Content: strings.TrimSpace(x.User)}, {Role: conversation.Assistant, Content: strings.TrimSpace(x.AI)},
		})
	}
	return turns
}
