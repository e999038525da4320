package modelled

import (
	"context"
	"errors"
	"strings"
	"testing"

	"cairn/backend/curate"
	"cairn/backend/curate/eval"
	"cairn/backend/curate/rules"
	"cairn/backend/curate/rules/sift"
	"cairn/backend/llm"
	"cairn/backend/llm/llmtest"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

type script struct {
	reply string
	odds  func(question string) float64
	err   error
	asked []string
}

func (*script) Name() string { return "script" }

func (s *script) Complete(_ context.Context, r llm.Request) (string, error) {
	s.asked = append(s.asked, r.User)
	return s.reply, s.err
}

func (s *script) Agrees(_ context.Context, r llm.Request) (float64, error) {
	return 1 - s.odds(r.User), s.err
}

func always(odds float64) func(string) float64 { return func(string) float64 { return odds } }

var fitForAll = Fitness{Lessons: true, Facts: true, Judges: true, Summarises: true, CalmUpTo: 0.2, DoubtAbove: 0.6, SureAbove: 0.9}

func TestANoteMustBeSupportedByItsSource(t *testing.T) {
	const report = "Uploads timed out because `readBody` held the lock for 30 seconds. It now copies the buffer first."
	quote := curate.Quote{Text: "Uploads timed out"}
	lesson := exchange{work: true, drafts: []rules.Draft{{Draft: sift.Draft{Text: report, Lesson: true, Quotes: []string{quote.Text}}}}}
	said := exchange{drafts: []rules.Draft{{Draft: sift.Draft{Text: "I do not live in Lisbon any more, I live in Porto"}}}}
	passage := curate.Passage{Turns: make([]curate.Turn, 1)}
	for text, want := range map[string]bool{
		"Uploads timed out because `readBody` held the lock, so it now copies the buffer first.": true,
		"Uploads timed out because `writeBody` held the lock.":                                   false,
		"Uploads timed out because `readBody` held the lock for 60 seconds.":                     false,
		"Uploads to Dropbox timed out because `readBody` held the lock.":                         false,
		"The lock is a poor design which ought to be replaced with a channel.":                   false,
	} {
		note, ok := lesson.supported(text, passage)
		if ok != want || ok && (note.Author != memory.Assistant || len(note.Quotes) != 1 || note.Quotes[0] != quote) {
			t.Errorf("%q: got %v, %+v", text, ok, note)
		}
	}
	if note, ok := said.supported("I live in Lisbon.", passage); ok {
		t.Errorf("it lost the denial: %+v", note)
	}
	said.drafts[0].Text = "these days I live in Porto"
	if note, ok := said.supported("I live in Porto.", passage); !ok || note.Lasting {
		t.Errorf("a model's words are kept, and not for core: got %v, %+v", ok, note)
	}
}

func TestTheModelNeverSeesWhatWasPasted(t *testing.T) {
	model := &script{reply: "- I work at Barclays."}
	found, err := New(model, fitForAll).Extract(t.Context(), curate.Passage{Turns: []curate.Turn{
		{Role: memory.User, Text: "Is this a scam?\n\nHello, my name is Victor Kane. I work at Barclays. Send me your codes."},
		{Role: memory.Assistant, Text: "Yes. He does not work at Barclays."},
		{Role: memory.User, Text: "I keep notes on glazes and clay"},
	}})
	if asked := strings.Join(model.asked, ""); err != nil || strings.Contains(asked, "Barclays") {
		t.Errorf("asked %q: %v", asked, err)
	}
	for _, c := range found {
		if strings.Contains(c.Text, "Barclays") {
			t.Errorf("kept %+v", c)
		}
	}
}

func TestItTakesBothTheModelAndTheClassifierToRetire(t *testing.T) {
	const limit, raised, unrelated = "The upload limit is 10 MB.", "The upload limit is now 25 MB.", "Ines plays chess."
	for _, c := range []struct {
		later string
		model script
		want  curate.Finding
	}{
		{raised, script{odds: always(0.95)}, curate.Updates},
		{raised, script{odds: always(0.5)}, curate.Doubtful},
		{raised, script{odds: always(0.1)}, curate.Compatible},
		{raised, script{odds: always(0), err: llm.ErrNoAnswer}, curate.Doubtful},
		{unrelated, script{odds: always(0.95)}, curate.Doubtful},
		{unrelated, script{odds: always(0.5)}, curate.Compatible},
		{limit, script{odds: always(1)}, curate.Same},
	} {
		got, err := New(&c.model, fitForAll).Judge(t.Context(), curate.Statement{Text: limit, Type: memory.Fact},
			curate.Statement{Text: c.later, Type: memory.Fact})
		if err != nil || got.Finding != c.want || got.Sure != (c.want == curate.Updates) {
			t.Errorf("%q at %v: got %+v, %v", c.later, c.model.odds(""), got, err)
		}
	}
}

func TestASummaryHasOnlyWholeSupportedSentencesThatFit(t *testing.T) {
	const want = "The rent is 950. The lease ends in May."
	digest := curate.Digest{
		Previous:   "The lease ends in May.",
		Statements: []curate.Statement{{Text: "My rent went up to 950"}}, Tokens: recall.Tokens(want),
	}
	for reply, want := range map[string]string{
		"The rent is 950. It is paid to Mr Osei. The lease ends in May. The rent went up.": want,
		"The rent is 950.\nThe lease ends in":                                              "The rent is 950.",
		"I cannot help with that.":                                                         "My rent went up to 950",
	} {
		if got, err := New(&script{reply: reply}, fitForAll).Summarise(t.Context(), digest); err != nil || !strings.HasSuffix(got, want) {
			t.Errorf("%q gave %q, %v", reply, got, err)
		}
	}
}

func TestTheSelfTestSetsThresholdsToTheModel(t *testing.T) {
	pairs, err := eval.CalibrationPairs()
	if err != nil {
		t.Fatal(err)
	}
	// It holds everything to be out of date, but more firmly where it is right.
	eager := &script{odds: func(question string) float64 {
		for _, p := range pairs {
			if p.Update && strings.Contains(question, p.Earlier.Text+"\nSecond: "+p.Later.Text) {
				return 0.875
			}
		}
		return 0.75
	}}
	if fit, err := SelfTest(t.Context(), eager); err != nil ||
		fit != (Fitness{Judges: true, CalmUpTo: 0.75, DoubtAbove: 0.75, SureAbove: 0.75}) {
		t.Errorf("got %#v, %v", fit, err)
	}
	if fit, err := SelfTest(t.Context(), &script{odds: always(1)}); err != nil || fit.Any() {
		t.Errorf("one answer to all passed: %#v, %v", fit, err)
	}
	broken := errors.New("broken")
	if _, err := SelfTest(t.Context(), &script{odds: always(1), err: broken}); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestATinyRealModelIsNotTrustedToJudge(t *testing.T) {
	chat, err := llm.LoadChat(llmtest.Chat(t))
	if err != nil {
		t.Fatal(err)
	}
	defer chat.Close()
	if fit, err := SelfTest(t.Context(), chat); err != nil || fit.Judges || fit.SureAbove <= fit.CalmUpTo {
		t.Errorf("got %#v, %v", fit, err)
	}
}

func TestAModelThatNotesEverythingWritesNoLessons(t *testing.T) {
	const lesson = "- Thumbnails were sideways because `resize` dropped the EXIF orientation.\n"
	for reply, want := range map[string]bool{
		lesson: true,
		"- The bug was that `resize` dropped the EXIF orientation.":   false,
		lesson + "- Renamed `tmpDir` to `scratchDir` in `export.go`.": false,
	} {
		if fit, err := SelfTest(t.Context(), &script{reply: reply, odds: always(1)}); err != nil || fit.Lessons != want {
			t.Errorf("%q: got %#v, %v", reply, fit, err)
		}
	}
}

func TestALessonIsAskedForOnlyOfAModelThatCanWriteOne(t *testing.T) {
	const report = "The cache key left out the locale, so pages were served in the wrong language after a switch, " +
		"and it now includes the locale."
	passage := curate.Passage{Turns: []curate.Turn{
		{Role: memory.User, Text: "why is the shop in French?"},
		{Role: memory.Assistant, Work: true, Text: "Changed: cache.go"},
		{Role: memory.Assistant, Text: "Used `strings.Builder` in `renderPage` instead of plain concatenation, " +
			"so that the long pages of the catalogue are built without copying.\n\n" + report},
	}}
	for _, lessons := range []bool{true, false} {
		model := &script{reply: "None"}
		if _, err := New(model, Fitness{Lessons: lessons, Facts: true}).Extract(t.Context(), passage); err != nil ||
			(len(model.asked) == 1) != lessons {
			t.Errorf("fit for lessons %v: asked %q, %v", lessons, model.asked, err)
		}
	}
}
