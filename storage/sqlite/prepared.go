package sqlite

import (
	"context"
	"database/sql"
	"sync"
)

// preparingDB prepares each query once, because SQLite takes longer to parse the small queries of a request than to run them.
// Closing the database closes the statements.
type preparingDB struct {
	*sql.DB
	mu         sync.Mutex
	statements map[string]*sql.Stmt
}

func (db *preparingDB) statement(ctx context.Context, query string) (*sql.Stmt, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if statement, known := db.statements[query]; known {
		return statement, nil
	}
	statement, err := db.PrepareContext(ctx, query)
	if err == nil {
		db.statements[query] = statement
	}
	return statement, err
}

func (db *preparingDB) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := db.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (db *preparingDB) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	statement, err := db.statement(ctx, query)
	if err != nil {
		return db.DB.QueryRowContext(ctx, query, args...) // only the database can make a Row that holds the error
	}
	return statement.QueryRowContext(ctx, args...)
}

// writeStatements are those of every turn. They are prepared in advance, since a transaction holds the only connection that writes.
type writeStatements struct{ readRevision, insertChunk, upsertHead *sql.Stmt }

func prepareWrites(ctx context.Context, db *sql.DB) (w writeStatements, err error) {
	const insert = `INSERT INTO chunks SELECT ?1, coalesce(max(seq), 0) + 1, ?2, ?3 FROM chunks WHERE log = ?1`
	const upsert = `INSERT INTO chats (` + headColumns + `, current, large_current, log)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
		ON CONFLICT (id) DO UPDATE SET title = ?3, turns = ?4, tokens = ?5, size = ?6, revision = ?7, updated = ?8, ttl = ?9,
			current = ?10, large_current = ?11, log = ?12`
	if w.readRevision, err = db.PrepareContext(ctx, `SELECT revision, log FROM chats WHERE id = ?`); err != nil {
		return w, err
	}
	if w.insertChunk, err = db.PrepareContext(ctx, insert); err != nil {
		return w, err
	}
	w.upsertHead, err = db.PrepareContext(ctx, upsert)
	return w, err
}
