package recall

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cairn/backend/index"
	"cairn/backend/memory"
)

// talk adds a conversation of "Speaker: text" turns, said some days ago.
func talk(block *Block, daysAgo int, turns ...string) *Block {
	conversation := &index.Conversation{ID: memory.NewID()}
	for i, turn := range turns {
		speaker, text, _ := strings.Cut(turn, ": ")
		m := memory.Message{ID: memory.NewID(), Position: i, Speaker: speaker, Text: text, Time: now.AddDate(0, 0, -daysAgo)}
		block.Index.Put(index.MessageItem(&m, conversation))
	}
	return block
}

func newBlock() *Block { return &Block{Index: index.New()} }

func ranked(block *Block, query string, without ...Signal) (texts []string) {
	q := Query{Filter: Filter{Now: now}, Limit: 10, Without: SetOf(without...)}
	q.Question = Understand(query, []*Block{block}, now, q.Without)
	for _, hit := range Rank([]*Block{block}, q) {
		texts = append(texts, hit.Item.Text)
	}
	return texts
}

func TestEachSignalDecidesACase(t *testing.T) {
	for _, c := range []struct {
		signal      Signal
		block       *Block
		query, want string
		within      int
	}{
		{
			Neighbours, talk(newBlock(), 0, "Ada: Which queue shall we use?", "Ben: River, I think."),
			"what queue do we use?", "River, I think.", 2,
		},
		{
			Speaker, talk(talk(newBlock(), 9, "Ada Reyes: I adopted a cat"), 0, "Ben: I adopted a dog"),
			"What did Ada adopt?", "I adopted a cat", 1,
		},
		{
			Dates, talk(talk(newBlock(), 340, "Ada: the outage was DNS"), 3, "Ada: another outage"),
			"the outage last March", "the outage was DNS", 1,
		},
		{Dates, talk(talk(newBlock(), 1, "Ada: I painted the shed"), 5, "Ada: I slept"), "what happened yesterday?", "I painted the shed", 1},
		{
			Dates, talk(talk(newBlock(), 9, "Ada: we moved house on Friday"), 0, "Ada: we moved house"),
			"when did we move house?", "we moved house on Friday", 1,
		},
	} {
		found := func(texts []string) bool { return slices.Contains(texts[:min(len(texts), c.within)], c.want) }
		if with, without := ranked(c.block, c.query), ranked(c.block, c.query, c.signal); !found(with) || found(without) {
			t.Errorf("%q: with %s %q, and without %q", c.query, signalNames[c.signal], with, without)
		}
	}
}

func TestKeywordsFindTheirOwnTextFirstAndNoBystanders(t *testing.T) {
	block := talk(newBlock(), 0, "Ada: Morning.", "Ben: Postgres?",
		"Ada: "+strings.Repeat("Yes, and here is why at length. ", 8), "Ben: Lunch.")
	if got := ranked(block, "postgres"); len(got) != 2 || got[0] != "Postgres?" {
		t.Errorf("got %q", got)
	}
}

func TestANeighbourThatTheFilterRefusesLendsNothing(t *testing.T) {
	block := talk(newBlock(), 0, "Ada: Which queue shall we use?", "Ben: River.")
	late := *Latest([]*Block{block}, Filter{}, 2)[1].Item
	late.Time = now.AddDate(0, 0, 1)
	block.Index.Put(&late)
	q := Query{Question: Understand("which queue?", nil, now, 0), Filter: Filter{AsOf: now}, Limit: 10}
	if hits := Rank([]*Block{block}, q); len(hits) > 0 {
		t.Errorf("got %q", hits[0].Item.Text)
	}
}

func TestARareNameInTheBestMatchLeadsOn(t *testing.T) {
	block := talk(talk(newBlock(), 9, "Ada: billing depends on the service Ledger"), 9, "Ada: it is Priya who runs Ledger")
	for i := range 5 {
		talk(block, 0, fmt.Sprintf("Ada: it is Noor who runs job%d", i))
	}
	const query = "who runs the service that billing depends on?"
	if with, without := ranked(block, query), ranked(block, query, Expansion); !strings.Contains(with[1], "Priya") ||
		strings.Contains(without[1], "Priya") {
		t.Errorf("with %q, and without %q", with, without)
	}
}

// embedded ranks conversations of one turn, each newer than the last, with vectors in a plane.
func embedded(query string, without Set, said map[int]string, vectors ...[]float32) (texts []string) {
	block := newBlock()
	for i, vector := range vectors {
		talk(block, 10*(len(vectors)-i), "Ada: "+said[i])
		block.Index.SetVectors(Latest([]*Block{block}, Filter{}, 1)[0].Item.ID, "", index.Quantise(vector))
	}
	q := Query{
		Question: Understand(query, nil, now, without), Vector: index.Quantise([]float32{1, 0}),
		Filter: Filter{Now: now}, Limit: 10, Without: without,
	}
	for _, hit := range Rank([]*Block{block}, q) {
		texts = append(texts, hit.Item.Text)
	}
	return texts
}

func TestARepetitionMakesWay(t *testing.T) {
	said, vectors := map[int]string{0: "other", 1: "again", 2: "first"}, [][]float32{{0.7, -0.714}, {0.8, 0.6}, {0.8, 0.6}}
	with, without := embedded("x", 0, said, vectors...), embedded("x", SetOf(Diversity), said, vectors...)
	if with[1] != "other" || without[1] != "again" {
		t.Errorf("with %q, and without %q", with, without)
	}
}

func TestALaterChangeToTheSameThingComesSecond(t *testing.T) {
	const old, other = "my sister lives in Graz", "my sister lives well"
	for _, c := range []struct {
		query, change string
		second        bool
	}{
		{"where does my sister live?", "my sister moved to Lisbon", true},
		{"where did my sister live?", "my sister moved to Lisbon", false},
		{"where does my sister live?", "my brother moved to Lisbon", false},
	} {
		got := embedded(c.query, SetOf(Diversity), map[int]string{0: other, 1: old, 2: c.change},
			[]float32{0.8, -0.6}, []float32{1, 0}, []float32{0.8, 0.6})
		if got[0] != old || (got[1] == c.change) != c.second {
			t.Errorf("%q found %q", c.query, got)
		}
	}
}

func TestARerankerDoesNotPutAChangedFactBackInFront(t *testing.T) {
	earlier, later := fact("earlier", "Emails go out through SendGrid"), fact("later", "Emails go out through Postmark")
	block := newBlock()
	block.Index.Put(index.MemoryItem(&earlier))
	block.Index.Put(index.MemoryItem(&later))
	block.Disputed = map[memory.ID]bool{earlier.ID: true, later.ID: true}
	block.Conflicts = []memory.Conflict{{Earlier: earlier.ID, Later: later.ID}}
	q := Query{Filter: Filter{Now: now}, Limit: 10}
	q.Question = Understand("how do emails go out?", []*Block{block}, now, q.Without)
	hits := Rank([]*Block{block}, q)
	if Rerank(hits, []float32{0, 9}, &q); hits[0].Item.ID != later.ID {
		t.Errorf("%q leads", hits[0].Text())
	}
}
