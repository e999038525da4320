// Package echoes finds what says again what is withheld or corrected. It changes nothing.
package echoes

import (
	"slices"
	"time"

	"cairn/backend/core/internal/vault"
	"cairn/backend/echo"
	"cairn/backend/index"
	"cairn/backend/memory"
)

// A Watch is what one Block looks out for on account of one record: words that are withheld, or outdated.
type Watch struct {
	// record's memory is opened, if it is sealed.
	memory.Record
	Within memory.ID
	memory.Withholding
	Since time.Time
	// Facts are looked for by their words. meant is looked for by meaning too, and is nil for a long note.
	Facts []*echo.Fact
	Meant *echo.Fact
	// told says that the words are the user's. follower says that it is restricted only because another memory is.
	told, follower bool
	// ByTool says that a tool forgot it, which tools also do when they have stored it in better words.
	ByTool bool
	// Local keeps the search by meaning to its own exchange. It is for a message that says too little to be known
	// elsewhere, and for a follower or a doubtful echo, whose likes may be nothing like its cause.
	Local bool

	Corrections []echo.Correction
	correctedAt time.Time
	// recentFrom is where the corrections of the last few wordings begin. An arriving text is compared with those alone,
	// so that a memory which is reworded every day does not cost more and more.
	recentFrom int

	// Lookout belongs to the embedding worker.
	Lookout *Lookout
}

// WatchesOf returns a record's watches: in its own Block, and in each that the user has moved it out of.
func WatchesOf(tx *vault.Queries, id memory.ID) ([]*Watch, error) {
	found, err := tx.LookUp(string(id))
	if err != nil || len(found) == 0 {
		return nil, err
	}
	home, left, err := WatchOver(tx, found[0])
	if err != nil || home == nil {
		return nil, err
	}
	var all []*Watch
	if home.Any() || len(home.Corrections) > 0 {
		all = append(all, home)
	}
	for _, block := range left {
		w := *home
		w.Within, w.Moved, w.Corrections = block, true, nil
		all = append(all, &w)
	}
	return all, nil
}

// WatchOver returns the watch that a record has at home, needed or not, and the Blocks that it has left.
func WatchOver(tx *vault.Queries, record memory.Record) (w *Watch, left []memory.ID, err error) {
	if record.Message != nil {
		// It may be on another matter, whose own echoes would then go too.
		doubtful, err := tx.WentAsEcho(record.ID())
		return watchOverMessage(record, doubtful), nil, err
	}
	history, err := tx.OpenedHistory(record.ID())
	if err != nil {
		return nil, nil, err
	}
	// A copy, or the watch would hold on to every version.
	m := new(history[len(history)-1])
	if m.State == memory.Forgotten && WentAsEcho(m) {
		return nil, nil, nil
	}
	w = &Watch{Record: memory.Record{Memory: m}, Within: m.BlockID, Since: m.Version.RecordedAt, told: !m.IsLesson()}
	w.Forgotten, w.Restriction = m.State == memory.Forgotten, m.Restriction()
	w.ByTool = m.Version.Actor != memory.OwnerActor && m.Version.Actor != memory.CuratorActor
	if m.IsRestricted() && !w.Forgotten {
		causes, err := tx.Causes(m.ID)
		if err != nil {
			return nil, nil, err
		}
		w.follower = len(causes) > 0 && !slices.Contains(causes, m.ID)
		w.Local = w.follower
	}
	for i, version := range history {
		change := version.Version.Change
		if change == memory.Forgot || change == memory.AccessSet || change == memory.SealSet || change == memory.Moved {
			w.Since = version.Version.RecordedAt
		}
		if i == 0 || change != memory.Moved || version.Version.Reason == memory.SortedReason ||
			version.Version.Reason == memory.UndoReason {
			continue
		}
		if from := history[i-1].BlockID; from != m.BlockID && !slices.Contains(left, from) {
			left = append(left, from)
		}
	}
	w.learnWordings(history)
	return w, left, w.learnCorrections(tx, history)
}

func watchOverMessage(r memory.Record, doubtful bool) *Watch {
	// By weight, this is a name or two, or a rare word among others.
	const telling = 1.5
	m := r.Message
	if m.Rewound || m.Role != memory.User || m.Work {
		return nil
	}
	fact := echo.NewFact(memory.Head(m.Text, memory.LongNoteBytes))
	w := &Watch{Record: r, Within: r.Block(), Since: m.RecordedAt, told: true, Meant: fact}
	w.Forgotten, w.Local = m.Forgotten, doubtful || len(m.Text) > memory.LongNoteBytes || fact.Weight() < telling
	return w
}

func (w *Watch) learnWordings(history []memory.Memory) {
	known := map[string]bool{}
	add := func(facts ...*echo.Fact) {
		for _, f := range facts {
			if !known[f.Text] {
				known[f.Text], w.Facts = true, append(w.Facts, f)
			}
		}
	}
	for i, version := range slices.Backward(history) {
		latest := i == len(history)-1
		if !latest && version.Text == history[i+1].Text {
			continue
		}
		statements := echo.Statements(version.Text)
		// A note that follows one statement in it does not make secrets of the others.
		if w.follower && len(statements) > 1 {
			statements = nil
		}
		if latest && len(version.Text) <= memory.LongNoteBytes && len(statements) > 0 {
			w.Meant = echo.NewFact(version.Text)
		}
		if add(statements...); len(statements) != 1 || statements[0].Text != version.Text {
			add(echo.NewQuote(version.Text))
		}
	}
}

func (w *Watch) learnCorrections(tx *vault.Queries, history []memory.Memory) error {
	if w.Forgotten || w.Sealed {
		return nil
	}
	now := w.Memory.Text
	if w.Memory.State == memory.Superseded {
		later, err := tx.OpenedHistory(w.Memory.SupersededBy)
		if err != nil || len(later) == 0 {
			return err
		}
		now = later[len(later)-1].Text
	}
	const recentWordings = 8
	var starts []int
	for i, version := range history {
		if version.Text != now && (i == 0 || version.Text != history[i-1].Text) {
			starts = append(starts, len(w.Corrections))
			w.recentFrom = starts[max(0, len(starts)-recentWordings)]
			w.Corrections = append(w.Corrections, echo.Corrections(version.Text, now)...)
		}
		if i > 0 && (version.Text != history[i-1].Text || version.Version.Change == memory.Replaced) {
			w.correctedAt = version.Version.RecordedAt
		}
	}
	if !w.Memory.ValidTo.IsZero() {
		w.correctedAt = w.Memory.ValidTo
	}
	return nil
}

// Quotes returns where a text has one of the watched wordings.
func (w *Watch) Quotes(t *echo.Text) (spans []memory.Span) {
	for _, f := range w.Facts {
		spans = append(spans, f.Quotes(t)...)
	}
	return spans
}

// Restatements adds to those the other sentences that nearly have one.
func (w *Watch) Restatements(t *echo.Text) []memory.Span {
	spans := w.Quotes(t)
	for _, f := range w.Facts {
		for _, span := range f.Restatements(t) {
			if !slices.ContainsFunc(spans, span.Overlaps) {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

// WordingWithin returns a wording all of whose telling words a text has, in whatever sense, or nil.
func (w *Watch) WordingWithin(text string) *echo.Fact {
	terms := index.Terms(text)
	for _, f := range w.Facts {
		if wanted := f.Terms(); len(wanted) > 1 && index.FractionFound(wanted, terms) == 1 {
			return f
		}
	}
	return nil
}

// Stale returns where a message says what has been corrected. The user may have changed their mind back since.
func (w *Watch) Stale(m *memory.Message, t *echo.Text, besideSource bool) (spans []memory.Span) {
	if m.Role == memory.User && m.Time.After(w.correctedAt) && !besideSource {
		return nil
	}
	for _, c := range w.Corrections {
		spans = append(spans, c.Stale(t, besideSource)...)
	}
	return spans
}

// saidLater reports whether a text came after the record was withheld, and was not the reply to that very request.
func (w *Watch) saidLater(role memory.Role, at time.Time) bool {
	const replyTime = 5 * time.Minute
	if role == memory.Assistant {
		at = at.Add(-replyTime)
	}
	return w.Memory != nil && at.After(w.Since)
}

// HidesFrom reports whether the words are only restricted, and from this actor among others. What it writes
// afterwards is left alone: it would learn from the gap that it had guessed right.
func (w *Watch) HidesFrom(actor memory.Actor) bool { return !w.Gone() && w.Bars(actor) }
