package echo

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cairn/backend/index"
	"cairn/backend/memory"
)

func cut(text string, spans []memory.Span) string { return memory.Mask(text, memory.Gaps(spans), "_") }

func TestRestatements(t *testing.T) {
	for _, c := range []struct{ fact, text, want string }{
		{"Locker word is quillwort", "So my LOCKER  word is quillwort, yes.", "So my _, yes."},
		{"I am gay.", "Well, I am gay and happy.", "Well, _ and happy."},
		{"I owe Tindlewick $38,400", "Hello. You owe 38,400 to Tindlewick! Bye.", "Hello. _! Bye."},
		{"我对花生和贝类过敏", "记住我对花生和贝类过敏。", "记住_。"},
		{"The API port is 80", "The API port is 8080.", ""},
		{"My landlord is Peter Novak", "My landlord is Pavel Horak.", ""},
		{"I am allergic to peanuts", "I'm not allergic to peanuts.", ""},
		{"Use Kubernetes", "We use Kubernetes here.", "We _ here."},
		{"It works with PostCommit", "PostCommit runs after the work is done.", ""},
	} {
		want := c.want
		if want == "" {
			want = c.text
		}
		if got := cut(c.text, NewFact(c.fact).Restatements(NewText(c.text))); got != want {
			t.Errorf("%q in %q: got %q, want %q", c.fact, c.text, got, want)
		}
	}
}

func TestStatementsLeaveOutHeadingsAndFiller(t *testing.T) {
	var got []string
	for _, f := range Statements("My health and doctors\n\n- I had a knee operation in June.\nOk then. Dr. Lund is my doctor.") {
		got = append(got, f.Text)
	}
	if want := []string{"I had a knee operation in June.", "Dr. Lund is my doctor."}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnExtensionCorrectsNothing(t *testing.T) {
	if got := Corrections("I live in Ghent", "I live in Ghent with Anna"); len(got) != 0 {
		t.Errorf("got %+v", got)
	}
	if got := Corrections("I like coriander", "I do not like coriander"); len(got) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestTheSieveKeepsNothingOfWhatIsRemoved(t *testing.T) {
	var sieve Sieve[int]
	sieve.Add(1, NewFact("The kiln fires on Sundays").Clues())
	sieve.Add(2, NewFact("The kiln is electric").Clues())
	sieve.Remove(1)
	if got := sieve.Sift("The electric kiln fires on Sundays"); len(got) != 1 || got[0] != 2 {
		t.Errorf("got %v", got)
	}
	if sieve.Remove(2); len(sieve.byStart)+len(sieve.starts) > 0 {
		t.Errorf("it still holds %+v", sieve)
	}
}

func TestTheSieveGivesWhateverATextRestatesAndEverySpanFits(t *testing.T) {
	words := rapid.SampledFrom(strings.Fields("I you not allergic allergies quillwort Zoë v2.4 8080 … . ! 花生 the running ran \n"))
	text := rapid.Map(rapid.SliceOfN(words, 1, 12), func(w []string) string { return strings.Join(w, " ") })
	rapid.Check(t, func(t *rapid.T) {
		fact, said := NewFact(text.Draw(t, "fact")), text.Draw(t, "before")
		said += " " + fact.Text + " " + text.Draw(t, "after")
		var sieve Sieve[int]
		sieve.Add(1, fact.Clues())
		if len(fact.Restatements(NewText(said))) > 0 && len(index.Words(fact.Text)) > 0 && len(sieve.Sift(said)) == 0 {
			t.Fatal("the sieve let it through")
		}
		g := Gauge{Fact: fact, Vector: func(string) memory.Vector { return memory.Vector{} }, Scarce: func(index.Term) bool { return true }}
		turns := []Turn{{Text: said, Role: memory.User}, {Text: said, Role: memory.Assistant}}
		for _, v := range append(g.Conversation(turns, true), g.Memory(said, nil, true)) {
			for _, span := range v.Spans() {
				if span.Start >= span.End || span.End > len(said) {
					t.Fatalf("%v does not fit", span)
				}
			}
		}
	})
}

func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}
