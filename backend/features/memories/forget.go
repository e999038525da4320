package memories

import (
	"context"

	"cairn/backend/core"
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
		err = lists.FirstError(err, w.Restore(r))
		done = outcome(w, r)
		w.Undoable("Restored", done.ID)
		return err
	})
	return done, err
}
