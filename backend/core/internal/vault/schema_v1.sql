-- Times are Unix milliseconds, and NULL when unset. Lists and maps are JSON.
-- A table with a salt column is covered by the log.

CREATE TABLE meta (
    key   TEXT PRIMARY KEY,
    value BLOB NOT NULL
) WITHOUT ROWID;

CREATE TABLE log (
    seq      INTEGER PRIMARY KEY,
    time     INTEGER NOT NULL,
    action   TEXT NOT NULL,
    kind     TEXT NOT NULL,
    record   TEXT NOT NULL,
    encoding INTEGER NOT NULL,
    digest   BLOB,
    hash     BLOB NOT NULL
);

CREATE TABLE tombstones (
    id         TEXT PRIMARY KEY,
    reason     TEXT NOT NULL,
    created_at INTEGER,
    salt       BLOB NOT NULL
) WITHOUT ROWID;

CREATE TABLE settings (
    id    TEXT PRIMARY KEY,
    value TEXT NOT NULL,
    salt  BLOB NOT NULL
);

CREATE TABLE blocks (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    description   TEXT NOT NULL,
    everywhere    INTEGER NOT NULL,
    core_cap      INTEGER NOT NULL,
    visibility    TEXT NOT NULL,
    personal_data TEXT NOT NULL,
    created_at    INTEGER,
    archived_at   INTEGER,
    deleted_at    INTEGER,
    endpoint      INTEGER NOT NULL,
    salt          BLOB NOT NULL
);

CREATE TABLE clients (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL UNIQUE,
    state      TEXT NOT NULL,
    created_at INTEGER,
    salt       BLOB NOT NULL
);

CREATE TABLE grants (
    id         TEXT PRIMARY KEY,
    client_id  TEXT NOT NULL REFERENCES clients,
    block_id   TEXT NOT NULL REFERENCES blocks,
    access     TEXT NOT NULL,
    created_at INTEGER,
    expires_at INTEGER,
    salt       BLOB NOT NULL,
    UNIQUE (client_id, block_id)
);

CREATE TABLE rules (
    id         TEXT PRIMARY KEY,
    project    TEXT NOT NULL UNIQUE,
    block_id   TEXT NOT NULL,
    created_at INTEGER,
    salt       BLOB NOT NULL
);

-- One row a version, never changed once written.
CREATE TABLE versions (
    id             TEXT PRIMARY KEY,
    memory_id      TEXT NOT NULL,
    block_id       TEXT NOT NULL REFERENCES blocks,
    parents        TEXT,
    device         TEXT NOT NULL,
    actor          TEXT NOT NULL,
    change         TEXT NOT NULL,
    reason         TEXT NOT NULL,
    recorded_at    INTEGER,
    type           TEXT NOT NULL,
    state          TEXT NOT NULL,
    confidence     REAL NOT NULL,
    importance     REAL NOT NULL,
    tags           TEXT,
    metadata       TEXT,
    scope_org      TEXT NOT NULL,
    scope_project  TEXT NOT NULL,
    scope_user     TEXT NOT NULL,
    scope_agent    TEXT NOT NULL,
    scope_conversation TEXT NOT NULL,
    pinned         INTEGER NOT NULL,
    core           INTEGER NOT NULL,
    label          TEXT NOT NULL,
    priority       INTEGER NOT NULL,
    visibility     TEXT NOT NULL,
    audience       TEXT,
    denied_clients TEXT,
    valid_from     INTEGER,
    valid_to       INTEGER,
    expires_at     INTEGER,
    superseded_by  TEXT NOT NULL,
    created_at     INTEGER,
    origin_actor   TEXT NOT NULL,
    origin_author  TEXT NOT NULL,
    origin_source  TEXT NOT NULL,
    origin_ref     TEXT NOT NULL,
    origin_ingest  TEXT NOT NULL,
    salt           BLOB NOT NULL,
    sealed         BLOB,
    text           TEXT NOT NULL
);
CREATE INDEX versions_by_memory ON versions (memory_id);

-- The newest version of each memory, with copies of the fields that lists filter by.
CREATE TABLE memories (
    id       TEXT PRIMARY KEY,
    head     TEXT NOT NULL REFERENCES versions DEFERRABLE INITIALLY DEFERRED,
    block_id TEXT NOT NULL,
    state    TEXT NOT NULL,
    core     INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX memories_by_block ON memories (block_id, state, id);
CREATE INDEX memories_by_head ON memories (head);
CREATE INDEX memories_by_short_id ON memories (substr(id, -8));
CREATE INDEX memories_in_core ON memories (block_id) WHERE core;

-- A keyed digest of every wording that a memory has had in a Block, to find duplicates.
CREATE TABLE statements (
    digest    BLOB NOT NULL,
    block_id  TEXT NOT NULL,
    memory_id TEXT NOT NULL,
    PRIMARY KEY (digest, block_id, memory_id)
) WITHOUT ROWID;

CREATE TABLE conversations (
    id         TEXT PRIMARY KEY,
    block_id   TEXT NOT NULL REFERENCES blocks,
    format     TEXT NOT NULL,
    source_key TEXT NOT NULL,
    title      TEXT NOT NULL,
    folder     TEXT NOT NULL,
    actor      TEXT NOT NULL,
    created_at INTEGER,
    salt       BLOB NOT NULL
);
CREATE INDEX conversations_by_block ON conversations (block_id);
CREATE INDEX conversations_by_source ON conversations (source_key, format);

CREATE TABLE messages (
    id              TEXT PRIMARY KEY,
    conversation_id TEXT NOT NULL REFERENCES conversations,
    position        INTEGER NOT NULL,
    source_id       TEXT NOT NULL,
    role            TEXT NOT NULL,
    speaker         TEXT NOT NULL,
    time            INTEGER,
    recorded_at     INTEGER,
    device          TEXT NOT NULL,
    ingest          TEXT NOT NULL,
    forgotten       INTEGER NOT NULL,
    turn_key        BLOB NOT NULL,
    turn_digest     BLOB NOT NULL,
    turn_length     INTEGER NOT NULL,
    salt            BLOB NOT NULL,
    text            TEXT NOT NULL
);
CREATE INDEX messages_by_conversation ON messages (conversation_id, position, forgotten, time, turn_key);

CREATE TABLE links (
    id         TEXT PRIMARY KEY,
    from_id    TEXT NOT NULL,
    to_id      TEXT NOT NULL,
    type       TEXT NOT NULL,
    label      TEXT NOT NULL,
    weight     REAL NOT NULL,
    actor      TEXT NOT NULL,
    created_at INTEGER,
    salt       BLOB NOT NULL
);
CREATE INDEX links_from ON links (from_id);
CREATE INDEX links_to ON links (to_id);

CREATE TABLE derivations (
    id           TEXT PRIMARY KEY,
    derived_kind TEXT NOT NULL,
    derived_id   TEXT NOT NULL,
    source_kind  TEXT NOT NULL,
    source_id    TEXT NOT NULL,
    span_start   INTEGER NOT NULL,
    span_end     INTEGER NOT NULL,
    mention      INTEGER NOT NULL,
    salt         BLOB NOT NULL
);
CREATE INDEX derivations_of ON derivations (derived_id);
CREATE INDEX derivations_from ON derivations (source_id);

CREATE TABLE summaries (
    id              TEXT PRIMARY KEY,
    block_id        TEXT NOT NULL REFERENCES blocks,
    conversation_id TEXT NOT NULL,
    topic           TEXT NOT NULL,
    actor           TEXT NOT NULL,
    created_at      INTEGER,
    salt            BLOB NOT NULL,
    text            TEXT NOT NULL
);
CREATE INDEX summaries_by_block ON summaries (block_id, conversation_id);

CREATE TABLE entities (
    id         TEXT PRIMARY KEY,
    block_id   TEXT NOT NULL REFERENCES blocks,
    name       TEXT NOT NULL,
    type       TEXT NOT NULL,
    aliases    TEXT,
    created_at INTEGER,
    salt       BLOB NOT NULL
);
CREATE INDEX entities_by_block ON entities (block_id);

-- Every name of an entity, folded.
CREATE TABLE entity_names (
    block_id  TEXT NOT NULL,
    name      TEXT NOT NULL,
    entity_id TEXT NOT NULL,
    PRIMARY KEY (block_id, name)
) WITHOUT ROWID;
CREATE INDEX entity_names_of ON entity_names (entity_id);

CREATE TABLE conflicts (
    id         TEXT PRIMARY KEY,
    earlier    TEXT NOT NULL,
    later      TEXT NOT NULL,
    reason     TEXT NOT NULL,
    created_at INTEGER,
    salt       BLOB NOT NULL
);
CREATE INDEX conflicts_by_earlier ON conflicts (earlier);
CREATE INDEX conflicts_by_later ON conflicts (later);

CREATE TABLE rulings (
    id         TEXT PRIMARY KEY,
    action     TEXT NOT NULL,
    memory_id  TEXT NOT NULL,
    other_id   TEXT NOT NULL,
    curator    TEXT NOT NULL,
    reason     TEXT NOT NULL,
    proposed   INTEGER NOT NULL,
    created_at INTEGER,
    undone_at  INTEGER,
    pair       BLOB,
    salt       BLOB NOT NULL
);
CREATE INDEX rulings_by_memory ON rulings (memory_id);
CREATE INDEX rulings_by_other ON rulings (other_id);
CREATE INDEX rulings_by_pair ON rulings (pair) WHERE pair IS NOT NULL;

CREATE TABLE ingests (
    id            TEXT PRIMARY KEY,
    label         TEXT NOT NULL,
    automatic     INTEGER NOT NULL,
    conversations INTEGER NOT NULL,
    messages      INTEGER NOT NULL,
    memories      INTEGER NOT NULL,
    started_at    INTEGER,
    undone_at     INTEGER,
    salt          BLOB NOT NULL
);

-- The rest can be lost or rebuilt without losing anything that the user stored, and is not logged.

CREATE TABLE vectors (
    block_id TEXT NOT NULL,
    item_id  TEXT NOT NULL,
    passage  INTEGER NOT NULL DEFAULT 0,
    model    TEXT NOT NULL,
    scale    REAL NOT NULL,
    data     BLOB NOT NULL,
    PRIMARY KEY (block_id, item_id, passage)
) WITHOUT ROWID;

CREATE TABLE jobs (
    kind       TEXT NOT NULL,
    subject    TEXT NOT NULL,
    block_id   TEXT NOT NULL DEFAULT '',
    rank       INTEGER,
    size       INTEGER NOT NULL DEFAULT 0,
    run_after  INTEGER,
    attempts   INTEGER NOT NULL DEFAULT 0,
    last_error TEXT NOT NULL DEFAULT '',
    updated_at INTEGER,
    PRIMARY KEY (kind, subject)
) WITHOUT ROWID;
CREATE INDEX jobs_in_order ON jobs (kind, rank);

-- How far the curator has read each conversation or long note.
CREATE TABLE readings (
    subject  TEXT PRIMARY KEY,
    position INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE file_marks (
    target   TEXT NOT NULL,
    path     TEXT NOT NULL,
    size     INTEGER NOT NULL,
    modified INTEGER NOT NULL, -- nanoseconds
    complete INTEGER NOT NULL,
    resume   TEXT NOT NULL,
    PRIMARY KEY (target, path)
);

CREATE TABLE accesses (
    seq    INTEGER PRIMARY KEY,
    time   INTEGER NOT NULL,
    client TEXT NOT NULL,
    items  TEXT
);
CREATE INDEX accesses_by_client ON accesses (client, time);

CREATE TABLE strengths (
    item_id   TEXT PRIMARY KEY,
    uses      INTEGER NOT NULL,
    last_used INTEGER,
    feedback  INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
