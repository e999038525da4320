package service

import (
	"cairn/backend/echo"
	"cairn/backend/memory"
)

// A text that enters a Block is screened twice: by its words as it is stored, and by its meaning when it is embedded.

// screenMessage ties a message to the withheld and corrected memories that it repeats. Its neighbours are weighed before the edit ends.
func (e *edit) screenMessage(block memory.ID, m *memory.Message) error {
	near, err := e.watchesNear(block, m.Text)
	if err != nil || len(near) == 0 {
		return err
	}
	text := echo.NewText(m.Text)
	for _, w := range near {
		if w.hidesFrom(e.actor) || w.id() == m.ID {
			continue
		}
		f := echoed{record: record{message: m}, stale: w.stale(m, text, false)}
		if w.Any() {
			f.Add(echo.Certain, w.restatements(text)...)
		}
		if len(f.Sure)+len(f.stale) == 0 {
			continue
		}
		tied, err := e.tieMessage(w, f)
		if err != nil {
			return err
		}
		if tied && len(f.Sure) > 0 && m.Role == memory.User {
			e.retrace(w.id())
		}
	}
	return nil
}

// screenMemory is for one that has come back by itself, and may repeat something else that is withheld.
func (e *edit) screenMemory(m *memory.Memory) error {
	opened, err := e.Opened(*m)
	if err != nil {
		return err
	}
	near, err := e.watchesNear(m.BlockID, opened.Text)
	if err != nil {
		return err
	}
	text := echo.NewText(opened.Text)
	for _, w := range near {
		f := echoed{record: record{memory: &opened}}
		if f.Add(echo.Certain, w.restatements(text)...); !w.Forgotten && !w.Moved || w.limit(f) < echo.Likely {
			continue
		}
		taken, err := e.takeMemory(w, f)
		if err != nil {
			return err
		}
		if taken {
			return e.eachDerived(m.ID, e.screenRest)
		}
	}
	return nil
}

// screenRest is for what was kept of a note, which may repeat yet another.
func (e *edit) screenRest(r record) error {
	if r.forgotten() || r.memory.Version.Reason != restReason {
		return nil
	}
	return e.screenMemory(r.memory)
}

// withoutWithheld returns a text less the words of what its Block has forgotten, or has seen moved away.
func (e *edit) withoutWithheld(block memory.ID, text string) (string, error) {
	near, err := e.watchesNear(block, text)
	if err != nil || len(near) == 0 {
		return text, err
	}
	// Quotes go first, so that the rest of their sentences can stay.
	for _, find := range []func(*watch, *echo.Text) []memory.Span{(*watch).quotes, (*watch).restatements} {
		var spans []memory.Span
		searched := echo.NewText(text)
		for _, w := range near {
			if w.Forgotten || w.Moved {
				spans = append(spans, find(w, searched)...)
			}
		}
		text = memory.Mask(text, memory.Gaps(spans), "")
	}
	return text, nil
}

// withholdSummary ties a Block's summary to the withheld memories that it repeats, which withholds it while they are.
func (e *edit) withholdSummary(block memory.ID) error {
	summary, err := e.Summary(block, "")
	if err != nil || summary.Text == "" {
		return err
	}
	near, err := e.watchesNear(block, summary.Text)
	if err != nil {
		return err
	}
	text := echo.NewText(summary.Text)
	for _, w := range near {
		if w.memory == nil || !w.Any() || !w.givenAwayBy(summary, text) {
			continue
		}
		e.touch(block)
		d := memory.Derivation{DerivedKind: memory.SummaryKind, DerivedID: summary.ID, SourceKind: memory.MemoryKind, SourceID: w.id()}
		if err := e.tx.PutDerivation(d); err != nil {
			return err
		}
	}
	return nil
}

func (w *watch) givenAwayBy(summary memory.Summary, text *echo.Text) bool {
	// The curator draws its own from what is open, and a person who writes it again means to.
	onPurpose := summary.Actor == memory.CuratorActor || summary.CreatedAt.After(w.since)
	if onPurpose {
		return !w.Moved && w.memory.IsRestricted() && len(w.restatements(text)) > 0
	}
	return len(w.restatements(text)) > 0 || w.meant != nil && w.meant.NamedIn(text)
}
