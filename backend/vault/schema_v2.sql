-- What format 2 adds to format 1.

-- Keys

-- Access

-- Erasure

-- Snapshots

-- Bundles

-- Other vaults' keys for the digests that came from there: turn keys, tombstones and pairs.
CREATE TABLE identity_keys (
    id   TEXT PRIMARY KEY,
    key  BLOB NOT NULL,
    salt BLOB NOT NULL
);

-- Shared Blocks

-- Tokens and hooks
