package modelled_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"cairn/backend/curate/modelled"
)

func TestSelfTestPassesOnlyWhenEveryAnswerIsRight(t *testing.T) {
	finding := func(name string) string { return strings.Replace(updates, "updates", name, 1) }
	walnuts := strings.NewReplacer("I moved to Ghent yesterday", "I am allergic to walnuts", "moved to Ghent on 2022-06-09", "am allergic to walnuts").Replace(moved)
	right := []string{finding("compatible"), updates, finding("compatible"), updates, finding("same"), walnuts, nothing}
	if passed, detail, err := modelled.SelfTest(t.Context(), modelled.New(saying(right...))); !passed {
		t.Fatalf("right answers failed: %s, %v", detail, err)
	}
	for i, wrong := range []string{updates, finding("compatible"), "{", finding("doubtful"), finding("ends"), moved, walnuts} {
		replies := slices.Clone(right)
		replies[i] = wrong
		if passed, detail, err := modelled.SelfTest(t.Context(), modelled.New(saying(replies...))); passed || detail == "" || err != nil {
			t.Errorf("wrong answer %d: got %v, %q, %v", i, passed, detail, err)
		}
	}
}

func TestSelfTestTellsAnOutageFromAFailure(t *testing.T) {
	model := &script{replies: []string{""}, err: errors.New("unreachable")}
	if passed, _, err := modelled.SelfTest(t.Context(), modelled.New(model)); passed || !errors.Is(err, model.err) {
		t.Errorf("got %v, %v", passed, err)
	}
}
