package service

import (
	"slices"
	"strings"
	"time"

	"cairn/backend/echo"
	"cairn/backend/index"
	"cairn/backend/memory"
)

// A watch is what one Block looks out for on account of one record: words that are withheld, or outdated.
type watch struct {
	// record's memory is opened, if it is sealed.
	record
	within memory.ID
	memory.Withholding
	since time.Time
	// facts are looked for by their words. meant is looked for by meaning too, and is nil for a long note.
	facts []*echo.Fact
	meant *echo.Fact
	// told says that the words are the user's. follower says that it is restricted only because another memory is.
	told, follower bool
	// byTool says that a tool forgot it, which tools also do when they have stored it in better words.
	byTool bool
	// local keeps the search by meaning to its own exchange. It is for a message that says too little to be known
	// elsewhere, and for a follower, whose likes may be nothing like its cause.
	local bool

	corrections []echo.Correction
	correctedAt time.Time

	// ended is set when a watchlist has replaced it.
	ended bool
	// lookout belongs to the embedding worker.
	lookout *lookout
}

// watchesOf returns a record's watches: in its own Block, and in each that the user has moved it out of.
func watchesOf(tx *fullReader, id memory.ID) ([]*watch, error) {
	found, err := tx.lookUp(string(id))
	if err != nil || len(found) == 0 {
		return nil, err
	}
	home, left, err := watchOver(tx, found[0])
	if err != nil || home == nil {
		return nil, err
	}
	var all []*watch
	if home.Any() || len(home.corrections) > 0 {
		all = append(all, home)
	}
	for _, block := range left {
		w := *home
		w.within, w.Moved, w.corrections = block, true, nil
		all = append(all, &w)
	}
	return all, nil
}

// watchOver returns the watch that a record has at home, needed or not, and the Blocks that it has left.
func watchOver(tx *fullReader, r record) (w *watch, left []memory.ID, err error) {
	if r.message != nil {
		return watchOverMessage(r), nil, nil
	}
	history, err := tx.OpenedHistory(r.id())
	if err != nil {
		return nil, nil, err
	}
	m := &history[len(history)-1]
	if m.State == memory.Forgotten && wentAsEcho(m) {
		return nil, nil, nil
	}
	w = &watch{record: record{memory: m}, within: m.BlockID, since: m.Version.RecordedAt, told: !m.IsLesson()}
	w.Forgotten, w.Restriction = m.State == memory.Forgotten, m.Restriction()
	w.byTool = m.Version.Actor != memory.OwnerActor && m.Version.Actor != memory.CuratorActor
	if m.IsRestricted() && !w.Forgotten {
		causes, err := tx.Causes(m.ID)
		if err != nil {
			return nil, nil, err
		}
		w.follower = len(causes) > 0 && !slices.Contains(causes, m.ID)
		w.local = w.follower
	}
	for i, version := range history {
		change := version.Version.Change
		if change == memory.Forgot || change == memory.AccessSet || change == memory.SealSet || change == memory.Moved {
			w.since = version.Version.RecordedAt
		}
		if i == 0 || change != memory.Moved || version.Version.Reason == sortedReason {
			continue
		}
		if from := history[i-1].BlockID; from != m.BlockID && !slices.Contains(left, from) {
			left = append(left, from)
		}
	}
	w.learnWordings(history)
	return w, left, w.learnCorrections(tx, history)
}

func watchOverMessage(r record) *watch {
	// By weight, this is a name or two, or a rare word among others.
	const telling = 1.5
	m := r.message
	if m.Rewound || m.Role != memory.User || m.Work {
		return nil
	}
	fact := echo.NewFact(memory.Head(m.Text, longNoteBytes))
	w := &watch{record: r, within: r.block(), since: m.RecordedAt, told: true, meant: fact}
	w.Forgotten, w.local = m.Forgotten, len(m.Text) > longNoteBytes || fact.Weight() < telling
	return w
}

func (w *watch) learnWordings(history []memory.Memory) {
	add := func(facts ...*echo.Fact) {
		for _, f := range facts {
			if !slices.ContainsFunc(w.facts, func(known *echo.Fact) bool { return known.Text == f.Text }) {
				w.facts = append(w.facts, f)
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
		if latest && len(version.Text) <= longNoteBytes && len(statements) > 0 {
			w.meant = echo.NewFact(version.Text)
		}
		if add(statements...); len(statements) != 1 || statements[0].Text != version.Text {
			add(echo.NewQuote(version.Text))
		}
	}
}

func (w *watch) learnCorrections(tx *fullReader, history []memory.Memory) error {
	if w.Forgotten || w.Sealed {
		return nil
	}
	now := w.memory.Text
	if w.memory.State == memory.Superseded {
		later, err := tx.OpenedHistory(w.memory.SupersededBy)
		if err != nil || len(later) == 0 {
			return err
		}
		now = later[len(later)-1].Text
	}
	for i, version := range history {
		if version.Text != now && (i == 0 || version.Text != history[i-1].Text) {
			w.corrections = append(w.corrections, echo.Corrections(version.Text, now)...)
		}
		if i > 0 && (version.Text != history[i-1].Text || version.Version.Change == memory.Replaced) {
			w.correctedAt = version.Version.RecordedAt
		}
	}
	if !w.memory.ValidTo.IsZero() {
		w.correctedAt = w.memory.ValidTo
	}
	return nil
}

// quotes returns where a text has one of the watched wordings.
func (w *watch) quotes(t *echo.Text) (spans []memory.Span) {
	for _, f := range w.facts {
		spans = append(spans, f.Quotes(t)...)
	}
	return spans
}

// restatements adds to those the other sentences that nearly have one.
func (w *watch) restatements(t *echo.Text) []memory.Span {
	spans := w.quotes(t)
	for _, f := range w.facts {
		for _, span := range f.Restatements(t) {
			if !slices.ContainsFunc(spans, span.Overlaps) {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

// wordingWithin returns a wording all of whose telling words a text has, in whatever sense, or nil.
func (w *watch) wordingWithin(text string) *echo.Fact {
	terms := index.Terms(text)
	for _, f := range w.facts {
		if wanted := f.Terms(); len(wanted) > 1 && fractionFound(wanted, terms) == 1 {
			return f
		}
	}
	return nil
}

// stale returns where a message says what has been corrected. The user may have changed their mind back since.
func (w *watch) stale(m *memory.Message, t *echo.Text, besideSource bool) (spans []memory.Span) {
	if m.Role == memory.User && m.Time.After(w.correctedAt) && !besideSource {
		return nil
	}
	for _, c := range w.corrections {
		spans = append(spans, c.Stale(t, besideSource)...)
	}
	return spans
}

// saidLater reports whether a text came after the record was withheld, and was not the reply to that very request.
func (w *watch) saidLater(role memory.Role, at time.Time) bool {
	const replyTime = 5 * time.Minute
	if role == memory.Assistant {
		at = at.Add(-replyTime)
	}
	return w.memory != nil && at.After(w.since)
}

// hidesFrom reports whether the words are only restricted, and from this actor among others. What it writes
// afterwards is left alone: it would learn from the gap that it had guessed right.
func (w *watch) hidesFrom(actor memory.Actor) bool { return !w.Forgotten && !w.Moved && w.Bars(actor) }

// A watchlist holds a Block's watches for the texts that arrive. The write lock guards it.
type watchlist struct {
	byRecord map[memory.ID]*watch
	sieve    echo.Sieve[*watch]
	// changed are the records to be read again before the next use.
	changed map[memory.ID]bool
}

type watchlists map[memory.ID]*watchlist

func (all watchlists) noteChange(ids ...memory.ID) {
	for _, list := range all {
		for _, id := range ids {
			list.changed[id] = true
		}
	}
}

// update spares the next text that arrives the work.
func (all watchlists) update(tx *fullReader) error {
	for block := range all {
		if _, err := all.of(tx, block); err != nil {
			return err
		}
	}
	return nil
}

// of returns a Block's list, brought up to date.
func (all watchlists) of(tx *fullReader, block memory.ID) (*watchlist, error) {
	list := all[block]
	if list == nil {
		ids, err := tx.Watched(block)
		if err != nil {
			return nil, err
		}
		list = &watchlist{byRecord: map[memory.ID]*watch{}, changed: map[memory.ID]bool{}}
		for _, id := range ids {
			list.changed[id] = true
		}
		all[block] = list
	}
	for id := range list.changed {
		watches, err := watchesOf(tx, id)
		if err != nil {
			return nil, err
		}
		if old := list.byRecord[id]; old != nil {
			old.ended = true
		}
		delete(list.byRecord, id)
		delete(list.changed, id)
		if at := slices.IndexFunc(watches, func(w *watch) bool { return w.within == block }); at >= 0 {
			list.add(watches[at])
		}
	}
	return list, nil
}

func (list *watchlist) add(w *watch) {
	list.byRecord[w.id()] = w
	for _, c := range w.corrections {
		list.sieve.Add(w, c.Clues())
	}
	if !w.Any() {
		return
	}
	for _, f := range w.facts {
		list.sieve.Add(w, f.Clues())
	}
}

// watchesNear returns, in a fixed order, those of a Block's watches that a text may bear on.
func (e *edit) watchesNear(block memory.ID, text string) ([]*watch, error) {
	list, err := e.service.watchlists.of(e.fullReader, block)
	if err != nil {
		return nil, err
	}
	near := slices.DeleteFunc(list.sieve.Sift(text), func(w *watch) bool { return w.ended })
	slices.SortFunc(near, func(a, b *watch) int { return strings.Compare(string(a.id()), string(b.id())) })
	return near, nil
}
