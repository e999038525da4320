package vault

import "cairn/backend/memory"

// intact holds for a summary while all that it was drawn from is current, as it was, in its Block and open to every client.
const intact = ` AND NOT EXISTS (SELECT 1 FROM derivations s WHERE s.derived_id = r.id AND CASE s.source_kind
	WHEN 'memory' THEN NOT EXISTS (SELECT 1 FROM memories WHERE id = s.source_id AND block_id = r.block_id AND state = 'current')
		OR EXISTS (SELECT 1 FROM versions WHERE memory_id = s.source_id AND change = 'edited' AND id > r.id)
		OR s.source_id IN ` + restrictedIDs + `
	ELSE NOT EXISTS (SELECT 1 FROM messages m JOIN conversations c ON c.id = m.conversation_id
			WHERE m.id = s.source_id AND c.block_id = r.block_id AND NOT m.forgotten)
		OR EXISTS (SELECT 1 FROM derivations d` + withCause + `WHERE d.source_id = s.source_id
			AND (` + fromEveryone + ` OR fv.denied_clients IS NOT NULL))
	END)`

// PutSummary stores a summary in place of the one of its Block, conversation or topic. One with no text only removes that.
func (tx *Tx) PutSummary(s memory.Summary) error {
	err := tx.removeSummaries("WHERE block_id = ? AND conversation_id = ? AND topic = ?", s.BlockID, s.ConversationID, s.Topic)
	if err != nil || s.Text == "" {
		return err
	}
	return summaries.put(tx, &s)
}

// RemoveTopics removes a Block's tree of topics, but for its repositories', which a model wrote.
func (tx *Tx) RemoveTopics(block memory.ID) error {
	return tx.removeSummaries("WHERE block_id = ? AND conversation_id = '' AND topic != '' AND instr(topic, ?) != 1",
		block, memory.RepositoryTopic)
}

func (tx *Tx) removeSummaries(where string, args ...any) error {
	if err := derivations.remove(tx, "WHERE derived_id IN (SELECT id FROM summaries "+where+")", args...); err != nil {
		return err
	}
	return summaries.remove(tx, where, args...)
}

// Summary returns the summary of a Block or, if one is given, of a conversation. It is withheld, and so
// empty, once anything that it was drawn from is forgotten, superseded, edited, restricted, gone or in another Block.
func (tx *Queries) Summary(block, conversation memory.ID) (memory.Summary, error) {
	found, err := summaries.all(tx, "WHERE r.block_id = ? AND r.conversation_id = ? AND r.topic = ''"+intact, block, conversation)
	if len(found) == 0 {
		return memory.Summary{}, err
	}
	return found[0], err
}

// Topics returns those of a Block's topic summaries that are not withheld, each before its subtopics.
func (tx *Queries) Topics(block memory.ID) ([]memory.Summary, error) {
	return summaries.all(tx, "WHERE r.block_id = ? AND r.conversation_id = '' AND r.topic != ''"+intact+" ORDER BY r.topic", block)
}

// SummariesFrom returns the summaries that were drawn from a record, withheld or not.
func (tx *Queries) SummariesFrom(source memory.ID) ([]memory.Summary, error) {
	return summaries.all(tx, "WHERE r.id IN (SELECT derived_id FROM derivations WHERE source_id = ?)", source)
}

// Extracted returns up to n current, unrestricted memories that the curator drew from a Block's conversations, or from one of them,
// or for one project, and that are newer than the record with the id after. They are the most important, and come oldest first.
// A Block's are its general ones, since its summary does not say which project each part is about.
func (tx *Queries) Extracted(block, conversation memory.ID, project string, after memory.ID, n int) ([]memory.Memory, error) {
	within, args := "AND NOT m.core AND v.scope_project = ?4", []any{block, after, n, project}
	if conversation != "" {
		within = "AND m.id IN (SELECT d.derived_id FROM messages JOIN derivations d ON d.source_id = messages.id " +
			"WHERE conversation_id = ?4 AND NOT d.mention)"
		args[3] = conversation
	}
	return versions.all(tx, `WHERE r.id IN (SELECT v.id FROM memories m JOIN versions v ON v.id = m.head
		WHERE m.block_id = ?1 AND m.state = 'current' AND m.id > ?2 AND v.origin_actor = 'curator'
			AND v.sealed IS NULL AND v.denied_clients IS NULL `+within+`
		ORDER BY v.importance DESC, v.valid_from DESC LIMIT ?3) ORDER BY r.valid_from, r.memory_id`, args...)
}
