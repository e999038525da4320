package vault

import (
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// The columns that search needs. Each one left out shortens the start of a large vault.
var (
	searchedOfMessages = []string{"id", "position", "source_id", "role", "speaker", "time", "recorded_at", "work", "text"}
	searchedOfMemories = []string{
		"memory_id", "recorded_at", "type", "state", "confidence", "importance", "tags", "metadata", "pinned", "denied_clients",
		"scope_org", "scope_project", "scope_user", "scope_agent", "scope_conversation",
		"valid_from", "valid_to", "expires_at", "origin_actor", "origin_author", "origin_ref", "sealed", "text",
	}
)

// EachSearchable visits a Block's messages in the order of their conversations, and then its current and superseded memories,
// oldest first. They have only the fields that search needs, and are reused between visits.
func (tx *Queries) EachSearchable(
	block memory.ID, message func(*memory.Message, *memory.Conversation) error, visit func(*memory.Memory) error,
) error {
	all, err := tx.Conversations(block)
	if err != nil {
		return err
	}
	retired := map[memory.ID]*memory.Message{}
	err = tx.markRetired(func(id memory.ID) *memory.Message {
		if retired[id] == nil {
			retired[id] = &memory.Message{}
		}
		return retired[id]
	}, "WHERE d.derived_id IN (SELECT id FROM memories WHERE block_id IN (SELECT id FROM blocks) AND state IN ('forgotten', 'superseded') "+
		"UNION ALL SELECT id FROM "+tiedIDs+")")
	if err != nil {
		return err
	}
	for i := range all {
		err := messages.some(tx, searchedOfMessages, func(m *memory.Message) error {
			if marks := retired[m.ID]; marks != nil {
				m.Withheld, m.Outdated, m.DeniedClients = marks.Withheld, marks.Outdated, marks.DeniedClients
			}
			return message(m, &all[i])
		}, "WHERE r.conversation_id = ? AND NOT r.forgotten "+asSaid, all[i].ID)
		if err != nil {
			return err
		}
	}
	return lists.Each([]memory.State{memory.Superseded, memory.Current}, func(state memory.State) error {
		return versions.some(tx, searchedOfMemories, visit, heads+"WHERE m.block_id = ? AND m.state = ? ORDER BY m.id", block, state)
	})
}

// SampleTexts returns the beginnings of up to n messages and n current memories, spread evenly over the
// vault's history. Its cost does not grow with the vault.
func (tx *Queries) SampleTexts(n int) ([]string, error) {
	const steps = "WITH RECURSIVE steps(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM steps WHERE i + 1 < ?1) "
	spread := func(table string) string {
		return "r.rowid IN (SELECT 1 + i * (SELECT max(rowid) FROM " + table + ") / ?1 FROM steps)"
	}
	const inLiveBlock = " IN (SELECT id FROM blocks WHERE deleted_at IS NULL)"
	return column[string](tx, steps+
		"SELECT substr(r.text, 1, 400) FROM messages r CROSS JOIN conversations c ON c.id = r.conversation_id WHERE "+
		spread("messages")+" AND NOT r.forgotten AND c.block_id"+inLiveBlock+
		" UNION ALL SELECT substr(r.text, 1, 400) FROM versions r CROSS JOIN memories m ON m.head = r.id WHERE "+
		spread("versions")+" AND m.state = 'current' AND m.block_id"+inLiveBlock, n)
}
