package vault

import "cairn/backend/memory"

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
func (tx *Queries) EachSearchable(block memory.ID, message func(*memory.Message, *memory.Conversation) error, visit func(*memory.Memory) error) error {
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
	for i := 0; i < len(all) && err == nil; i++ {
		err = messages.some(tx, searchedOfMessages, func(m *memory.Message) error {
			if marks := retired[m.ID]; marks != nil {
				m.Withheld, m.Outdated, m.DeniedClients = marks.Withheld, marks.Outdated, marks.DeniedClients
			}
			return message(m, &all[i])
		}, "WHERE r.conversation_id = ? AND NOT r.forgotten "+asSaid, all[i].ID)
	}
	for _, state := range []memory.State{memory.Superseded, memory.Current} {
		if err == nil {
			err = versions.some(tx, searchedOfMemories, visit, heads+"WHERE m.block_id = ? AND m.state = ? ORDER BY m.id", block, state)
		}
	}
	return err
}
