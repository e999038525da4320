package service

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/vault"
)

const (
	defaultBrowsePage = 100
	// Longer texts are cut to entryTokens, so that a page of long notes is no slower than any other.
	entryBytes  = 1200
	entryTokens = 200
)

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

// An Entry is one row of a list: a memory or a message, with no more text than a glance takes in.
type Entry struct {
	ID    memory.ID   `json:"id"`
	Kind  memory.Kind `json:"kind" enum:"memory,message"`
	Block string      `json:"block"`
	Text  string      `json:"text"`
	// Time is since when a memory has held, or when a message was sent.
	Time   time.Time    `json:"time"`
	Actor  memory.Actor `json:"actor"`
	State  memory.State `json:"state"`
	Type   memory.Type  `json:"type,omitempty"`
	Tags   []string     `json:"tags,omitempty"`
	Pinned bool         `json:"pinned,omitempty"`
	Core   bool         `json:"core,omitempty"`

	Role         memory.Role `json:"role,omitempty"`
	Speaker      string      `json:"speaker,omitempty"`
	Conversation memory.ID   `json:"conversation,omitempty"`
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
	err = s.lookAtCards(ctx, caller, req.Block, func(tx *vault.Tx, v *view, cards []*vault.Card) (err error) {
		cards = slices.DeleteFunc(cards, func(c *vault.Card) bool { return !req.selects(c) })
		if searching {
			list.WordsOnly = true
			if cards, err = withWords(tx, cards, req.Query, req.Offset+req.Limit); err != nil {
				return err
			}
		}
		list.Total = len(cards)
		list.Entries, err = v.entries(tx, idsOf(stretch(cards, req.Offset, req.Limit)), req.Query)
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

func (r *BrowseRequest) selects(c *vault.Card) bool {
	return c.State == r.State && (r.Type == "" || c.Type == r.Type) && (r.Actor == "" || c.Actor == r.Actor) && (c.Pinned || !r.Pinned) &&
		(r.Since.IsZero() || !c.Time.Before(r.Since)) && (r.Until.IsZero() || !c.Time.After(r.Until)) &&
		(r.Tag == "" || slices.ContainsFunc(c.Tags, sameTag(r.Tag)))
}

func sameTag(tag string) func(string) bool {
	return func(other string) bool { return other == tag || memory.NameKey(other) == memory.NameKey(tag) }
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
	var ids []memory.ID
	for _, result := range stretch(found.Results, req.Offset, req.Limit) {
		ids = append(ids, result.ID)
	}
	list := EntryList{Total: len(found.Results), WordsOnly: found.WordsOnly}
	err = s.lookAsOwner(ctx, caller, func(tx *vault.Tx, v *view) (err error) {
		list.Entries, err = v.entries(tx, ids, req.Query)
		return err
	})
	return list, err
}

// withWords keeps the first n cards whose text has every word of the query. It is for what no index holds.
func withWords(tx *vault.Tx, cards []*vault.Card, query string, n int) (kept []*vault.Card, err error) {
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

func idsOf(cards []*vault.Card) []memory.ID {
	ids := make([]memory.ID, len(cards))
	for i, c := range cards {
		ids[i] = c.ID
	}
	return ids
}

// entries leaves out what has gone since the ids were chosen.
func (v *view) entries(tx *vault.Tx, ids []memory.ID, query string) ([]Entry, error) {
	entries := make([]Entry, 0, len(ids))
	for _, id := range ids {
		found, err := lookUp(tx, string(id))
		if err != nil {
			return nil, err
		}
		if len(found) > 0 && v.reaches(found[0].block()) {
			entries = append(entries, v.entry(found[0], query))
		}
	}
	return entries, nil
}

func (v *view) entry(r record, query string) Entry {
	e := Entry{ID: r.id(), Block: v.blockByID(r.block()).Name, Text: r.visibleText()}
	if len(e.Text) > entryBytes {
		e.Text = recall.ExcerptFor(e.Text, query, entryTokens)
	}
	if m := r.memory; m != nil {
		e.Kind, e.Time, e.Actor, e.State = memory.MemoryKind, m.ValidFrom, m.Origin.Actor, m.State
		e.Type, e.Tags, e.Pinned, e.Core = m.Type, m.Tags, m.Pinned, m.Core
		return e
	}
	e.Kind, e.Time, e.Actor, e.State = memory.MessageKind, r.message.Time, r.conversation.Actor, memory.Current
	e.Role, e.Speaker, e.Conversation = r.message.Role, r.message.Speaker, r.conversation.ID
	return e
}
