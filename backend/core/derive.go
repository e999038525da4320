package core

import (
	"strings"

	"cairn/backend/echo"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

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
			return memory.Errorf(memory.Invalid, "The source %s is forgotten, or in another Block.", r.ID().Short()).WithHint("Leave it out.")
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

func (w *Writer) SetSummary(block *memory.Block, text string, sources []string) error {
	if len(text) > memory.MaxMemoryBytes {
		return wire.TooLarge("A summary", len(text), memory.MaxMemoryBytes).WithHint("Shorten it.")
	}
	in := intake.For(block)
	summary := memory.Summary{ID: memory.NewID(), BlockID: block.ID, Text: in.Text(text), Actor: w.Actor, CreatedAt: w.Now()}
	if err := in.Refusal(); err != nil {
		return err
	}
	if err := w.PutSummary(summary); err != nil || summary.Text == "" {
		// Without the user's own, the curator writes one again.
		return lists.FirstError(err, w.QueueSummary(block.ID, "", w.Now()))
	}
	return lists.FirstError(w.Derive(memory.SummaryKind, summary.ID, block, summary.Text, sources), w.WithholdSummary(block.ID))
}

const (
	maxSources = 100
)
