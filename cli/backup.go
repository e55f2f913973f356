package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"memplay/memory"
	"memplay/storage"
)

const backupUsage = `Usage: memplay backup FILE [flags]

Copies the SQLite database to a new file, whole and as of one moment. A server may be running.
To use the copy, start memplay with --db FILE.
`

func backup(ctx context.Context, args []string, env Env) error {
	f := pflag.NewFlagSet("memplay", pflag.ContinueOnError)
	f.Usage = func() {}
	db := f.String("db", "", "The database at `PATH` (default: MEMPLAY_DB, or the file in your config directory)")
	switch err := f.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		fmt.Fprintf(env.Stdout, "%s\nFlags:\n%s", backupUsage, f.FlagUsages())
		return err
	case err != nil:
		return memory.Invalid("%v; see --help", err)
	case f.NArg() != 1:
		return memory.InputError("name one file to write, as in: memplay backup chats.db")
	case !f.Changed("db"):
		*db = env.Getenv("MEMPLAY_DB")
	}
	source, err := storage.Backup(ctx, *db, f.Arg(0))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(env.Stdout, "Copied %s to %s\n", source, f.Arg(0))
	return err
}
