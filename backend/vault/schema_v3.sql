-- What format 3 adds to format 2.

ALTER TABLE messages ADD COLUMN work INTEGER NOT NULL DEFAULT 0;
ALTER TABLE messages ADD COLUMN branch TEXT NOT NULL DEFAULT '';
ALTER TABLE messages ADD COLUMN rewound INTEGER NOT NULL DEFAULT 0;
-- A turn that is learnt late shares the position of the one before it, and then goes by its time.
DROP INDEX messages_by_conversation;
CREATE INDEX messages_by_conversation ON messages (conversation_id, position, time, work, forgotten, turn_key);

ALTER TABLE conversations ADD COLUMN project TEXT NOT NULL DEFAULT '';
ALTER TABLE conversations ADD COLUMN remote TEXT NOT NULL DEFAULT '';
ALTER TABLE conversations ADD COLUMN placed INTEGER NOT NULL DEFAULT 0;

-- These are not logged: they hold nothing that the user stored.

-- The repositories that this machine has seen, and where.
CREATE TABLE projects (
    label   TEXT PRIMARY KEY,
    aliases TEXT,
    root    TEXT NOT NULL,
    remote  TEXT NOT NULL,
    marks   TEXT,
    folders TEXT
);

-- What hooks have put into each conversation, which is named by a keyed digest.
CREATE TABLE briefings (
    conversation BLOB PRIMARY KEY,
    items        TEXT,
    time         INTEGER NOT NULL
) WITHOUT ROWID;

-- What the next turn of a conversation must be screened by, such as short keyed digests of the secrets that were removed.
CREATE TABLE trails (
    conversation BLOB PRIMARY KEY,
    state        TEXT NOT NULL,
    time         INTEGER NOT NULL
) WITHOUT ROWID;

-- Transcripts are read again for their work, and longer texts are embedded again by paragraph.
DELETE FROM file_marks;
DELETE FROM vectors WHERE item_id IN (
    SELECT id FROM messages WHERE length(CAST(text AS BLOB)) > 480
    UNION ALL SELECT m.id FROM memories m JOIN versions v ON v.id = m.head WHERE length(CAST(v.text AS BLOB)) > 480
);
