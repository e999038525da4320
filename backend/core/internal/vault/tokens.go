package vault

import "cairn/backend/memory"

var tokens = newTable("token", "tokens", func(t *memory.Token) []field {
	return []field{{1, "id", &t.ID}, {2, "client_id", &t.ClientID}, {3, "digest", &t.Digest}, {4, "created_at", &t.CreatedAt}}
})

// PutToken adds the token of a client that has none.
func (tx *Tx) PutToken(t memory.Token) error { return tokens.put(tx, &t) }

// RemoveToken removes a client's token, if it has one.
func (tx *Tx) RemoveToken(client memory.ID) error {
	return tokens.remove(tx, "WHERE client_id = ?", client)
}
