package vault

import "cairn/backend/memory"

// PutLink adds or replaces a link.
func (tx *Tx) PutLink(l memory.Link) error { return links.put(tx, &l) }

// Links returns the links from and to a record.
func (tx *Tx) Links(id memory.ID) ([]memory.Link, error) {
	return links.all(tx, "WHERE r.from_id = ?1 OR r.to_id = ?1", id)
}

// RemoveLink removes a link.
func (tx *Tx) RemoveLink(id memory.ID) error { return links.remove(tx, "WHERE id = ?", id) }

// PutDerivation adds a derivation.
func (tx *Tx) PutDerivation(d memory.Derivation) error {
	d.ID = memory.NewID()
	return derivations.put(tx, &d)
}

// WidenQuotations makes everything that was derived from a message rest on the whole of it.
func (tx *Tx) WidenQuotations(message memory.ID) error {
	found, err := tx.Derived(message)
	for i := 0; i < len(found) && err == nil; i++ {
		found[i].Span = memory.Span{}
		err = derivations.put(tx, &found[i])
	}
	return err
}

// Sources returns what a record was derived from.
func (tx *Tx) Sources(derived memory.ID) ([]memory.Derivation, error) {
	return derivations.all(tx, "WHERE r.derived_id = ?", derived)
}

// Derived returns what was derived from a record.
func (tx *Tx) Derived(source memory.ID) ([]memory.Derivation, error) {
	return derivations.all(tx, "WHERE r.source_id = ?", source)
}

// DerivedFromConversation returns the ids of the memories that were drawn from a conversation's
// messages, or from such memories in turn.
func (tx *Tx) DerivedFromConversation(conversation memory.ID) ([]memory.ID, error) {
	return column[memory.ID](tx, `
		WITH RECURSIVE reached (id, derived) AS (
			SELECT id, 0 FROM messages WHERE conversation_id = ?
			UNION SELECT d.derived_id, 1 FROM reached JOIN derivations d ON d.source_id = reached.id
				WHERE d.derived_kind = 'memory' AND NOT d.mention)
		SELECT id FROM reached WHERE derived`, conversation)
}

// PutSummary adds a summary. The newest of a Block or conversation is the one that counts.
func (tx *Tx) PutSummary(s memory.Summary) error { return summaries.put(tx, &s) }

// MoveSummaries moves a conversation's summaries to a Block.
func (tx *Tx) MoveSummaries(conversation, from, to memory.ID) error {
	found, err := summaries.all(tx, "WHERE r.block_id = ? AND r.conversation_id = ?", from, conversation)
	for i := 0; i < len(found) && err == nil; i++ {
		found[i].BlockID = to
		err = summaries.put(tx, &found[i])
	}
	return err
}

// BlockSummary returns the text of a Block's summary. It is withheld, and so empty, while anything
// that it was drawn from, directly or through earlier summaries, is forgotten, superseded, gone or in another Block.
func (tx *Tx) BlockSummary(block memory.ID) (string, error) {
	return scalar[string](tx, `
		WITH RECURSIVE
			newest AS (SELECT id, text FROM summaries WHERE block_id = ?1 AND conversation_id = '' AND topic = '' ORDER BY rowid DESC LIMIT 1),
			sources (id, kind) AS (
				SELECT id, 'summary' FROM newest
				UNION SELECT d.source_id, d.source_kind FROM derivations d JOIN sources s ON d.derived_id = s.id AND s.kind = 'summary')
		SELECT text FROM newest WHERE NOT EXISTS (SELECT 1 FROM sources s WHERE CASE s.kind
			WHEN 'summary' THEN NOT EXISTS (SELECT 1 FROM summaries WHERE id = s.id AND block_id = ?1)
			WHEN 'memory' THEN NOT EXISTS (SELECT 1 FROM memories WHERE id = s.id AND block_id = ?1 AND state = 'current')
			ELSE NOT EXISTS (SELECT 1 FROM messages m JOIN conversations c ON c.id = m.conversation_id
					WHERE m.id = s.id AND c.block_id = ?1 AND NOT m.forgotten)
				OR EXISTS (SELECT 1 FROM derivations d JOIN memories m ON m.id = d.derived_id
					WHERE d.source_id = s.id AND m.state = 'forgotten')
			END)`, block)
}

// OpenConflicts returns a Block's unresolved conflicts, oldest first.
func (tx *Tx) OpenConflicts(block memory.ID) ([]memory.Conflict, error) {
	return conflicts.all(tx, "WHERE r.block_id = ? AND r.resolved_at IS NULL ORDER BY r.rowid", block)
}
