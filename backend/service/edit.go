package service

import (
	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/vault"
)

// An edit is the one writer. Each of its changes brings all of its side effects, in the transaction or once that has committed.
// It reads everything, since what it must keep true spans records that its caller may not see.
type edit struct {
	*ledger
	tx    *vault.Tx
	actor memory.Actor

	// erased says that text is being destroyed.
	erased bool
	// coreGrew are the Blocks whose core may be over its cap, and moved the memories whose links may cross Blocks.
	coreGrew map[memory.ID]bool
	moved    []memory.ID
	// topicsChanged are the Blocks whose topics are to be read again.
	topicsChanged map[memory.ID]bool

	touched       map[memory.ID][]func(*shelf)
	created       []memory.ID
	whenCommitted []func()

	restrictions restrictions
	happenings   []happening

	// unsettled are the records whose echoes are yet to be looked for, by meaning too if there is an embedder.
	unsettled    []memory.ID
	unsettledSet map[memory.ID]bool
	traces       map[memory.ID]int
	embedder     Embedder
	// rewatched are those that the watchlists must read again if the edit fails.
	rewatched []memory.ID
}

// gather reads, inside the transaction, what announce will publish.
func (e *edit) gather() error {
	for block := range e.touched {
		current, err := e.readStanding(block)
		if err != nil {
			return err
		}
		e.afterCommit(block, func(sh *shelf) { sh.standing.Store(current) })
		if !e.topicsChanged[block] {
			continue
		}
		topics, err := e.readTopics(block)
		if err != nil {
			return err
		}
		e.afterCommit(block, func(sh *shelf) { sh.topics.Store(&topics) })
	}
	return nil
}

// reloadCatalog lets the rest of the edit see its own changes to the catalog.
func (e *edit) reloadCatalog() error {
	stored, err := e.Catalog()
	if err != nil {
		return err
	}
	e.view, err = (&catalog{stored}).viewFor(e.caller, e.Now())
	return err
}

func (e *edit) announce() {
	s := e.service
	for block, updates := range e.touched {
		s.shelf(block).apply(updates)
	}
	for _, do := range e.whenCommitted {
		do()
	}
	s.announceChange()
	s.events.publish(e.happenings...)
}

func (e *edit) afterCommit(block memory.ID, update func(*shelf)) {
	e.touched[block] = append(e.touched[block], update)
}

// touch has a Block's core and summary read again.
func (e *edit) touch(block memory.ID) { e.afterCommit(block, func(*shelf) {}) }

// reindex makes the Block's index show item for id, or nothing when item is nil.
func (e *edit) reindex(block, id memory.ID, item *index.Item) {
	e.afterCommit(block, func(sh *shelf) {
		if item == nil {
			sh.index.Remove(id)
		} else {
			sh.index.Put(item)
		}
	})
}

// save stores a new version of m, and leaves the curator what it has to do about it.
func (e *edit) save(m *memory.Memory, change memory.Change, reason string) error {
	var was memory.Memory
	if m.Version.ID != "" {
		found, err := e.FindMemories(string(m.ID))
		if err != nil {
			return err
		}
		was = found[0]
	}
	m.Core = m.Core && !m.IsSealed()
	if handled, err := e.saveAnothers(&was, m); err != nil || handled {
		return err
	}
	if err := e.tx.PutMemory(m, e.actor, change, reason); err != nil {
		return err
	}
	if err := e.apply(&was, m); err != nil || !differs(&was, m) {
		return err
	}
	if m.Text != was.Text || m.BlockID != was.BlockID {
		e.restrictions.worded = append(e.restrictions.worded, m.ID)
	}
	if m.State != memory.Current || m.IsSealed() {
		return nil
	}
	if err := e.queueResolve(m); err != nil {
		return err
	}
	return e.queueMining(m, was.Text)
}

func differs(was, m *memory.Memory) bool {
	return m.Text != was.Text || m.BlockID != was.BlockID || m.State != was.State
}

// apply does all that follows from a memory's new head, whether it was made here or has arrived. was is empty for a new memory.
func (e *edit) apply(was, m *memory.Memory) error {
	if err := e.display(was, m); err != nil {
		return err
	}
	e.coreGrew[m.BlockID] = e.coreGrew[m.BlockID] || m.Core
	if was.ID != "" && was.BlockID != m.BlockID {
		e.moved = append(e.moved, m.ID)
	}
	if was.State != memory.Current || !differs(was, m) && m.Version.Change != memory.Edited {
		return nil
	}
	if err := e.rebuildSummariesOf(m.ID); err != nil || !differs(was, m) {
		return err
	}
	return e.tx.Disentangle(m.ID)
}

// display is the part of apply that changes no record: the index, the vectors, the listeners, and what its sources show.
func (e *edit) display(was, m *memory.Memory) error {
	e.noteForEchoes(was, m)
	e.tellOf(was, m)
	displaced := was.ID != "" && (m.Text != was.Text || m.BlockID != was.BlockID)
	if displaced {
		e.reindex(was.BlockID, m.ID, nil)
	}
	e.reindex(m.BlockID, m.ID, index.MemoryItem(m))
	if displaced {
		if err := e.moveVector(was.BlockID, m.BlockID, m.ID, m.Text == was.Text); err != nil {
			return err
		}
	}
	if was.ID == "" || !differs(was, m) && m.Restriction().Equal(was.Restriction()) {
		return nil
	}
	return e.refreshSources(m.ID)
}

// holdLimits comes late in an edit, so that memories which move together keep their links.
func (e *edit) holdLimits() error {
	moved := e.moved
	e.moved = nil
	if err := each(moved, func(id memory.ID) error { return e.withMemory(id, e.cutCrossingLinks) }); err != nil {
		return err
	}
	for id, grew := range e.coreGrew {
		if block := e.blockByID(id); grew && block != nil {
			if _, err := e.fitCore(block); err != nil {
				return err
			}
		}
	}
	clear(e.coreGrew)
	return nil
}

// dropIndex has a Block's index read from the vault again, if it is ever asked for.
func (e *edit) dropIndex(block memory.ID) {
	e.touched[block] = []func(*shelf){func(sh *shelf) { sh.index.Clear() }}
	e.whenCommitted = append(e.whenCommitted, func() { e.service.shelves.Delete(block) })
}

func (e *edit) queueResolve(m *memory.Memory) error {
	return e.enqueue(memory.Job{Kind: resolveJob, Subject: string(m.ID), BlockID: m.BlockID, Rank: m.ValidFrom})
}

// queueMining is for a long text that was remembered. The sections of an ingested document are left whole.
func (e *edit) queueMining(m *memory.Memory, before string) (err error) {
	if len(m.Text) <= longNoteBytes || m.Origin.Ingest != "" || m.Origin.Actor == memory.CuratorActor {
		return nil
	}
	if m.Text != before {
		err = e.SetReading(m.ID, 0)
	}
	return firstError(err, e.enqueue(memory.Job{Kind: mineJob, Subject: string(m.ID), BlockID: m.BlockID, Rank: m.CreatedAt}))
}
