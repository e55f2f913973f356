-- One row decides whether a chat exists and what it holds. Only lightweight transactions write it.
CREATE TABLE IF NOT EXISTS KEYSPACE.heads (
    chat       text PRIMARY KEY, -- OWNER/ID, or ID alone if the owner is empty
    revision   bigint,
    owner      text,
    title      text,
    turns      int,
    tokens     bigint,
    size       bigint,
    updated    bigint,           -- Unix nanoseconds
    own_ttl    bigint,           -- nanoseconds, or 0 to follow the server's
    current    blob,             -- JSON
    generation bigint,           -- names the partition of its log, and is new after a clear
    tip        bigint,           -- the last commit of its log, or 0
    life       int,              -- seconds for which this row was written, or 0 for good
    refreshed  bigint            -- Unix nanoseconds at which its other rows were last written anew
);

-- A commit is written before the head points at it, so one that lost a race is never read.
CREATE TABLE IF NOT EXISTS KEYSPACE.log (
    chat       text,
    generation bigint,
    commit_id  bigint,           -- the revision that it was written for
    part       int,
    previous   bigint,           -- the commit before, or 0
    entry      blob,             -- JSON
    PRIMARY KEY ((chat, generation), commit_id, part)
);

-- Tombstones go early, because a row that comes back does no harm.
CREATE TABLE IF NOT EXISTS KEYSPACE.owned (
    owner      text,             -- with a / after it, because a key cannot be empty
    chat       text,
    generation bigint,
    PRIMARY KEY (owner, chat, generation)
) WITH gc_grace_seconds = 10800;

CREATE TABLE IF NOT EXISTS KEYSPACE.cache (
    owner text,                  -- a chat, or a replayed file's digest
    key   text,
    value blob,
    PRIMARY KEY (owner, key)
);

CREATE TABLE IF NOT EXISTS KEYSPACE.holds (
    chat   text PRIMARY KEY,
    holder bigint
) WITH gc_grace_seconds = 3600;

CREATE TABLE IF NOT EXISTS KEYSPACE.documents (
    key     text PRIMARY KEY,
    version bigint,
    value   blob                 -- JSON
);

-- This comes last, so that its row says that the rest is there.
CREATE TABLE IF NOT EXISTS KEYSPACE.memplay_format (
    key     text PRIMARY KEY,
    version int
);
