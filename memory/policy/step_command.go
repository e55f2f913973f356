package policy

import (
	"context"

	"memplay/memory"
	"memplay/memory/conversation"
)

// asCommand sends what the user's own program has answered. Where that was not asked, as for a preview,
// the prompt is its last one with the messages since.
var asCommand = Step{
	Step: memory.Step{
		Name: memory.AsCommand,
		BeforeRequest: func(_ context.Context, _ memory.Roles, m memory.Memory, _ *conversation.Message) (memory.Memory, *memory.Update) {
			if sent := m.Prepared[m.Transcript.Digest()]; sent != nil {
				start := sent.Start()
				m.State = memory.State{Sent: sent, Bounds: memory.Bounds{SummaryStart: start, PendingStart: start, WindowStart: start}}
			}
			return m, nil
		},
	},
	Reason: func(memory.Memory) string { return "Your command chose what to send" },
}

// CommandStrategy is on offer only if a flag has named a command.
var CommandStrategy = &Strategy{
	Name: memory.AsCommand, Label: "Your command", steps: []*Step{&asCommand}, asApplication: true,
	Explanation: "Sends whatever the program that --memory-command names makes of the messages.",
}
