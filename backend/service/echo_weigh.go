package service

import (
	"maps"
	"slices"

	"cairn/backend/echo"
	"cairn/backend/memory"
)

func (q *echoSearch) weighStretch(stretch []record, g *echo.Gauge) ([]echoed, error) {
	found, turns := make([]echoed, len(stretch)), make([]echo.Turn, len(stretch))
	for i, r := range stretch {
		var err error
		if turns[i], err = q.turnOf(r.message); err != nil {
			return nil, err
		}
		text := echo.NewText(r.message.Text)
		found[i] = echoed{record: r, stale: q.stale(r.message, text, q.besideSource[r.id()])}
		if q.Any() {
			turns[i].Source = append(turns[i].Source, q.restatements(text)...)
			found[i].Add(echo.Certain, turns[i].Source...)
		}
		// Steps do what their request said.
		if q.message != nil && r.message.Work && q.besideSource[r.id()] {
			found[i].Add(echo.Certain, memory.Span{End: len(r.message.Text)})
		}
	}
	if g != nil {
		for i, verdict := range g.Conversation(turns, q.told) {
			found[i].Join(verdict)
		}
	}
	return slices.DeleteFunc(found, func(f echoed) bool {
		return f.id() == q.id() || f.Level == echo.Unrelated && len(f.stale) == 0
	}), nil
}

func (q *echoSearch) turnOf(m *memory.Message) (echo.Turn, error) {
	q.index.VectorsByText(m.ID, q.model, q.vectors)
	whole := memory.Span{End: len(m.Text)}
	turn := echo.Turn{Text: m.Text, Role: m.Role, Work: m.Work, Later: q.saidLater(m.Role, m.Time)}
	if m.ID == q.id() {
		turn.Source = []memory.Span{whole}
	}
	derived, err := q.tx.Derived(m.ID)
	for _, d := range derived {
		switch {
		case d.DerivedKind != memory.MemoryKind || d.Echo != "":
		case d.DerivedID == q.id():
			turn.Source = append(turn.Source, d.Span.Within(m.Text))
		case d.Span.End > 0:
			turn.Others = append(turn.Others, d.Span)
		}
	}
	return turn, err
}

// weighMemories weighs those that the index offered, the notes that the record was drawn from, and what was drawn from its echoes.
func (q *echoSearch) weighMemories(echoes []echoed, g *echo.Gauge) ([]echoed, error) {
	drawn, err := drawnFrom(q.tx, echoes)
	if err != nil {
		return nil, err
	}
	rivals, merged, err := q.judged()
	if err != nil {
		return nil, err
	}
	maps.Copy(drawn, merged)
	maps.Copy(q.memories, drawn)
	var all []echoed
	for _, id := range slices.Sorted(maps.Keys(q.memories)) {
		history, err := q.tx.OpenedHistory(id)
		if err != nil {
			return nil, err
		}
		if len(history) == 0 || id == q.id() {
			continue
		}
		m := &history[len(history)-1]
		if m.BlockID != q.within || m.State == memory.Forgotten {
			continue
		}
		f := q.weighMemory(m, g, drawn[id], rivals[id])
		if f.Level > echo.Unrelated {
			all = append(all, f)
		}
	}
	return all, nil
}

func (q *echoSearch) weighMemory(m *memory.Memory, g *echo.Gauge, drawn, rival bool) echoed {
	f, text := echoed{record: record{memory: m}}, echo.NewText(m.Text)
	if q.memory != nil && (m.ID == q.memory.SupersededBy || m.SupersededBy == q.id()) {
		return f
	}
	f.Add(echo.Certain, q.restatements(text)...)
	isSource := slices.ContainsFunc(q.ties, func(d memory.Derivation) bool { return d.SourceID == m.ID && d.Echo == "" })
	if isSource && f.Level == echo.Unrelated && q.memory.Origin.Actor == memory.CuratorActor {
		f.Add(echo.Certain, echo.NewFact(q.text()).Closest(text))
	}
	q.index.VectorsByText(m.ID, q.model, q.vectors)
	if g != nil {
		likeness := g.Memory(m.Text, f.Sure, drawn)
		if rival && !g.Includes(m.Text) {
			likeness.Level = min(likeness.Level, echo.Possible)
		}
		f.Join(likeness)
	}
	return f
}

// drawnFrom returns the memories that rest on words which are withheld as echoes.
func drawnFrom(tx *fullReader, echoes []echoed) (map[memory.ID]bool, error) {
	drawn := map[memory.ID]bool{}
	for _, f := range echoes {
		if f.Level < echo.Likely {
			continue
		}
		derived, err := tx.Derived(f.id())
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
func (q *echoSearch) judged() (rivals, merged map[memory.ID]bool, err error) {
	rivals, merged = map[memory.ID]bool{}, map[memory.ID]bool{}
	rulings, err := q.tx.RulingsOn(q.id())
	for _, r := range rulings {
		switch {
		case r.Action == memory.ActFlag || r.Action == memory.ActSupersede:
			rivals[r.Memory], rivals[r.Other] = true, true
		case r.Action == memory.ActMerge && r.Other == q.id() && r.UndoneAt.IsZero():
			merged[r.Memory] = true
		}
	}
	return rivals, merged, err
}

// limit lowers a echoed to what may be done about it unasked, or to Unrelated.
func (w *watch) limit(f echoed) echo.Level {
	if f.message != nil {
		if w.hidesFrom(f.conversation.Actor) && f.message.RecordedAt.After(w.since) {
			return min(f.Level, echo.Possible)
		}
		return f.Level
	}
	m := f.memory
	byCurator, typed := m.Origin.Actor == memory.CuratorActor, m.Origin.Actor == memory.OwnerActor && m.Origin.Ingest == "" && m.State != memory.Archived
	afterwards := m.Version.RecordedAt.After(w.since) && m.Version.Reason == "" && m.Version.Actor != memory.CuratorActor
	onPurpose := afterwards && (m.Origin.Ingest == "" || m.Version.Change != memory.Added)
	hides := w.Forgotten || w.Moved
	switch {
	case onPurpose, isAnothers(m) && hides:
		return min(f.Level, echo.Possible)
	case f.Level == echo.Certain && (!hides || saysMore(m, f.Sure)):
		return f.Level
	case typed, w.follower, hides && w.byTool && !byCurator:
		return min(f.Level, echo.Possible)
	default:
		return f.Level
	}
}
