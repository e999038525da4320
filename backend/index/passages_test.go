package index

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"cairn/backend/memory"
)

func TestPassagesCoverAnyTextInWholeCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unit := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"kiln", " ", ". ", "\n\n", "京", "。", "😀"}), 1, 9).Draw(t, "unit"), "")
		text, end := strings.Repeat(unit, rapid.IntRange(0, 4000).Draw(t, "times")), 0
		passages := (&Item{Text: text}).Passages()
		for _, p := range passages {
			if p.Start != end || p.End == p.Start && text != "" || !utf8.ValidString(text[p.Start:p.End]) {
				t.Fatalf("%v", passages)
			}
			end = p.End
		}
		if end != len(text) || len(passages) > maxPassages {
			t.Fatalf("%v for %d bytes", passages, len(text))
		}
	})
}

func TestALongItemIsOneItem(t *testing.T) {
	filler := strings.Repeat("Nothing of note. ", 200)
	ix := indexOf("kiln "+filler+"glaze kiln", "kiln", "glaze")
	ix.SetVectors("0", "", Quantise([]float32{1}))
	items, embedded := ix.Len()
	if both, either := ix.Holding(Terms("glaze kiln")), found(ix, "kiln glaze"); len(both) != 1 ||
		len(either) != 3 || items != 3 || embedded != 0 {
		t.Errorf("%d hold both words and %d either; %d of %d are embedded", len(both), len(either), embedded, items)
	}
}

func TestAConversationKeepsItsOrderThroughAnyChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ix, conversation, live := New(), &Conversation{ID: "c"}, map[int32]bool{}
		for _, step := range rapid.SliceOf(rapid.Int32Range(0, 39)).Draw(t, "steps") {
			position := step % 10
			id := memory.ID(fmt.Sprint(position))
			if live[position] = step >= 10; live[position] {
				ix.Put(&Item{ID: id, Position: position, Conversation: conversation, Speaker: "Ada", Text: strings.Repeat("word ", 1+int(step)/20*500)})
			} else {
				ix.Remove(id)
			}
		}
		var got, want []int32
		for _, item := range ix.Latest(10, everything) {
			got = append(got, item.Position)
		}
		for position := int32(9); position >= 0; position-- {
			if live[position] {
				want = append(want, position)
			}
		}
		if !slices.Equal(got, want) || len(ix.Speakers("ada", "")) != min(len(want), 1) {
			t.Fatalf("got %v by %q, want %v", got, ix.Speakers("ada", ""), want)
		}
	})
}

func TestTheFastDotProductIsThePortableOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := rapid.SliceOfN(rapid.Int8(), 0, 400).Draw(t, "x"), rapid.SliceOfN(rapid.Int8(), 0, 400).Draw(t, "y")
		if got, want := dot(x, y), portableDot(x, y); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}

func TestALargeIndexTellsEveryWordApart(t *testing.T) {
	var texts []string
	for i := range 10 * recentFrom {
		texts = append(texts, fmt.Sprintf("w%d averylongprefix%d", i/2, i/2))
	}
	ix := indexOf(texts...)
	for i := range 5 * recentFrom {
		if holders, _ := ix.Holders(Terms(texts[2*i])); !slices.Equal(holders, []int{2, 2}) {
			t.Fatalf("%q is in %v", texts[2*i], holders)
		}
	}
}
