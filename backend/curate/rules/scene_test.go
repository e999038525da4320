package rules_test

import (
	"slices"
	"testing"
)

func TestTheSameSentenceIsAFactOnlyInEarnest(t *testing.T) {
	for _, tc := range [][3]string{
		{"I own a sailing boat", "any plans for the summer?", "let's play a game, you be the pirate"},
		{"Tengo dos hermanos", "hola", "quiz me in spanish"},
		{"Morag works at Larkmoor", "who should I ask about my boat?", "help with my novel"},
	} {
		if got := checkedTexts(t, []string{tc[1], "Go on.", tc[0]}); !slices.Equal(got, tc[:1]) {
			t.Errorf("after %q: got %q, want %q", tc[1], got, tc[0])
		}
		if got := checkedTexts(t, []string{tc[2], "Go on.", tc[0]}); len(got) > 0 {
			t.Errorf("after %q: got %q", tc[2], got)
		}
	}
}

func TestABareAnswerIsKeptWithItsQuestion(t *testing.T) {
	if got := checkedTexts(t, []string{"how much tax?", "That depends. Where do you live?", "Portugal"}); !slices.Equal(got, []string{"Where do you live? Portugal"}) {
		t.Errorf("got %q", got)
	}
	for _, turns := range [][]string{{"hello", "Where do you live?", "why"}, {"it broke", "Any errors?", "a long one"}} {
		if got := checkedTexts(t, turns); len(got) > 0 {
			t.Errorf("%q: got %q", turns, got)
		}
	}
}

func TestAPronounStandsOnlyForSomeoneWhoFits(t *testing.T) {
	if got := checkedTexts(t, []string{"find a hotel for my wife", "Where?", "anywhere. she uses a wheelchair"}); !slices.Equal(got, []string{"My wife uses a wheelchair"}) {
		t.Errorf("got %q", got)
	}
	if got := checkedTexts(t, []string{"find a hotel for my wife", "Where?", "anywhere. he uses a wheelchair"}); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}
