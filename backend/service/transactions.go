package service

import (
	"context"

	"cairn/backend/memory"
	"cairn/backend/vault"
)

// A ledger is a transaction that may also change Cairn's books of its own work: jobs, marks and what has been exchanged.
type ledger struct {
	*fullReader
	*vault.Ledger
	*vault.Queries
}

// A Commit tells subscribers that there may be work for them.
type Commit struct {
	// Before and After are the same unless Blocks, clients, rules or settings may have changed.
	Before, After *catalog
	Erased        bool
}

// subscribe has notify called after each commit, outside the write lock. It must not wait, and comes before Start.
func (s *Service) subscribe(notify func(Commit)) { s.subscribers = append(s.subscribers, notify) }

func (s *Service) notify(c Commit) {
	if collector := c.After.text(tracesSetting); collector != c.Before.text(tracesSetting) {
		s.sendTraces(collector)
	}
	for _, notify := range s.subscribers {
		notify(c)
	}
}

// wakeWorkers is for news that comes with no commit, such as a model that has been fetched.
func (s *Service) wakeWorkers() {
	c := s.currentCatalog()
	s.notify(Commit{Before: c, After: c})
}

// currentCatalog returns the Blocks, clients, rules and settings as they were last committed.
func (s *Service) currentCatalog() *catalog { return s.catalog.Load() }

// look runs a read for any admitted caller.
func (s *Service) look(ctx context.Context, caller Caller, read func(*reader) error) error {
	v, err := s.admit(ctx, caller)
	if err != nil {
		return err
	}
	return s.lookWith(ctx, v, read)
}

// lookWith is look for a caller who has been admitted.
func (s *Service) lookWith(ctx context.Context, v *view, read func(*reader) error) error {
	return s.vault.Read(ctx, func(tx *vault.Queries) error { return read(s.newReader(v, tx).reader) })
}

// lookAsOwner refuses any other caller.
func (s *Service) lookAsOwner(ctx context.Context, caller Caller, read func(*fullReader) error) error {
	if err := caller.mustOwn(); err != nil {
		return err
	}
	return s.look(ctx, caller, func(r *reader) error { return read(r.all) })
}

// inspect runs a read for background work.
func (s *Service) inspect(ctx context.Context, read func(*fullReader) error) error {
	return s.lookAsOwner(ctx, Owner(), read)
}

// bookkeep changes nothing that an index or the window shows, and so takes no write lock.
func (s *Service) bookkeep(ctx context.Context, apply func(*ledger) error) error {
	v, err := s.admit(ctx, Owner())
	if err != nil {
		return err
	}
	return s.vault.Write(ctx, func(tx *vault.Tx) error { return apply(s.newLedger(v, tx)) })
}

func (s *Service) newLedger(v *view, tx *vault.Tx) *ledger {
	return &ledger{s.newReader(v, tx.Queries), tx.Ledger, tx.Queries}
}

// change runs a write for any admitted caller. The access check is repeated under the write lock,
// so nothing is written under a grant that has been revoked.
func (s *Service) change(ctx context.Context, caller Caller, apply func(*edit) error) error {
	if _, err := s.admit(ctx, caller); err != nil {
		return err
	}
	done, err := s.commitInTurn(ctx, caller, apply)
	if err == nil {
		s.notify(done)
	}
	return err
}

func (s *Service) commitInTurn(ctx context.Context, caller Caller, apply func(*edit) error) (Commit, error) {
	s.lockWrites()
	defer s.writing.Unlock()
	e, done, err := s.commit(ctx, caller, apply)
	if err == nil {
		e.announce()
	}
	return done, err
}

// changeAsOwner refuses any other caller.
func (s *Service) changeAsOwner(ctx context.Context, caller Caller, apply func(*edit) error) error {
	if err := caller.mustOwn(); err != nil {
		return err
	}
	return s.change(ctx, caller, apply)
}

// changeInBulk is for a batch of an ingest. It leaves the indexes to learn of it while the next
// batch is being stored, which takes about as long. Any other write waits for them first.
func (s *Service) changeInBulk(ctx context.Context, caller Caller, apply func(*edit) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	e, done, err := s.commit(ctx, caller, apply)
	if err == nil {
		s.announcing.Wait()
		s.announcing.Go(func() {
			e.announce()
			s.notify(done)
		})
	}
	return err
}

// awaitWrites returns once the catalog and the indexes show all that has been committed.
func (s *Service) awaitWrites() {
	s.lockWrites()
	defer s.writing.Unlock()
}

// lockWrites takes the write lock, with indexes that show all that has been committed.
func (s *Service) lockWrites() {
	s.writing.Lock()
	s.announcing.Wait()
}

// commit needs the write lock.
func (s *Service) commit(ctx context.Context, caller Caller, apply func(*edit) error) (*edit, Commit, error) {
	before := s.currentCatalog()
	v, err := before.viewFor(caller, s.opts.Clock())
	if err != nil {
		return nil, Commit{}, err
	}
	e := &edit{
		actor: v.caller.actor(), touched: map[memory.ID][]func(*shelf){},
		topicsChanged: map[memory.ID]bool{},
		coreGrew:      map[memory.ID]bool{}, unsettledSet: map[memory.ID]bool{}, traces: map[memory.ID]int{},
	}
	err = s.vault.Write(ctx, func(tx *vault.Tx) error {
		e.tx, e.ledger = tx, s.newLedger(v, tx)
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
		return nil, Commit{}, err
	}
	for _, block := range e.created {
		s.shelf(block).startEmpty()
	}
	s.catalog.Store(e.catalog)
	return e, Commit{before, e.catalog, e.erased}, nil
}
