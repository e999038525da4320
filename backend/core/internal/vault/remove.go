package vault

import "cairn/backend/memory"

// RemoveMemory deletes every version of a memory, and what hangs on it. The log keeps only digests whose salts are gone.
func (tx *Tx) RemoveMemory(id memory.ID) error {
	history, err := tx.OpenedHistory(id)
	if err != nil || len(history) == 0 {
		return err
	}
	return inOrder(
		func() error { return tx.removeListing(id, history) },
		func() error { return versions.remove(tx, "WHERE memory_id = ?", id) },
		func() error { return tx.removeDependants(history[len(history)-1].BlockID, id) },
	)
}

// removeListing takes a memory, given its opened versions, out of the tables that are worked out from those.
func (tx *Tx) removeListing(id memory.ID, history []memory.Memory) error {
	for _, version := range history {
		if err := tx.unlistStatement(id, version.Text); err != nil {
			return err
		}
	}
	return tx.exec("DELETE FROM memories WHERE id = ?", id)
}

// removeDependants deletes what hangs on a memory that is gone.
func (tx *Tx) removeDependants(block, id memory.ID) error {
	return inOrder(
		func() error { return seals.remove(tx, "WHERE id = ?", id) },
		func() error { return tx.DropCauses(id) },
		func() error { return tx.Disentangle(id) },
		func() error { return decisions.remove(tx, "WHERE memory_id = ?1 OR other_id = ?1", id) },
		func() error { return links.remove(tx, "WHERE from_id = ?1 OR to_id = ?1", id) },
		func() error { return derivations.remove(tx, "WHERE derived_id = ?", id) },
		func() error { return tx.removeTraces(block, id) },
	)
}

// RemoveMessage deletes a message, and what hangs on it.
func (tx *Tx) RemoveMessage(block, id memory.ID) error {
	if err := messages.remove(tx, "WHERE id = ?", id); err != nil {
		return err
	}
	return tx.removeTraces(block, id)
}

// RemoveConversationIfEmpty deletes a conversation that has no message left, and reports whether it did.
func (tx *Tx) RemoveConversationIfEmpty(id memory.ID) (bool, error) {
	extent, err := tx.Extent(id)
	if err != nil {
		return false, err
	}
	if extent.NextPosition > 0 {
		// New messages will take the positions that were freed, and must be read.
		return false, tx.exec("UPDATE readings SET position = min(position, ?) WHERE subject = ?", extent.NextPosition, id)
	}
	return true, inOrder(
		func() error {
			return tx.removeSummaries("WHERE block_id = (SELECT block_id FROM conversations WHERE id = ?1) AND conversation_id = ?1", id)
		},
		func() error { return tx.SetReading(id, 0) },
		func() error { return conversations.remove(tx, "WHERE id = ?", id) },
	)
}

func (tx *Tx) removeTraces(block, id memory.ID) error {
	return inOrder(
		// A summary keeps its derivation, which is how it is known to be withheld.
		func() error { return derivations.remove(tx, "WHERE source_id = ? AND derived_kind != 'summary'", id) },
		func() error { return tx.RemoveVector(block, id) },
		func() error { return tx.exec("DELETE FROM strengths WHERE item_id = ?", id) },
	)
}
