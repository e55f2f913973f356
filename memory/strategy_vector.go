package memory

var vector = Strategy{
	Name:        "vector",
	Label:       "Recall by similarity",
	Explanation: "Sends the past exchanges most like the new message, as many as fit the token limit.",
	Settings:    []string{"limit"},
	Recalls:     true,
	windowStart: keepNothing,
	reason:      func(Memory) string { return "This strategy keeps no window" },
}
