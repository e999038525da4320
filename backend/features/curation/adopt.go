package curation

import (
	"context"
	"slices"
	"strings"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/curate"
	"cairn/backend/curate/rules"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

// curatorPriority puts what the curator promotes below all that a person or a client puts in core.
const curatorPriority = -1

// adopt stores a checked candidate as a memory, and reports whether it did. What the Block has, had or was
// told to forget is not stored again: it only gains the quotations.
func adopt(w *core.Writer, r *reading, c curate.Candidate, curator string) (bool, error) {
	block := w.BlockByID(r.block)
	c.Lasting = c.Lasting && c.Author != memory.Assistant
	m, ok := draftCandidate(w, block, r, c)
	if !ok {
		return false, nil
	}
	if erased, err := w.StatementErased(m.Text); err != nil || erased {
		return false, err
	}
	if known, err := knownAs(w, m, r.sources[lastQuote(c)], r.saidAt(c).UnixMilli()); err != nil {
		return false, err
	} else if known != nil {
		return false, quote(w, known, r, c)
	}
	if echoes, err := echoesForgotten(w, m, r, c); err != nil || echoes {
		return false, err
	}
	if err := w.Save(m, memory.Added, ""); err != nil {
		return false, err
	}
	if err := quote(w, m, r, c); err != nil {
		return false, err
	}
	const reason = "The quoted words state something lasting."
	if err := w.RecordDecision(memory.CuratorDecision{Action: memory.ActAdd, Memory: m.ID, Curator: curator, Reason: reason}); err != nil {
		return false, err
	}
	if err := connect(w, m, c.Graph); err != nil || !c.Lasting {
		return true, err
	}
	return true, promote(w, m, curator)
}

func draftCandidate(w *core.Writer, block *memory.Block, r *reading, c curate.Candidate) (*memory.Memory, bool) {
	req := wire.RememberRequest{
		Text: c.Text, Type: c.Type, Confidence: &c.Confidence, Importance: &c.Importance, ValidFrom: r.saidAt(c), ExpiresAt: c.Until,
	}
	// A plan for next month is known now, and must not outrank what is said before then.
	if !c.Since.IsZero() && c.Since.Before(req.ValidFrom) {
		req.ValidFrom = c.Since
	}
	m, err := w.Draft(block, intake.For(block), req)
	// Most of what people say with "I" while they work is about the work, so it takes more than that here.
	personal := c.Lasting && c.Type != memory.Procedure ||
		c.Type == memory.Preference && access.OfUser.MatchString(m.Text) && access.AboutUser(m)
	if c.Author == memory.Assistant {
		m.Origin.Author, personal = memory.Assistant, false
	}
	if !personal {
		m.Scope.Project = r.scope
	}
	if source := r.sources[lastQuote(c)]; source.Message != nil {
		m.Origin.Ingest = source.Message.Ingest
	} else {
		from := source.Memory
		m.Origin.Author, m.Visibility, m.Audience = from.Origin.Author, from.Visibility, from.Audience
		if memory.Statement(from.Text) == memory.Statement(m.Text) {
			return nil, false
		}
	}
	return m, err == nil
}

// knownAs returns the memory that already stands for m. What was superseded counts only if it still held
// when m was said: people do change their minds back.
func knownAs(w *core.Writer, m *memory.Memory, source memory.Record, said int64) (*memory.Memory, error) {
	earlier, err := w.EverSaid(m.BlockID, m.Text)
	earlier = slices.DeleteFunc(earlier, func(old memory.Memory) bool {
		if tidiedAway(&old) || !old.IsRestricted() {
			return tidiedAway(&old)
		}
		barred, barredErr := w.SaidByBarred(source, old.Restriction())
		err = lists.FirstError(err, barredErr)
		return barred
	})
	if err != nil {
		return nil, err
	}
	return lists.Find(earlier, func(old *memory.Memory) bool {
		if old.State == memory.Forgotten {
			return true
		}
		sameProject := old.Scope.Project == m.Scope.Project || old.Scope.Project == ""
		return sameProject && (old.State != memory.Superseded || said <= old.ValidTo.UnixMilli() || m.ValidFrom.Equal(old.ValidFrom))
	}), nil
}

// echoesForgotten reports whether m has every word of a forgotten memory, and does not say the opposite. Where
// it plainly says the same, its quotations are withheld too; otherwise it is only not learnt.
func echoesForgotten(w *core.Writer, m *memory.Memory, r *reading, c curate.Candidate) (bool, error) {
	near, err := w.WatchesNear(m.BlockID, m.Text)
	for _, watched := range near {
		p := watched.WordingWithin(m.Text)
		if !watched.Forgotten || p == nil {
			continue
		}
		verdict, _ := rules.New().Judge(context.Background(), curate.Statement{Text: p.Text, Type: m.Type}, statementOf(m))
		switch {
		case verdict.Finding == curate.Same || verdict.Finding == curate.Extends:
			return true, w.WithMemory(watched.ID(), func(forgotten *memory.Memory) error { return quote(w, forgotten, r, c) })
		case verdict.Finding != curate.Doubtful || !rules.Reverses(p.Text, m.Text):
			return true, err
		}
	}
	return false, err
}

// quote ties a memory to the words that support a candidate.
func quote(w *core.Writer, m *memory.Memory, r *reading, c curate.Candidate) error {
	held, err := w.Sources(m.ID)
	for _, quote := range c.Quotes {
		source := r.sources[quote.Turn]
		d := memory.Derivation{DerivedKind: memory.MemoryKind, DerivedID: m.ID, SourceKind: memory.MemoryKind, SourceID: source.ID()}
		// What the curator did not store itself does not depend on these words, and does not move or go with them.
		d.Mention = m.Origin.Actor != memory.CuratorActor || m.BlockID != r.block
		if source.Message != nil {
			if at := strings.Index(source.Message.Text, quote.Text); at >= 0 {
				d.Span = memory.Span{Start: at, End: at + len(quote.Text)}
			}
			d.SourceKind = memory.MessageKind
		}
		known := slices.ContainsFunc(held, func(h memory.Derivation) bool { return h.SourceID == d.SourceID && h.Span == d.Span })
		if err == nil && !known && d.SourceID != m.ID {
			held, err = append(held, d), w.Tie(d, m)
		}
	}
	return err
}

// promote puts m in core if there is room. The curator never pushes anything out.
func promote(w *core.Writer, m *memory.Memory, curator string) error {
	entries, err := w.Core(m.BlockID)
	room := w.BlockByID(m.BlockID).CoreCap
	for i := range entries {
		room -= recall.CoreTokens(&entries[i])
	}
	// Core is in every context of its Block, so what holds for one project stays out.
	if err != nil || m.Core || m.Scope.Project != "" || memory.ByMember(m) || recall.CoreTokens(m) > room {
		return err
	}
	const reason = "It is a lasting fact about you, or a standing procedure."
	m.Core, m.Priority = true, curatorPriority
	if err := w.Save(m, memory.Promoted, reason); err != nil {
		return err
	}
	return w.RecordDecision(memory.CuratorDecision{Action: memory.ActPromote, Memory: m.ID, Curator: curator, Reason: reason})
}
