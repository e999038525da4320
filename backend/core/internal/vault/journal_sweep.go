package vault

import (
	"cmp"

	"cairn/backend/lists"
	"cairn/backend/memory"
)

// Sweep looks at what has come to hang, since a journal was written, on the records that reverting it has removed or moved.
// What the curator made of them goes. What a person or a client made gives a ChangedError.
func (tx *Tx) Sweep(j *Journal) error {
	for id, heads := range j.Heads {
		if err := tx.sweepMemory(id, cmp.Or(heads.After, heads.Before)); err != nil {
			return err
		}
	}
	for _, c := range j.Changes {
		var err error
		switch record := c.Record().(type) {
		case memory.Link:
			err = tx.sweepLinks("WHERE r.id = ?", record.ID)
		case memory.Conflict:
			err = tx.sweepConflicts(record.Later)
		case memory.Message:
			if c.Before == nil {
				err = tx.sweepMessage(record)
			}
		}
		if err != nil {
			return err
		}
	}
	for _, c := range j.Changes {
		if entity, ok := c.After.(memory.Entity); ok && c.Before == nil {
			if err := tx.removeEntityIfUnused(entity.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

func (tx *Tx) sweepMemory(id memory.ID, was *memory.Memory) error {
	if err := tx.sweepLinks("WHERE (r.from_id = ?1 OR r.to_id = ?1)", id); err != nil {
		return err
	}
	if err := tx.sweepConflicts(id); err != nil {
		return err
	}
	if head, err := tx.Head(id); err != nil || head != nil || was == nil {
		return err
	}
	needed, err := scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM derivations WHERE source_id = ?1 AND derived_kind = 'memory' AND NOT mention)
		OR EXISTS (SELECT 1 FROM rulings WHERE other_id = ?1 AND action != 'flag' AND NOT proposed AND undone_at IS NULL)`, id)
	if err != nil {
		return err
	}
	if needed {
		return &ChangedError{*was}
	}
	return tx.removeDependants(was.BlockID, id)
}

// blockOfNode is the Block of a memory or an entity, or NULL.
func blockOfNode(id string) string {
	return "coalesce((SELECT block_id FROM memories WHERE id = " + id + "), (SELECT block_id FROM entities WHERE id = " + id + "))"
}

// sweepLinks is for the links, among those selected, that lack an end or cross Blocks.
func (tx *Tx) sweepLinks(where string, id memory.ID) error {
	broken, err := links.all(tx, where+" AND NOT coalesce("+blockOfNode("r.from_id")+" = "+blockOfNode("r.to_id")+", 0)", id)
	if err != nil {
		return err
	}
	return lists.Each(broken, func(l memory.Link) error {
		if l.Actor != memory.CuratorActor || l.Type == memory.Supersedes {
			return &ChangedError{l}
		}
		if err := tx.RemoveLink(l.ID); err != nil {
			return err
		}
		return tx.removeEntityIfUnused(l.To)
	})
}

// sweepConflicts closes those of a memory that are not between two current ones of one Block.
func (tx *Tx) sweepConflicts(id memory.ID) error {
	return conflicts.remove(tx, `WHERE (earlier = ?1 OR later = ?1) AND NOT EXISTS (SELECT 1 FROM memories a, memories b
		WHERE a.id = r.earlier AND b.id = r.later AND a.block_id = b.block_id AND a.state = 'current' AND b.state = 'current')`, id)
}

func (tx *Tx) sweepMessage(m memory.Message) error {
	drawn, err := scalar[bool](tx, "SELECT 1 FROM derivations WHERE source_id = ? AND derived_kind = 'memory' AND NOT mention", m.ID)
	if err != nil {
		return err
	}
	if drawn {
		return &ChangedError{m}
	}
	return derivations.remove(tx, "WHERE source_id = ? AND derived_kind != 'summary'", m.ID)
}
