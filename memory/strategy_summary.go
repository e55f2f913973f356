package memory

var summaryOnly = Strategy{
	Name:        "summary",
	Label:       "Summary only",
	Explanation: "Sends only a summary, which a second call rewrites after every turn.",
	Summarizes:  true,
	windowStart: keepNothing,
	reason:      func(Memory) string { return "This strategy keeps no message word for word" },
}
