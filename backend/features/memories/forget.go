package memories

import (
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func outcome(w *core.Writer, r memory.Record) wire.Outcome {
	done := wire.Outcome{ID: r.ID(), Kind: memory.MessageKind, Block: w.BlockByID(r.Block()).Name, State: memory.Current}
	if r.Memory != nil {
		done.Kind, done.State = memory.MemoryKind, r.Memory.State
	} else if r.Message.Forgotten {
		done.State = memory.Forgotten
	}
	return done
}

// Forget withholds a memory or a message from everyone, and with it all that was derived from it and
// whatever repeats it. Restore undoes it.
func (s *Service) Forget(ctx context.Context, caller wire.Caller, req wire.Target) (done wire.Outcome, err error) {
	err = s.WriteWithholding(ctx, caller, func(w *core.Writer) error {
		r, err := w.Find(req.Ref, memory.Write)
		if err != nil {
			return err
		}
		if err := w.Forget(r, ""); err != nil {
			return err
		}

		done = outcome(w, r)
		w.Undoable("Forgot", done.ID)
		done.Replaced, err = replacedBy(w, r.ID())
		return err
	})
	if err != nil {
		return done, err
	}
	echoes := s.EchoesOf(ctx, caller, done.ID)
	if echoes == nil {
		return done, nil
	}
	for _, one := range echoes.Possible {
		if one.Kind == memory.MemoryKind {
			done.StillIn = append(done.StillIn, one.ID)
		}
	}
	if caller.IsOwner() {
		done.Echoes = echoes
	}
	return done, nil
}

// Restore undoes Forget, shows a message that was taken for an echo, or makes a superseded or archived memory current again.
// Only the owner restores.
func (s *Service) Restore(ctx context.Context, caller wire.Caller, req wire.Target) (done wire.Outcome, err error) {
	err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		r, err := w.Find(req.Ref, memory.Write)
		if err != nil {
			return err
		}
		if r.Memory != nil && r.Memory.State != memory.Current {
			err = w.MustBeNew(r.Memory)
		} else if r.Message != nil && !r.IsForgotten() {
			err = w.Spare(r)
		}
		if err == nil {
			err = w.Restore(r)
		}
		done = outcome(w, r)
		w.Undoable("Restored", done.ID)
		return err
	})
	return done, err
}

// replacedBy returns what forgotten records, or memories forgotten with them, had superseded. It leaves out
// what the caller may not see, and what a later memory would still make outdated.
func replacedBy(w *core.Writer, forgotten ...memory.ID) ([]wire.Named, error) {
	var found []*memory.Memory
	var visit func(memory.Record) error
	seen := map[memory.ID]bool{}
	visit = func(r memory.Record) error {
		if seen[r.ID()] || !r.IsForgotten() {
			return nil
		}
		seen[r.ID()] = true
		if r.Memory != nil && r.Memory.SupersededBy == "" && w.Sees(r.Memory) {
			older, err := w.SupersededBy(r.ID())
			if err != nil {
				return err
			}
			found = append(found, older...)
		}
		return w.EachDerived(r.ID(), visit)
	}
	err := lists.Each(forgotten, func(id memory.ID) error { return w.WithRecord(id, visit) })
	return core.NameAll(slices.DeleteFunc(found, func(m *memory.Memory) bool { return !w.Sees(m) })), err
}

// Undelete restores every memory that the target client forgot, and that is still forgotten.
func (s *Service) Undelete(ctx context.Context, caller wire.Caller, req wire.Target) (done wire.Undeleted, err error) {
	var ids []string
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		name, err := intake.ClientName(req.Ref)
		if err != nil {
			return err
		}
		err = lists.Each(r.Reachable, func(b *memory.Block) error {
			return r.EachMemory(schema.MemoryFilter{Block: b.ID, State: memory.Forgotten}, func(m memory.Memory) error {
				if m.Version.Actor == memory.ClientActor(name) && m.Version.Change == memory.Forgot {
					ids = append(ids, string(m.ID))
				}
				return nil
			})
		})
		if err == nil && len(ids) == 0 && r.Client(name) == nil {
			return wire.ErrNoSuchClient(name)
		}
		return err
	})
	if err != nil {
		return done, err
	}
	// Oldest first, so that a source is back before what came from it.
	slices.Sort(ids)
	err = lists.Each(slices.Collect(slices.Chunk(ids, memory.MaxBulk)), func(part []string) error {
		outcome, err := s.Bulk(ctx, caller, wire.BulkRequest{IDs: part, Action: "restore"})
		done.Restored, done.Duplicates = done.Restored+len(part)-outcome.Duplicates, done.Duplicates+outcome.Duplicates
		return err
	})
	return done, err
}

// ListEchoes returns what is withheld with a record, and what may say it too and is not.
func (s *Service) ListEchoes(ctx context.Context, caller wire.Caller, req wire.EchoesRequest) (list wire.EchoList, err error) {
	embedder, err := s.ReadyToWeigh(ctx, caller)
	if err != nil {
		return list, err
	}
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		record, err := r.Find(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		if list.Withheld, err = r.WithheldWith(record, req.Reveal); err != nil {
			return err
		}
		possible, err := s.PossibleEchoes(ctx, r.Reader, record.ID(), embedder)
		list.Possible = core.DescribeEchoes(r.View, possible)
		return err
	})
	return list, err
}

// WithholdEchoes withholds more with a record that is forgotten, restricted or moved, until that is undone.
func (s *Service) WithholdEchoes(ctx context.Context, caller wire.Caller, req wire.WithholdRequest) (wire.EchoList, error) {
	if err := lists.FirstError(caller.MustOwn(), wire.InRange("number of ids", len(req.IDs), 0, memory.MaxBulk)); err != nil {
		return wire.EchoList{}, err
	}
	err := s.WriteWithholding(ctx, caller, func(w *core.Writer) error {
		r, err := w.Find(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		w.Undoable("Withheld more of what repeats", r.ID())
		chosen, err := w.ChooseEchoes(ctx, r, req.IDs)
		if err != nil {
			return err
		}
		return lists.Each(chosen, w.TakeChosen)
	})
	if err != nil {
		return wire.EchoList{}, err
	}
	return s.ListEchoes(ctx, caller, wire.EchoesRequest{Target: req.Target})
}
