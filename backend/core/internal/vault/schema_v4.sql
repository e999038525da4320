-- What format 4 adds to format 3.

ALTER TABLE versions ADD COLUMN worded_by TEXT NOT NULL DEFAULT '';
