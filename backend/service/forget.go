package service

import (
	"context"
	"time"

	"cairn/backend/index"
	"cairn/backend/memory"
)

// An Outcome says what state a memory or message is in after Forget or Restore.
type Outcome struct {
	ID    memory.ID    `json:"id"`
	Kind  memory.Kind  `json:"kind" enum:"memory,message"`
	Block string       `json:"block"`
	State memory.State `json:"state"`
	// StillIn are other memories that may say the same, and stay.
	StillIn []memory.ID `json:"still_in,omitempty"`
	// Echoes is only for the owner.
	Echoes *Echoes `json:"echoes,omitempty"`
	// Replaced are the memories that the forgotten one had superseded. Restore brings them back.
	Replaced []Named `json:"replaced,omitempty"`
}

func (e *edit) outcome(r record) Outcome {
	done := Outcome{ID: r.id(), Kind: memory.MessageKind, Block: e.blockByID(r.block()).Name, State: memory.Current}
	if r.memory != nil {
		done.Kind, done.State = memory.MemoryKind, r.memory.State
	} else if r.message.Forgotten {
		done.State = memory.Forgotten
	}
	return done
}

// Forget withholds a memory or a message from everyone, and with it all that was derived from it and
// whatever repeats it. Restore undoes it.
func (s *Service) Forget(ctx context.Context, caller Caller, req Target) (done Outcome, err error) {
	err = s.withholding(ctx, caller, func(e *edit) error {
		r, err := e.find(req.Ref, memory.Write)
		if err != nil {
			return err
		}
		if err := e.forget(r, ""); err != nil {
			return err
		}
		done = e.outcome(r)
		done.Replaced, err = e.replacedBy(r.id())
		return err
	})
	if err != nil {
		return done, err
	}
	echoes := s.echoesOf(ctx, caller, done.ID)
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

// sourceReason is recorded on a memory that went because its source did, so that it comes back with it.
func sourceReason(source memory.ID) string { return "its source " + string(source) + " was forgotten" }

func (e *edit) forget(r record, reason string) error {
	if r.forgotten() {
		return nil
	}
	var err error
	if r.memory != nil {
		err = e.forgetAlone(r.memory, reason)
	} else {
		r.message.Forgotten = true
		e.rewatch(r.id())
		err = e.saveMessage(r.message, r.conversation)
	}
	if err != nil {
		return err
	}
	return e.eachDerived(r.id(), func(derived record) error {
		// The user may have moved it to a Block that this caller must not change.
		if !e.rights[derived.block()].Allows(memory.Write) || !e.sees(derived.memory) {
			return nil
		}
		return e.forget(derived, sourceReason(r.id()))
	})
}

// forgetAlone leaves what was drawn from the memory.
func (e *edit) forgetAlone(m *memory.Memory, reason string) error {
	m.State = memory.Forgotten
	return e.save(m, memory.Forgot, reason)
}

// Restore undoes Forget, shows a message that was taken for an echo, or makes a superseded or archived memory current again.
// Only the owner restores.
func (s *Service) Restore(ctx context.Context, caller Caller, req Target) (done Outcome, err error) {
	err = s.changeAsOwner(ctx, caller, func(e *edit) error {
		r, err := e.find(req.Ref, memory.Write)
		if err != nil {
			return err
		}
		if r.memory != nil && r.memory.State != memory.Current {
			err = e.mustBeNew(r.memory)
		} else if r.message != nil && !r.forgotten() {
			err = e.spare(r)
		}
		err = firstError(err, e.restore(r))
		done = e.outcome(r)
		return err
	})
	return done, err
}

func (e *edit) restore(r record) error {
	var err error
	switch {
	case r.memory != nil && r.memory.State != memory.Current:
		err = e.restoreMemory(r.memory, "")
	case r.message != nil && r.message.Forgotten:
		r.message.Forgotten = false
		e.rewatch(r.id())
		err = firstError(e.tx.PutMessage(r.message), e.showAgain(r))
	default:
		return nil
	}
	if err != nil {
		return err
	}
	return e.eachDerived(r.id(), func(derived record) error {
		if derived.memory.Version.Reason != sourceReason(r.id()) {
			return nil
		}
		return e.restore(derived)
	})
}

func (e *edit) restoreMemory(m *memory.Memory, reason string) error {
	if err := e.dropRests(m.ID); err != nil {
		return err
	}
	if m.State == memory.Forgotten && m.SupersededBy != "" {
		m.State = memory.Superseded
	} else {
		if err := e.regainStanding(m); err != nil {
			return err
		}
	}
	return e.saveRestored(m, reason)
}

func (e *edit) saveRestored(m *memory.Memory, reason string) error {
	e.restrictions.worded = append(e.restrictions.worded, m.ID)
	return e.save(m, memory.Restored, reason)
}

// regainStanding makes m current as it last was, and keeps the curator from retiring it again for the same reason.
func (e *edit) regainStanding(m *memory.Memory) error {
	history, historyErr := e.History(m.ID)
	for _, version := range history {
		if version.State == memory.Current {
			m.Core = version.Core
		}
	}
	links, err := e.Links(m.ID)
	for _, link := range links {
		if link.Type == memory.Supersedes && link.From == m.SupersededBy {
			err = firstError(err, e.tx.RemoveLink(link.ID))
		}
	}
	if m.State, m.SupersededBy, m.ValidTo = memory.Current, "", (time.Time{}); !m.InForce(e.Now()) {
		m.ExpiresAt = time.Time{}
	}
	return firstError(historyErr, err, e.overrule(m.ID))
}

// eachDerived visits the memories that were drawn from a record.
func (e *edit) eachDerived(source memory.ID, visit func(record) error) error {
	derivations, err := e.Derived(source)
	if err != nil {
		return err
	}
	for _, d := range derivations {
		if d.DerivedKind == memory.MemoryKind && !d.Mention {
			if err := e.withRecord(d.DerivedID, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *edit) withRecord(id memory.ID, visit func(record) error) error {
	found, err := e.lookUp(string(id))
	if err != nil || len(found) == 0 {
		return err
	}
	return visit(found[0])
}

// refreshSources shows or withholds the spans of the messages that are tied to a memory, as its state now demands.
func (e *edit) refreshSources(derived memory.ID) error {
	ties, err := e.Ties(derived)
	if err != nil {
		return err
	}
	return each(ties, e.refreshTie)
}

func (e *edit) refreshTie(d memory.Derivation) error {
	return e.withRecord(d.SourceID, func(source record) error {
		if e.touch(source.block()); source.message == nil {
			return nil
		}
		return e.reindexMessage(source.message, source.conversation)
	})
}

func (e *edit) refreshMessage(id memory.ID) error {
	return e.withRecord(id, func(r record) error { return e.reindexMessage(r.message, r.conversation) })
}

func (e *edit) saveMessage(m *memory.Message, c *memory.Conversation) error {
	return firstError(e.tx.PutMessage(m), e.reindexMessage(m, c))
}

// reindexMessage drops a message's vector, unless the index shows that its visible text is what it was.
func (e *edit) reindexMessage(m *memory.Message, c *memory.Conversation) error {
	item := index.MessageItem(m, indexed(c))
	if was := e.service.shelf(c.BlockID).index.Get(m.ID); was != nil && item != nil && was.Text == item.Text {
		e.reindex(c.BlockID, m.ID, item)
		return nil
	}
	e.reindex(c.BlockID, m.ID, nil)
	e.reindex(c.BlockID, m.ID, item)
	return e.tx.RemoveVector(c.BlockID, m.ID)
}
