package service

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"cairn/backend/echo"
	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/models"
)

const (
	// echoDepth is how many passages each retriever offers for one statement.
	echoDepth = 40
	// mostEmbedded bounds the passages and sentences that one search embeds for itself.
	mostEmbedded = 80
	// Around mostAnchors of the turns that say a fact, the exchange and the next are read, up to exchangeTurns.
	mostAnchors, exchangeTurns = 20, 200
	scarceHolders              = 12
)

// A echoed is a memory or message that echoes a watch.
type echoed struct {
	record
	echo.Verdict
	// stale is where it says what has been corrected.
	stale []memory.Span
}

// An echoSearch looks through a Block for one watch. It changes nothing.
type echoSearch struct {
	*watch
	ctx   context.Context
	tx    *fullReader
	index *index.Index
	// embed is nil for a search by words alone.
	embed    func(text string) memory.Vector
	model    string
	vectors  map[string]memory.Vector
	embedded int

	ties     []memory.Derivation
	messages map[memory.ID]record
	memories map[memory.ID]bool
	// anchors are known to say it, and besideSource are the messages of the exchanges that it was drawn from.
	anchors, besideSource map[memory.ID]bool
}

// newEchoSearch goes by meaning if it is given an embedder whose vectors the Block's index holds.
func (s *Service) newEchoSearch(ctx context.Context, tx *fullReader, w *watch, embedder Embedder) (*echoSearch, error) {
	sh, err := s.loadedShelf(ctx, w.within)
	if err != nil {
		return nil, err
	}
	q := &echoSearch{
		watch: w, ctx: ctx, tx: tx, index: sh.index, vectors: map[string]memory.Vector{},
		messages: map[memory.ID]record{}, memories: map[memory.ID]bool{},
		anchors: map[memory.ID]bool{}, besideSource: map[memory.ID]bool{},
	}
	if embedder != nil && sh.usesModel(embedder.ID()) {
		q.model = embedder.ID()
		q.embed = func(text string) memory.Vector {
			vector, _ := s.embedPassage(ctx, embedder, text)
			return vector
		}
		sh.index.VectorsByText(w.id(), q.model, q.vectors)
	}
	q.ties, err = tx.Ties(w.id())
	return q, err
}

func (q *echoSearch) vector(text string) memory.Vector {
	vector, known := q.vectors[text]
	if !known && q.embed != nil && q.embedded < mostEmbedded {
		q.embedded++
		vector = q.embed(text)
		q.vectors[text] = vector
	}
	return vector
}

// gauge returns the watch's, and the items that are closest to it.
func (q *echoSearch) gauge() (*echo.Gauge, []index.Match) {
	ix, f := q.index, q.meant
	g := &echo.Gauge{Fact: f, Vector: q.vector, Scarce: func(term index.Term) bool {
		holders, _ := ix.Holders([]index.Term{term})
		return holders[0] <= scarceHolders
	}}
	if entry, listed := models.OfEmbedder(q.model); listed {
		g.Shift = entry.UnrelatedCosine - echo.UsualUnrelated
	}
	matches := ix.Search(index.Query{Terms: f.Terms(), Vector: q.vector(f.Text), Model: q.model, Depth: echoDepth, Accept: q.isUntied})
	slices.SortFunc(matches, func(a, b index.Match) int { return cmp.Compare(b.Meaning, a.Meaning) })
	if len(matches) >= echo.CrowdSize {
		g.Crowd = matches[echo.CrowdSize-1].Meaning
	}
	return g, matches
}

// isUntied leaves out what is withheld whole already, so that a later search reaches further.
func (q *echoSearch) isUntied(item *index.Item) bool {
	return item.ID != q.id() && !slices.ContainsFunc(q.ties, func(d memory.Derivation) bool {
		return d.SourceID == item.ID && d.Echo.Withholds() && len(item.DeniedClients()) > 0
	})
}

// run returns what echoes the watch, the best first.
func (q *echoSearch) run() ([]echoed, error) {
	gauge, err := q.gather()
	if err != nil {
		return nil, err
	}
	var all []echoed
	for _, stretch := range stretchesOf(q.messages) {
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
	slices.SortStableFunc(all, func(a, b echoed) int { return cmp.Compare(b.Score, a.Score) })
	return all, nil
}

// gather reads what is worth weighing, and returns the gauge if meaning counts.
func (q *echoSearch) gather() (*echo.Gauge, error) {
	if err := q.readExchanges(); err != nil {
		return nil, err
	}
	var items []*index.Item
	for _, c := range q.corrections {
		items = append(items, q.byWords(c.Fact, func(t *echo.Text) bool { return len(c.Stale(t, false)) > 0 })...)
	}
	if !q.Any() {
		return nil, q.readItems(items)
	}
	for _, f := range q.facts {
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
	if q.meant == nil {
		return nil, q.readItems(items)
	}
	gauge, matches := q.gauge()
	for _, match := range matches {
		if !q.local && gauge.WorthWeighing(match) {
			items = append(items, match.Item)
		}
	}
	return gauge, q.readItems(items)
}

// byWords returns the items that have all of a fact's words, or most, and that pass.
func (q *echoSearch) byWords(f *echo.Fact, passes func(*echo.Text) bool) []*index.Item {
	items := q.index.Holding(f.PlainTerms())
	for _, match := range q.index.Search(index.Query{Terms: f.Terms(), Depth: echoDepth, Accept: q.isUntied}) {
		items = append(items, match.Item)
	}
	return slices.DeleteFunc(items, func(item *index.Item) bool { return item.ID == q.id() || !passes(echo.NewText(item.Text)) })
}

// readExchanges reads from each turn that is known to say the fact to the end of the next exchange.
func (q *echoSearch) readExchanges() error {
	if q.message != nil {
		return q.readExchange(q.record, true)
	}
	for _, d := range slices.Backward(q.ties) {
		if d.SourceKind == memory.MemoryKind && d.Echo == "" && (d.Mention || q.memory.Origin.Actor == memory.CuratorActor) {
			q.memories[d.SourceID] = true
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

func (q *echoSearch) readExchangeOf(message memory.ID, isSource bool) error {
	if !isSource && (q.anchors[message] || len(q.anchors) >= mostAnchors) {
		return nil
	}
	found, err := q.tx.lookUp(string(message))
	if err != nil || len(found) == 0 || found[0].block() != q.within {
		return err
	}
	q.anchors[message] = true
	return q.readExchange(found[0], isSource)
}

func (q *echoSearch) readExchange(r record, isSource bool) error {
	from := r.message
	if q.besideSource[from.ID] = q.besideSource[from.ID] || isSource; from.Role != memory.User {
		return q.readAround(r.conversation, from.Position)
	}
	messages, err := q.tx.MessagesFrom(r.conversation.ID, from.Position, exchangeTurns)
	requests := 0
	for i := range messages {
		m := &messages[i]
		if m.Role == memory.User && !m.Work && m.Position > from.Position {
			if requests++; requests == 2 {
				break
			}
		}
		q.messages[m.ID] = record{message: m, conversation: r.conversation}
		q.besideSource[m.ID] = q.besideSource[m.ID] || isSource && requests == 0
	}
	return err
}

func (q *echoSearch) readAround(c *memory.Conversation, position int) error {
	messages, err := q.tx.MessagesBetween(c.ID, position-1, position+1)
	for i := range messages {
		q.messages[messages[i].ID] = record{message: &messages[i], conversation: c}
	}
	return err
}

// readItems goes to the vault, since the index lacks what the present edit has done.
func (q *echoSearch) readItems(items []*index.Item) error {
	read := map[memory.ID]bool{}
	for _, item := range items {
		if read[item.ID] {
			continue
		}
		if read[item.ID] = true; item.Memory != nil {
			q.memories[item.ID] = true
			continue
		}
		c, err := q.tx.ConversationByID(item.Conversation.ID)
		if err != nil {
			return err
		}
		if c == nil || c.BlockID != q.within {
			continue
		}
		if err := q.readAround(c, int(item.Position)); err != nil {
			return err
		}
	}
	return nil
}

// stretchesOf sorts messages into runs of consecutive ones.
func stretchesOf(messages map[memory.ID]record) (stretches [][]record) {
	sorted := slices.SortedFunc(maps.Values(messages), func(a, b record) int {
		x, y := a.message, b.message
		return cmp.Or(cmp.Compare(x.ConversationID, y.ConversationID), x.Position-y.Position, x.Time.Compare(y.Time), cmp.Compare(x.ID, y.ID))
	})
	for i, r := range sorted {
		if i == 0 || r.conversation.ID != sorted[i-1].conversation.ID || r.message.Position > sorted[i-1].message.Position+1 {
			stretches = append(stretches, nil)
		}
		stretches[len(stretches)-1] = append(stretches[len(stretches)-1], r)
	}
	return stretches
}
