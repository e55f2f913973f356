package memory

var summaryOnly = Strategy{
	Name:        "summary",
	Label:       "Summary only",
	Explanation: "Rewrites one summary after every turn and sends only that. Each turn costs a second call.",
	Summarizes:  true,
	windowStart: keepNothing,
	reason:      func(Memory) string { return "This strategy keeps no message word for word" },
}
