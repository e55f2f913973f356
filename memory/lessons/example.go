package lessons

import (
	"bytes"
	_ "embed" // for the examples

	"memplay/memory/transcript"
)

//go:embed example.json
var example []byte

// Example returns the conversation that an empty chat offers to play.
// Its replies are scripted, and its probes are for the chat's model to answer.
func Example() (*transcript.Scenario, error) {
	return transcript.Read(bytes.NewReader(example), 0)
}

//go:embed tools.json
var toolExample []byte

// ToolExample returns an invented conversation with tool calls, which the import form offers and a scene can play.
func ToolExample() (*transcript.Scenario, error) {
	return transcript.Read(bytes.NewReader(toolExample), 0)
}
