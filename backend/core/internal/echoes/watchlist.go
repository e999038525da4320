package echoes

import (
	"slices"

	"cairn/backend/core/internal/vault"
	"cairn/backend/echo"
	"cairn/backend/index"
	"cairn/backend/memory"
)

// A Watchlist holds a Block's watches for the texts that arrive. The write lock guards it.
type Watchlist struct {
	ByRecord map[memory.ID]*Watch
	Sieve    echo.Sieve[*Watch]
	// changed are the records to be read again before the next use.
	changed map[memory.ID]bool
}

// Watchlists are by Block. Each is read from the vault when it is first asked for.
type Watchlists map[memory.ID]*Watchlist

// NoteChange has some records read again before any list is next used.
func (all Watchlists) NoteChange(ids ...memory.ID) {
	for _, list := range all {
		for _, id := range ids {
			list.changed[id] = true
		}
	}
}

// Update spares the next text that arrives the work.
func (all Watchlists) Update(tx *vault.Queries) error {
	for block := range all {
		if _, err := all.Of(tx, block); err != nil {
			return err
		}
	}
	return nil
}

// Of returns a Block's list, brought up to date.
func (all Watchlists) Of(tx *vault.Queries, block memory.ID) (*Watchlist, error) {
	list := all[block]
	if list == nil {
		ids, err := tx.Watched(block)
		if err != nil {
			return nil, err
		}
		list = &Watchlist{ByRecord: map[memory.ID]*Watch{}, changed: map[memory.ID]bool{}}
		for _, id := range ids {
			list.changed[id] = true
		}
		all[block] = list
	}
	for id := range list.changed {
		watches, err := WatchesOf(tx, id)
		if err != nil {
			return nil, err
		}
		list.Sieve.Remove(list.ByRecord[id])
		delete(list.ByRecord, id)
		delete(list.changed, id)
		if at := slices.IndexFunc(watches, func(w *Watch) bool { return w.Within == block }); at >= 0 {
			list.add(watches[at])
		}
	}
	return list, nil
}

// ByMeaning returns the watches that an arriving text is also compared with by its meaning.
func (list *Watchlist) ByMeaning() (watches []*Watch) {
	for _, w := range list.ByRecord {
		if w.Any() && w.Meant != nil {
			watches = append(watches, w)
		}
	}
	return watches
}

func (list *Watchlist) add(w *Watch) {
	list.ByRecord[w.ID()] = w
	w.Corrections = slices.Clone(w.Corrections[min(w.recentFrom, len(w.Corrections)):])
	for _, c := range w.Corrections {
		list.Sieve.Add(w, c.Clues())
	}
	if !w.Any() {
		// Its wordings are no secret, and need not be held.
		w.Facts = nil
		return
	}
	for _, f := range w.Facts {
		list.Sieve.Add(w, f.Clues())
	}
}

// A Lookout tells whether a passage that has just been embedded calls for a new search.
type Lookout struct {
	Model   string
	Gauge   *echo.Gauge
	Sources []*memory.Message
}

// Suspects reports whether a new item is close enough, in meaning or in its conversation, to call for a search.
func (w *Watch) Suspects(item *index.Item, vectors []memory.Vector) bool {
	const nearTurns = 6
	near := func(source *memory.Message) bool {
		after := int(item.Position) - source.Position
		return item.Conversation != nil && item.Conversation.ID == source.ConversationID && after > 0 && after <= nearTurns
	}
	if item.ID == w.ID() {
		return false
	}
	later := w.saidLater(item.Role, item.Time)
	return slices.ContainsFunc(w.Lookout.Sources, near) || !w.Local && w.Lookout.Gauge.Suspects(item, vectors, later || !w.told)
}
