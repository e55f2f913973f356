package memory

var none = Strategy{
	Name:        "none",
	Label:       "No memory",
	Explanation: "Sends the new message alone. A model by itself remembers nothing.",
	Niche:       true,
	windowStart: keepNothing,
	reason:      func(Memory) string { return "This strategy keeps nothing" },
}

func keepNothing(m Memory) int { return len(m.Transcript) }
