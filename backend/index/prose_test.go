package index

import (
	"strings"
	"testing"
)

func TestProseKeepsWordsNumbersAndSentences(t *testing.T) {
	for passage, want := range map[string]string{
		"## Fix\n\n- **Call** `repo.Open()` first, isn't it?": "Fix Call repo Open first, isn't it?",
		"Changed: cmd/cli/hooks_test.go":                      "Changed: cmd cli hooks test go",
		"It costs $38,400.50 at 9:30. Use C++ → Go.":          "It costs $38,400.50 at 9:30. Use C++ Go.",
		"| a | b |\n|---|---|":                                "a b",
		"我对花生过敏。":                                             "我对花生过敏。",
		"---":                                                 "---",
	} {
		if got := strings.Join(strings.Fields(Prose(passage)), " "); got != want {
			t.Errorf("%q: got %q, want %q", passage, got, want)
		}
	}
}
