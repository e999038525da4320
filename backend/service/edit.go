package service

import (
	"context"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/vault"
)

// An edit is one write transaction, with what its caller may reach and what the indexes must learn once it commits.
type edit struct {
	*vault.Tx
	service *Service
	view    *view
	actor   memory.Actor

	catalogChanged bool
	touched        map[memory.ID][]func(*shelf)
	created        []memory.ID
	whenCommitted  []func()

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

// change runs a write for any admitted caller. The access check is repeated under the write lock,
// so nothing is written under a grant that has been revoked.
func (s *Service) change(ctx context.Context, caller Caller, apply func(*edit) error) error {
	if _, err := s.admit(ctx, caller); err != nil {
		return err
	}
	s.lockWrites()
	defer s.writing.Unlock()
	e, err := s.commit(ctx, caller, apply)
	if err == nil {
		e.announce()
	}
	return err
}

// changeInBulk is change for a batch of an ingest. It leaves the indexes to learn of it while the next
// batch is being stored, which takes about as long. Any other write waits for them first.
func (s *Service) changeInBulk(ctx context.Context, caller Caller, apply func(*edit) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	e, err := s.commit(ctx, caller, apply)
	if err == nil {
		s.announcing.Wait()
		s.announcing.Go(e.announce)
	}
	return err
}

// lockWrites takes the write lock, with indexes that show all that has been committed.
func (s *Service) lockWrites() {
	s.writing.Lock()
	s.announcing.Wait()
}

// commit needs the write lock.
func (s *Service) commit(ctx context.Context, caller Caller, apply func(*edit) error) (*edit, error) {
	v, err := s.catalog.Load().viewFor(caller, s.opts.Clock())
	if err != nil {
		return nil, err
	}
	e := &edit{
		service: s, view: v, actor: v.caller.actor(), touched: map[memory.ID][]func(*shelf){},
		unsettledSet: map[memory.ID]bool{}, traces: map[memory.ID]int{},
	}
	err = s.vault.Write(ctx, func(tx *vault.Tx) error {
		e.Tx = tx
		if err := apply(e); err != nil {
			return err
		}
		if err := e.settle(); err != nil {
			return err
		}
		return e.gather()
	})
	if err != nil {
		s.watchlists.noteChange(e.rewatched...)
		return nil, err
	}
	for _, block := range e.created {
		s.shelf(block).startEmpty()
	}
	if e.catalogChanged {
		s.catalog.Store(e.view.catalog)
	}
	return e, nil
}

// administer runs a change to Blocks, clients, rules or settings, which only the owner may make.
func (s *Service) administer(ctx context.Context, caller Caller, apply func(*edit) error) error {
	return s.changeAsOwner(ctx, caller, func(e *edit) error {
		e.catalogChanged = true
		return apply(e)
	})
}

func (s *Service) changeAsOwner(ctx context.Context, caller Caller, apply func(*edit) error) error {
	if err := caller.mustOwn(); err != nil {
		return err
	}
	return s.change(ctx, caller, apply)
}

// look runs a read for any admitted caller.
func (s *Service) look(ctx context.Context, caller Caller, read func(*vault.Tx, *view) error) error {
	v, err := s.admit(ctx, caller)
	if err != nil {
		return err
	}
	return s.vault.Read(ctx, func(tx *vault.Tx) error { return read(tx, v) })
}

func (s *Service) lookAsOwner(ctx context.Context, caller Caller, read func(*vault.Tx, *view) error) error {
	if err := caller.mustOwn(); err != nil {
		return err
	}
	return s.look(ctx, caller, read)
}

// gather reads, inside the transaction, what announce will publish.
func (e *edit) gather() error {
	for block := range e.touched {
		current, err := readStanding(e.Tx, block)
		if err != nil {
			return err
		}
		e.afterCommit(block, func(sh *shelf) { sh.standing.Store(current) })
	}
	if e.catalogChanged {
		return e.reloadCatalog()
	}
	return nil
}

// reloadCatalog lets the rest of the edit see its own changes to the catalog.
func (e *edit) reloadCatalog() error {
	stored, err := e.Catalog()
	if err != nil {
		return err
	}
	e.catalogChanged = true
	e.view, err = (&catalog{stored}).viewFor(e.view.caller, e.Now())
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
	s.embedding.wake()
	s.curation.wake()
	s.changes.publish()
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
	if err := e.PutMemory(m, e.actor, change, reason); err != nil {
		return err
	}
	e.reindex(m.BlockID, m.ID, index.MemoryItem(m))
	e.tell(eventOf(change), m)
	e.noteForEchoes(&was, m)
	if m.Text != was.Text || m.BlockID != was.BlockID {
		e.restrictions.worded = append(e.restrictions.worded, m.ID)
	}
	altered := m.Text != was.Text || m.BlockID != was.BlockID || m.State != was.State
	var err error
	if was.State == memory.Current && (altered || change == memory.Edited) {
		err = e.rebuildSummariesOf(m.ID)
	}
	if was.State == memory.Current && altered {
		err = firstError(err, e.Disentangle(m.ID))
	}
	if m.State == memory.Current && altered && !m.IsSealed() {
		err = firstError(err, e.queueResolve(m), e.queueMining(m, was.Text))
	}
	return err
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
