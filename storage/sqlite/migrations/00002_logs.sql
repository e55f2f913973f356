-- +goose Up
-- A log has a number of its own, so that a long one can be written before its chat points at it, and removed after.
ALTER TABLE chats ADD COLUMN log INTEGER NOT NULL DEFAULT 0;
ALTER TABLE chats ADD COLUMN size INTEGER NOT NULL DEFAULT 0;

CREATE TABLE chunks (
    log        INTEGER NOT NULL,
    seq        INTEGER NOT NULL,
    compressed INTEGER NOT NULL, -- 0 for one JSON entry, 1 for a piece of a Zstandard stream of entries
    data       BLOB    NOT NULL,
    PRIMARY KEY (log, seq)
) STRICT;

-- The logs that no chat points at: those that are still being written, and those that are being removed.
CREATE TABLE loose_logs (
    log     INTEGER PRIMARY KEY,
    chat    TEXT    NOT NULL,
    started INTEGER NOT NULL -- Unix seconds at which the writing began, or 0 for one that is being removed
) STRICT;

ALTER TABLE chats ADD COLUMN large_current BLOB; -- compressed, in place of current
UPDATE chats SET log = rowid, size = octet_length(current) + (SELECT coalesce(sum(octet_length(entry)), 0) FROM entries WHERE chat = id);
INSERT INTO chunks SELECT log, seq, 0, CAST(entry AS BLOB) FROM entries JOIN chats ON id = chat;
DROP TABLE entries;
