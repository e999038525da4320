package service

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

const defaultBrowsePage = 100

// A BrowseRequest asks for any stretch of a list of memories, newest first, or with a Query for the best matches.
type BrowseRequest struct {
	// Block defaults to all.
	Block string `query:"block"`
	Query string `query:"query"`
	// Only narrows a search, which otherwise finds messages too.
	Only string      `query:"only" enum:"memories,messages"`
	Type memory.Type `query:"type"`
	Tag  string      `query:"tag"`
	// Actor is who stored it: "owner", "curator", or "client:" and a name.
	Actor  memory.Actor `query:"actor"`
	Pinned bool         `query:"pinned"`
	// State defaults to current.
	State  memory.State `query:"state"`
	Since  time.Time    `query:"since"`
	Until  time.Time    `query:"until"`
	Offset int          `query:"offset"`
	Limit  int          `query:"limit"`
}

// An EntryList is a stretch of a list of Total entries.
type EntryList struct {
	Entries []Entry `json:"entries"`
	Total   int     `json:"total"`
	// WordsOnly says that a search did not go by meaning.
	WordsOnly bool `json:"words_only,omitempty"`
}

// Browse lists or searches for the owner. Filters come before the limit.
func (s *Service) Browse(ctx context.Context, caller Caller, req BrowseRequest) (list EntryList, err error) {
	if err := firstError(caller.mustOwn(), req.settle()); err != nil {
		return list, err
	}
	searching := strings.TrimSpace(req.Query) != ""
	if searching && req.State == memory.Current && !req.Pinned {
		return s.browseByRecall(ctx, caller, req)
	}
	err = s.lookAtCards(ctx, caller, req.Block, req.selector(), func(v *fullReader, cards []*schema.Card) (err error) {
		if searching {
			list.WordsOnly = true
			if cards, err = withWords(v, cards, req.Query, req.Offset+req.Limit); err != nil {
				return err
			}
		}
		list.Total = len(cards)
		list.Entries, err = s.entriesOf(v, stretch(cards, req.Offset, req.Limit), req.Query)
		return err
	})
	return list, err
}

func (r *BrowseRequest) settle() (err error) {
	r.State, r.Limit = cmp.Or(r.State, memory.Current), cmp.Or(r.Limit, defaultBrowsePage)
	if r.Type != "" {
		r.Type, err = parseType(r.Type)
	}
	return firstError(err, oneOf("state", r.State, memory.States...), inRange("limit", r.Limit, 1, maxBulk), inRange("offset", r.Offset, 0, 1<<30))
}

func (r *BrowseRequest) selector() func(*schema.Card) bool {
	isTag := sameTag(r.Tag)
	return func(c *schema.Card) bool {
		return c.State == r.State && (r.Type == "" || c.Type == r.Type) && (r.Actor == "" || c.Actor == r.Actor) && (c.Pinned || !r.Pinned) &&
			(r.Since.IsZero() || !c.Time.Before(r.Since)) && (r.Until.IsZero() || !c.Time.After(r.Until)) &&
			(r.Tag == "" || slices.ContainsFunc(c.Tags, isTag))
	}
}

// sameTag folds each spelling once, however many memories have it.
func sameTag(tag string) func(string) bool {
	key, known := memory.NameKey(tag), map[string]bool{}
	return func(other string) bool {
		same, ok := known[other]
		if !ok {
			same = memory.NameKey(other) == key
			known[other] = same
		}
		return same
	}
}

func (r *BrowseRequest) recallFilters() RecallFilters {
	filters := RecallFilters{Client: strings.TrimPrefix(string(r.Actor), string(memory.ClientActor(""))), Since: r.Since, Until: r.Until}
	if r.Type != "" {
		filters.Types = []memory.Type{r.Type}
	}
	if r.Tag != "" {
		filters.Tags = []string{r.Tag}
	}
	return filters
}

func (s *Service) browseByRecall(ctx context.Context, caller Caller, req BrowseRequest) (EntryList, error) {
	found, err := s.Recall(ctx, caller, RecallRequest{
		Query: req.Query, Blocks: []string{req.Block}, Only: req.Only, RecallFilters: req.recallFilters(),
		Limit: req.Offset + req.Limit, Budget: memory.MinBudget, SkipCore: true, Typing: true,
	})
	if err != nil {
		return EntryList{}, err
	}
	v, err := s.admit(ctx, caller)
	if err != nil {
		return EntryList{}, err
	}
	list := EntryList{Entries: []Entry{}, Total: len(found.Results), WordsOnly: found.WordsOnly}
	for _, result := range stretch(found.Results, req.Offset, req.Limit) {
		if block := named(v.reachable, result.Block); block != nil {
			if entry, ok := s.indexedEntry(block, result.ID, req.Query); ok {
				list.Entries = append(list.Entries, entry)
			}
		}
	}
	return list, nil
}

// withWords keeps the first n cards whose text has every word of the query. It is for what no index holds.
func withWords(tx *fullReader, cards []*schema.Card, query string, n int) (kept []*schema.Card, err error) {
	words := strings.Fields(memory.NameKey(query))
	for i := 0; i < len(cards) && len(kept) < n && err == nil; i++ {
		var found []memory.Memory
		if found, err = tx.FindMemories(string(cards[i].ID)); len(found) == 0 {
			continue
		}
		text := memory.NameKey(found[0].Text)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			kept = append(kept, cards[i])
		}
	}
	return kept, err
}

func stretch[T any](list []T, offset, limit int) []T {
	return list[min(offset, len(list)):min(offset+limit, len(list))]
}
