package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"memplay/memory"
)

// Backup copies a database, with what its write-ahead log holds, to a new file. It neither changes nor migrates the source.
func Backup(ctx context.Context, source, target string) error {
	if _, err := os.Stat(source); errors.Is(err, fs.ErrNotExist) {
		return memory.Invalid("there is no database at %s; name yours with --db", source)
	}
	if _, err := os.Lstat(target); err == nil {
		return memory.Invalid("%s exists already, and a backup never replaces a file; name a new one", target)
	}
	if _, err := os.Stat(filepath.Dir(target)); errors.Is(err, fs.ErrNotExist) {
		return memory.Invalid("there is no folder %s", filepath.Dir(target))
	}
	if err := copyDatabase(ctx, source, target); err != nil {
		return fmt.Errorf("cannot copy %s to %s: %w", source, target, err)
	}
	return nil
}

// copyDatabase writes under another name first, so that a copy which is cut short never passes for a backup.
func copyDatabase(ctx context.Context, source, target string) error {
	source, err := filepath.Abs(source)
	if err != nil {
		return err
	}
	db, err := connect(source, readOnly, 1)
	if err != nil {
		return err
	}
	defer db.Close()
	folder, err := filepath.Abs(filepath.Dir(target))
	if err != nil {
		return err
	}
	partial, err := os.CreateTemp(folder, filepath.Base(target)+".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = db.ExecContext(ctx, `VACUUM INTO ?`, partial.Name())
	if err := errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), target)
}
