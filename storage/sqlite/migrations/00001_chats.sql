-- +goose Up
CREATE TABLE chats (
    id       TEXT PRIMARY KEY, -- OWNER/ID, or ID alone if the owner is ''
    owner    TEXT    NOT NULL,
    title    TEXT    NOT NULL,
    turns    INTEGER NOT NULL,
    tokens   INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    updated  INTEGER NOT NULL, -- Unix nanoseconds
    ttl      INTEGER NOT NULL, -- nanoseconds; 0 follows the server's
    current  TEXT    NOT NULL  -- JSON: the settings and the state of memory
) STRICT;

CREATE INDEX chats_by_owner ON chats (owner);

CREATE TABLE entries (
    chat  TEXT    NOT NULL REFERENCES chats (id) ON DELETE CASCADE,
    seq   INTEGER NOT NULL,
    entry TEXT    NOT NULL, -- JSON
    PRIMARY KEY (chat, seq)
) STRICT;

CREATE TABLE cache (
    owner TEXT NOT NULL, -- a chat's id, or a replayed file's digest
    key   TEXT NOT NULL,
    value BLOB NOT NULL,
    PRIMARY KEY (owner, key)
) STRICT;

CREATE TABLE documents (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT;
