package service

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"cairn/backend/echo"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

const (
	mostPossible = 10
	echoTokens   = 60
)

// An Echo is a message or a memory that says what a withheld one says.
type Echo struct {
	ID             memory.ID   `json:"id"`
	Kind           memory.Kind `json:"kind" enum:"memory,message"`
	Block          string      `json:"block"`
	ConversationID memory.ID   `json:"conversation_id,omitempty"`
	Role           memory.Role `json:"role,omitempty"`
	Time           time.Time   `json:"time"`
	// Text is an excerpt of the part that says it.
	Text string `json:"text"`
	// Source says that the memory was drawn from it.
	Source bool `json:"source,omitempty"`
}

// Echoes says what became of the texts that repeat a record which has just been withheld.
type Echoes struct {
	Of memory.ID `json:"of"`
	// Messages counts those that are withheld with it, in whole or in part, and Memories names those.
	Messages int    `json:"messages"`
	Memories []Echo `json:"memories"`
	// Possible may say it too, and are not withheld. WithholdEchoes does that.
	Possible []Echo `json:"possible"`
}

// An EchoList is the result of ListEchoes.
type EchoList struct {
	Withheld []Echo `json:"withheld"`
	Possible []Echo `json:"possible"`
}

// An EchoesRequest names a memory or a message that is withheld.
type EchoesRequest struct {
	Target
	// Reveal gives the words that repeat a sealed memory.
	Reveal bool `query:"reveal"`
}

// withholding is change for a use case that may withhold something, and so looks for its echoes by meaning too.
func (s *Service) withholding(ctx context.Context, caller Caller, apply func(*edit) error) error {
	embedder, err := s.readyToWeigh(ctx, caller)
	if err != nil {
		return err
	}
	return s.change(ctx, caller, func(e *edit) error {
		e.embedder = embedder
		return apply(e)
	})
}

// readyToWeigh returns the embedder, if there is one, once the indexes hold its vectors.
func (s *Service) readyToWeigh(ctx context.Context, caller Caller) (Embedder, error) {
	if _, err := s.admit(ctx, caller); err != nil {
		return nil, err
	}
	embedder := s.awaitEmbedder(ctx)
	return embedder, s.loadVectors(ctx, embedder)
}

// ListEchoes returns what is withheld with a record, and what may say it too and is not.
func (s *Service) ListEchoes(ctx context.Context, caller Caller, req EchoesRequest) (list EchoList, err error) {
	embedder, err := s.readyToWeigh(ctx, caller)
	if err != nil {
		return list, err
	}
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		r, err := v.find(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		if list.Withheld, err = v.withheldWith(r, req.Reveal); err != nil {
			return err
		}
		possible, err := s.possibleEchoes(ctx, v.reader, r.id(), embedder)
		list.Possible = v.describeEchoes(possible)
		return err
	})
	return list, err
}

// echoesOf reports on a record after a change. The change stands, so a failure here only leaves the report out.
func (s *Service) echoesOf(ctx context.Context, caller Caller, id memory.ID) *Echoes {
	report := Echoes{Of: id, Memories: []Echo{}}
	err := s.look(ctx, caller, func(v *reader) error {
		r, err := v.find(string(id), memory.Read)
		if err != nil {
			return err
		}
		withheld, err := v.withheldWith(r, false)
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
		possible, err := s.possibleEchoes(ctx, v, id, s.loadedEmbedder())
		report.Possible = v.describeEchoes(possible)
		return err
	})
	if err != nil || report.Messages+len(report.Memories)+len(report.Possible) == 0 {
		return nil
	}
	return &report
}

// withheldWith returns a record's sources, echoes and followers, if it is withheld from where they are.
func (v *reader) withheldWith(of record, reveal bool) ([]Echo, error) {
	spans, sources, err := withheldSpans(v.all, of)
	if err != nil {
		return nil, err
	}
	all := []Echo{}
	for _, id := range slices.Sorted(maps.Keys(spans)) {
		found, err := v.all.lookUp(string(id))
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			f := echoed{record: r}
			f.Add(echo.Certain, spans[id]...)
			one := v.describeEcho(f)
			if one.Source = sources[id]; of.memory != nil && of.memory.IsSealed() && !reveal {
				one.Text = memory.SealedMark
			}
			all = append(all, one)
		}
	}
	slices.SortStableFunc(all, func(a, b Echo) int { return a.Time.Compare(b.Time) })
	return all, nil
}

// withheldSpans gives, by record, what is withheld with one, and which of those it was drawn from.
func withheldSpans(tx *fullReader, of record) (spans map[memory.ID][]memory.Span, sources map[memory.ID]bool, err error) {
	ties, err := tx.Ties(of.id())
	if err != nil {
		return nil, nil, err
	}
	spans, sources = map[memory.ID][]memory.Span{}, map[memory.ID]bool{}
	hidden := of.forgotten() || of.memory != nil && of.memory.IsRestricted()
	for _, d := range ties {
		if d.Echo.Withholds() || hidden && d.SourceKind == memory.MessageKind {
			spans[d.SourceID] = append(spans[d.SourceID], d.Span)
		}
		sources[d.SourceID] = sources[d.SourceID] || !d.Mention
	}
	followers, err := tx.Followers(of.id())
	for _, id := range followers {
		spans[id] = []memory.Span{{}}
	}
	return spans, sources, err
}

// A suspect is a echoed that is left to a person, with the watch that it was found for.
type suspect struct {
	echoed
	of *watch
}

func (s *Service) possibleEchoes(ctx context.Context, v *reader, id memory.ID, embedder Embedder) ([]suspect, error) {
	watches, err := watchesOf(v.all, id)
	if err != nil {
		return nil, err
	}
	var all []suspect
	for _, w := range watches {
		if !w.Any() || !v.reaches(w.within) {
			continue
		}
		q, err := s.newEchoSearch(ctx, v.all, w, embedder)
		if err != nil {
			return nil, err
		}
		found, err := q.run()
		if err != nil {
			return nil, err
		}
		for _, f := range found {
			spared, err := v.all.Spared(f.id(), id)
			if err != nil {
				return nil, err
			}
			if f.Level > echo.Unrelated && !spared && v.shows(f.record) && q.leavesOpen(f) {
				all = append(all, suspect{f, w})
			}
		}
	}
	return all[:min(len(all), mostPossible)], nil
}

// leavesOpen reports whether those whom the watch keeps out can read what was found.
func (q *echoSearch) leavesOpen(f echoed) bool {
	if m := f.memory; m != nil {
		return !m.IsSealed() && (q.Forgotten || q.Moved || !m.Restriction().Equal(m.Restriction().With(q.Restriction)))
	}
	tied := slices.ContainsFunc(q.ties, func(d memory.Derivation) bool { return d.SourceID == f.id() && d.Echo != memory.Stale })
	return !tied && !f.message.Forgotten && !f.message.WhollyWithheld()
}

func (v *view) describeEchoes(suspects []suspect) []Echo {
	all := []Echo{}
	for _, one := range suspects {
		all = append(all, v.describeOpenly(one.echoed))
	}
	return all
}

// describeOpenly shows nothing that is sealed on account of another record.
func (v *view) describeOpenly(f echoed) Echo {
	described := v.describeEcho(f)
	if f.message != nil && slices.ContainsFunc(f.message.Withheld, func(gap memory.Gap) bool { return gap.Mark == memory.SealedMark }) {
		described.Text = recall.Excerpt(f.visibleText(), nil, echoTokens)
	}
	return described
}

func (v *view) describeEcho(f echoed) Echo {
	one := Echo{ID: f.id(), Kind: f.kind(), Block: v.blockByID(f.block()).Name}
	if f.memory != nil {
		one.Time = f.memory.ValidFrom
	} else {
		one.ConversationID, one.Role, one.Time = f.conversation.ID, f.message.Role, f.message.Time
	}
	one.Text = recall.Excerpt(strings.Join(f.quotations(), " … "), nil, echoTokens)
	if f.memory != nil && f.memory.IsSealed() {
		one.Text = memory.SealedMark
	}
	return one
}

func (f *echoed) quotations() (texts []string) {
	for _, span := range slices.SortedFunc(slices.Values(f.Spans()), func(a, b memory.Span) int { return a.Start - b.Start }) {
		span = span.Within(f.text())
		texts = append(texts, strings.TrimSpace(f.text()[span.Start:span.End]))
	}
	return slices.Compact(texts)
}
