package sqlite

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"memplay/memory/chat"
)

const errDamaged = chat.StoreError(
	`the database file is damaged; stop memplay, and restore a backup or rescue it with sqlite3's ".recover"`,
)

var messagesByCode = map[int]chat.StoreError{
	codes.SQLITE_FULL:     "the disk that holds the database is full, so this was not saved; free some space and try again",
	codes.SQLITE_IOERR:    "the database could not be read or written; check that its disk is there and has room, and try again",
	codes.SQLITE_READONLY: "the database is read-only, so this was not saved; allow writing to the file and its folder, and restart memplay",
	codes.SQLITE_BUSY:     "another program has the database locked; close it and try again",
	codes.SQLITE_CORRUPT:  errDamaged,
}

// explain wraps an error that the user can do something about in a chat.StoreError, whose message says what.
func explain(err error) error {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok && !errors.As(err, new(chat.StoreError)) {
		if message, known := messagesByCode[failure.Code()&0xff]; known {
			return fmt.Errorf("%w: %w", message, err)
		}
	}
	return err
}
