package service

import (
	"context"
	"slices"
	"time"

	"cairn/backend/memory"
)

// carryOut applies a decision. It never destroys: each step is a new version.
func (e *edit) carryOut(ruling memory.Ruling) error {
	m, other, err := e.sides(ruling)
	switch {
	case err != nil:
		return err
	case ruling.Action == memory.ActAdd:
		return firstError(e.mustBeNew(m), e.restore(record{memory: m}))
	case m.State != memory.Current || other != nil && (other.State != memory.Current || other.BlockID != m.BlockID):
		return memory.Errorf(memory.Invalid, "The memories have changed since this was proposed.").WithHint("Dismiss it with `cairn decisions undo`.")
	case ruling.Action == memory.ActFlag:
		return e.putConflict(memory.Conflict{ID: memory.NewID(), Earlier: m.ID, Later: other.ID, Reason: ruling.Reason, CreatedAt: e.Now()})
	case other == nil:
		return e.archive(m, ruling.Reason)
	case ruling.Action == memory.ActMerge:
		return firstError(e.absorb(other, m), e.archive(m, ruling.Reason))
	}
	wasCore := m.Core
	if err := e.supersede(m, other, ruling.Reason); err != nil || !wasCore || ruling.Action == memory.ActExpire {
		return err
	}
	return e.takeCorePlace(other, m)
}

func (e *edit) archive(m *memory.Memory, reason string) error {
	m.State, m.Core = memory.Archived, false
	return e.save(m, memory.Shelved, reason)
}

// absorb gives the memory that stays the tags, standing and quotations of the one that is merged into it.
func (e *edit) absorb(kept, merged *memory.Memory) error {
	e.restrictions.pairs = append(e.restrictions.pairs, [2]memory.ID{merged.ID, kept.ID})
	sources, err := e.Sources(merged.ID)
	for i := 0; i < len(sources) && err == nil; i++ {
		sources[i].DerivedID, sources[i].Mention = kept.ID, sources[i].Mention || kept.Origin.Actor != memory.CuratorActor
		if sources[i].SourceID != kept.ID {
			err = e.tx.PutDerivation(sources[i])
		}
	}
	if gained := gain(kept, merged); err == nil && (outlast(kept, merged) || gained) {
		err = e.save(kept, memory.Edited, "merged with "+merged.ID.Short())
	}
	return err
}

func (e *edit) takeCorePlace(m, old *memory.Memory) error {
	if m.Core {
		return nil
	}
	m.Core, m.Label, m.Priority = true, old.Label, old.Priority
	return e.save(m, memory.Promoted, "it replaces "+old.ID.Short())
}

// reverse undoes a decision, as far as what has happened since leaves anything to undo.
func (e *edit) reverse(ruling memory.Ruling) error {
	m, other, err := e.sides(ruling)
	const reason = "you undid the curator's decision"
	switch {
	case err != nil || ruling.Proposed || m.State == memory.Forgotten:
		return err
	case ruling.Action == memory.ActFlag:
		return e.closeConflict(m.ID, other.ID)
	case ruling.Action == memory.ActAdd:
		return firstError(e.reinstateVictims(m), e.archive(m, reason))
	case ruling.Action == memory.ActPromote:
		m.Core = false
		return e.save(m, memory.Demoted, reason)
	case m.State == memory.Current:
		return nil
	default:
		return firstError(e.mustBeNew(m), e.restoreMemory(m, ""))
	}
}

// reinstateVictims brings back what the curator retired in favour of a memory that is itself being taken back.
func (e *edit) reinstateVictims(m *memory.Memory) error {
	rulings, err := e.RulingsOn(m.ID)
	for i := 0; i < len(rulings) && err == nil; i++ {
		if r := rulings[i]; r.Other == m.ID && r.UndoneAt.IsZero() && !r.Proposed && r.Action != memory.ActFlag {
			if err = e.reverse(r); memory.CodeOf(err) == memory.Exists {
				err = nil
			}
		}
	}
	return err
}

// overrule marks the decisions that retired a memory as undone, so that the curator does not retire it again.
func (e *edit) overrule(id memory.ID) error {
	rulings, err := e.RulingsOn(id)
	retiring := []memory.Action{memory.ActMerge, memory.ActSupersede, memory.ActExpire, memory.ActPrune}
	for i := 0; i < len(rulings) && err == nil; i++ {
		if r := rulings[i]; r.Memory == id && r.UndoneAt.IsZero() && !r.Proposed && slices.Contains(retiring, r.Action) {
			r.UndoneAt = e.Now()
			err = e.putRuling(r)
		}
	}
	return err
}

// A DecisionInfo is a decision with what its memories say now.
type DecisionInfo struct {
	memory.Ruling
	Text      string `json:"text"`
	OtherText string `json:"other_text,omitempty"`
}

func (tx *fullReader) describeRulings(rulings ...memory.Ruling) ([]DecisionInfo, error) {
	infos := make([]DecisionInfo, len(rulings))
	for i, ruling := range rulings {
		m, other, err := tx.sides(ruling)
		if err != nil {
			return nil, err
		}
		infos[i] = DecisionInfo{Ruling: ruling, Text: shownText(m)}
		if other != nil {
			infos[i].OtherText = shownText(other)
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

func shownText(m *memory.Memory) string {
	if m.State == memory.Forgotten {
		return memory.WithheldMark
	}
	return ownersText(m)
}

// A DecisionsRequest asks for a Block's latest decisions.
type DecisionsRequest struct {
	Block string `query:"block"`
	Limit int    `query:"limit"`
}

// DecisionList is the result of Decisions.
type DecisionList struct {
	Decisions []DecisionInfo `json:"decisions"`
}

// Decisions lists what the curator has decided or proposed, newest first.
func (s *Service) Decisions(ctx context.Context, caller Caller, req DecisionsRequest) (list DecisionList, err error) {
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		block, err := v.block(req.Block, memory.Read)
		if err := firstError(err, checkLimit(req.Limit)); err != nil {
			return err
		}
		if req.Limit == 0 {
			req.Limit = -1
		}
		rulings, err := v.Rulings(block.ID, req.Limit)
		if err == nil {
			list.Decisions, err = v.describeRulings(rulings...)
		}
		return err
	})
	return list, err
}

// UndoDecision takes back a decision, or dismisses a proposal. The curator does not make it again.
func (s *Service) UndoDecision(ctx context.Context, caller Caller, req Target) (DecisionInfo, error) {
	return s.changeRuling(ctx, caller, req.Ref, func(e *edit, ruling *memory.Ruling) error {
		if !ruling.UndoneAt.IsZero() {
			return nil
		}
		ruling.UndoneAt = e.Now()
		return e.reverse(*ruling)
	})
}

// AcceptDecision applies a proposal.
func (s *Service) AcceptDecision(ctx context.Context, caller Caller, req Target) (DecisionInfo, error) {
	return s.changeRuling(ctx, caller, req.Ref, func(e *edit, ruling *memory.Ruling) error {
		if !ruling.Proposed {
			return memory.Errorf(memory.Invalid, "That decision is not a proposal.").WithHint("`cairn decisions` marks those that are.")
		}
		ruling.Proposed, ruling.UndoneAt = false, time.Time{}
		return e.carryOut(*ruling)
	})
}

func (s *Service) changeRuling(ctx context.Context, caller Caller, ref string, apply func(*edit, *memory.Ruling) error) (info DecisionInfo, err error) {
	err = s.changeAsOwner(ctx, caller, func(e *edit) error {
		found, err := e.FindRulings(cleanRef(ref))
		if err != nil || len(found) != 1 {
			return firstError(err, memory.Errorf(memory.NotFound, "No one decision has that id.").WithHint("`cairn decisions --json` gives their whole ids."))
		}
		ruling := &found[0]
		if _, err := e.find(string(ruling.Memory), memory.Write); err != nil {
			return err
		}
		if err := apply(e, ruling); err != nil {
			return err
		}
		infos, err := e.describeRulings(*ruling)
		if err == nil {
			info = infos[0]
		}
		return firstError(err, e.putRuling(*ruling))
	})
	return info, err
}

// sides returns the memories that a decision is about. The second is nil when it has only one.
func (tx *fullReader) sides(ruling memory.Ruling) (m, other *memory.Memory, err error) {
	for id, into := range map[memory.ID]**memory.Memory{ruling.Memory: &m, ruling.Other: &other} {
		if id == "" {
			continue
		}
		found, err := tx.FindMemories(string(id))
		if err != nil || len(found) == 0 {
			return nil, nil, firstError(err, errNoSuchID())
		}
		*into = &found[0]
	}
	return m, other, nil
}
