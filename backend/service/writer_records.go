package service

import (
	"cairn/backend/core/schema"
	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/vault"
)

// addMessage stores a new message, less what it repeats of anything withheld. The messages of one conversation share shared.
func (e *edit) addMessage(block memory.ID, m *memory.Message, shared *index.Conversation) error {
	if err := e.tx.PutMessage(m); err != nil {
		return err
	}
	if err := e.screenMessage(block, m); err != nil {
		return err
	}
	e.reindex(block, m.ID, index.MessageItem(m, shared))
	return nil
}

// removeMessages takes messages out of the vault, and counts the conversations that went with their last.
func (e *edit) removeMessages(placements ...schema.Placement) (emptied int, err error) {
	conversations := map[memory.ID]bool{}
	for _, p := range placements {
		if err := e.tx.RemoveMessage(p.Block, p.Message); err != nil {
			return 0, err
		}
		e.reindex(p.Block, p.Message, nil)
		conversations[p.Conversation] = true
	}
	for id := range conversations {
		removed, err := e.tx.RemoveConversationIfEmpty(id)
		if err != nil {
			return 0, err
		}
		if removed {
			emptied++
		}
	}
	return emptied, nil
}

// putConversation adds a conversation or describes it anew. Only moveConversation changes its Block.
func (e *edit) putConversation(c memory.Conversation) error { return e.tx.PutConversation(c) }

// putLink adds a link.
func (e *edit) putLink(l memory.Link) error { return e.tx.PutLink(l) }

// removeLink removes a link.
func (e *edit) removeLink(id memory.ID) error { return e.tx.RemoveLink(id) }

// putEntity adds or replaces an entity.
func (e *edit) putEntity(entity memory.Entity) error { return e.tx.PutEntity(entity) }

// putRuling adds or replaces a decision. carryOut applies one.
func (e *edit) putRuling(r memory.Ruling) error { return e.tx.PutRuling(r) }

// putConflict raises a conflict.
func (e *edit) putConflict(c memory.Conflict) error {
	if err := e.tx.PutConflict(c); err != nil {
		return err
	}
	return e.touchBlockOf(c.Later)
}

// closeConflict closes the conflict between two memories, if there is one.
func (e *edit) closeConflict(a, b memory.ID) error {
	if err := e.tx.CloseConflict(a, b); err != nil {
		return err
	}
	return e.touchBlockOf(b)
}

func (e *edit) touchBlockOf(id memory.ID) error {
	return e.withMemory(id, func(m *memory.Memory) error {
		e.touch(m.BlockID)
		return nil
	})
}

// putSummary stores a summary, drawn from some memories, in place of its Block's, conversation's or topic's. One with no text removes that.
func (e *edit) putSummary(s memory.Summary, sources ...memory.ID) error {
	e.touch(s.BlockID)
	e.topicsChanged[s.BlockID] = e.topicsChanged[s.BlockID] || s.Topic != ""
	if err := e.tx.PutSummary(s); err != nil || s.Text == "" {
		return err
	}
	return each(sources, func(source memory.ID) error {
		return e.tx.PutDerivation(memory.Derivation{DerivedKind: memory.SummaryKind, DerivedID: s.ID, SourceKind: memory.MemoryKind, SourceID: source})
	})
}

// removeTopics removes a Block's tree of topics, but for its repositories'.
func (e *edit) removeTopics(block memory.ID) error {
	e.touch(block)
	e.topicsChanged[block] = true
	return e.tx.RemoveTopics(block)
}

// tie records that something was drawn from a source. The source of a memory that is withheld or outdated is so too.
func (e *edit) tie(d memory.Derivation, of *memory.Memory) error {
	if err := e.tx.PutDerivation(d); err != nil || d.DerivedKind != memory.MemoryKind {
		return err
	}
	switch {
	case d.SourceKind == memory.MemoryKind && of.IsRestricted():
		return e.withMemory(d.SourceID, func(source *memory.Memory) error { return e.followAlone(source, of) })
	case of.State != memory.Current || of.IsRestricted():
		return e.refreshTie(d)
	}
	return nil
}

// removeTie removes a derivation, and has its source and any summary show what now follows.
func (e *edit) removeTie(d memory.Derivation) error {
	if err := e.tx.RemoveDerivation(d.ID); err != nil {
		return err
	}
	return e.refreshTie(d)
}

// eraseMessagesForPeer erases the messages that another of the user's devices has erased.
func (e *edit) eraseMessagesForPeer(ids []memory.ID) error {
	if len(ids) == 0 {
		return nil
	}
	plan, err := e.PlanErasure(vault.Target{Kind: memory.ForMember, Messages: ids})
	if err == nil {
		_, err = e.erase(plan)
	}
	return err
}

// clearVectors has every item embedded again.
func (e *edit) clearVectors() error {
	for _, b := range e.reachable {
		e.afterCommit(b.ID, func(sh *shelf) {
			sh.index.UseModel("")
			sh.model.Store(nil)
		})
	}
	return e.tx.ClearVectors()
}
