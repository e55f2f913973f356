package sqlite

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lockWait lets a server that is just stopping finish.
const lockWait = 2 * time.Second

// ReserveForServer keeps other servers off the file until Close, or until the process dies.
// Servers take turns on a chat only within one process, so a second would meet conflicts. Other commands may still use the file.
func (s *Store) ReserveForServer(ctx context.Context) error {
	path, err := filepath.EvalSymlinks(s.path)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(path + "-lock")
	_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another memplay is already serving %s; use that one, stop it, or name another file with --db", s.path)
	}
	if err == nil {
		s.reservation = lock
	}
	return err
}
