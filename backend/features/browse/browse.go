package browse

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const defaultBrowsePage = 100

// Browse lists or searches for the owner. Filters come before the limit.
func (s *Service) Browse(ctx context.Context, caller wire.Caller, req wire.BrowseRequest) (list wire.EntryList, err error) {
	if err := lists.FirstError(caller.MustOwn(), completeBrowse(&req)); err != nil {
		return list, err
	}
	searching := strings.TrimSpace(req.Query) != ""
	if searching && req.State == memory.Current && !req.Pinned {
		return s.browseByRecall(ctx, caller, req)
	}
	err = s.lookAtCards(ctx, caller, req.Block, cardSelector(&req), func(r *core.FullReader, cards []*schema.Card) (err error) {
		if searching {
			list.WordsOnly = true
			if cards, err = withWords(r, cards, req.Query, req.Offset+req.Limit); err != nil {
				return err
			}
		}
		list.Total = len(cards)
		list.Entries, err = s.entriesOf(r, lists.Stretch(cards, req.Offset, req.Limit), req.Query)
		return err
	})
	return list, err
}

func completeBrowse(r *wire.BrowseRequest) (err error) {
	r.State, r.Limit = cmp.Or(r.State, memory.Current), cmp.Or(r.Limit, defaultBrowsePage)
	if r.Type != "" {
		r.Type, err = wire.ParseType(r.Type)
	}
	return lists.FirstError(err, wire.OneOf("state", r.State, memory.States...), wire.InRange("limit", r.Limit, 1, memory.MaxBulk), wire.InRange("offset", r.Offset, 0, 1<<30))
}

func cardSelector(r *wire.BrowseRequest) func(*schema.Card) bool {
	isTag := memory.SameTag(r.Tag)
	return func(c *schema.Card) bool {
		return c.State == r.State && (r.Type == "" || c.Type == r.Type) && (r.Actor == "" || c.Actor == r.Actor) && (c.Pinned || !r.Pinned) &&
			(r.Since.IsZero() || !c.Time.Before(r.Since)) && (r.Until.IsZero() || !c.Time.After(r.Until)) &&
			(r.Tag == "" || slices.ContainsFunc(c.Tags, isTag))
	}
}

func recallFilters(r *wire.BrowseRequest) wire.RecallFilters {
	filters := wire.RecallFilters{Client: strings.TrimPrefix(string(r.Actor), string(memory.ClientActor(""))), Since: r.Since, Until: r.Until}
	if r.Type != "" {
		filters.Types = []memory.Type{r.Type}
	}
	if r.Tag != "" {
		filters.Tags = []string{r.Tag}
	}
	return filters
}

func (s *Service) browseByRecall(ctx context.Context, caller wire.Caller, req wire.BrowseRequest) (wire.EntryList, error) {
	found, err := s.Recall(ctx, caller, wire.RecallRequest{
		Query: req.Query, Blocks: []string{req.Block}, Only: req.Only, RecallFilters: recallFilters(&req),
		Limit: req.Offset + req.Limit, Budget: memory.MinBudget, SkipCore: true, Typing: true,
	})
	if err != nil {
		return wire.EntryList{}, err
	}
	v, err := s.Admit(ctx, caller)
	if err != nil {
		return wire.EntryList{}, err
	}
	list := wire.EntryList{Entries: []wire.Entry{}, Total: len(found.Results), WordsOnly: found.WordsOnly}
	for _, result := range lists.Stretch(found.Results, req.Offset, req.Limit) {
		if block := access.Named(v.Reachable, result.Block); block != nil {
			if entry, ok := s.indexedEntry(block, result.ID, req.Query); ok {
				list.Entries = append(list.Entries, entry)
			}
		}
	}
	return list, nil
}

// withWords keeps the first n cards whose text has every word of the query. It is for what no index holds.
func withWords(r *core.FullReader, cards []*schema.Card, query string, n int) (kept []*schema.Card, err error) {
	words := strings.Fields(memory.NameKey(query))
	for i := 0; i < len(cards) && len(kept) < n && err == nil; i++ {
		var found []memory.Memory
		if found, err = r.FindMemories(string(cards[i].ID)); len(found) == 0 {
			continue
		}
		text := memory.NameKey(found[0].Text)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			kept = append(kept, cards[i])
		}
	}
	return kept, err
}
