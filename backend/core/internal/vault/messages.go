package vault

import (
	"cmp"
	"database/sql"
	"fmt"
	"math"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// PutConversation adds or replaces a conversation.
func (tx *Tx) PutConversation(c memory.Conversation) error { return conversations.put(tx, &c) }

// Conversation returns the conversation with this id, which must exist.
func (tx *Queries) Conversation(id memory.ID) (memory.Conversation, error) {
	found, err := tx.ConversationByID(id)
	if found == nil {
		return memory.Conversation{}, cmp.Or(err, fmt.Errorf("conversation %s is missing", id))
	}
	return *found, nil
}

// ConversationByID returns nil if there is no such conversation.
func (tx *Queries) ConversationByID(id memory.ID) (*memory.Conversation, error) {
	return conversations.one(tx, "WHERE r.id = ?", id)
}

// FindConversations returns the conversations whose id, short id or id in their source is ref.
func (tx *Queries) FindConversations(ref string) ([]memory.Conversation, error) {
	if found, err := conversations.all(tx, "WHERE r.id = ?", ref); err != nil || len(found) > 0 {
		return found, err
	}
	return conversations.all(tx, "WHERE r.source_key = ?1 OR substr(r.id, -8) = ?1", ref)
}

// ConversationsFrom returns the copies of one source conversation, in any Block, oldest first.
func (tx *Queries) ConversationsFrom(format, key string) ([]memory.Conversation, error) {
	return conversations.all(tx, "WHERE r.source_key = ? AND r.format = ? ORDER BY r.rowid", key, format)
}

// Conversations returns a Block's conversations, oldest first.
func (tx *Queries) Conversations(block memory.ID) ([]memory.Conversation, error) {
	return conversations.all(tx, "WHERE r.block_id = ? ORDER BY r.created_at, r.rowid", block)
}

// Extent measures a conversation.
func (tx *Queries) Extent(conversation memory.ID) (schema.Extent, error) {
	var e schema.Extent
	err := tx.queryRow("SELECT count(*) - coalesce(sum(forgotten OR work), 0), coalesce(max(position) + 1, 0), max(time) "+
		"FROM messages WHERE conversation_id = ?", conversation).Scan(&e.Messages, &e.NextPosition, field{target: &e.LastTime})
	return e, err
}

// LastTurn reads one row, however long the conversation is.
func (tx *Queries) LastTurn(conversation memory.ID) (last schema.LastTurn, err error) {
	err = tx.query(func(rows *sql.Rows) error { return rows.Scan(&last.Position, field{target: &last.Time}, &last.Branch) },
		"SELECT position, time, branch FROM messages WHERE conversation_id = ? AND NOT forgotten ORDER BY position DESC, time DESC LIMIT 1",
		conversation)
	return last, err
}

// PutMessage adds or replaces a message.
func (tx *Tx) PutMessage(m *memory.Message) error {
	if m.Device != "" {
		return messages.put(tx, m)
	}
	m.Device, m.RecordedAt = tx.vault.device, tx.now
	return tx.ReceiveMessage(m)
}

// FindMessages returns the messages, forgotten or not, whose id is ref or whose short id is.
func (tx *Queries) FindMessages(ref string) ([]memory.Message, error) {
	if len(ref) == fullIDLength {
		return tx.withRetired(messages.all(tx, "WHERE r.id = ?", ref))
	}
	return tx.withRetired(messages.all(tx, "WHERE r.id IN (SELECT id FROM messages WHERE substr(id, -8) = ?)", ref))
}

// asSaid orders the messages of a conversation.
const asSaid = "ORDER BY r.position, r.time, r.work"

// Messages returns the first limit messages of a conversation in order, forgotten ones too. A limit of -1 gives all.
func (tx *Queries) Messages(conversation memory.ID, limit int) ([]memory.Message, error) {
	return tx.MessagesFrom(conversation, 0, limit)
}

// MessagesFrom is Messages from a position on.
func (tx *Queries) MessagesFrom(conversation memory.ID, position, limit int) ([]memory.Message, error) {
	return tx.stretch(conversation, position, math.MaxInt32, limit)
}

// MessagesBetween returns those from one position to another, both included.
func (tx *Queries) MessagesBetween(conversation memory.ID, first, last int) ([]memory.Message, error) {
	return tx.stretch(conversation, first, last, -1)
}

func (tx *Queries) stretch(conversation memory.ID, position, last, limit int) ([]memory.Message, error) {
	found, err := messages.all(tx, "WHERE r.conversation_id = ? AND r.position BETWEEN ? AND ? "+asSaid+" LIMIT ?",
		conversation, position, last, limit)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return found, tx.markRetired(among(found),
		"WHERE d.source_id IN (SELECT id FROM messages WHERE conversation_id = ? AND position BETWEEN ? AND ?)",
		conversation, position, found[len(found)-1].Position)
}

func (tx *Queries) withRetired(found []memory.Message, err error) ([]memory.Message, error) {
	if err != nil {
		return nil, err
	}
	for i := range found {
		if err := tx.markRetired(among(found[i:i+1]), "WHERE d.source_id = ?", found[i].ID); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// among finds a message of a list by its id. Most lists are never asked.
func among(found []memory.Message) func(memory.ID) *memory.Message {
	var byID map[memory.ID]*memory.Message
	return func(id memory.ID) *memory.Message {
		if byID == nil {
			byID = map[memory.ID]*memory.Message{}
			for i := range found {
				byID[found[i].ID] = &found[i]
			}
		}
		return byID[id]
	}
}

// ShownTitle returns a conversation's title, unless anything in it is withheld: a title may repeat any of it.
func (tx *Queries) ShownTitle(conversation memory.ID) (string, error) {
	return scalar[string](tx, "SELECT title FROM conversations WHERE id = ?1 AND title != '' "+
		"AND NOT EXISTS (SELECT 1 FROM messages m WHERE m.conversation_id = ?1 AND "+withheldSQL+")", conversation)
}

// MessagesOfIngest returns the messages that a run brought in, but for those that the user has forgotten.
func (tx *Queries) MessagesOfIngest(ingest memory.ID) ([]schema.Placement, error) {
	return collect(tx, func(p *schema.Placement) []any { return []any{&p.Message, &p.Conversation, &p.Block, &p.Said} },
		"SELECT m.id, c.id, c.block_id, NOT (m.work OR m.forgotten) FROM messages m JOIN conversations c ON c.id = m.conversation_id "+
			"WHERE m.ingest = ? AND (NOT m.forgotten OR m.rewound)", ingest)
}
