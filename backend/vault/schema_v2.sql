-- What format 2 adds to format 1.

-- Keys

-- Access

-- Erasure

-- Snapshots

-- Bundles

-- Shared Blocks

-- Tokens and hooks
