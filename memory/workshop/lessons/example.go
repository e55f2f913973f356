package lessons

import (
	"bytes"
	_ "embed" // for the examples

	"memplay/memory/formats"
)

//go:embed example.json
var example []byte

// Example returns the conversation that an empty chat offers to play.
// Its replies are scripted, and its probes are for the chat's model to answer.
func Example() (*formats.Scenario, error) {
	return formats.Read(bytes.NewReader(example), 0, formats.UsualLimits)
}

//go:embed tools.json
var toolExample []byte

// ToolExample returns an invented conversation with tool calls, which the import form offers and a scene can play.
func ToolExample() (*formats.Scenario, error) {
	return formats.Read(bytes.NewReader(toolExample), 0, formats.UsualLimits)
}
