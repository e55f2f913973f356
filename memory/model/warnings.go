package model

import (
	"fmt"
	"slices"
	"time"

	"memplay/memory"
	"memplay/memory/model/modeltable"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

const (
	// endNotice is how long before a model's end date its users are told.
	endNotice = 90 * 24 * time.Hour
	// nearlyFull is the percentage of a context from which a prompt is warned of. It allows for a vocabulary other than ours.
	nearlyFull = 80
)

// Warnings says which of the settings' models are near their end dates, and whether a prompt is near the replying model's context size.
// The built-in model counts as the one that it is priced as.
func (c *Catalog) Warnings(s memory.Settings, promptTokens int, now time.Time) (warnings []string) {
	if s.IsCommand() && !c.OffersCommand() {
		warnings = append(warnings, "This chat used a memory command, and none is running. Start memplay with --memory-command, or choose another strategy.")
	}
	for _, spec := range policy.Models(policy.New(s)) {
		if warning := endWarning(s.PricedAs(spec), now); warning != "" && !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	if warning := c.contextWarning(s.PricedAs(s.Model), promptTokens); warning != "" {
		warnings = append(warnings, warning)
	}
	return warnings
}

func endWarning(spec string, now time.Time) string {
	switch row, _ := modeltable.Of(spec); {
	case row.EndsBy(now):
		return fmt.Sprintf("%s is listed as withdrawn since %s, so choose a newer model.", spec, row.Ends)
	case row.EndsBy(now.Add(endNotice)):
		return fmt.Sprintf("%s is listed to be withdrawn on %s, so choose a newer model before then.", spec, row.Ends)
	}
	return ""
}

func (c *Catalog) contextWarning(spec string, promptTokens int) string {
	size := c.contextSize(spec)
	if size == 0 || promptTokens*100 < size*nearlyFull {
		return ""
	}
	nearness, outcome := "near", "may refuse or cut a prompt that does not fit"
	if promptTokens > size {
		nearness = "over"
	}
	if provider, _ := splitSpec(spec); provider == ollamaName {
		outcome = "silently drops the oldest messages that do not fit"
	}
	return fmt.Sprintf("A prompt of about %s is %s the %s that %s can read. Its server %s.",
		prose.Count(promptTokens, "token"), nearness, prose.Number(size), spec, outcome)
}

// contextSize is what the model's server has said, or else what the table gives, or else 0.
func (c *Catalog) contextSize(spec string) int {
	if m, offered := c.chatModel(spec); offered && m.contextSize() > 0 {
		return m.contextSize()
	}
	row, _ := modeltable.Of(spec)
	return row.Context
}
