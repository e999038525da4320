package index

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"cairn/backend/memory"
)

func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func everything(*Item) bool { return true }

func indexOf(texts ...string) *Index {
	ix := New()
	for i, text := range texts {
		ix.Put(&Item{ID: memory.ID(fmt.Sprint(i)), Text: text})
	}
	return ix
}

func found(ix *Index, query string) (texts []string) {
	matches := ix.Search(Query{Terms: Terms(query), Depth: 100, Accept: everything})
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Compare(b.Words, a.Words) })
	for _, m := range matches {
		texts = append(texts, m.Item.Text)
	}
	return texts
}

func TestEachQueryFindsItsTextFirst(t *testing.T) {
	wanted := map[string]string{
		"pre-commit":                             "Run the pre-commit hooks before pushing",
		"precommit":                              "Run the pre-commit hooks before pushing",
		"what's next?":                           "What's next is the release",
		"C++":                                    "The engine is written in C++",
		"c#":                                     "The launcher is in C#.",
		"v2.4.1":                                 "We are pinned to v2.4.1",
		"2.4.1":                                  "We are pinned to v2.4.1",
		"src/app":                                "The entry point is src/app/main.go",
		"main.go":                                "The entry point is src/app/main.go",
		`"open`:                                  "The shop is open late",
		"NOT":                                    "Do NOT deploy on Fridays",
		"getUserName":                            "Call getUserName for the display name",
		"get_user_name":                          "Call getUserName for the display name",
		"http reply":                             "See parseHTTPReply",
		"which database did we pick for billing": "Billing runs on Postgres",
		"deploying":                              "Do NOT deploy on Fridays",
		"京都":                                     "来週は京都で会議があります",
		"花生":                                     "我对花生过敏",
		"猫":                                      "我的猫叫小白",
		"서울":                                     "나는 서울에 산다",
		"กรุงเทพ":                                "ฉันอยู่กรุงเทพมหานคร",
		"cafe zurich":                            "Café Zürich",
		"Cafe\u0301":                             "Café Zürich",
		"da nang":                                "Đà Nẵng → coffee ★",
		"★":                                      "Đà Nẵng → coffee ★",
		"STRASSE":                                "Die Straße ist gesperrt",
		"ＡＰＩ":                                    "The API is on port 8080",
		"елка":                                   "Ёлка стоит в зале",
		"हिन्दी":                                 "मुझे हिन्दी पसंद है",
	}
	decoys := []string{
		"Commit the pre release notes", "The driver is in C", "It was v2.1.4 before", "The app has no src", "Get the user a name",
		"東京で都合がいい", "生花很漂亮", "What is the pick of the week", "",
	}
	ix := indexOf(append(decoys, slices.Compact(slices.Sorted(maps.Values(wanted)))...)...)
	for query, want := range wanted {
		if got := found(ix, query); len(got) == 0 || got[0] != want {
			t.Errorf("%q found %q", query, got)
		}
	}
	for _, query := range []string{"", "???", "the zebra"} {
		if got := found(ix, query); len(got) > 0 {
			t.Errorf("%q found %q", query, got)
		}
	}
}

func TestAHalfTypedWordFindsWhatItBegins(t *testing.T) {
	ix := indexOf("Billing runs on PostgreSQL", "The theatre is in Zürich", "Post it", "We are deploying")
	for typed, want := range map[string]int{"postg": 1, "ZUR": 1, "deployi": 1, "the": 1, "pos": 2, "pos,": 0, "p": 0} {
		terms := ix.Complete(Terms(typed), LastWord(typed), "")
		if got := ix.Search(Query{Terms: terms, Depth: 10, Accept: everything}); len(got) != want {
			t.Errorf("%q found %d items, want %d", typed, len(got), want)
		}
	}
}

func TestAnyTextSplitsIntoValidWordsAndFindsItself(t *testing.T) {
	pieces := rapid.OneOf(rapid.String(),
		rapid.SampledFrom([]string{"a", "V", "v", "1", "-", ".", "/", "++", "#", " ", "京", "\u0301", "\xff", "\x00"}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(t, "pieces"), "")
		terms := Terms(text)
		for _, term := range terms {
			if term.Word == "" || !utf8.ValidString(term.Word) {
				t.Fatalf("word %q", term.Word)
			}
		}
		if len(terms) > 0 && len(indexOf(text).Holding(terms)) != 1 {
			t.Fatalf("%q does not hold its own words", text)
		}
	})
}

func FuzzSplit(f *testing.F) {
	f.Add("v-\u0301/C++#.京")
	f.Fuzz(func(t *testing.T, text string) {
		ix := indexOf(text)
		if ix.Remove("0"); ix.words.totalLength != 0 {
			t.Fatalf("%d words are left", ix.words.totalLength)
		}
	})
}

func TestAChangedIndexScoresLikeAFreshOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("amber teal boiler code kiln glaze firing rent")
	ix, live := New(), map[memory.ID]*Item{}
	for step := range 4 * minRebuild {
		id := memory.ID(fmt.Sprint(random.IntN(40)))
		if random.IntN(4) == 0 {
			ix.Remove(id)
			delete(live, id)
		} else {
			live[id] = &Item{ID: id, Text: strings.Repeat(words[random.IntN(8)]+" ", 1+random.IntN(40)) + words[random.IntN(8)]}
			ix.Put(live[id])
			ix.SetVectors(id, "", Quantise([]float32{1, float32(len(live[id].Text))}))
		}
		if step%97 != 0 {
			continue
		}
		fresh := New()
		for id, item := range live {
			fresh.Put(item)
			fresh.SetVectors(id, "", Quantise([]float32{1, float32(len(item.Text))}))
		}
		scores := func(ix *Index) map[memory.ID][2]float32 {
			byID := map[memory.ID][2]float32{}
			for _, m := range ix.Search(Query{Terms: Terms("teal kiln"), Vector: Quantise([]float32{0, 1}), Depth: 100, Accept: everything}) {
				byID[m.Item.ID] = [2]float32{m.Words, m.Meaning}
			}
			return byID
		}
		if got, want := scores(ix), scores(fresh); !maps.Equal(got, want) || len(got) != len(live) {
			t.Fatalf("step %d: got %v, want %v", step, got, want)
		}
	}
	if len(ix.items) > 2*minRebuild {
		t.Errorf("%d slots for %d items: it was never rebuilt", len(ix.items), len(live))
	}
}

func unitVector(random *rand.Rand, near []float32, noise float64) []float32 {
	vector, length := make([]float32, 384), 0.0
	for i := range vector {
		if vector[i] = float32(random.NormFloat64() * noise / math.Sqrt(384)); near != nil {
			vector[i] += near[i]
		}
		length += float64(vector[i] * vector[i])
	}
	for i := range vector {
		vector[i] /= float32(math.Sqrt(length))
	}
	return vector
}

func withVectors(random *rand.Rand, n int) (*Index, [][]float32) {
	ix, vectors := New(), make([][]float32, n)
	ix.UseModel("m")
	for i := range vectors {
		vectors[i] = unitVector(random, nil, 1)
		id := memory.ID(fmt.Sprint(i))
		ix.Put(&Item{ID: id, Text: fmt.Sprintf("note %d about topic%d", i, random.IntN(200))})
		ix.SetVectors(id, "m", Quantise(vectors[i]))
	}
	return ix, vectors
}

func TestTheSignScanFindsTheNearestAcceptedVector(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	ix, vectors := withVectors(random, 3000)
	for target := range 50 {
		id := memory.ID(fmt.Sprint(target))
		query := unitVector(random, vectors[target], 2)
		var exact float32
		for i := range query {
			exact += query[i] * vectors[target][i]
		}
		q := Query{Vector: Quantise(query), Model: "m", Depth: 1, Accept: everything}
		if got := ix.Search(q); len(got) != 1 || got[0].Item.ID != id || math.Abs(float64(got[0].Meaning-exact)) > 0.01 {
			t.Fatalf("target %d with cosine %v: got %+v", target, exact, got)
		}
		q.Accept = func(item *Item) bool { return item.ID == "2999" }
		if got := ix.Search(q); len(got) != 1 || got[0].Item.ID != "2999" {
			t.Fatalf("the filter came after the limit: %+v", got)
		}
		q.Model = "another of the same width"
		if got := ix.Search(q); len(got) != 0 {
			t.Fatalf("vectors of two models were compared: %+v", got)
		}
	}
}

func TestMemoriesAndThenTheNewestAreEmbeddedFirst(t *testing.T) {
	ix := New()
	for id, year := range map[memory.ID]int{"new": 2026, "old": 2020, "older": 2019, "done": 2027, "set aside": 2028} {
		ix.Put(&Item{ID: id, Time: time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)})
	}
	ix.Put(&Item{ID: "memory", Time: time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC), Memory: &Facets{Labels: &noLabels}})
	ix.SetVectors("done", "", Quantise([]float32{1}))
	var got []memory.ID
	for _, item := range ix.Unembedded(3, func(id memory.ID) bool { return id == "set aside" }) {
		got = append(got, item.ID)
	}
	if want := []memory.ID{"memory", "new", "old"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, n := range []int{5000, 100_000} {
		random := rand.New(rand.NewPCG(5, 6))
		ix, _ := withVectors(random, n)
		q := Query{Terms: Terms("note about topic7"), Vector: Quantise(unitVector(random, nil, 1)), Model: "m", Depth: 50, Accept: everything}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				ix.Search(q)
			}
		})
	}
}
