package vault

import (
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// restrictedIDs selects the memories that are sealed or denied to a client. It reads only their rows, by a partial index.
const restrictedIDs = `(SELECT h.id FROM versions v INDEXED BY versions_restricted CROSS JOIN memories h ON h.head = v.id
	WHERE v.sealed IS NOT NULL OR v.denied_clients IS NOT NULL)`

// Restricted returns a Block's memories, in any state, that are sealed or denied to a client.
func (tx *Queries) Restricted(block memory.ID) ([]memory.Memory, error) {
	return versions.all(tx, heads+"WHERE m.id IN "+restrictedIDs+" AND +m.block_id = ? ORDER BY m.id", block)
}

// AllRestricted is Restricted for every Block.
func (tx *Queries) AllRestricted() ([]memory.Memory, error) {
	return versions.all(tx, heads+"WHERE m.id IN "+restrictedIDs+" ORDER BY m.id")
}

// AnyRestricted reports whether any memory of the vault is restricted.
func (tx *Queries) AnyRestricted() (bool, error) {
	return scalar[bool](tx, "SELECT EXISTS "+restrictedIDs)
}

// Follow records that a memory is restricted because another is. A memory that the user restricted is its own cause.
func (tx *Tx) Follow(id, cause memory.ID) error {
	return tx.execOn("followers", "memory_id", id, "INSERT OR IGNORE INTO followers VALUES (?, ?)", id, cause)
}

// Causes returns the memories that one is restricted because of.
func (tx *Queries) Causes(id memory.ID) ([]memory.ID, error) {
	return column[memory.ID](tx, "SELECT cause_id FROM followers WHERE memory_id = ?", id)
}

// Followers returns the other memories that are restricted because of one.
func (tx *Queries) Followers(cause memory.ID) ([]memory.ID, error) {
	return column[memory.ID](tx, "SELECT memory_id FROM followers WHERE cause_id = ?1 AND memory_id != ?1 ORDER BY memory_id", cause)
}

// DropCauses makes a memory follow none.
func (tx *Tx) DropCauses(id memory.ID) error {
	return tx.execOn("followers", "memory_id", id, "DELETE FROM followers WHERE memory_id = ?", id)
}

// DropFollowers makes none follow a memory.
func (tx *Tx) DropFollowers(cause memory.ID) error {
	followers, err := tx.Followers(cause)
	if err != nil {
		return err
	}
	return lists.Each(append(followers, cause), func(id memory.ID) error {
		return tx.execOn("followers", "memory_id", id, "DELETE FROM followers WHERE memory_id = ? AND cause_id = ?", id, cause)
	})
}

// CountsFor is Counts of what a client can read.
func (tx *Queries) CountsFor(block memory.ID, client string) (schema.Counts, error) {
	counts, err := tx.Counts(block)
	if err != nil {
		return counts, err
	}
	restricted, err := tx.Restricted(block)
	for i := range restricted {
		if restricted[i].State == memory.Current && restricted[i].HiddenFrom(client) {
			counts.Memories--
		}
	}
	if err != nil {
		return counts, err
	}
	hidden, err := tx.HiddenMessages(block, client)
	for conversation, count := range hidden {
		extent, err := tx.Extent(conversation)
		if err != nil {
			return counts, err
		}
		if counts.Messages -= count; count == extent.Messages {
			counts.Conversations--
		}
	}
	return counts, err
}

// HiddenMessages counts, by conversation, the messages of a Block that restricted memories keep wholly from a client.
// Work is in no count of messages, so a conversation of which only work is hidden has an entry of 0.
func (tx *Queries) HiddenMessages(block memory.ID, client string) (map[memory.ID]int, error) {
	found, err := tx.withRetired(messages.all(tx,
		"CROSS JOIN conversations c ON c.id = r.conversation_id WHERE NOT r.forgotten AND +c.block_id = ? "+
			"AND r.id IN (SELECT source_id FROM derivations WHERE derived_id IN "+restrictedIDs+")", block))
	hidden := map[memory.ID]int{}
	for i := range found {
		if m := &found[i]; m.HiddenFrom(client) {
			count := hidden[m.ConversationID]
			if !m.Work {
				count++
			}
			hidden[m.ConversationID] = count
		}
	}
	return hidden, err
}

// RenameEntity gives an entity these names and no others.
func (tx *Tx) RenameEntity(e memory.Entity) error {
	tx.tie(func(t Ties) { t.RemoveEntity(e.ID) })
	if err := tx.exec("DELETE FROM entity_names WHERE entity_id = ?", e.ID); err != nil {
		return err
	}
	return tx.PutEntity(e)
}
