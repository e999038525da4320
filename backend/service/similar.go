package service

import (
	"cmp"
	"context"
	"slices"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

const (
	maxSimilar    = 3
	similarTokens = 40
	// A memory is worth a second look from this cosine up or, with no vectors, from this share of the new one's words.
	similarMeaning = 0.65
	similarWords   = 0.45
)

// A Similar is a memory close to one that was just stored.
type Similar struct {
	ID   memory.ID `json:"id"`
	Text string    `json:"text"`
}

// similarTo embeds m at once, so that the next recall finds it by meaning, and returns its nearest
// neighbours. m is safe by now, so a failure here only leaves the work to the background.
func (s *Service) similarTo(ctx context.Context, v *view, m *memory.Memory) []Similar {
	sh, query := s.embedNow(ctx, m)
	if sh == nil {
		return nil
	}
	filter := recall.Filter{Now: s.opts.Clock(), Only: memory.MemoryKind, Client: v.caller.Client}
	if memory.IsFolder(m.Scope.Project) {
		filter.Projects.Only = []*memory.Project{v.projectOf(m.Scope.Project)}
	}
	query.Terms, query.Depth, query.Client = index.Terms(m.Text), 4*maxSimilar, v.caller.Client
	query.Accept = func(item *index.Item) bool { return item.ID != m.ID && filter.Accepts(item) }
	closeness := func(match index.Match) float32 {
		if match.Embedded {
			return match.Meaning / similarMeaning
		}
		return match.Words / similarWords
	}
	matches := slices.DeleteFunc(sh.index.Search(query), func(match index.Match) bool { return closeness(match) < 1 })
	slices.SortFunc(matches, func(a, b index.Match) int { return cmp.Compare(closeness(b), closeness(a)) })
	var similar []Similar
	for _, match := range matches[:min(len(matches), maxSimilar)] {
		similar = append(similar, Similar{match.Item.ID, recall.Excerpt(match.Item.Text, query.Terms, similarTokens)})
	}
	return similar
}

// embedNow gives m its vector, unless it is long enough to need several, and returns its shelf and a query that holds the vector.
func (s *Service) embedNow(ctx context.Context, m *memory.Memory) (*shelf, index.Query) {
	embedder := s.awaitEmbedder(ctx)
	sh, err := s.searchableShelf(ctx, m.BlockID, embedder)
	if err != nil {
		return nil, index.Query{}
	}
	if sh.index.Get(m.ID) == nil {
		// It was sealed as it was stored.
		return nil, index.Query{}
	}
	vector, model := s.embedPassage(ctx, embedder, m.Text)
	if item := sh.index.Get(m.ID); vector.Values != nil && item != nil && item.Text == m.Text && len(item.Passages()) == 1 {
		if err := s.saveVectors(ctx, model, []pending{{m.BlockID, item}}, [][]memory.Vector{{vector}}); err != nil {
			s.opts.Log.Warn("cannot save a vector", "error", err)
		}
	}
	return sh, index.Query{Vector: vector, Model: model}
}
