package playground

import (
	"strings"
)

// missingModels says which of the chat's models the server does not have, or is empty.
func (p Playground) missingModels() string {
	missing := p.Models.Missing(p.Chat.Settings)
	if len(missing) == 0 {
		return ""
	}
	return "This chat is set to use " + strings.Join(missing, " and ") + ", which memplay does not have now. " +
		"No other model answers in its place. A model that was connected on the page is forgotten when memplay stops."
}
