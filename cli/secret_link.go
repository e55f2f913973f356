package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"

	"memplay/memory/chat/documents"
)

// announceSecretLink prints the link that opens a server behind a proxy. Its key is made once, and kept in the store.
func announceSecretLink(ctx context.Context, out io.Writer, store documents.Store, origin string) (key, link string, err error) {
	key, err = documents.Doc[string]{Store: store, Key: "owner-key"}.Revise(ctx, func(key *string) error {
		*key = cmp.Or(*key, rand.Text())
		return nil
	})
	if err != nil {
		return "", "", err
	}
	link = origin + "/enter/" + key
	fmt.Fprintf(out, "Secret link (keep it to yourself): %s\n", link)
	return key, link, nil
}
