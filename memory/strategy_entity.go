package memory

var entity = Strategy{
	Name:        "entity",
	Label:       "Entity notes",
	Explanation: "Keeps the last k exchanges, and notes on the people and things named.",
	Settings:    window.Settings,
	TakesNotes:  true,
	windowStart: window.windowStart,
	reason:      window.reason,
}
