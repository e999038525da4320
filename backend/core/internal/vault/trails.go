package vault

import "time"

// trailsKept is short because a trail knows a secret again, and so can confirm a guess at one.
const trailsKept = 30 * 24 * time.Hour

// Trail returns what was last put for a conversation, which is named by a keyed digest, or "".
func (tx *Queries) Trail(conversation []byte) (string, error) {
	states, err := column[string](tx, "SELECT state FROM trails WHERE conversation = ?", conversation)
	if len(states) == 0 {
		return "", err
	}
	return states[0], err
}

// PutTrail replaces a conversation's. An empty state removes it.
func (tx *Ledger) PutTrail(conversation []byte, state string) error {
	if state == "" {
		return tx.exec("DELETE FROM trails WHERE conversation = ?", conversation)
	}
	return tx.exec("INSERT OR REPLACE INTO trails VALUES (?, ?, ?)", conversation, state, millis(tx.now))
}

// DropOldTrails removes those of conversations that have not gone on for long.
func (tx *Ledger) DropOldTrails() error {
	return tx.exec("DELETE FROM trails WHERE time < ?", millis(tx.now.Add(-trailsKept)))
}
