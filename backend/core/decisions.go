package core

import (
	"slices"

	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// CarryOut applies a decision. It never destroys: each step is a new version.
func (w *Writer) CarryOut(decision memory.CuratorDecision) error {
	m, other, err := w.Sides(decision)
	switch {
	case err != nil:
		return err
	case decision.Action == memory.ActAdd:
		if err := w.MustBeNew(m); err != nil {
			return err
		}
		return w.Restore(memory.Record{Memory: m})
	case m.State != memory.Current || other != nil && (other.State != memory.Current || other.BlockID != m.BlockID):
		return memory.Errorf(memory.Invalid, "The memories have changed since this was proposed.").
			WithHint("Dismiss it with `cairn decisions undo`.")
	case decision.Action == memory.ActFlag:
		return w.PutConflict(memory.Conflict{
			ID: memory.NewID(), Earlier: m.ID, Later: other.ID, Reason: decision.Reason, CreatedAt: w.Now(),
		})
	case other == nil:
		return w.Archive(m, decision.Reason)
	case decision.Action == memory.ActMerge:
		if err := w.absorb(other, m); err != nil {
			return err
		}
		return w.Archive(m, decision.Reason)
	}
	wasCore := m.Core
	if err := w.Supersede(m, other, decision.Reason); err != nil || !wasCore || decision.Action == memory.ActExpire {
		return err
	}
	return w.takeCorePlace(other, m)
}

// Archive takes a memory out of recall and of core. It can be restored.
func (w *Writer) Archive(m *memory.Memory, reason string) error {
	m.State, m.Core = memory.Archived, false
	return w.Save(m, memory.Shelved, reason)
}

// absorb gives the memory that stays the tags, pin, place in core and quotations of the one that is merged into it.
func (w *Writer) absorb(kept, merged *memory.Memory) error {
	w.restrictions.pairs = append(w.restrictions.pairs, [2]memory.ID{merged.ID, kept.ID})
	sources, err := w.Sources(merged.ID)
	if err != nil {
		return err
	}
	for _, d := range sources {
		d.DerivedID, d.Mention = kept.ID, d.Mention || kept.Origin.Actor != memory.CuratorActor
		if d.SourceID != kept.ID {
			if err := w.tx.PutDerivation(d); err != nil {
				return err
			}
		}
	}
	if gained := Gain(kept, merged); !Outlast(kept, merged) && !gained {
		return nil
	}
	return w.Save(kept, memory.Edited, "merged with "+merged.ID.Short())
}

func (w *Writer) takeCorePlace(m, old *memory.Memory) error {
	if m.Core {
		return nil
	}
	m.Core, m.Label, m.Priority = true, old.Label, old.Priority
	return w.Save(m, memory.Promoted, "it replaces "+old.ID.Short())
}

// Reverse undoes a decision, as far as what has happened since leaves anything to undo.
func (w *Writer) Reverse(decision memory.CuratorDecision) error {
	m, other, err := w.Sides(decision)
	const reason = "you undid the curator's decision"
	switch {
	case err != nil || decision.Proposed || m.State == memory.Forgotten:
		return err
	case decision.Action == memory.ActFlag:
		return w.CloseConflict(m.ID, other.ID)
	case decision.Action == memory.ActAdd:
		if err := w.ReinstateVictims(m); err != nil {
			return err
		}
		return w.Archive(m, reason)
	case decision.Action == memory.ActPromote:
		m.Core = false
		return w.Save(m, memory.Demoted, reason)
	case m.State == memory.Current:
		return nil
	}
	if err := w.MustBeNew(m); err != nil {
		return err
	}
	return w.RestoreMemory(m, "")
}

// ReinstateVictims brings back what the curator retired in favour of a memory that is itself being taken back.
func (w *Writer) ReinstateVictims(m *memory.Memory) error {
	decisions, err := w.DecisionsOn(m.ID)
	if err != nil {
		return err
	}
	for _, d := range decisions {
		if d.Other == m.ID && d.Stands() && d.Action != memory.ActFlag {
			if err := w.Reverse(d); err != nil && memory.CodeOf(err) != memory.Exists {
				return err
			}
		}
	}
	return nil
}

// overrule marks the decisions that retired a memory as undone, so that the curator does not retire it again.
func (w *Writer) overrule(id memory.ID) error {
	decisions, err := w.DecisionsOn(id)
	if err != nil {
		return err
	}
	retiring := []memory.Action{memory.ActMerge, memory.ActSupersede, memory.ActExpire, memory.ActPrune}
	return lists.Each(decisions, func(d memory.CuratorDecision) error {
		if d.Memory != id || !d.Stands() || !slices.Contains(retiring, d.Action) {
			return nil
		}
		d.UndoneAt = w.Now()
		return w.PutDecision(d)
	})
}

// DescribeDecisions adds the memories' texts, and hides a reason that could quote a forgotten or sealed one.
func (r *FullReader) DescribeDecisions(decisions ...memory.CuratorDecision) ([]wire.DecisionInfo, error) {
	infos := make([]wire.DecisionInfo, len(decisions))
	for i, decision := range decisions {
		m, other, err := r.Sides(decision)
		if err != nil {
			return nil, err
		}
		infos[i] = wire.DecisionInfo{CuratorDecision: decision, Text: memory.ShownText(m)}
		if other != nil {
			infos[i].OtherText = memory.ShownText(other)
		}
		// A reason may quote what it is about.
		if m.State == memory.Forgotten || other != nil && other.State == memory.Forgotten {
			infos[i].Reason = memory.WithheldMark
		} else if m.IsSealed() || other != nil && other.IsSealed() {
			infos[i].Reason = memory.SealedMark
		}
	}
	return infos, nil
}

// Sides returns the memories that a decision is about. The second is nil when it has only one.
func (r *FullReader) Sides(decision memory.CuratorDecision) (m, other *memory.Memory, err error) {
	for id, into := range map[memory.ID]**memory.Memory{decision.Memory: &m, decision.Other: &other} {
		if id == "" {
			continue
		}
		found, err := r.FindMemories(string(id))
		if err != nil || len(found) == 0 {
			return nil, nil, lists.FirstError(err, wire.ErrNoSuchID())
		}
		*into = &found[0]
	}
	return m, other, nil
}
