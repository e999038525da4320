package echoes

import (
	"maps"
	"slices"

	"cairn/backend/core/internal/vault"
	"cairn/backend/echo"
	"cairn/backend/memory"
)

func (q *Search) weighStretch(stretch []memory.Record, g *echo.Gauge) ([]Found, error) {
	found, turns := make([]Found, len(stretch)), make([]echo.Turn, len(stretch))
	for i, r := range stretch {
		var err error
		if turns[i], err = q.turnOf(r.Message); err != nil {
			return nil, err
		}
		text := echo.NewText(r.Message.Text)
		found[i] = Found{Record: r, Stale: q.Stale(r.Message, text, q.BesideSource[r.ID()])}
		if q.Any() {
			turns[i].Source = append(turns[i].Source, q.Restatements(text)...)
			found[i].Add(echo.Certain, turns[i].Source...)
		}
		// Steps do what their request said.
		if q.Message != nil && r.Message.Work && q.BesideSource[r.ID()] {
			found[i].Add(echo.Certain, memory.Span{End: len(r.Message.Text)})
		}
	}
	if g != nil {
		for i, verdict := range g.Conversation(turns, q.told) {
			found[i].Join(verdict)
		}
	}
	return slices.DeleteFunc(found, func(f Found) bool {
		return f.ID() == q.ID() || f.Level == echo.Unrelated && len(f.Stale) == 0
	}), nil
}

func (q *Search) turnOf(m *memory.Message) (echo.Turn, error) {
	q.Index.VectorsByText(m.ID, q.Model, q.Vectors)
	whole := memory.Span{End: len(m.Text)}
	turn := echo.Turn{Text: m.Text, Role: m.Role, Work: m.Work, Later: q.saidLater(m.Role, m.Time)}
	if m.ID == q.ID() {
		turn.Source = []memory.Span{whole}
	}
	derived, err := q.Tx.Derived(m.ID)
	for _, d := range derived {
		switch {
		case d.DerivedKind != memory.MemoryKind || d.Echo != "":
		case d.DerivedID == q.ID():
			turn.Source = append(turn.Source, d.Span.Within(m.Text))
		case d.Span.End > 0:
			turn.Others = append(turn.Others, d.Span)
		}
	}
	return turn, err
}

// weighMemories weighs those that the index offered, the notes that the record was drawn from, and what was drawn from its echoes.
func (q *Search) weighMemories(echoes []Found, g *echo.Gauge) ([]Found, error) {
	drawn, err := DrawnFrom(q.Tx, echoes)
	if err != nil {
		return nil, err
	}
	rivals, merged, err := q.judged()
	if err != nil {
		return nil, err
	}
	maps.Copy(drawn, merged)
	maps.Copy(q.Memories, drawn)
	var all []Found
	for _, id := range slices.Sorted(maps.Keys(q.Memories)) {
		history, err := q.Tx.OpenedHistory(id)
		if err != nil {
			return nil, err
		}
		if len(history) == 0 || id == q.ID() {
			continue
		}
		m := &history[len(history)-1]
		if m.BlockID != q.Within || m.State == memory.Forgotten {
			continue
		}
		f := q.weighMemory(m, g, drawn[id], rivals[id])
		if f.Level > echo.Unrelated {
			all = append(all, f)
		}
	}
	return all, nil
}

func (q *Search) weighMemory(m *memory.Memory, g *echo.Gauge, drawn, rival bool) Found {
	f, text := Found{Record: memory.Record{Memory: m}}, echo.NewText(m.Text)
	if q.Memory != nil && (m.ID == q.Memory.SupersededBy || m.SupersededBy == q.ID()) {
		return f
	}
	f.Add(echo.Certain, q.Restatements(text)...)
	isSource := slices.ContainsFunc(q.Ties, func(d memory.Derivation) bool { return d.SourceID == m.ID && d.Echo == "" })
	if isSource && f.Level == echo.Unrelated && q.Memory.Origin.Actor == memory.CuratorActor {
		f.Add(echo.Certain, echo.NewFact(q.Text()).Closest(text))
	}
	q.Index.VectorsByText(m.ID, q.Model, q.Vectors)
	if g != nil {
		likeness := g.Memory(m.Text, f.Sure, drawn)
		if rival && !g.Includes(m.Text) {
			likeness.Level = min(likeness.Level, echo.Possible)
		}
		f.Join(likeness)
	}
	return f
}

// DrawnFrom returns the memories that rest on words which are withheld as echoes.
func DrawnFrom(tx *vault.Queries, echoes []Found) (map[memory.ID]bool, error) {
	drawn := map[memory.ID]bool{}
	for _, f := range echoes {
		if f.Level < echo.Likely {
			continue
		}
		derived, err := tx.Derived(f.ID())
		if err != nil {
			return nil, err
		}
		for _, d := range derived {
			if d.DerivedKind == memory.MemoryKind && !d.Mention && slices.ContainsFunc(f.Spans(), d.Span.Overlaps) {
				drawn[d.DerivedID] = true
			}
		}
	}
	return drawn, nil
}

// judged returns the memories that the curator has set against the record, and those that it has merged into it.
// People forget one of two rivals in order to keep the other.
func (q *Search) judged() (rivals, merged map[memory.ID]bool, err error) {
	rivals, merged = map[memory.ID]bool{}, map[memory.ID]bool{}
	decisions, err := q.Tx.DecisionsOn(q.ID())
	for _, r := range decisions {
		switch {
		case r.Action == memory.ActFlag || r.Action == memory.ActSupersede:
			rivals[r.Memory], rivals[r.Other] = true, true
		case r.Action == memory.ActMerge && r.Other == q.ID() && r.UndoneAt.IsZero():
			merged[r.Memory] = true
		}
	}
	return rivals, merged, err
}

// Limit lowers a finding to what may be done about it unasked, or to Unrelated.
func (w *Watch) Limit(f Found) echo.Level {
	if f.Message != nil {
		if w.HidesFrom(f.Conversation.Actor) && f.Message.RecordedAt.After(w.Since) {
			return min(f.Level, echo.Possible)
		}
		return f.Level
	}
	m := f.Memory
	byCurator, typed := m.Origin.Actor == memory.CuratorActor, m.Origin.Actor == memory.OwnerActor &&
		m.Origin.Ingest == "" && m.State != memory.Archived
	afterwards := m.Version.RecordedAt.After(w.Since) && m.Version.Reason == "" && m.Version.Actor != memory.CuratorActor
	onPurpose := afterwards && (m.Origin.Ingest == "" || m.Version.Change != memory.Added)
	hides := w.Gone()
	switch {
	case onPurpose, memory.IsAnothers(m) && hides:
		return min(f.Level, echo.Possible)
	case f.Level == echo.Certain && (!hides || SaysMore(m, f.Sure)):
		return f.Level
	case typed, w.follower, hides && w.ByTool && !byCurator:
		return min(f.Level, echo.Possible)
	default:
		return f.Level
	}
}
