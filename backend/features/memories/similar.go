package memories

import (
	"cmp"
	"context"
	"slices"

	"cairn/backend/core/access"
	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

const (
	maxSimilar    = 3
	similarTokens = 40
	// A memory is worth a second look from this cosine up or, with no vectors, from this share of the new one's words.
	similarMeaning = 0.65
	similarWords   = 0.45
)

// similarTo embeds m at once, so that the next recall finds it by meaning, and returns its nearest
// neighbours. m is safe by now, so a failure here only leaves the work to the background.
func (s *Service) similarTo(ctx context.Context, v *access.View, m *memory.Memory) []wire.Similar {
	ix, query := s.EmbedNow(ctx, m)
	if ix == nil {
		return nil
	}
	filter := recall.Filter{Now: s.Clock(), Only: memory.MemoryKind, Client: v.Caller.Client}
	if memory.IsFolder(m.Scope.Project) {
		filter.Projects.Only = []*memory.Project{v.ProjectOf(m.Scope.Project)}
	}
	query.Terms, query.Depth, query.Client = index.Terms(m.Text), 4*maxSimilar, v.Caller.Client
	query.Accept = func(item *index.Item) bool { return item.ID != m.ID && filter.Accepts(item) }
	closeness := func(match index.Match) float32 {
		if match.Embedded {
			return match.Meaning / similarMeaning
		}
		return match.Words / similarWords
	}
	matches := slices.DeleteFunc(ix.Search(query), func(match index.Match) bool { return closeness(match) < 1 })
	slices.SortFunc(matches, func(a, b index.Match) int { return cmp.Compare(closeness(b), closeness(a)) })
	var similar []wire.Similar
	for _, match := range matches[:min(len(matches), maxSimilar)] {
		similar = append(similar, wire.Similar{ID: match.Item.ID, Text: recall.Excerpt(match.Item.Text, query.Terms, similarTokens)})
	}
	return similar
}
