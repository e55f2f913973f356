package cost

import (
	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/tokens"
)

// setupBlocks has the instructions and the schemas of one request. Either is empty if it is the conversation's own.
type setupBlocks struct{ instructions, schemas memory.Block }

// setupBlocksOf counts them once for all policies, by the index of the answer.
func setupBlocksOf(r Recording, encoding tokens.Encoding) map[int]setupBlocks {
	blocks := map[int]setupBlocks{}
	for answer, own := range r.Transcript.Setups(conversation.Setup{Instructions: r.Instructions, Tools: r.ToolSchemas}) {
		var b setupBlocks
		if own.Instructions != r.Instructions {
			b.instructions = memory.TextBlock(memory.PartInstructions, own.Instructions, encoding)
		}
		if own.Tools != r.ToolSchemas {
			b.schemas = memory.TextBlock(memory.PartSchemas, own.Tools, encoding)
		}
		blocks[answer] = b
	}
	return blocks
}

// layoutOf gives a prompt the instructions and tools that the application sent at that point, since no memory policy
// would take a clock out of them. Instructions or tools that the settings have replaced stay as they are.
func (m *Meter) layoutOf(prompt *memory.Prompt) memory.Layout {
	c, l := m.calibration, prompt.Layout()
	own, hasChanged := c.setups[prompt.Answer()]
	if !hasChanged || prompt.Plan.IsVerbatim {
		return l
	}
	for i, run := range l.Runs {
		switch part := run.Block.Part; {
		case part == own.instructions.Part && part != "" && m.settings.Instructions == c.Instructions:
			l.Runs[i].Block = own.instructions
			l.Runs[i].Block.Tokens += run.Block.Tokens - c.instructionTokens // the envelope of the system message
		case part == own.schemas.Part && part != "" && m.settings.ToolSchemas == c.ToolSchemas:
			l.Runs[i].Block = own.schemas
		}
	}
	return l
}
