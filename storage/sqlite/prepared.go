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
