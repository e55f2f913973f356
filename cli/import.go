package cli

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"memplay/memory/prose"
	"memplay/views"
)

const importUsage = `Usage: memplay import FILE [flags]

Stores a conversation in the database as a chat, and prints the path of its page. A server may be running.
`

func importFile(ctx context.Context, args []string, env Env) error {
	s, err := newStudy("import", importUsage, func(*pflag.FlagSet) {}, args, env)
	if err != nil {
		return err
	}
	defer s.close()
	if s.store, _, err = s.openStore(ctx, 0); err != nil {
		return err
	}
	c, _, err := s.service(s.store, s.client, 0).Import(ctx, s.scenario.WithoutSettings())
	if err != nil {
		return err
	}
	if len(s.scenario.Notices) == 0 { // or else it has been printed before them
		fmt.Fprintln(env.Stderr, s.scenario.Description())
	}
	fmt.Fprintf(env.Stderr, "Imported %s. It is now the first chat that memplay shows.\n", prose.Count(c.Turns, "turn"))
	_, err = fmt.Fprintln(env.Stdout, views.ChatURL(c.ID))
	return err
}
