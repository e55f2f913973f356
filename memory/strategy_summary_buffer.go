package memory

var summaryBuffer = Strategy{
	Name:        "summary-buffer",
	Label:       "Summary + recent window",
	Explanation: "Keeps the newest messages word for word and folds older ones into a summary.",
	Settings:    token.Settings,
	Summarizes:  true,
	windowStart: keepWithinLimit,
	reason:      limitReason,
}
