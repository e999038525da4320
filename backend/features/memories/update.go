package memories

import (
	"context"
	"reflect"
	"slices"
	"strconv"

	"cairn/backend/core"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// A transaction is Write or WriteWithholding.
type transaction func(context.Context, wire.Caller, func(*core.Writer) error) error

type memoryChange func(*core.Writer, *memory.Memory) (*intake.Intake, error)

// changeMemory runs apply on a memory, and describes the outcome, with what core had no more room for.
func (s *Service) changeMemory(
	ctx context.Context, caller wire.Caller, ref string, write transaction, apply memoryChange,
) (done wire.Updated, err error) {
	reworded := false
	err = write(ctx, caller, func(w *core.Writer) error {
		m, err := w.FindMemory(ref, memory.Write)
		if err != nil {
			return err
		}
		before := m.Text
		in, err := apply(w, m)
		if err != nil {
			return err
		}
		reworded, done.Redacted = m.Text != before, in.Kinds()
		if m.Core {
			if done.Demoted, err = w.FitCore(w.BlockByID(m.BlockID)); err != nil {
				return err
			}
		}
		if slices.Contains(done.Demoted, m.ID) {
			if m, err = w.FindMemory(string(m.ID), memory.Read); err != nil {
				return err
			}
		}
		done.MemoryInfo = w.Describe(*m)
		return nil
	})
	if err == nil && reworded {
		s.EmbedNow(ctx, &done.Memory)
	}
	return done, err
}

func updateVerb(req wire.UpdateRequest) string {
	switch {
	case req.Text != nil:
		return "Edited"
	case req.Pinned != nil && *req.Pinned:
		return "Pinned"
	case req.Pinned != nil:
		return "Unpinned"
	case req.Tags != nil:
		return "Changed the tags of"
	}
	return "Edited"
}

// Update stores a new version of a current memory.
func (s *Service) Update(ctx context.Context, caller wire.Caller, req wire.UpdateRequest) (wire.Updated, error) {
	return s.changeMemory(ctx, caller, req.Ref, s.Write, func(w *core.Writer, m *memory.Memory) (*intake.Intake, error) {
		w.Undoable(updateVerb(req), m.ID)
		before := *m
		in := intake.For(w.BlockByID(m.BlockID))
		if err := lists.FirstError(core.MustBeCurrent(m), core.MustBeUnsealed(m)); err != nil {
			return nil, err
		}
		if err := intake.ApplyFields(m, in, req); err != nil {
			return nil, err
		}
		if reflect.DeepEqual(*m, before) {
			return in, nil
		}
		if m.Text != before.Text || m.Scope != before.Scope {
			if err := w.MustBeNew(m); err != nil {
				return nil, err
			}
		}
		if m.Text != before.Text {
			if err := w.RetireUnsupported(m, before.Text); err != nil {
				return nil, err
			}
		}
		return in, w.Save(m, memory.Edited, "")
	})
}

// Move takes a memory to another Block. Only the owner moves things.
func (s *Service) Move(ctx context.Context, caller wire.Caller, req wire.MoveRequest) (wire.Updated, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.Updated{}, err
	}
	done, err := s.changeMemory(ctx, caller, req.Ref, s.WriteWithholding, func(w *core.Writer, m *memory.Memory) (*intake.Intake, error) {
		to, err := w.NamedBlock(req.Block, memory.Write)
		if err != nil {
			return nil, err
		}
		w.Undoable("Moved", m.ID, "to", strconv.Quote(to.Name))
		in := intake.For(to)
		if to.ID == m.BlockID {
			return in, nil
		}
		if err = moveWithDrawn(w, m, to, in); err == nil && m.State == memory.Current {
			err = w.MustBeNew(m)
		}
		return in, err
	})
	if err == nil {
		done.Echoes = s.EchoesOf(ctx, caller, done.ID)
	}
	return done, err
}

// moveWithDrawn takes along what the curator drew from a long note.
func moveWithDrawn(w *core.Writer, m *memory.Memory, to *memory.Block, in *intake.Intake) error {
	drawn, err := w.DrawnFromNote(m)
	if err != nil {
		return err
	}
	if err := w.MoveMemory(m, to, in, ""); err != nil {
		return err
	}
	return w.MoveMemories(drawn, to, memory.SortedReason)
}

// MoveConversation takes a conversation, and what was derived from it, to another Block. Only the owner moves things.
func (s *Service) MoveConversation(ctx context.Context, caller wire.Caller, req wire.MoveRequest) (done wire.Moved, err error) {
	if err := caller.MustOwn(); err != nil {
		return done, err
	}
	err = s.WriteWithholding(ctx, caller, func(w *core.Writer) error {
		c, err := w.FindConversation(req.Ref, memory.Write)
		if err != nil {
			return err
		}
		to, err := w.NamedBlock(req.Block, memory.Write)
		if err != nil {
			return err
		}
		w.Undoable("Moved the conversation", c.ID, "to", strconv.Quote(to.Name))
		done, c.Placed = wire.Moved{ID: c.ID, Block: to.Name}, true
		return w.MoveConversation(c, to)
	})
	return done, err
}

// AnswerOffer gives or withholds the consent without which nothing from another member enters core.
func (s *Service) AnswerOffer(ctx context.Context, caller wire.Caller, req wire.AnswerRequest) (wire.Updated, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.Updated{}, err
	}
	return s.changeMemory(ctx, caller, req.Ref, s.Write, func(w *core.Writer, m *memory.Memory) (*intake.Intake, error) {
		if req.Accept && req.Text != "" && req.Text != m.Text {
			return nil, memory.Errorf(memory.Invalid, "Memory %s has been reworded meanwhile.", m.ID.Short()).
				WithHint("Read it again before you accept it.")
		}
		w.Undoable("Answered the offer of", m.ID, "for core")
		err := w.SetOffer(m.ID, false)
		if req.Accept && !m.Core {
			if err = lists.FirstError(err, core.MustBeCurrent(m), core.MustBeUnsealed(m)); err == nil {
				m.Core = true
				err = w.Save(m, memory.Promoted, "you accepted it")
			}
		}
		return intake.SecretsOnly(), err
	})
}
