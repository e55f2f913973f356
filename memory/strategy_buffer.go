package memory

var buffer = Strategy{
	Name:        "buffer",
	Label:       "Full history",
	Explanation: "Sends every message again on every turn. Nothing is lost, and each prompt costs more than the last.",
	windowStart: func(m Memory) int { return m.WindowStart },
	reason:      func(Memory) string { return "Full history has no limit" },
}
