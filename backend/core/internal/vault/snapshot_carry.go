package vault

import (
	"context"
	"database/sql"
	"reflect"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// CarryRules gives a restored vault the settings of a later one, and its word on who may reach what.
func CarryRules(ctx context.Context, restored, later *Vault) error {
	return later.Read(ctx, func(from *Queries) error {
		now, err := from.ReadCatalog()
		if err != nil {
			return err
		}
		return restored.Write(ctx, func(tx *Tx) error {
			var live map[memory.ID]bool
			return inOrder(
				func() (err error) { live, err = tx.carryBlocks(now); return err },
				// They refer to clients.
				func() error { return grants.remove(tx, "") },
				func() error { return tokens.remove(tx, "") },
				func() error { return clients.match(tx, from) },
				func() error { return grants.takeFrom(tx, from, func(g memory.Grant) bool { return live[g.BlockID] }) },
				func() error { return tokens.match(tx, from) },
				func() error { return rules.match(tx, from) },
				func() error { return settings.match(tx, from) },
				func() error { return tombstones.takeFrom(tx, from, nil) },
				func() error { return identityKeys.takeFrom(tx, from, nil) },
				func() error { return tx.copyRows(from, "snapshot_keys", "?") },
				func() error { return tx.exec("DELETE FROM snapshot_folders") },
				func() error { return tx.copyRows(from, "snapshot_folders", "?, ?, ?") },
			)
		})
	})
}

// carryBlocks keeps each consent that has been withdrawn from a Block withdrawn, and returns the Blocks that may have grants.
func (tx *Tx) carryBlocks(now schema.Catalog) (live map[memory.ID]bool, err error) {
	then, err := blocks.all(tx, "")
	if err != nil {
		return nil, err
	}
	live, open := map[memory.ID]bool{}, 0
	for _, b := range then {
		if live[b.ID] = b.DeletedAt.IsZero(); live[b.ID] && !b.IsArchived() && !b.IsInbox() {
			open++
		}
	}
	return live, lists.Each(now.Blocks, func(later memory.Block) error {
		if at := slices.IndexFunc(then, func(b memory.Block) bool { return b.ID == later.ID }); at >= 0 {
			narrowed := narrowBlock(then[at], later)
			switch archivedSince := live[later.ID] && later.IsArchived() && !narrowed.IsArchived(); {
			case archivedSince && open > 1:
				narrowed.ArchivedAt, open = later.ArchivedAt, open-1
			case archivedSince:
				live[later.ID] = false // one Block must stay open, so it is shut to clients in the other way
			}
			if narrowed != then[at] {
				return tx.PutBlock(narrowed)
			}
		} else if slices.ContainsFunc(now.Rules, func(r memory.Rule) bool { return r.BlockID == later.ID }) {
			// Its project stays confined, to a Block that is gone.
			later.DeletedAt = tx.now
			return tx.PutBlock(later)
		}
		return nil
	})
}

func narrowBlock(b, later memory.Block) memory.Block {
	b.Everywhere, b.Endpoint = b.Everywhere && later.Everywhere, b.Endpoint && later.Endpoint
	b.MessageDays = later.MessageDays
	if b.Visibility.Wider(later.Visibility) {
		b.Visibility = later.Visibility
	}
	if later.PersonalData != memory.KeepPersonal {
		b.PersonalData = later.PersonalData
	}
	return b
}

// match makes the table hold what it does in another vault.
func (t *table[T]) match(tx *Tx, from *Queries) error {
	ids, err := column[string](tx, "SELECT id FROM "+t.name)
	if err != nil {
		return err
	}
	for _, id := range ids {
		kept, err := t.holds(from, memory.ID(id))
		if err == nil && !kept {
			err = t.remove(tx, "WHERE id = ?", id)
		}
		if err != nil {
			return err
		}
	}
	return t.takeFrom(tx, from, nil)
}

// takeFrom puts another vault's records, or the wanted ones, wherever they are missing or different.
func (t *table[T]) takeFrom(tx *Tx, from *Queries, wanted func(T) bool) error {
	return t.each(from, func(record T) error {
		if wanted != nil && !wanted(record) {
			return nil
		}
		have, err := t.all(tx, "WHERE r.id = ?", t.ref(t.fields(&record)).id)
		if err != nil || len(have) > 0 && reflect.DeepEqual(have[0], record) {
			return err
		}
		return t.put(tx, &record)
	}, "")
}

// copyRows adds another vault's rows to a table that is not logged. Places has a ? for each column.
func (tx *Queries) copyRows(from *Queries, name, places string) error {
	return from.query(func(rows *sql.Rows) error {
		columns, err := rows.Columns()
		if err != nil {
			return err
		}
		values := make([]any, len(columns))
		for i := range values {
			values[i] = new(any)
		}
		if err := rows.Scan(values...); err != nil {
			return err
		}
		return tx.exec("INSERT OR REPLACE INTO "+name+" VALUES ("+places+")", values...)
	}, "SELECT * FROM "+name)
}
