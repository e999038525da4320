// Package browse gives the owner the window's lists, counts and timeline.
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

// A Service has the use cases.
type Service struct {
	*core.System
	searcher Searcher
	cards    cardList
}

// New returns the Service of an open vault.
func New(system *core.System, searcher Searcher) *Service {
	s := &Service{System: system, searcher: searcher}
	s.OnCommit(func(c core.Commit) {
		if c.Erased {
			s.cards.reset()
		}
	})
	return s
}

// A Searcher ranks what matches a query.
type Searcher interface {
	Recall(context.Context, wire.Caller, wire.RecallRequest) (wire.Recalled, error)
}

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
	err = s.readCards(ctx, caller, req.Block, cardSelector(&req), func(r *core.FullReader, cards []*schema.Card) (err error) {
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

func completeBrowse(req *wire.BrowseRequest) (err error) {
	req.State, req.Limit = cmp.Or(req.State, memory.Current), cmp.Or(req.Limit, defaultBrowsePage)
	if req.Type != "" {
		req.Type, err = wire.ParseType(req.Type)
	}
	return lists.FirstError(err, wire.OneOf("state", req.State, memory.States...),
		wire.InRange("limit", req.Limit, 1, memory.MaxBulk), wire.InRange("offset", req.Offset, 0, 1<<30))
}

func cardSelector(req *wire.BrowseRequest) cardFilter {
	isTag := memory.SameTag(req.Tag)
	return func(c *schema.Card) bool {
		return c.State == req.State && (req.Type == "" || c.Type == req.Type) && (req.Actor == "" || c.Actor == req.Actor) &&
			(req.Since.IsZero() || !c.Time.Before(req.Since)) && (req.Until.IsZero() || !c.Time.After(req.Until)) &&
			(c.Pinned || !req.Pinned) && (req.Tag == "" || slices.ContainsFunc(c.Tags, isTag))
	}
}

func recallFilters(req *wire.BrowseRequest) wire.RecallFilters {
	client := strings.TrimPrefix(string(req.Actor), string(memory.ClientActor("")))
	filters := wire.RecallFilters{Client: client, Since: req.Since, Until: req.Until}
	if req.Type != "" {
		filters.Types = []memory.Type{req.Type}
	}
	if req.Tag != "" {
		filters.Tags = []string{req.Tag}
	}
	return filters
}

func (s *Service) browseByRecall(ctx context.Context, caller wire.Caller, req wire.BrowseRequest) (wire.EntryList, error) {
	found, err := s.searcher.Recall(ctx, caller, wire.RecallRequest{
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
	for _, c := range cards {
		found, err := r.FindMemories(string(c.ID))
		if err != nil || len(kept) == n {
			return kept, err
		}
		for _, m := range found {
			text := memory.NameKey(m.Text)
			if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
				kept = append(kept, c)
			}
		}
	}
	return kept, nil
}
