package playground

import (
	"strconv"

	"memplay/views/ui"
)

// pollURL asks for the broadcast unless it is still as it is on show.
func (p Playground) pollURL() string {
	query := p.View.Values()
	query.Set("seen", strconv.FormatInt(p.Chat.Revision, 10))
	query.Set("stage", p.Presenting.Stage)
	query.Set("led", p.Presenting.View.Encode())
	return p.path("?" + query.Encode())
}

// Presenting is what followers see of the presenter's page, besides its chat.
type Presenting struct {
	View ui.View
	// Stage changes whenever the guide does, and when a reply starts or ends.
	Stage string
}
