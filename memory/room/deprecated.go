package room

import (
	"context"

	"memplay/memory/chat"
	"memplay/memory/shelf" //nolint:staticcheck // Open was released with this type
)

// These are names of the first release, which programs may still use.

// Open is the former name of OpenIn.
//
// Deprecated: Use OpenIn.
func Open(ctx context.Context, store shelf.Shelf, chats *chat.Service, config Config) (*Room, error) {
	return OpenIn(ctx, store, chats, config)
}
