package vault

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

const (
	heads        = "JOIN memories m ON m.head = r.id "
	fullIDLength = 36
)

// UnchangedKeptBeside returns, by the memory that each was kept beside, the user's own that still have their first words.
func (tx *Queries) UnchangedKeptBeside(block memory.ID) (map[memory.ID][]memory.ID, error) {
	byOrigin := map[memory.ID][]memory.ID{}
	return byOrigin, versions.each(tx, func(m memory.Memory) error {
		if origin := memory.ID(m.Metadata[memory.KeptBeside]); origin != "" && !memory.IsAnothers(&m) {
			byOrigin[origin] = append(byOrigin[origin], m.ID)
		}
		return nil
	}, heads+`WHERE m.block_id = ? AND instr(r.metadata, ?)
		AND NOT EXISTS (SELECT 1 FROM versions other WHERE other.memory_id = m.id AND other.text != r.text)`, block, memory.KeptBeside)
}

// PutMemory stores m as a new version, whose parents are the version that m was read as and any made beside that elsewhere.
func (tx *Tx) PutMemory(m *memory.Memory, actor memory.Actor, change memory.Change, reason string) error {
	next := memory.Version{
		ID: memory.NewID(), Device: tx.vault.device, Actor: actor, Change: change, Reason: reason, RecordedAt: tx.now,
	}
	if m.Version.ID != "" {
		others, err := tx.otherLeaves(m)
		if err != nil {
			return err
		}
		next.Parents = append([]memory.ID{m.Version.ID}, others[:min(len(others), memory.MaxHeads-1)]...)
	}
	m.Version = next
	if err := tx.attribute(m); err != nil {
		return err
	}
	if err := tx.putVersion(m); err != nil {
		return err
	}
	return tx.setHead(m)
}

// attribute says whose words a new version has. It reads the history only of a memory in which another member has had a hand.
func (tx *Queries) attribute(m *memory.Memory) error {
	if len(m.Version.Parents) == 0 {
		return nil
	}
	byMember, err := scalar[bool](tx, "SELECT 1 FROM versions WHERE memory_id = ? AND actor GLOB ?", m.ID, memory.MemberActor("*"))
	if err != nil || !byMember {
		return err
	}
	history, historyErr := tx.OpenedHistory(m.ID)
	opened, err := tx.Opened(*m)
	all := append(memory.History(history), opened)
	all.Attribute()
	m.Version.WordedBy = all.Head().Version.WordedBy
	return cmp.Or(historyErr, err)
}

// otherLeaves returns the versions, beside m, that nothing follows. It reads no words, since a memory may have thousands of versions.
func (tx *Queries) otherLeaves(m *memory.Memory) (leaves []memory.ID, err error) {
	followed := map[memory.ID]bool{m.Version.ID: true}
	err = versions.some(tx, []string{"id", "parents"}, func(stored *memory.Memory) error {
		leaves = append(leaves, stored.Version.ID)
		for _, parent := range stored.Version.Parents {
			followed[parent] = true
		}
		return nil
	}, "WHERE r.memory_id = ?", m.ID)
	leaves = slices.DeleteFunc(leaves, func(id memory.ID) bool { return followed[id] })
	slices.Sort(leaves)
	return leaves, err
}

func (tx *Tx) putVersion(m *memory.Memory) error {
	opened, err := tx.Opened(*m)
	if err != nil {
		return err
	}
	if err := tx.storeVersion(m); err != nil {
		return err
	}
	return tx.listStatement(opened)
}

func (tx *Queries) listStatement(opened memory.Memory) error {
	return tx.exec("INSERT OR IGNORE INTO statements VALUES (?, ?, ?)", tx.vault.StatementDigest(opened.Text), opened.BlockID, opened.ID)
}

func (tx *Queries) unlistStatement(id memory.ID, text string) error {
	return tx.exec("DELETE FROM statements WHERE digest = ? AND memory_id = ?", tx.vault.StatementDigest(text), id)
}

func (tx *Queries) setHead(m *memory.Memory) error {
	return tx.exec("INSERT OR REPLACE INTO memories (id, head, block_id, state, core) VALUES (?, ?, ?, ?, ?)",
		m.ID, m.Version.ID, m.BlockID, m.State, m.Core)
}

// FindMemories returns the memories, in any state, whose id is ref or whose short id is.
func (tx *Queries) FindMemories(ref string) ([]memory.Memory, error) {
	if len(ref) == fullIDLength {
		return versions.all(tx, heads+"WHERE m.id = ?", ref)
	}
	return versions.all(tx, heads+"WHERE substr(m.id, -8) = ?", ref)
}

// EachMemory visits memories, newest first.
func (tx *Queries) EachMemory(filter schema.MemoryFilter, visit func(memory.Memory) error) error {
	clauses, args, state := heads+"WHERE m.block_id = ?", []any{filter.Block}, "m.state"
	if filter.Core {
		// The + keeps the planner on the small partial index.
		clauses, state = clauses+" AND m.core", "+m.state"
	}
	if filter.State != "" {
		clauses, args = clauses+" AND "+state+" = ?", append(args, filter.State)
	}
	if filter.Before != "" {
		clauses, args = clauses+" AND m.id < ?", append(args, filter.Before)
	}
	if err := versions.each(tx, visit, clauses+" ORDER BY m.id DESC", args...); !errors.Is(err, schema.ErrStop) {
		return err
	}
	return nil
}

// Core returns a Block's current core entries, highest priority first and then oldest first.
func (tx *Queries) Core(block memory.ID) ([]memory.Memory, error) {
	// The + keeps the planner on the small partial index.
	return versions.all(tx, heads+"WHERE m.core AND m.block_id = ? AND +m.state = 'current' ORDER BY r.priority DESC, m.id", block)
}

// History returns every version of a memory, oldest first and the head last.
func (tx *Queries) History(id memory.ID) ([]memory.Memory, error) {
	lineage, err := tx.Lineage(id)
	if lineage == nil {
		return nil, err
	}
	return lineage.Versions, nil
}

// EverSaid returns the memories that have at any time said text in the Block, as they are now.
func (tx *Queries) EverSaid(block memory.ID, text string) ([]memory.Memory, error) {
	return versions.all(tx, heads+"JOIN statements s ON s.memory_id = m.id WHERE s.digest = ? AND s.block_id = ?",
		tx.vault.StatementDigest(text), block)
}

// Saying returns the Block's current memories that say text.
func (tx *Queries) Saying(block memory.ID, text string) ([]memory.Memory, error) {
	found, err := tx.EverSaid(block, text)
	statement := memory.Statement(text)
	return slices.DeleteFunc(found, func(m memory.Memory) bool {
		opened, openErr := tx.Opened(m)
		return openErr != nil || m.State != memory.Current || m.BlockID != block || memory.Statement(opened.Text) != statement
	}), err
}

// MemoriesOfIngest returns the memories that a run brought in.
func (tx *Queries) MemoriesOfIngest(ingest memory.ID) ([]memory.Memory, error) {
	return versions.all(tx, heads+"WHERE r.origin_ingest = ?", ingest)
}

// CurrentFromFile returns the current memories that were read from a file.
func (tx *Queries) CurrentFromFile(path string) ([]memory.Memory, error) {
	return versions.all(tx, "INDEXED BY versions_by_file CROSS JOIN memories m ON m.head = r.id "+
		"WHERE r.origin_source = ? AND r.origin_source != '' AND m.state = 'current'", path)
}

// EachChangedSince visits the Block's memories that were there at a time and have changed since, unless they are forgotten.
func (tx *Queries) EachChangedSince(block memory.ID, at time.Time, visit func(was, now memory.Memory)) error {
	return versions.each(tx, func(now memory.Memory) error {
		was, err := versions.all(tx, "WHERE r.memory_id = ? AND r.recorded_at <= ? ORDER BY r.recorded_at DESC, r.id DESC LIMIT 1",
			now.ID, millis(at))
		if len(was) > 0 && was[0].BlockID == block {
			visit(was[0], now)
		}
		return err
	}, heads+"WHERE m.block_id = ?1 AND m.state != 'forgotten' AND r.recorded_at > ?2 AND r.parents IS NOT NULL", block, millis(at))
}

// LookUp returns the memories and messages whose id or short id is ref.
func (tx *Queries) LookUp(ref string) ([]memory.Record, error) {
	memories, err := tx.FindMemories(ref)
	if err != nil {
		return nil, err
	}
	messages, err := tx.FindMessages(ref)
	if err != nil {
		return nil, err
	}
	var found []memory.Record
	for i := range memories {
		found = append(found, memory.Record{Memory: &memories[i]})
	}
	for i := range messages {
		conversation, err := tx.Conversation(messages[i].ConversationID)
		if err != nil {
			return nil, err
		}
		found = append(found, memory.Record{Message: &messages[i], Conversation: &conversation})
	}
	return found, nil
}

// CurrentMemory returns nil for a memory that is gone, sealed or not current.
func (tx *Queries) CurrentMemory(id memory.ID) (*memory.Memory, error) {
	found, err := tx.FindMemories(string(id))
	return lists.Find(found, func(m *memory.Memory) bool { return m.State == memory.Current && !m.IsSealed() }), err
}
