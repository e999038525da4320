package echoes

import (
	"slices"

	"cairn/backend/core/internal/vault"
	"cairn/backend/echo"
	"cairn/backend/memory"
)

// A watchlist holds a Block's watches for the texts that arrive. The write lock guards it.
type watchlist struct {
	ByRecord map[memory.ID]*Watch
	Sieve    echo.Sieve[*Watch]
	// changed are the records to be read again before the next use.
	changed map[memory.ID]bool
}

type Watchlists map[memory.ID]*watchlist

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
func (all Watchlists) Of(tx *vault.Queries, block memory.ID) (*watchlist, error) {
	list := all[block]
	if list == nil {
		ids, err := tx.Watched(block)
		if err != nil {
			return nil, err
		}
		list = &watchlist{ByRecord: map[memory.ID]*Watch{}, changed: map[memory.ID]bool{}}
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
		if old := list.ByRecord[id]; old != nil {
			old.Ended = true
		}
		delete(list.ByRecord, id)
		delete(list.changed, id)
		if at := slices.IndexFunc(watches, func(w *Watch) bool { return w.Within == block }); at >= 0 {
			list.add(watches[at])
		}
	}
	return list, nil
}

// ByMeaning returns the watches that an arriving text is also compared with by its meaning.
func (list *watchlist) ByMeaning() (watches []*Watch) {
	for _, w := range list.ByRecord {
		if w.Any() && w.Meant != nil {
			watches = append(watches, w)
		}
	}
	return watches
}

func (list *watchlist) add(w *Watch) {
	list.ByRecord[w.ID()] = w
	for _, c := range w.Corrections {
		list.Sieve.Add(w, c.Clues())
	}
	if !w.Any() {
		return
	}
	for _, f := range w.Facts {
		list.Sieve.Add(w, f.Clues())
	}
}
