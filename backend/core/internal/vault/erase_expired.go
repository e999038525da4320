package vault

import (
	"cmp"
	"database/sql"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// expiryJob stands from when messages expire until FinishErasures has run.
const expiryJob = "finish expiry"

// unreadGrace is how long an ingested message that is past its Block's limit may wait for the curator to read it.
const unreadGrace = 24 * time.Hour

// ExpiredMessages returns the messages that a Block would no longer keep under a limit of so many days.
func (tx *Queries) ExpiredMessages(block memory.ID, days int, curating bool) (found []schema.Placement, err error) {
	return collect(tx, func(p *schema.Placement) []any {
		p.Block = block
		return []any{&p.Message, &p.Conversation}
	}, `SELECT m.id, c.id FROM conversations c JOIN messages m ON m.conversation_id = c.id WHERE c.block_id = ? AND m.time < ?
		AND NOT (? AND m.recorded_at > ? AND EXISTS (SELECT 1 FROM jobs WHERE kind = 'extract' AND subject = c.id)
			AND m.position >= coalesce((SELECT position FROM readings WHERE subject = c.id), 0))`,
		block, millis(tx.now.AddDate(0, 0, -days)), curating, millis(tx.now.Add(-unreadGrace)))
}

// ExpireMessages removes messages for good, and leaves what was drawn from them. FinishErasures must follow.
func (tx *Tx) ExpireMessages(expired []schema.Placement) error {
	if len(expired) == 0 {
		return nil
	}
	touched := set[memory.ID]{}
	for _, p := range expired {
		touched[p.Conversation] = true
		if err := tx.expireMessage(p); err != nil {
			return err
		}
	}
	for _, id := range touched.sorted() {
		removed, err := tx.RemoveConversationIfEmpty(id)
		if removed && err == nil {
			err = tx.exec("DELETE FROM jobs WHERE subject = ?", id)
		}
		if err != nil {
			return err
		}
	}
	return tx.CountAttempt(expiryJob, "", 1)
}

func (tx *Tx) expireMessage(p schema.Placement) error {
	found, err := tx.FindMessages(string(p.Message))
	if err != nil || len(found) == 0 {
		return err
	}
	m := &found[0]
	if m.Forgotten || len(m.Withheld)+len(m.DeniedClients) > 0 {
		// It was this message that kept the title, and the summaries drawn from it, from being shown.
		err = tx.untitle(p.Conversation)
	} else {
		err = derivations.remove(tx, "WHERE source_id = ?", m.ID)
	}
	if err != nil {
		return err
	}
	reason, err := tx.Tombstone(m.Key)
	if err == nil && reason == "" {
		err = tx.PutTombstone(m.Key, schema.Expired)
	}
	if err != nil {
		return err
	}
	if err := tx.RemoveMessage(p.Block, p.Message); err != nil {
		return err
	}
	return tx.exec("DELETE FROM jobs WHERE kind = 'embed' AND subject = ?", p.Message)
}

// carryExpiry removes from an older copy the messages that have expired since, and reports whether there were any.
func (tx *Tx) carryExpiry(from *Queries) (bool, error) {
	if some, err := scalar[bool](from, "SELECT 1 FROM tombstones WHERE reason = ? LIMIT 1", schema.Expired); err != nil || !some {
		return false, err
	}
	var expired []schema.Placement
	err := tx.query(func(rows *sql.Rows) error {
		var p schema.Placement
		var key []byte
		scanErr := rows.Scan(&p.Message, &p.Conversation, &p.Block, &key)
		reason, reasonErr := from.Tombstone(key)
		held, err := messages.holds(from, p.Message)
		if reason == schema.Expired && !held {
			expired = append(expired, p)
		}
		return cmp.Or(scanErr, reasonErr, err)
	}, "SELECT m.id, c.id, c.block_id, m.turn_key FROM messages m JOIN conversations c ON c.id = m.conversation_id")
	if err != nil {
		return false, err
	}
	return len(expired) > 0, tx.ExpireMessages(expired)
}
