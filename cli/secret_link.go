package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"

	"memplay/memory/chat/documents"
)

// announceSecretLink prints the link that opens a server behind a proxy. Its key is kept in the store until a new one is asked for.
func announceSecretLink(ctx context.Context, out io.Writer, store documents.Store, origin string, wantsNew bool) (key, link string, err error) {
	key, err = documents.Doc[string]{Store: store, Key: "owner-key"}.Revise(ctx, func(key *string) error {
		if *key == "" || wantsNew {
			*key = rand.Text()
		}
		return nil
	})
	if err != nil {
		return "", "", err
	}
	link = origin + "/enter/" + key
	fmt.Fprintf(out, "Secret link (keep it to yourself): %s\n", link)
	return key, link, nil
}
