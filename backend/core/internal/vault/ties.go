package vault

import (
	"context"
	"database/sql"

	"cairn/backend/memory"
)

// Ties is a copy, kept elsewhere, of a vault's entities, links and usage. The curator's links between similar
// memories and between entities are left out: vectors, and the memories that state them, say the same.
type Ties interface {
	Join(from, to memory.ID)
	Part(from, to memory.ID)
	PutEntity(memory.Entity)
	RemoveEntity(memory.ID)
	PutUsage(item memory.ID, usage memory.Usage)
}

const tyingLinks = "(actor != 'curator' OR type = 'about')"

func tying(l *memory.Link) bool { return l.Actor != memory.CuratorActor || l.Type == memory.About }

// tie notes a change for the copy to learn once the transaction commits.
func (tx *Queries) tie(change func(Ties)) { tx.tied = append(tx.tied, change) }

func watchLink(tx *Queries, l memory.Link, removed bool) {
	if tying(&l) && removed {
		tx.tie(func(t Ties) { t.Part(l.From, l.To) })
	} else if tying(&l) {
		tx.tie(func(t Ties) { t.Join(l.From, l.To) })
	}
}

func watchEntity(tx *Queries, e memory.Entity, removed bool) {
	if removed {
		tx.tie(func(t Ties) { t.RemoveEntity(e.ID) })
	} else {
		tx.tie(func(t Ties) { t.PutEntity(e) })
	}
}

// Mirror fills an empty copy, and from then on tells it of every change. Writes go on meanwhile.
func (v *Vault) Mirror(ctx context.Context, to Ties) error {
	var backlog []func(Ties)
	err := v.Read(ctx, func(tx *Queries) error {
		v.writing.Lock()
		// The first statement fixes what the transaction sees.
		_, err := tx.Sequence()
		v.tell = func(change func(Ties)) { backlog = append(backlog, change) }
		v.writing.Unlock()
		if err != nil {
			return err
		}
		return tx.copyTies(to)
	})
	v.writing.Lock()
	defer v.writing.Unlock()
	if v.tell = nil; err == nil {
		v.tell = func(change func(Ties)) { change(to) }
		for _, change := range backlog {
			change(to)
		}
	}
	return err
}

// Sequence numbers the state that the transaction sees: two with the same number see the same records.
func (tx *Queries) Sequence() (int64, error) {
	return scalar[int64](tx, "SELECT coalesce(max(seq), 0) FROM log")
}

func (tx *Queries) copyTies(to Ties) error {
	return inOrder(
		func() error {
			return entities.each(tx, func(e memory.Entity) error {
				to.PutEntity(e)
				return nil
			}, "")
		},
		func() error {
			return tx.query(func(rows *sql.Rows) error {
				var from, end memory.ID
				err := rows.Scan(&from, &end)
				to.Join(from, end)
				return err
			}, "SELECT from_id, to_id FROM links WHERE "+tyingLinks)
		},
		func() error {
			return tx.query(func(rows *sql.Rows) error {
				var item memory.ID
				var usage memory.Usage
				err := rows.Scan(&item, &usage.Uses, &usage.Feedback, field{target: &usage.LastUsed})
				to.PutUsage(item, usage)
				return err
			}, "SELECT item_id, uses, feedback, last_used FROM strengths JOIN memories ON id = item_id")
		},
	)
}

// tieUsage notes the usage that a memory now has.
func (tx *Queries) tieUsage(item memory.ID) error {
	isMemory, err := scalar[bool](tx, "SELECT 1 FROM memories WHERE id = ?", item)
	if err != nil || !isMemory {
		return err
	}
	usage, err := tx.Usage(item)
	tx.tie(func(t Ties) { t.PutUsage(item, usage) })
	return err
}
