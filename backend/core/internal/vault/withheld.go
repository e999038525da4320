package vault

import (
	"database/sql"
	"encoding/hex"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// What a message shows is not stored. It follows from the derivations that tie it to memories, and from their state.

// tiedIDs selects the restricted memories, and all that has echoes.
const tiedIDs = "(SELECT id FROM " + restrictedIDs +
	" UNION ALL SELECT derived_id FROM derivations INDEXED BY derivations_echoed WHERE echo != '')"

// These are about a derivation d. Its memory is f, with the head fv. An echo of a message has neither.
const (
	withCause   = " LEFT JOIN memories f ON f.id = d.derived_id LEFT JOIN versions fv ON fv.id = f.head "
	echoing     = "d.echo IN ('restates', 'resembles')"
	ofForgotten = "coalesce(f.state = 'forgotten', " + echoing + ")"
	ofMoved     = "coalesce(" + echoing + ` AND f.block_id != (SELECT home.block_id FROM messages said
		JOIN conversations home ON home.id = said.conversation_id WHERE said.id = d.source_id), 0)`
	ofSealed   = "fv.sealed IS NOT NULL"
	ofOutdated = "coalesce(d.echo = 'stale' OR d.echo = '' AND f.state = 'superseded', 0)"
	// fromEveryone holds if the words are kept from every reader.
	fromEveryone = "(" + ofForgotten + " OR " + ofSealed + " OR " + ofMoved + ")"
)

// withheldSQL holds for a message m of which some or all is kept from every reader.
const withheldSQL = "(m.forgotten OR EXISTS (SELECT 1 FROM derivations d" +
	withCause + "WHERE d.source_id = m.id AND " + fromEveryone + "))"

// markRetired gives messages the spans that are withheld, and marks those that are outdated. where selects derivations.
func (tx *Queries) markRetired(find func(memory.ID) *memory.Message, where string, args ...any) error {
	return tx.query(func(rows *sql.Rows) error {
		var id memory.ID
		var span memory.Span
		var w memory.Withholding
		var outdated bool
		err := rows.Scan(&id, &span.Start, &span.End, &w.Forgotten, &w.Moved, &w.Sealed, field{target: &w.Denied}, &outdated)
		if !w.Any() && !outdated {
			return err
		}
		if m := find(id); m != nil {
			m.Withhold(span, w)
			m.Outdated = m.Outdated || outdated && !w.Sealed && !w.Forgotten
		}
		return err
	}, "SELECT d.source_id, d.span_start, d.span_end, "+ofForgotten+", "+ofMoved+", "+ofSealed+", fv.denied_clients, "+ofOutdated+
		" FROM derivations d"+withCause+where, args...)
}

// Watched returns the memories and messages whose words may have to be withheld from a Block, or marked outdated in it.
func (tx *Queries) Watched(block memory.ID) ([]memory.ID, error) {
	return column[memory.ID](tx, `SELECT id FROM memories WHERE block_id = ?1 AND state IN ('forgotten', 'superseded')
		UNION SELECT id FROM memories WHERE id IN `+restrictedIDs+` AND +block_id = ?1
		UNION SELECT v.memory_id FROM versions v INDEXED BY versions_revised WHERE change IN ('edited', 'moved')
			AND EXISTS (SELECT 1 FROM versions WHERE memory_id = v.memory_id AND block_id = ?1)
		UNION SELECT m.id FROM messages m INDEXED BY messages_forgotten CROSS JOIN conversations c ON c.id = m.conversation_id
			WHERE m.forgotten AND NOT m.rewound AND c.block_id = ?1`, block)
}

// spared is the reason of a tombstone that keeps a message from being taken for a record's echo again.
const spared schema.TombstoneReason = "spared"

// Spare records that the user has found a message to be no echo of a record.
func (tx *Tx) Spare(message, of memory.ID) error {
	return tx.PutTombstone(tx.vault.Identity("echo", string(of), string(message)), spared)
}

// SetWentAsEcho records whether a message was forgotten only because it may repeat something that was erased.
func (tx *Tx) SetWentAsEcho(message memory.ID, went bool) error {
	identity := tx.vault.Identity("went as echo", string(message))
	if !went {
		return tombstones.remove(tx, "WHERE id = ?", hex.EncodeToString(identity))
	}
	return tx.PutTombstone(identity, spared)
}

// WentAsEcho reports whether it was.
func (tx *Queries) WentAsEcho(message memory.ID) (bool, error) {
	reason, err := tx.TombstoneOf("went as echo", string(message))
	return reason != "", err
}

// Spared reports whether the user has spared a message.
func (tx *Queries) Spared(message, of memory.ID) (bool, error) {
	reason, err := tx.TombstoneOf("echo", string(of), string(message))
	return reason == spared, err
}

// Unspare takes that back.
func (tx *Tx) Unspare(message, of memory.ID) error {
	return tombstones.remove(tx, "WHERE id = ?", hex.EncodeToString(tx.vault.Identity("echo", string(of), string(message))))
}
