package echoes

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"cairn/backend/core/internal/vault"
	"cairn/backend/echo"
	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/models"
)

const (
	// EchoDepth is how many passages each retriever offers for one statement.
	EchoDepth = 40
	// mostEmbedded bounds the passages and sentences that one search embeds for itself.
	mostEmbedded = 120
	// Around mostAnchors of the turns that say a fact, the exchange and the next are read, up to exchangeTurns.
	mostAnchors, exchangeTurns = 20, 200
	scarceHolders              = 12
)

// A Found is a memory or message that echoes a watch.
type Found struct {
	memory.Record
	echo.Verdict
	// Stale is where it says what has been corrected.
	Stale []memory.Span
}

// An Search looks through a Block for one watch. It changes nothing.
type Search struct {
	*Watch
	Ctx   context.Context
	Tx    *vault.Queries
	Index *index.Index
	// Embed is nil for a search by words alone.
	Embed    func(text string) memory.Vector
	Model    string
	Vectors  map[string]memory.Vector
	embedded int

	Ties     []memory.Derivation
	Messages map[memory.ID]memory.Record
	Memories map[memory.ID]bool
	// Anchors are known to say it, and BesideSource are the messages of the exchanges that it was drawn from.
	Anchors, BesideSource map[memory.ID]bool
}

func (q *Search) vector(text string) memory.Vector {
	vector, known := q.Vectors[text]
	if !known && q.Embed != nil && q.embedded < mostEmbedded {
		q.embedded++
		vector = q.Embed(text)
		q.Vectors[text] = vector
	}
	return vector
}

// Gauge returns the watch's, and the items that are closest to it. It draws on the exchanges that have been read.
func (q *Search) Gauge() (*echo.Gauge, []index.Match) {
	ix, f := q.Index, q.Meant
	g := &echo.Gauge{Fact: f, Vector: q.vector, Scarce: func(term index.Term) bool {
		holders, _ := ix.Holders([]index.Term{term})
		return holders[0] <= scarceHolders
	}}
	if entry, listed := models.OfEmbedder(q.Model); listed {
		g.Shift = entry.UnrelatedCosine - echo.UsualUnrelated
	}
	// The work around a lesson is on its subject, and says nothing more of the lesson.
	if g.Matter = q.vector(f.Text); q.told {
		g.Widen(q.firstTelling())
	}
	matches := ix.Search(index.Query{Terms: f.Terms(), Vector: g.Matter, Model: q.Model, Depth: EchoDepth, Accept: q.isUntied})
	slices.SortFunc(matches, func(a, b index.Match) int { return cmp.Compare(b.Meaning, a.Meaning) })
	if len(matches) >= echo.CrowdSize {
		g.Crowd = matches[echo.CrowdSize-1].Meaning
	}
	return g, matches
}

// firstTelling returns the first few turns of the exchanges that have been read, without their steps of work.
func (q *Search) firstTelling() (texts []string) {
	const turns = 4
	for _, r := range slices.Concat(stretchesOf(q.Messages)...) {
		if m := r.Message; !m.Work && len(texts) < turns {
			q.Index.VectorsByText(m.ID, q.Model, q.Vectors)
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// isUntied leaves out what is withheld whole already, so that a later search reaches further.
func (q *Search) isUntied(item *index.Item) bool {
	return item.ID != q.ID() && !slices.ContainsFunc(q.Ties, func(d memory.Derivation) bool {
		return d.SourceID == item.ID && d.Echo.Withholds() && len(item.DeniedClients()) > 0
	})
}

// Run returns what echoes the watch, the best first.
func (q *Search) Run() ([]Found, error) {
	gauge, err := q.gather()
	if err != nil {
		return nil, err
	}
	var all []Found
	for _, stretch := range stretchesOf(q.Messages) {
		found, err := q.weighStretch(stretch, gauge)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	if q.Any() {
		found, err := q.weighMemories(all, gauge)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.SortStableFunc(all, func(a, b Found) int { return cmp.Compare(b.Score, a.Score) })
	return all, nil
}

// gather reads what is worth weighing, and returns the gauge if meaning counts.
func (q *Search) gather() (*echo.Gauge, error) {
	if err := q.ReadExchanges(); err != nil {
		return nil, err
	}
	var items []*index.Item
	for _, c := range q.Corrections {
		items = append(items, q.byWords(c.Fact, func(t *echo.Text) bool { return len(c.Stale(t, false)) > 0 })...)
	}
	if !q.Any() {
		return nil, q.readItems(items)
	}
	for _, f := range q.Facts {
		restating := q.byWords(f, func(t *echo.Text) bool { return len(f.Restatements(t)) > 0 })
		for _, item := range restating {
			if item.Role != memory.User || item.Memory != nil {
				continue
			}
			if err := q.readExchangeOf(item.ID, false); err != nil {
				return nil, err
			}
		}
		items = append(items, restating...)
	}
	if q.Meant == nil {
		return nil, q.readItems(items)
	}
	gauge, matches := q.Gauge()
	for _, match := range matches {
		if !q.Local && gauge.WorthWeighing(match) {
			items = append(items, match.Item)
		}
	}
	return gauge, q.readItems(items)
}

// byWords returns the items that have all of a fact's words, or most, and that pass.
func (q *Search) byWords(f *echo.Fact, passes func(*echo.Text) bool) []*index.Item {
	items := q.Index.Holding(f.PlainTerms())
	for _, match := range q.Index.Search(index.Query{Terms: f.Terms(), Depth: EchoDepth, Accept: q.isUntied}) {
		items = append(items, match.Item)
	}
	return slices.DeleteFunc(items, func(item *index.Item) bool { return item.ID == q.ID() || !passes(echo.NewText(item.Text)) })
}

// ReadExchanges reads from each turn that is known to say the fact to the end of the next exchange.
func (q *Search) ReadExchanges() error {
	if q.Message != nil {
		return q.readExchange(q.Record, true)
	}
	for _, d := range slices.Backward(q.Ties) {
		if d.SourceKind == memory.MemoryKind && d.Echo == "" && (d.Mention || q.Memory.Origin.Actor == memory.CuratorActor) {
			q.Memories[d.SourceID] = true
		}
		if d.SourceKind != memory.MessageKind || d.Echo != "" && d.Echo != memory.Restates {
			continue
		}
		if err := q.readExchangeOf(d.SourceID, d.Echo == ""); err != nil {
			return err
		}
	}
	return nil
}

func (q *Search) readExchangeOf(message memory.ID, isSource bool) error {
	if !isSource && (q.Anchors[message] || len(q.Anchors) >= mostAnchors) {
		return nil
	}
	found, err := q.Tx.LookUp(string(message))
	if err != nil || len(found) == 0 || found[0].Block() != q.Within {
		return err
	}
	q.Anchors[message] = true
	return q.readExchange(found[0], isSource)
}

func (q *Search) readExchange(r memory.Record, isSource bool) error {
	from := r.Message
	if q.BesideSource[from.ID] = q.BesideSource[from.ID] || isSource; from.Role != memory.User {
		return q.readAround(r.Conversation, from.Position)
	}
	messages, err := q.Tx.MessagesFrom(r.Conversation.ID, from.Position, exchangeTurns)
	requests := 0
	for i := range messages {
		m := &messages[i]
		if m.Role == memory.User && !m.Work && m.Position > from.Position {
			if requests++; requests == 2 {
				break
			}
		}
		q.Messages[m.ID] = memory.Record{Message: m, Conversation: r.Conversation}
		q.BesideSource[m.ID] = q.BesideSource[m.ID] || isSource && requests == 0
	}
	return err
}

func (q *Search) readAround(c *memory.Conversation, position int) error {
	messages, err := q.Tx.MessagesBetween(c.ID, position-1, position+1)
	for i := range messages {
		q.Messages[messages[i].ID] = memory.Record{Message: &messages[i], Conversation: c}
	}
	return err
}

// readItems goes to the vault, since the index lacks what the present edit has done.
func (q *Search) readItems(items []*index.Item) error {
	read := map[memory.ID]bool{}
	for _, item := range items {
		if read[item.ID] {
			continue
		}
		if read[item.ID] = true; item.Memory != nil {
			q.Memories[item.ID] = true
			continue
		}
		c, err := q.Tx.ConversationByID(item.Conversation.ID)
		if err != nil {
			return err
		}
		if c == nil || c.BlockID != q.Within {
			continue
		}
		if err := q.readAround(c, int(item.Position)); err != nil {
			return err
		}
	}
	return nil
}

// stretchesOf sorts messages into runs of consecutive ones.
func stretchesOf(messages map[memory.ID]memory.Record) (stretches [][]memory.Record) {
	sorted := slices.SortedFunc(maps.Values(messages), func(a, b memory.Record) int {
		x, y := a.Message, b.Message
		return cmp.Or(cmp.Compare(x.ConversationID, y.ConversationID),
			x.Position-y.Position, x.Time.Compare(y.Time), cmp.Compare(x.ID, y.ID))
	})
	for i, r := range sorted {
		if i == 0 || r.Conversation.ID != sorted[i-1].Conversation.ID || r.Message.Position > sorted[i-1].Message.Position+1 {
			stretches = append(stretches, nil)
		}
		stretches[len(stretches)-1] = append(stretches[len(stretches)-1], r)
	}
	return stretches
}

// LeavesOpen reports whether those whom the watch keeps out can read what was found.
func (q *Search) LeavesOpen(f Found) bool {
	if m := f.Memory; m != nil {
		return !m.IsSealed() && (q.Gone() || !m.Restriction().Equal(m.Restriction().With(q.Restriction)))
	}
	tied := slices.ContainsFunc(q.Ties, func(d memory.Derivation) bool { return d.SourceID == f.ID() && d.Echo != memory.Stale })
	return !tied && !f.Message.Forgotten && !f.Message.WhollyWithheld()
}
