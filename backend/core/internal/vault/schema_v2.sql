-- What format 2 adds to format 1.

-- Access

-- The key of each sealed memory.
CREATE TABLE seals (
    id   TEXT PRIMARY KEY,
    key  BLOB NOT NULL,
    salt BLOB NOT NULL
);
CREATE INDEX versions_restricted ON versions (id) WHERE sealed IS NOT NULL OR denied_clients IS NOT NULL;

-- Which memory each restricted one follows. It is not logged: without a row, a memory stays restricted until it is freed by hand.
CREATE TABLE followers (
    memory_id TEXT NOT NULL,
    cause_id  TEXT NOT NULL,
    PRIMARY KEY (memory_id, cause_id)
) WITHOUT ROWID;
CREATE INDEX followers_by_cause ON followers (cause_id);

-- given counts the items of an access, whose ids may be cut short. total counts the ids kept of it and of all before it.
ALTER TABLE accesses ADD COLUMN given INTEGER NOT NULL DEFAULT 0;
ALTER TABLE accesses ADD COLUMN total INTEGER NOT NULL DEFAULT 0;
UPDATE accesses SET given = coalesce(length(items) / 39, 0);
UPDATE accesses SET total = running.total FROM (SELECT seq, sum(given) OVER (ORDER BY seq) AS total FROM accesses) running WHERE running.seq = accesses.seq;

-- Erasure

ALTER TABLE blocks ADD COLUMN message_days INTEGER NOT NULL DEFAULT 0;

-- What each erasure took, as ids and keyed digests, so that it can be applied to an older copy.
CREATE TABLE erasures (
    id            TEXT PRIMARY KEY,
    kind          TEXT NOT NULL,
    allowed_at    INTEGER,
    phrases       TEXT,
    wordings      TEXT,
    within        TEXT,
    kept          TEXT,
    salt          BLOB NOT NULL,
    blocks        TEXT,
    ingests       TEXT,
    entities      TEXT,
    conversations TEXT,
    messages      TEXT,
    quotations    TEXT,
    memories      TEXT,
    trimmed       TEXT,
    tombstones    TEXT
);

-- The ids in the erasures table, to look them up by. home is a memory's Block, and quotations are those cut from a message.
CREATE TABLE erased (
    id         TEXT NOT NULL,
    erasure    TEXT NOT NULL,
    home       TEXT NOT NULL,
    whole      INTEGER NOT NULL,
    quotations TEXT NOT NULL,
    PRIMARY KEY (id, erasure)
) WITHOUT ROWID;
CREATE INDEX erased_by_home ON erased (home) WHERE home != '';

CREATE TABLE receipts (
    id            TEXT PRIMARY KEY,
    kind          TEXT NOT NULL,
    created_at    INTEGER,
    compacted_at  INTEGER,
    finished_at   INTEGER,
    allowed_at    INTEGER,
    memories      INTEGER NOT NULL,
    versions      INTEGER NOT NULL,
    trimmed       INTEGER NOT NULL,
    messages      INTEGER NOT NULL,
    messages_cut  INTEGER NOT NULL,
    conversations INTEGER NOT NULL,
    summaries     INTEGER NOT NULL,
    entities      INTEGER NOT NULL,
    blocks        INTEGER NOT NULL,
    other         INTEGER NOT NULL,
    copies        INTEGER NOT NULL,
    files         TEXT,
    given_to      TEXT,
    shared        TEXT,
    setup         TEXT,
    waiting       TEXT,
    salt          BLOB NOT NULL
);

-- Snapshots

-- Each data key that snapshots were made under, so that they still open after it is rotated.
CREATE TABLE snapshot_keys (
    key BLOB PRIMARY KEY
) WITHOUT ROWID;

-- Each second folder that was given snapshots, so that erasure knows of one that is unplugged.
CREATE TABLE snapshot_folders (
    path     TEXT PRIMARY KEY,
    off_disk INTEGER NOT NULL,
    newest   INTEGER
) WITHOUT ROWID;

-- Bundles

-- Other vaults' keys for the digests that came from there: turn keys, tombstones and pairs.
CREATE TABLE identity_keys (
    id   TEXT PRIMARY KEY,
    key  BLOB NOT NULL,
    salt BLOB NOT NULL
);

-- Shared Blocks

-- These say what has been exchanged. They are not logged, and outlive an erased Block until its members have been told.
CREATE TABLE shares (
    block      TEXT PRIMARY KEY,
    share      TEXT NOT NULL UNIQUE,
    membership BLOB NOT NULL,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    roster     TEXT NOT NULL,
    cursor     INTEGER NOT NULL
);

CREATE TABLE share_segments (
    block    TEXT NOT NULL,
    id       TEXT NOT NULL,
    author   TEXT NOT NULL,
    circle   TEXT NOT NULL,
    state    TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    size     INTEGER NOT NULL,
    stamp    TEXT NOT NULL,
    entry    BLOB,
    PRIMARY KEY (block, id)
);

CREATE TABLE share_records (
    block    TEXT NOT NULL,
    subject  TEXT NOT NULL,
    kind     TEXT NOT NULL,
    id       TEXT NOT NULL,
    line     TEXT NOT NULL,
    author   TEXT NOT NULL,
    owner    TEXT NOT NULL,
    admin    INTEGER NOT NULL,
    whole    INTEGER NOT NULL,
    device   TEXT NOT NULL,
    revision INTEGER NOT NULL,
    digest   BLOB,
    noted_at INTEGER,
    PRIMARY KEY (block, subject, kind, id)
) WITHOUT ROWID;
CREATE INDEX share_records_by_id ON share_records (id);

CREATE TABLE share_placements (
    block    TEXT NOT NULL,
    subject  TEXT NOT NULL,
    kind     TEXT NOT NULL,
    id       TEXT NOT NULL,
    segment  TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (block, subject, kind, id, segment)
) WITHOUT ROWID;
CREATE INDEX share_placements_by_segment ON share_placements (segment);

-- Memories that wait for the user's consent to enter core.
CREATE TABLE share_offers (
    memory_id TEXT PRIMARY KEY
) WITHOUT ROWID;

-- Tokens and hooks

-- digest is the SHA-256 of a secret that is not kept.
CREATE TABLE tokens (
    id         TEXT PRIMARY KEY,
    client_id  TEXT NOT NULL UNIQUE REFERENCES clients,
    digest     TEXT NOT NULL,
    created_at INTEGER,
    salt       BLOB NOT NULL
);
