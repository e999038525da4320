package core

import (
	"strings"

	"cairn/backend/core/internal/blockindex"
	"cairn/backend/core/schema"
	"cairn/backend/echo"
	"cairn/backend/index"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// AddMessage stores a new message, less what it repeats of anything withheld. The messages of one conversation share shared.
func (w *Writer) AddMessage(block memory.ID, m *memory.Message, shared *index.Conversation) error {
	if err := w.tx.PutMessage(m); err != nil {
		return err
	}
	if err := w.ScreenMessage(block, m); err != nil {
		return err
	}
	w.reindex(block, m.ID, index.MessageItem(m, shared))
	return nil
}

// RemoveMessages takes messages out of the vault, and counts the conversations that went with their last.
func (w *Writer) RemoveMessages(placements ...schema.Placement) (emptied int, err error) {
	conversations := map[memory.ID]bool{}
	for _, p := range placements {
		if err := w.tx.RemoveMessage(p.Block, p.Message); err != nil {
			return 0, err
		}
		w.reindex(p.Block, p.Message, nil)
		conversations[p.Conversation] = true
	}
	for id := range conversations {
		removed, err := w.tx.RemoveConversationIfEmpty(id)
		if err != nil {
			return 0, err
		}
		if removed {
			emptied++
		}
	}
	return emptied, nil
}

// PutConversation adds a conversation or describes it anew. Only MoveConversation changes its Block.
func (w *Writer) PutConversation(c memory.Conversation) error { return w.tx.PutConversation(c) }

// PutLink adds a link.
func (w *Writer) PutLink(l memory.Link) error { return w.tx.PutLink(l) }

// RemoveLink removes a link.
func (w *Writer) RemoveLink(id memory.ID) error { return w.tx.RemoveLink(id) }

// PutEntity adds or replaces an entity.
func (w *Writer) PutEntity(entity memory.Entity) error { return w.tx.PutEntity(entity) }

// PutDecision adds or replaces a decision. CarryOut applies one.
func (w *Writer) PutDecision(r memory.CuratorDecision) error { return w.tx.PutDecision(r) }

// PutConflict raises a conflict.
func (w *Writer) PutConflict(c memory.Conflict) error {
	if err := w.tx.PutConflict(c); err != nil {
		return err
	}
	return w.touchBlockOf(c.Later)
}

// CloseConflict closes the conflict between two memories, if there is one.
func (w *Writer) CloseConflict(a, b memory.ID) error {
	if err := w.tx.CloseConflict(a, b); err != nil {
		return err
	}
	return w.touchBlockOf(b)
}

func (w *Writer) touchBlockOf(id memory.ID) error {
	return w.WithMemory(id, func(m *memory.Memory) error {
		w.touch(m.BlockID)
		return nil
	})
}

// PutSummary stores a summary, drawn from some memories, in place of its Block's, conversation's or topic's. One with no text removes that.
func (w *Writer) PutSummary(s memory.Summary, sources ...memory.ID) error {
	w.touch(s.BlockID)
	w.topicsChanged[s.BlockID] = w.topicsChanged[s.BlockID] || s.Topic != ""
	if err := w.tx.PutSummary(s); err != nil || s.Text == "" {
		return err
	}
	return lists.Each(sources, func(source memory.ID) error {
		return w.tx.PutDerivation(memory.Derivation{
			DerivedKind: memory.SummaryKind, DerivedID: s.ID, SourceKind: memory.MemoryKind, SourceID: source,
		})
	})
}

// RemoveTopics removes a Block's tree of topics, but for its repositories'.
func (w *Writer) RemoveTopics(block memory.ID) error {
	w.touch(block)
	w.topicsChanged[block] = true
	return w.tx.RemoveTopics(block)
}

// Tie records that something was drawn from a source. The source of a memory that is withheld or outdated is so too.
func (w *Writer) Tie(d memory.Derivation, of *memory.Memory) error {
	if err := w.tx.PutDerivation(d); err != nil || d.DerivedKind != memory.MemoryKind {
		return err
	}
	switch {
	case d.SourceKind == memory.MemoryKind && of.IsRestricted():
		return w.WithMemory(d.SourceID, func(source *memory.Memory) error { return w.followAlone(source, of) })
	case of.State != memory.Current || of.IsRestricted():
		return w.refreshTie(d)
	}
	return nil
}

// RemoveTie removes a derivation, and has its source and any summary show what now follows.
func (w *Writer) RemoveTie(d memory.Derivation) error {
	if err := w.tx.RemoveDerivation(d.ID); err != nil {
		return err
	}
	return w.refreshTie(d)
}

// ClearVectors has every item embedded again.
func (w *Writer) ClearVectors() error {
	for _, b := range w.Reachable {
		w.afterCommit(b.ID, func(held *blockindex.Block) {
			held.Index.UseModel("")
			held.Model.Store(nil)
		})
	}
	return w.tx.ClearVectors()
}

const maxSources = 100

// Derive records what a memory or summary was drawn from: of a message, the place that quotes it, or else the whole.
func (w *Writer) Derive(kind memory.Kind, id memory.ID, block *memory.Block, text string, sources []string) error {
	if err := wire.InRange("number of sources", len(sources), 0, maxSources); err != nil {
		return err
	}
	for _, ref := range sources {
		r, err := w.Find(ref, memory.Read)
		if err != nil {
			return err
		}
		if r.Block() != block.ID || r.IsForgotten() {
			return memory.Errorf(memory.Invalid, "The source %s is forgotten, or in another Block.", r.ID().Short()).
				WithHint("Leave it out.")
		}
		d := memory.Derivation{DerivedKind: kind, DerivedID: id, SourceKind: memory.MemoryKind, SourceID: r.ID()}
		if r.Message != nil {
			d.SourceKind = memory.MessageKind
			if spans := echo.NewQuote(text).Quotes(echo.NewText(r.Message.Text)); len(spans) > 0 {
				d.Span = spans[0]
			}
		}
		if err := w.tx.PutDerivation(d); err != nil {
			return err
		}
	}
	return nil
}

// RewriteMessage gives a stored message other text. Offsets into the old text would then point at the
// wrong words, so each quotation of it is widened to the whole message.
func (w *Writer) RewriteMessage(m *memory.Message, text string) error {
	grown := strings.HasPrefix(text, m.Text)
	if m.Text = text; grown {
		return nil
	}
	if len(m.Withheld) > 0 {
		m.Withheld = []memory.Gap{{Mark: m.Withheld[0].Mark}}
	}
	return w.tx.WidenQuotations(m.ID)
}

// SetSummary stores a Block's summary through the intake. An empty text hands it back to the curator.
func (w *Writer) SetSummary(block *memory.Block, text string, sources []string) error {
	if len(text) > memory.MaxMemoryBytes {
		return wire.TooLarge("A summary", len(text), memory.MaxMemoryBytes).WithHint("Shorten it.")
	}
	in := intake.For(block)
	summary := memory.Summary{ID: memory.NewID(), BlockID: block.ID, Text: in.Text(text), Actor: w.Actor, CreatedAt: w.Now()}
	if err := in.Refusal(); err != nil {
		return err
	}
	if err := w.PutSummary(summary); err != nil {
		return err
	}
	if summary.Text == "" {
		// Without the user's own, the curator writes one again.
		return w.QueueSummary(block.ID, "", w.Now())
	}
	if err := w.Derive(memory.SummaryKind, summary.ID, block, summary.Text, sources); err != nil {
		return err
	}
	return w.WithholdSummary(block.ID)
}
