package service

import (
	"context"
	"slices"
	"strings"

	"cairn/backend/echo"
	"cairn/backend/index"
	"cairn/backend/memory"
)

// Every change to what is withheld or outdated ends here, whichever door it came by. The edit notes the record, and
// before it commits, the record's echoes are looked for and tied to it. Ties that are no longer needed are undone.

const (
	// These are the reasons of a memory that went because it repeats another, and of what is kept of it.
	echoReason     = "it repeats what is withheld"
	restReason     = "it is the rest of a note that repeats what is withheld"
	releasedReason = "what it repeats is no longer withheld"
	// mostWeighedAtOnce is how many records one edit looks for by meaning. The worker does the others.
	mostWeighedAtOnce = 20
	// One search can call for another. mostTraces, for one record, makes sure that an edit ends.
	mostTraces = 8
)

func wentAsEcho(m *memory.Memory) bool {
	return m.Version.Reason == echoReason || m.Version.Reason == restReason
}

// noteForEchoes is for a memory whose head has changed from was, which is empty for a new one.
func (e *edit) noteForEchoes(was, m *memory.Memory) {
	plain := m.State == memory.Current && !m.IsRestricted() && len(m.Version.Parents) == 0
	same := m.State == was.State && m.Text == was.Text && m.BlockID == was.BlockID && m.Restriction().Equal(was.Restriction())
	if !plain && !same {
		e.rewatch(m.ID)
	}
}

func (e *edit) rewatch(id memory.ID) {
	e.service.watchlists.noteChange(id)
	e.rewatched = append(e.rewatched, id)
	e.retrace(id)
}

// retrace has a record's echoes looked for before the edit commits.
func (e *edit) retrace(id memory.ID) {
	if !e.unsettledSet[id] && e.traces[id] < mostTraces {
		e.unsettledSet[id], e.unsettled = true, append(e.unsettled, id)
		e.traces[id]++
	}
}

// settle comes last in an edit, or where a use case wants to report on it.
func (e *edit) settle() error {
	for {
		if err := e.holdLimits(); err != nil {
			return err
		}
		if err := e.settleRestrictions(); err != nil {
			return err
		}
		ids := e.unsettled
		if len(ids) == 0 {
			return e.service.watchlists.update(e.fullReader)
		}
		e.unsettled = nil
		embedder := e.embedder
		if len(ids) > mostWeighedAtOnce {
			embedder = nil
		}
		for _, id := range ids {
			delete(e.unsettledSet, id)
			if err := e.settleEchoes(id, embedder); err != nil {
				return err
			}
		}
	}
}

func (e *edit) settleEchoes(id memory.ID, embedder Embedder) error {
	watches, err := watchesOf(e.fullReader, id)
	if err != nil {
		return err
	}
	for _, w := range watches {
		if e.blockByID(w.within) == nil {
			continue
		}
		if slices.Contains(e.created, w.within) {
			// It has no index until the edit commits.
			return e.queueTrace(traceJob, id)
		}
		if err := e.withholdEchoes(w, embedder); err != nil {
			return err
		}
	}
	return e.releaseEchoes(id, watches)
}

func (e *edit) withholdEchoes(w *watch, embedder Embedder) error {
	q, err := e.service.newEchoSearch(context.Background(), e.fullReader, w, embedder)
	if err != nil {
		return err
	}
	found, err := q.run()
	if err != nil {
		return err
	}
	taken := 0
	for _, f := range found {
		if w.limit(f) < echo.Likely {
			f.Verdict = echo.Verdict{}
		}
		changed, err := e.take(w, f)
		if err != nil {
			return err
		}
		if changed {
			taken++
		}
	}
	if !w.Any() {
		return nil
	}
	switch {
	case taken >= echoDepth/2:
		// There may be more than one search is offered.
		err = e.queueTrace(traceJob, w.id())
	case q.embed == nil && w.meant != nil:
		err = e.queueTrace(meaningJob, w.id())
	}
	if err != nil {
		return err
	}
	return e.withholdSummary(w.within)
}

// take ties what was found to the watch's record, and reports whether that was new.
func (e *edit) take(w *watch, f echoed) (bool, error) {
	if f.memory != nil {
		return e.takeMemory(w, f)
	}
	tied, err := e.tieMessage(w, f)
	if err != nil || !tied {
		return false, err
	}
	if err := e.rebuildSummariesOf(f.id()); err != nil {
		return false, err
	}
	return true, e.refreshMessage(f.id())
}

// tieMessage marks f's message as the vault will.
func (e *edit) tieMessage(w *watch, f echoed) (tied bool, err error) {
	m := f.message
	held, err := e.Derived(m.ID)
	if err != nil {
		return false, err
	}
	if spared, err := e.Spared(m.ID, w.id()); err != nil || spared {
		return false, err
	}
	for _, d := range w.tiesOf(f) {
		if slices.ContainsFunc(held, func(h memory.Derivation) bool { return w.doesFor(h, d) }) {
			continue
		}
		if err := e.tx.PutDerivation(d); err != nil {
			return false, err
		}
		m.Withhold(d.Span, w.Withholding)
		tied, held, m.Outdated = true, append(held, d), m.Outdated || d.Echo == memory.Stale
	}
	return tied, nil
}

// doesFor reports whether a tie that is there already has the effect of a wanted one.
func (w *watch) doesFor(held, wanted memory.Derivation) bool {
	if held.DerivedID != w.id() || !held.Span.Covers(wanted.Span) {
		return false
	}
	if wanted.Echo == memory.Stale {
		return held.Echo == memory.Stale || held.Echo == "" && w.memory.State == memory.Superseded
	}
	return held.Echo.Withholds() || held.Echo == "" && !w.Moved
}

func (w *watch) tiesOf(f echoed) (ties []memory.Derivation) {
	add := func(kind memory.Echo, spans []memory.Span) {
		for _, span := range spans {
			ties = append(ties, memory.Derivation{
				DerivedKind: w.kind(), DerivedID: w.id(), SourceKind: f.kind(), SourceID: f.id(), Span: span, Mention: true, Echo: kind,
			})
		}
	}
	add(memory.Restates, f.Sure)
	add(memory.Resembles, f.Doubtful)
	add(memory.Stale, f.stale)
	return ties
}

// takeMemory has a memory follow the restriction of the one that it repeats, or else go with it.
func (e *edit) takeMemory(w *watch, f echoed) (taken bool, err error) {
	if f.Level < echo.Likely {
		return false, nil
	}
	err = e.withMemory(f.id(), func(m *memory.Memory) error {
		if !w.Forgotten && !w.Moved {
			taken = !m.Restriction().Equal(m.Restriction().With(w.Restriction))
			return e.followAlone(m, w.memory)
		}
		if taken = m.State != memory.Forgotten && e.sees(m) && e.rights[m.BlockID].Allows(memory.Write); !taken {
			return nil
		}
		// Only a message keeps its offsets true.
		tie := w.tiesOf(f)[0]
		tie.Span = memory.Span{}
		if err := e.tx.PutDerivation(tie); err != nil {
			return err
		}
		return e.forgetEcho(m, restOf(f.memory, f.Spans()))
	})
	return taken, err
}

// saysMore reports whether a memory says something of its own beside some spans. The curator's are one statement each.
func saysMore(m *memory.Memory, spans []memory.Span) bool {
	const leastWords = 2
	left := strings.TrimPrefix(memory.Mask(m.Text, memory.Gaps(spans), " "), headingOf(m))
	words := slices.DeleteFunc(index.Words(strings.ReplaceAll(left, memory.WithheldMark, "")), index.IsCommon)
	return len(words) >= leastWords && m.Origin.Actor != memory.CuratorActor
}

// restOf returns what is worth keeping of a memory without some spans, or "".
func restOf(m *memory.Memory, spans []memory.Span) string {
	if m.State != memory.Current || !saysMore(m, spans) {
		return ""
	}
	return memory.Mask(m.Text, memory.Gaps(spans), "")
}

// forgetEcho forgets a memory with all its versions, and keeps the rest of it as a new one.
func (e *edit) forgetEcho(m *memory.Memory, rest string) error {
	kept, err := e.Opened(*m)
	if err != nil {
		return err
	}
	if err := e.forgetAlone(m, echoReason); err != nil || rest == "" {
		return err
	}
	kept.ID, kept.Version, kept.Text = memory.NewID(), memory.Version{}, rest
	if kept.IsSealed() {
		kept.MarkSealed()
	}
	if err := e.save(&kept, memory.Added, restReason); err != nil {
		return err
	}
	return e.tx.PutDerivation(memory.Derivation{DerivedKind: memory.MemoryKind, DerivedID: kept.ID, SourceKind: memory.MemoryKind, SourceID: m.ID})
}

// releaseEchoes undoes the ties that none of a record's watches needs.
func (e *edit) releaseEchoes(id memory.ID, watches []*watch) error {
	ties, err := e.Ties(id)
	if err != nil {
		return err
	}
	var released []memory.ID
	for _, d := range ties {
		if d.Echo == "" {
			continue
		}
		found, err := e.lookUp(string(d.SourceID))
		if err != nil {
			return err
		}
		if len(found) > 0 && stillNeeded(d, found[0], watches) {
			continue
		}
		if err := e.tx.RemoveDerivation(d.ID); err != nil {
			return err
		}
		released = append(released, d.SourceID)
	}
	slices.Sort(released)
	for _, id := range slices.Compact(released) {
		if err := e.withRecord(id, e.release); err != nil {
			return err
		}
	}
	return nil
}

func stillNeeded(d memory.Derivation, r record, watches []*watch) bool {
	return slices.ContainsFunc(watches, func(w *watch) bool {
		switch {
		case d.Echo == memory.Stale:
			return r.message != nil && len(w.stale(r.message, echo.NewText(r.message.Text), true)) > 0
		case w.Moved:
			return r.block() != w.block()
		default:
			return w.Forgotten || w.Any() && r.message != nil
		}
	})
}

// release shows an echo again, unless it repeats something else that is withheld.
func (e *edit) release(r record) error {
	if r.message != nil {
		return e.showAgain(r)
	}
	m := r.memory
	if m.State != memory.Forgotten || m.Version.Reason != echoReason {
		return nil
	}
	history, err := e.History(m.ID)
	if err != nil {
		return err
	}
	if before := history[max(0, len(history)-2)]; before.State == memory.Archived {
		return e.archive(m, before.Version.Reason)
	}
	if err := e.restoreMemory(m, releasedReason); err != nil {
		return err
	}
	return e.withMemory(m.ID, e.screenMemory)
}

func (e *edit) showAgain(r record) error {
	if err := e.screenMessage(r.block(), r.message); err != nil {
		return err
	}
	return e.reindexMessage(r.message, r.conversation)
}

// dropRests forgets what was kept of a note that is whole again, unless someone has worked on it since.
func (e *edit) dropRests(note memory.ID) error {
	return e.eachDerived(note, func(r record) error {
		history, err := e.OpenedHistory(r.id())
		if err != nil || history[0].Version.Reason != restReason || history[0].Text != history[len(history)-1].Text {
			return err
		}
		if r.memory.State != memory.Forgotten || r.memory.Version.Reason == echoReason {
			if err := e.forgetAlone(r.memory, restReason); err != nil {
				return err
			}
		}
		return e.dropRests(r.id())
	})
}

// removeMemory takes a memory out of the vault, and releases what was tied to it.
func (e *edit) removeMemory(m *memory.Memory) error {
	ties, err := e.Ties(m.ID)
	if err != nil {
		return err
	}
	if err := e.rebuildSummariesOf(m.ID); err != nil {
		return err
	}
	if err := e.tx.RemoveMemory(m.ID); err != nil {
		return err
	}
	e.displayRemoval(m)
	return each(ties, func(d memory.Derivation) error {
		if d.Echo == "" {
			return nil
		}
		return e.withRecord(d.SourceID, e.release)
	})
}

func (e *edit) displayRemoval(m *memory.Memory) {
	e.reindex(m.BlockID, m.ID, nil)
	e.rewatch(m.ID)
	e.tellRemoval(m)
}

// tellRemoval tells listeners that a memory goes, and nothing of what it said.
func (e *edit) tellRemoval(m *memory.Memory) {
	e.tell(DeleteEvent, &memory.Memory{ID: m.ID, BlockID: m.BlockID, State: memory.Forgotten, DeniedClients: m.DeniedClients, Sealed: m.Sealed})
}
