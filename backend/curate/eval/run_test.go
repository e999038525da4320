package eval

import (
	"context"
	"errors"
	"slices"
	"testing"

	"cairn/backend/curate"
)

// scripted answers each pair by its label, and each conversation with the given texts.
func scripted(s set, byLabel map[string]curate.Finding, texts func(conversation) []string) Subject {
	return Subject{
		Judge: func(_ context.Context, earlier, later curate.Statement) (curate.Verdict, error) {
			i := slices.IndexFunc(s.pairs, func(p pair) bool { return p.earlier.Text == earlier.Text && p.later.Text == later.Text })
			return curate.Verdict{Finding: byLabel[s.pairs[i].label], Sure: true}, nil
		},
		Extract: func(_ context.Context, passage curate.Passage) ([]curate.Candidate, error) {
			i := slices.IndexFunc(s.conversations, func(c conversation) bool { return c.passage.Turns[0] == passage.Turns[0] })
			var memories []curate.Candidate
			for _, text := range texts(s.conversations[i]) {
				memories = append(memories, curate.Candidate{Text: text})
			}
			return memories, nil
		},
	}
}

var truth = map[string]curate.Finding{labelUpdate: curate.Updates, labelCompatible: curate.Compatible, labelSame: curate.Same}

func always(f curate.Finding) map[string]curate.Finding {
	return map[string]curate.Finding{labelUpdate: f, labelCompatible: f, labelSame: f}
}

func wordings(claims []claim) []string {
	var texts []string
	for _, c := range claims {
		texts = append(texts, c.wording)
	}
	return texts
}

func everyFact(c conversation) []string { return wordings(c.facts) }

func mustRun(t *testing.T, subject Subject, half Half) Score {
	t.Helper()
	score, err := Run(t.Context(), subject, Options{Half: half})
	if err != nil {
		t.Fatal(err)
	}
	return score
}

func TestAPerfectSubjectMeetsEveryTarget(t *testing.T) {
	for _, half := range halves {
		score := mustRun(t, scripted(mustLoad(t, half), truth, everyFact), half)
		if len(score.Misses) != 0 || score.Pairs != 120 || score.Conversations != 24 {
			t.Errorf("%s: %+v", half, score)
		}
		for _, f := range score.Figures(true) {
			if !f.Met || f.Of == 0 {
				t.Errorf("%s: %+v", half, f)
			}
		}
	}
}

func TestEachFindingIsCounted(t *testing.T) {
	// Retired, flagged, caught, superseded, merged, and the number of misses.
	for finding, want := range map[curate.Finding][6]int{
		curate.Compatible: {0, 0, 0, 0, 0, 66},
		curate.Same:       {54, 0, 0, 0, 18, 102},
		curate.Extends:    {54, 0, 0, 0, 18, 102},
		curate.Updates:    {54, 0, 48, 48, 0, 72},
		curate.Ends:       {54, 0, 48, 48, 0, 72},
		curate.Doubtful:   {0, 54, 48, 0, 0, 120},
	} {
		s := mustRun(t, scripted(mustLoad(t, Tuning), always(finding), everyFact), Tuning)
		got := [6]int{
			s.WronglyRetired.Count, s.CompatibleFlagged.Count, s.UpdatesCaught.Count,
			s.UpdatesSuperseded.Count, s.ParaphrasesMerged.Count, len(s.Misses),
		}
		if got != want {
			t.Errorf("always %s: got %v, want %v", finding, got, want)
		}
	}
}

func TestOnlyASureVerdictRetiresAndMisleadingPairsCount(t *testing.T) {
	for _, sure := range []bool{false, true} {
		subject := scripted(mustLoad(t, Tuning), nil, everyFact)
		subject.Judge = func(context.Context, curate.Statement, curate.Statement) (curate.Verdict, error) {
			return curate.Verdict{Finding: curate.Updates, Sure: sure}, nil
		}
		s, err := Run(t.Context(), subject, Options{Half: Tuning, Misleading: true})
		got, want := [4]int{s.WronglyRetired.Count, s.WronglyRetired.Of, s.CompatibleFlagged.Count, s.MisleadingFlagged.Count}, [4]int{0, 161, 54, 107}
		if sure {
			want = [4]int{161, 161, 0, 0}
		}
		if err != nil || got != want || s.UpdatesCaught.Count != 48 {
			t.Errorf("sure %v: got %v, %v; want %v", sure, got, err, want)
		}
	}
}

func TestJunkCountsAndMarginalStatementsDoNot(t *testing.T) {
	s := mustLoad(t, Tuning)
	junk := mustRun(t, scripted(s, truth, func(c conversation) []string { return c.junk }), Tuning)
	if junk.Junk.Rate != 1 || junk.FactsFound.Count != 0 || len(junk.Misses) != junk.Junk.Count+junk.FactsFound.Of {
		t.Errorf("only junk: junk %+v, found %+v, %d misses", junk.Junk, junk.FactsFound, len(junk.Misses))
	}
	marginal := mustRun(t, scripted(s, truth, func(c conversation) []string { return wordings(c.marginal) }), Tuning)
	if marginal.Junk.Count != 0 || marginal.Junk.Of == 0 || marginal.FactsFound.Count != 0 {
		t.Errorf("only marginal statements: junk %+v, found %+v", marginal.Junk, marginal.FactsFound)
	}
}

func TestFailedCallsStayInTheTotals(t *testing.T) {
	subject := scripted(mustLoad(t, Tuning), always("delete"), everyFact)
	extract := subject.Extract
	subject.Extract = func(ctx context.Context, passage curate.Passage) ([]curate.Candidate, error) {
		memories, _ := extract(ctx, passage)
		return memories, errors.New("invalid JSON")
	}
	s := mustRun(t, subject, Tuning)
	if s.Errors != (Ratio{Count: 144, Of: 144, Rate: 1}) || s.UpdatesCaught != (Ratio{Of: 48}) || s.FactsFound.Count != 0 {
		t.Errorf("errors %+v, caught %+v, found %+v", s.Errors, s.UpdatesCaught, s.FactsFound)
	}
}

func TestTargetsAreInclusiveAndHigherForACapableModel(t *testing.T) {
	s := Score{
		WronglyRetired: Ratio{Rate: 0.02}, CompatibleFlagged: Ratio{Rate: 0.1},
		UpdatesCaught: Ratio{Rate: 0.7}, FactsFound: Ratio{Rate: 0.7},
	}
	for capable, want := range map[bool][]string{
		false: {"True facts wrongly retired"},
		true:  {"True facts wrongly retired", "Real updates superseded or flagged", "Real updates superseded unaided", "Durable facts found"},
	} {
		var unmet []string
		for _, f := range s.Figures(capable) {
			if !f.Met {
				unmet = append(unmet, f.Name)
			}
			if f.Name == "Real updates superseded unaided" && f.HasTarget() != capable {
				t.Errorf("capable %v: %+v", capable, f)
			}
		}
		if !slices.Equal(unmet, want) {
			t.Errorf("capable %v: unmet %q, want %q", capable, unmet, want)
		}
	}
}

func TestALimitedRunReportsProgressAndStopsWhenAsked(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last [2]int
	options := Options{Half: Tuning, Limit: 10, Progress: func(done, total int) {
		last = [2]int{done, total}
		if done == 11 {
			cancel()
		}
	}}
	s, err := Run(ctx, scripted(mustLoad(t, Tuning), truth, everyFact), options)
	if !errors.Is(err, context.Canceled) || last != [2]int{11, 12} || s.Pairs != 10 || s.Conversations != 1 {
		t.Errorf("error %v, progress %v, %d pairs, %d conversations", err, last, s.Pairs, s.Conversations)
	}
}

func TestRunNeedsAHalfAndAWholeSubject(t *testing.T) {
	if _, err := Run(t.Context(), scripted(set{}, truth, everyFact), Options{}); err == nil {
		t.Error("ran with no half named")
	}
	if _, err := Run(t.Context(), Subject{}, Options{Half: Tuning}); err == nil {
		t.Error("ran with no subject")
	}
}
