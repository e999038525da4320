package vault

import "cairn/backend/memory"

// PutLink adds a link.
func (tx *Tx) PutLink(l memory.Link) error { return links.put(tx, &l) }

// Links returns the links from and to a record.
func (tx *Queries) Links(id memory.ID) ([]memory.Link, error) {
	return links.all(tx, "WHERE r.from_id = ?1 OR r.to_id = ?1", id)
}

// RemoveLink removes a link.
func (tx *Tx) RemoveLink(id memory.ID) error {
	if err := derivations.remove(tx, "WHERE derived_id = ?", id); err != nil {
		return err
	}
	return links.remove(tx, "WHERE id = ?", id)
}

// PutDerivation adds a derivation.
func (tx *Tx) PutDerivation(d memory.Derivation) error {
	d.ID = memory.NewID()
	return derivations.put(tx, &d)
}

// RemoveDerivation removes a derivation.
func (tx *Tx) RemoveDerivation(id memory.ID) error { return derivations.remove(tx, "WHERE id = ?", id) }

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
func (tx *Queries) Sources(derived memory.ID) ([]memory.Derivation, error) {
	return derivations.all(tx, "WHERE r.derived_id = ? AND +r.echo = ''", derived)
}

// Ties returns a record's Sources and its echoes.
func (tx *Queries) Ties(derived memory.ID) ([]memory.Derivation, error) {
	return derivations.all(tx, "WHERE r.derived_id = ?", derived)
}

// Derived returns what was derived from a record.
func (tx *Queries) Derived(source memory.ID) ([]memory.Derivation, error) {
	return derivations.all(tx, "WHERE r.source_id = ?", source)
}

// DerivedFromConversation returns the ids of the memories that were drawn from a conversation's
// messages, or from such memories in turn.
func (tx *Queries) DerivedFromConversation(conversation memory.ID) ([]memory.ID, error) {
	return column[memory.ID](tx, `
		WITH RECURSIVE reached (id, derived) AS (
			SELECT id, 0 FROM messages WHERE conversation_id = ?
			UNION SELECT d.derived_id, 1 FROM reached JOIN derivations d ON d.source_id = reached.id
				WHERE d.derived_kind = 'memory' AND NOT d.mention)
		SELECT id FROM reached WHERE derived`, conversation)
}
