package redact_test

import (
	"testing"

	"cairn/backend/redact"
)

func TestDropElementsRemoves(t *testing.T) {
	for text, want := range map[string]string{
		"a <private>b</private> c":                    "a  c",
		"a<PRIVATE reason=\"x\">b\nb</Private >c":     "ac",
		"a<private>b<private>b</private>b</private>c": "ac",
		"a<private>b</private>c<private>d</private>e": "ace",
		"a <private>b":                       "a [redacted:unclosed-private]",
		"a <private>b<private>b</private> b": "a [redacted:unclosed-private]", "<private>b": "",
		"<cairn-context block=\"work\">\nb\n</cairn-context>\nc":  "\nc",
		"a<cairn-context>b<private>b</cairn-context>b</private>c": "ac",
		"use `<private>` like so: <private>b</private>.":          "use `<private>` like so: .",
		"a `<private>b</private>` c":                              "a `` c",
		"`a`<private>`b`":                                         "`a`[redacted:unclosed-private]",
		"a<private>b ends at `</private>`, still b</private>c":    "ac",
		"a<private>b starts at `<private>`, still b</private>c":   "ac",
		"a <private note>b</private> c":                           "a  c",
		"京都<private>秘密</private>です":                               "京都です",
	} {
		if got, dropped := redact.DropElements(text); got != want || !dropped {
			t.Errorf("DropElements(%q) = %q, %v; want %q", text, got, dropped, want)
		}
	}
}

func TestDropElementsKeepsMentions(t *testing.T) {
	for _, text := range []string{
		"",
		"wrap it in `<private>` to hide it",
		"between `<private>` and `</private>` nothing is kept",
		`the "<private>" marker`,
		"text in <private> tags is dropped",
		"Javadoc hides <private> members, and so do we",
		"ssh -i <private key> host",
		"ssh -i <private-key> host",
		"fn sign(key: PKey<Private>) {}",
		"a stray </private> and a <private/>",
		"an unclosed <cairn-context> hides nothing",
		"x <private",
	} {
		if got, dropped := redact.DropElements(text); got != text || dropped {
			t.Errorf("DropElements(%q) = %q, %v; want it unchanged", text, got, dropped)
		}
	}
}
