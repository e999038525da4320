package vault

import (
	"cmp"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"cairn/backend/memory"
	"cairn/backend/phrase"
)

// leastWording is the length, when folded, below which a memory's words may be elsewhere by chance.
const leastWording = 6

// A Target says what to erase. Its Kind decides how far erasure spreads from there.
type Target struct {
	Kind memory.ErasureKind
	// Memories gives the Block of each.
	Memories                                           map[memory.ID]memory.ID
	Messages, Conversations, Ingests, Blocks, Entities []memory.ID
	Phrases                                            []string
	// InsideWords finds the Phrases inside longer words too.
	InsideWords bool

	// The rest is what repeats the memory or message. Echoes are cut from messages, Repeats go whole, and
	// Wordings are cut from Notes, as from all that the memory's own are.
	Echoes         []memory.Derivation
	Repeats, Notes []memory.ID
	Wordings       []string
	// Within adds a Block from which the Wordings are cut.
	Within memory.ID
}

type set[T cmp.Ordered] map[T]bool

func setOf[T cmp.Ordered](members []T) set[T] {
	s := make(set[T], len(members))
	for _, member := range members {
		s[member] = true
	}
	return s
}

func (s set[T]) sorted() []T { return slices.Sorted(maps.Keys(s)) }

// A Plan is all that one erasure will take. Making it changes nothing. It is valid within its transaction.
type Plan struct {
	Counts     memory.ErasedCounts
	OutOfReach memory.OutOfReach
	// Memories and Messages go, and MemoriesCut and MessagesCut lose some words. Each gives the Block of an id.
	Memories, Messages, MemoriesCut, MessagesCut map[memory.ID]memory.ID
	// Resembling are the messages that were withheld, for being like it, with something that goes. They are forgotten.
	Resembling map[memory.ID]memory.ID
	// StillIn are the memories and messages that have the words too, and stay as they are.
	StillIn []memory.ID
	// Summaries go, and can be made again from what is left.
	Summaries []memory.Summary

	tx    *Tx
	order erasure
	// target is empty when a stored erasure is applied again.
	target Target
	// fresh is false when a stored erasure is applied again.
	fresh bool
	scrubber
	// partly finds the phrases inside longer words.
	partly *phrase.Finder
	within set[memory.ID]
	// targets are the versions of the memory that is being erased, and notes what it was drawn from.
	targets []memory.Memory
	// statements finds the targets' own wordings, without the quotations behind them.
	statements *phrase.Finder
	notes      set[memory.ID]

	homes                             map[memory.ID]memory.Conversation
	conversations, entities, untitled set[memory.ID]
	cuts                              map[memory.ID][]memory.Span
	// runs, writers and sources are the ingests, actors and files that what is erased came from.
	runs             set[memory.ID]
	writers, sources set[string]
	barred           set[string]
	steps            []func() error
}

func (tx *Queries) newPlan(order erasure) *Plan {
	key := phrase.Key(tx.vault.Identity)
	if order.quotations = maps.Clone(order.quotations); order.quotations == nil {
		order.quotations = map[string]string{}
	}
	return &Plan{
		Memories: map[memory.ID]memory.ID{}, Messages: map[memory.ID]memory.ID{},
		MemoriesCut: map[memory.ID]memory.ID{}, MessagesCut: map[memory.ID]memory.ID{}, Resembling: map[memory.ID]memory.ID{},
		tx: &Tx{&Ledger{tx}}, order: order, within: setOf(order.within), notes: set[memory.ID]{},
		scrubber: scrubber{
			vault: tx.vault, phrases: key.Finder(order.phrases...), wordings: key.Finder(order.wordings...), kept: setOf(order.kept),
		},
		homes: map[memory.ID]memory.Conversation{}, cuts: map[memory.ID][]memory.Span{},
		conversations: set[memory.ID]{}, entities: set[memory.ID]{}, untitled: set[memory.ID]{},
		runs: set[memory.ID]{}, writers: set[string]{}, sources: set[string]{}, barred: set[string]{},
	}
}

// PlanErasure works out all that goes with a target.
func (tx *Queries) PlanErasure(target Target) (*Plan, error) {
	key := phrase.Key(tx.vault.Identity)
	order := erasure{
		id: memory.NewID(), kind: target.Kind, memories: byID(target.Memories), messages: target.Messages,
		conversations: target.Conversations, ingests: target.Ingests, blocks: target.Blocks, entities: target.Entities,
	}
	var partly []string
	for _, text := range target.Phrases {
		order.phrases = append(order.phrases, key.Digests(text, target.InsideWords)...)
		partly = append(partly, key.Digests(text, true)...)
	}
	p := tx.newPlan(order)
	p.fresh, p.partly, p.target, p.notes = true, key.Finder(partly...), target, setOf(target.Notes)
	return p, inOrder(p.learnWordings, p.reach, p.findOutOfReach)
}

func byID(blocks map[memory.ID]memory.ID) map[string]string {
	plain := make(map[string]string, len(blocks))
	for id, block := range blocks {
		plain[string(id)] = string(block)
	}
	return plain
}

// learnWordings takes digests of each wording that the memory to be erased has had, and of the words that it was drawn from.
func (p *Plan) learnWordings() error {
	if p.order.kind != memory.OfMemory && len(p.target.Wordings) == 0 {
		return nil
	}
	key, wordings := phrase.Key(p.vault.Identity), set[string]{}
	learn := func(text string) {
		if len(phrase.Fold(text)) >= leastWording {
			maps.Copy(wordings, setOf(key.Digests(text, false)))
		}
	}
	for _, text := range p.target.Wordings {
		learn(text)
	}
	if p.target.Within != "" {
		p.within[p.target.Within] = true
	}
	for _, id := range p.target.Notes {
		block, err := scalar[memory.ID](p.tx, "SELECT block_id FROM memories WHERE id = ?", id)
		if err != nil {
			return err
		}
		p.within[block] = true
	}
	for id := range p.order.memories {
		history, err := p.tx.OpenedHistory(memory.ID(id))
		for _, version := range history {
			learn(version.Text)
			p.within[version.BlockID] = true
		}
		p.targets, p.statements = append(p.targets, history...), key.Finder(wordings.sorted()...)
		sources, sourcesErr := p.tx.Sources(memory.ID(id))
		for _, d := range sources {
			p.notes[d.SourceID] = true
			found, findErr := messages.all(p.tx, "WHERE r.id = ?", d.SourceID)
			if err = cmp.Or(err, findErr); len(found) > 0 && d.Span.End > 0 {
				learn(quoted(found[0].Text, d.Span))
			}
		}
		if err := cmp.Or(err, sourcesErr); err != nil {
			return err
		}
	}
	p.order.wordings, p.order.within = wordings.sorted(), p.within.sorted()
	p.wordings = key.Finder(p.order.wordings...)
	return nil
}

// Takes reports whether a memory or a message goes, or loses words.
func (p *Plan) Takes(id memory.ID) bool {
	return cmp.Or(p.Memories[id], p.MemoriesCut[id], p.Messages[id], p.MessagesCut[id]) != ""
}

func quoted(text string, span memory.Span) string {
	span = span.Within(text)
	return text[span.Start:span.End]
}

// scrubberIn leaves out the wordings for a Block that the erased memory was never in.
func (p *Plan) scrubberIn(block memory.ID) scrubber {
	s := p.scrubber
	if !p.within[block] {
		s.wordings = nil
	}
	return s
}

// later notes a change to some other record, for when the plan is carried out.
func (p *Plan) later(step func() error) {
	p.steps = append(p.steps, step)
	p.Counts.Other++
}

func (p *Plan) bar(identity []byte) { p.barred[hex.EncodeToString(identity)] = true }

// Erase carries out a plan that was made in the same transaction, and returns the receipt. The text is then in no record,
// and FinishErasures clears it from free pages, the WAL and the vault's copies.
func (tx *Tx) Erase(p *Plan) (memory.Receipt, error) {
	e := &p.order
	// Ids that the vault does not hold are recorded too, since an older copy may.
	maps.Copy(e.memories, byID(p.Memories))
	e.trimmed, e.messages = byID(p.MemoriesCut), slices.Sorted(maps.Keys(p.Messages))
	if p.target.Within != "" {
		// They have lost the words already, which an older copy still has.
		for _, id := range p.target.Notes {
			e.trimmed[string(id)] = string(p.target.Within)
		}
	}
	e.conversations, e.entities = p.conversations.sorted(), p.entities.sorted()
	e.kept, e.tombstones = set[string](p.kept).sorted(), p.barred.sorted()
	r := memory.Receipt{ID: e.id, Kind: e.kind, CreatedAt: p.tx.now, Erased: p.Counts, OutOfReach: p.OutOfReach}
	err := inOrder(p.carryOut, func() error { return p.tx.record(e) }, func() error { return p.tx.putReceipt(&r) })
	return r, err
}

// quotationsOf finds what stored digests say was cut from one message.
func (v *Vault) quotationsOf(digests string) *phrase.Finder {
	return phrase.Key(v.Identity).Finder(strings.FieldsFunc(digests, func(r rune) bool { return r == '\n' })...)
}
