package core

import (
	"context"
	"maps"
	"slices"
	"strings"

	"cairn/backend/core/access"
	"cairn/backend/core/internal/echoes"
	"cairn/backend/echo"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

const (
	// MostPossible is how many possible echoes a person is shown at once.
	MostPossible = 10
	echoTokens   = 60
)

// WriteWithholding is Write for a use case that may withhold something, and so looks for its echoes by meaning too.
func (s *Store) WriteWithholding(ctx context.Context, caller wire.Caller, apply func(*Writer) error) error {
	embedder, err := s.ReadyToWeigh(ctx, caller)
	if err != nil {
		return err
	}
	return s.Write(ctx, caller, func(w *Writer) error {
		w.embedder = embedder
		return apply(w)
	})
}

// ReadyToWeigh returns the embedder, if there is one, once the indexes hold its vectors.
func (s *Store) ReadyToWeigh(ctx context.Context, caller wire.Caller) (Embedder, error) {
	if _, err := s.Admit(ctx, caller); err != nil {
		return nil, err
	}
	embedder := s.AwaitEmbedder(ctx)
	return embedder, s.loadVectors(ctx, embedder)
}

// EchoesOf reports on a record after a change. The change stands, so a failure here only leaves the report out.
func (s *Store) EchoesOf(ctx context.Context, caller wire.Caller, id memory.ID) *wire.Echoes {
	report := wire.Echoes{Of: id, Memories: []wire.Echo{}}
	err := s.Read(ctx, caller, func(r *Reader) error {
		record, err := r.Find(string(id), memory.Read)
		if err != nil {
			return err
		}
		withheld, err := r.WithheldWith(record, false)
		if err != nil {
			return err
		}
		for _, one := range withheld {
			if one.Kind == memory.MemoryKind {
				report.Memories = append(report.Memories, one)
			} else {
				report.Messages++
			}
		}
		possible, err := s.PossibleEchoes(ctx, r, id, s.LoadedEmbedder())
		report.Possible = DescribeEchoes(r.View, possible)
		return err
	})
	if err != nil || report.Messages+len(report.Memories)+len(report.Possible) == 0 {
		return nil
	}
	return &report
}

// WithheldWith returns a record's sources, echoes and followers, if it is withheld from where they are.
func (r *Reader) WithheldWith(of memory.Record, reveal bool) ([]wire.Echo, error) {
	spans, sources, err := withheldSpans(r.all, of)
	if err != nil {
		return nil, err
	}
	all := []wire.Echo{}
	for _, id := range slices.Sorted(maps.Keys(spans)) {
		found, err := r.all.LookUp(string(id))
		if err != nil {
			return nil, err
		}
		for _, record := range found {
			f := echoes.Found{Record: record}
			f.Add(echo.Certain, spans[id]...)
			one := describeEcho(r.View, f)
			if one.Source = sources[id]; of.Memory != nil && of.Memory.IsSealed() && !reveal {
				one.Text = memory.SealedMark
			}
			all = append(all, one)
		}
	}
	slices.SortStableFunc(all, func(a, b wire.Echo) int { return a.Time.Compare(b.Time) })
	return all, nil
}

// withheldSpans gives, by record, what is withheld with one, and which of those it was drawn from.
func withheldSpans(r *FullReader, of memory.Record) (spans map[memory.ID][]memory.Span, sources map[memory.ID]bool, err error) {
	ties, err := r.Ties(of.ID())
	if err != nil {
		return nil, nil, err
	}
	spans, sources = map[memory.ID][]memory.Span{}, map[memory.ID]bool{}
	hidden := of.IsForgotten() || of.Memory != nil && of.Memory.IsRestricted()
	for _, d := range ties {
		if d.Echo.Withholds() || hidden && d.SourceKind == memory.MessageKind {
			spans[d.SourceID] = append(spans[d.SourceID], d.Span)
		}
		sources[d.SourceID] = sources[d.SourceID] || !d.Mention
	}
	followers, err := r.Followers(of.ID())
	for _, id := range followers {
		spans[id] = []memory.Span{{}}
	}
	return spans, sources, err
}

// A Suspect is an echo that is left to a person, with the watch that it was found for.
type Suspect struct {
	echoes.Found
	of *echoes.Watch
}

// PossibleEchoes returns what may repeat a withheld record, is still shown to the caller, and has not been spared.
func (s *Store) PossibleEchoes(ctx context.Context, r *Reader, id memory.ID, embedder Embedder) ([]Suspect, error) {
	watches, err := echoes.WatchesOf(r.all.Queries, id)
	if err != nil {
		return nil, err
	}
	var all []Suspect
	for _, w := range watches {
		if !w.Any() || !r.Reaches(w.Within) {
			continue
		}
		q, err := s.NewEchoSearch(ctx, r.all.Queries, w, embedder)
		if err != nil {
			return nil, err
		}
		found, err := q.Run()
		if err != nil {
			return nil, err
		}
		for _, f := range found {
			spared, err := r.all.Spared(f.ID(), id)
			if err != nil {
				return nil, err
			}
			if f.Level > echo.Unrelated && !spared && r.Shows(f.Record) && q.LeavesOpen(f) {
				all = append(all, Suspect{f, w})
			}
		}
	}
	return all[:min(len(all), MostPossible)], nil
}

// DescribeEchoes never returns nil.
func DescribeEchoes(v *access.View, suspects []Suspect) []wire.Echo {
	all := []wire.Echo{}
	for _, one := range suspects {
		all = append(all, DescribeOpenly(v, one.Found))
	}
	return all
}

// DescribeOpenly shows nothing that is sealed on account of another record.
func DescribeOpenly(v *access.View, f echoes.Found) wire.Echo {
	described := describeEcho(v, f)
	if f.Message != nil && slices.ContainsFunc(f.Message.Withheld, func(gap memory.Gap) bool { return gap.Mark == memory.SealedMark }) {
		described.Text = recall.Excerpt(f.VisibleText(), nil, echoTokens)
	}
	return described
}

func describeEcho(v *access.View, f echoes.Found) wire.Echo {
	one := wire.Echo{ID: f.ID(), Kind: f.Kind(), Block: v.BlockByID(f.Block()).Name}
	if f.Memory != nil {
		one.Time = f.Memory.ValidFrom
	} else {
		one.ConversationID, one.Role, one.Time = f.Conversation.ID, f.Message.Role, f.Message.Time
	}
	one.Text = recall.Excerpt(strings.Join(f.Quotations(), " … "), nil, echoTokens)
	if f.Memory != nil && f.Memory.IsSealed() {
		one.Text = memory.SealedMark
	}
	return one
}
