package memory

var buffer = Strategy{
	Name:        "buffer",
	Label:       "Full history",
	Explanation: "Sends every message on every turn. Nothing is lost, and the cost grows.",
	windowStart: func(m Memory) int { return m.WindowStart },
	reason:      func(Memory) string { return "Full history has no limit" },
}
