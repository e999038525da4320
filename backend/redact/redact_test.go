package redact_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"cairn/backend/redact"
)

func TestTextNamesWhatItRemoved(t *testing.T) {
	text := expand("id AKIA‹B16›, password: hunter2!x, mail ana@example.com, token ghp_‹a36›.", seeded(1))

	got, findings := redact.Text(text, everything)

	want := "id [redacted:aws-access-token], password: [redacted:password], mail [redacted:email], token [redacted:github-pat]."
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	wantFindings := []redact.Finding{{Kind: "aws-access-token"}, {Kind: "password"}, {Kind: "github-pat"}, {Kind: "email", Personal: true}}
	if !slices.Equal(findings, wantFindings) {
		t.Errorf("findings = %v, want %v", findings, wantFindings)
	}
}

func TestPersonalDataStaysUnlessAskedFor(t *testing.T) {
	for _, c := range loadCases(t, 1, "personal") {
		_, findings := redact.Text(c.text, redact.Options{})
		if slices.ContainsFunc(findings, func(f redact.Finding) bool { return f.Kind != "password" }) {
			t.Errorf("%s: found %v", c.line, findings)
		}
	}
}

func TestField(t *testing.T) {
	for _, tc := range []struct{ key, value, want string }{
		{"password", "hunter2!x", "[redacted:password]"},
		{"password", "swordfish", "[redacted:password]"},
		{"DB Password", `two"quotes'1`, "[redacted:password]"},
		{"密码", "abc12345", "[redacted:password]"},
		{"apiKey", "‹a32›", "[redacted:secret]"},
		{"token", "ghp_‹a36›", "[redacted:github-pat]"},
		{"password", "x9 ghp_‹a36› y7", "[redacted:password]"},
		{"note", "use ghp_‹a36› today", "use [redacted:github-pat] today"},
		{"Authorization", "Basic ‹a22›==", "Basic [redacted:authorization]"},
		{"phone", "4155550132", "[redacted:phone]"},
		{"password", "${DB_PASSWORD}", "${DB_PASSWORD}"},
		{"password", "", ""},
		{"password_hint", "first pet", "first pet"},
		{"key", "user_id", "user_id"},
		{"", "amber", "amber"},
	} {
		got, findings := redact.Field(tc.key, expand(tc.value, seeded(1)), everything)
		if got != tc.want || len(findings) != strings.Count(tc.want, "[redacted:") {
			t.Errorf("Field(%q, %q) = %q, %v; want %q", tc.key, tc.value, got, findings, tc.want)
		}
		if again, more := redact.Field(tc.key, got, everything); again != got || more != nil {
			t.Errorf("Field(%q, %q) changed it again to %q", tc.key, got, again)
		}
	}
}

func TestCleanTextCostsNoAllocation(t *testing.T) {
	text := "The key point: token = lexer.next() failed on 2024-03-14 in src/app/handlers/session.go, password: string"
	if n := testing.AllocsPerRun(20, func() { redact.Text(text, everything) }); n != 0 {
		t.Errorf("%v allocations, want 0", n)
	}
}

func TestConcurrentCallsAgree(t *testing.T) {
	cases := loadCases(t, 2, "secrets", "personal")
	outputs := make([][]string, 4)
	var wg sync.WaitGroup
	for i := range outputs {
		wg.Go(func() {
			for _, c := range cases {
				output, _ := redact.Text(c.text, everything)
				outputs[i] = append(outputs[i], output)
			}
		})
	}
	wg.Wait()
	for _, other := range outputs[1:] {
		if !slices.Equal(other, outputs[0]) {
			t.Error("two goroutines redacted the same texts differently")
		}
	}
}

func TestSecretAfterHostileTextIsFound(t *testing.T) {
	key := expand("ghp_‹a36›", seeded(1))
	for _, unit := range hostileUnits {
		text := repeatTo(expand(unit, seeded(1)), 64<<10) + "\n" + key + " password: hunter2!x"
		if got, _ := redact.Text(text, everything); strings.Contains(got, key) || strings.Contains(got, "hunter2") {
			t.Errorf("a secret survived after many of %q", unit)
		}
	}
}
