package service

import (
	"strings"

	"cairn/backend/echo"
	"cairn/backend/memory"
)

// derive records what a memory or summary was drawn from: of a message, the place that quotes it, or else the whole.
func (e *edit) derive(kind memory.Kind, id memory.ID, block *memory.Block, text string, sources []string) error {
	if err := inRange("number of sources", len(sources), 0, maxSources); err != nil {
		return err
	}
	for _, ref := range sources {
		r, err := e.find(ref, memory.Read)
		if err != nil {
			return err
		}
		if r.block() != block.ID || r.forgotten() {
			return memory.Errorf(memory.Invalid, "The source %s is forgotten, or in another Block.", r.id().Short()).WithHint("Leave it out.")
		}
		d := memory.Derivation{DerivedKind: kind, DerivedID: id, SourceKind: memory.MemoryKind, SourceID: r.id()}
		if r.message != nil {
			d.SourceKind = memory.MessageKind
			if spans := echo.NewQuote(text).Quotes(echo.NewText(r.message.Text)); len(spans) > 0 {
				d.Span = spans[0]
			}
		}
		if err := e.tx.PutDerivation(d); err != nil {
			return err
		}
	}
	return nil
}

// rewrite gives a stored message other text. Offsets into the old text would then point at the
// wrong words, so each quotation of it is widened to the whole message.
func (e *edit) rewrite(m *memory.Message, text string) error {
	grown := strings.HasPrefix(text, m.Text)
	if m.Text = text; grown {
		return nil
	}
	if len(m.Withheld) > 0 {
		m.Withheld = []memory.Gap{{Mark: m.Withheld[0].Mark}}
	}
	return e.tx.WidenQuotations(m.ID)
}
