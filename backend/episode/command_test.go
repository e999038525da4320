package episode_test

import (
	"slices"
	"strings"
	"testing"

	"cairn/backend/episode"
	"cairn/backend/redact"
)

func lines(c episode.Command) string {
	var all []string
	for _, step := range c.Steps() {
		all = append(all, step.String())
	}
	return strings.Join(all, "\n")
}

func TestCommands(t *testing.T) {
	const ran, failed = episode.Ran, episode.Failed
	for name, c := range map[string]struct {
		verb               episode.Verb
		line, output, want string
	}{
		"no output is kept": {ran, "make", "built 12 files", "Ran: make"},
		"nothing":           {ran, " ", "", ""},
		"several lines":     {ran, "make \\\n  all\nmake test # then look", "", "Ran: make all; make test"},
		"compiler": {
			failed, "go build", "Exit code 1\n# kiln\n\x1b[31mkiln.go:3:2: undefined: cone\x1b[0m\n\tcone := errorOf(x)\n",
			"Failed: go build → kiln.go:3:2: undefined: cone",
		},
		"failures come before logs, and passes not at all": {
			failed, "go test -v", "=== RUN TestError\n    a_test.go:4: lit\n--- PASS: TestError\n" +
				"    a_test.go:9: got 5, want 6\n--- FAIL: TestCone\nFAIL",
			"Failed: go test -v → a_test.go:9: got 5, want 6 ¦ --- FAIL: TestCone ¦ a_test.go:4: lit",
		},
		"last line":            {failed, "fire", "warming\ntoo cold\n---\n", "Failed: fire → too cold"},
		"status lost in pipe":  {ran, "make | tail", "make: *** [all] Error 2", "Failed: make | tail → make: *** [all] Error 2"},
		"the user's":           {episode.UserRan, "git push", "fatal: no remote", "Failed for the user: git push → fatal: no remote"},
		"a log that was shown": {ran, "git -C kiln show", "panic: old news", "Ran: git -C kiln show"},
		"shown files":          {failed, "cat a b", "error: in a\ncat: b: No such file", "Failed: cat a b → cat: b: No such file"},
		"shown, then failed":   {failed, "cat a && false", "a line of a", "Failed: cat a && false"},

		"commit": {
			ran, "git commit -m \"$(cat <<'EOF'\nFire hotter\n\nCone 6 was raw.\n\nChange-Id: I4f2a\n" +
				"Co-Authored-By: A <a@example.org>\nEOF\n)\"", "[main 1a2b3c4] Fire hotter",
			"Ran: git commit -m …\nCommitted: 1a2b3c4 Fire hotter — Cone 6 was raw.",
		},
		"commit, failed push": {
			failed, "git commit -am Glaze && git push", "[main 1a2b3c4] Glaze\nfatal: no remote",
			"Failed: git commit -am … && git push → fatal: no remote\nCommitted: 1a2b3c4 Glaze",
		},
		"declined commit": {episode.Declined, "git commit -m Glaze", "", "Declined by the user: git commit -m …"},
		"pull request": {
			ran, `gh pr create --title Glaze --body "It ran."`, "https://example.org/kiln/pull/7",
			"Ran: gh pr create --title … --body …\nOpened pull request: https://example.org/kiln/pull/7 Glaze — It ran.",
		},

		"here-document":        {ran, "cat > 'a b.txt' <<EOF\nash\nEOF", "", "Ran: cat >'a b.txt' <<<…\nChanged: a b.txt"},
		"quoted here-document": {ran, "post \"$(cat <<EOF\nash\nclay\nEOF\n)\"", "", `Ran: post "$(cat <<<…)"`},
		"echo":                 {ran, "echo ash >> a.txt", "", "Ran: echo … >>a.txt\nChanged: a.txt"},
		"echo to show":         {ran, "echo ash > /dev/stderr", "", "Ran: echo ash >/dev/stderr"},
		"failed write":         {failed, "echo ash > $D/a", "", "Failed: echo … >$D/a"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := lines(episode.Command{Line: c.line, Verb: c.verb, Output: c.output}); got != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestNoFileContentIsKept(t *testing.T) {
	filler := strings.Repeat("x = 1; ", 30)
	for _, line := range []string{
		"printf '%s\\n' CONTENT 1> a", "echo CONTENT &> a", "echo CONTENT >| a", "echo CONTENT | sudo tee -a a", "tee a <<< CONTENT",
		"{ echo one; echo CONTENT; } > a", "echo CONTENT | base64 -d > a", "echo CONTENT | sort | tee a", "x=$(cat <<EOF\nCONTENT\nEOF\n)",
		"git apply <<'EOF'\n+CONTENT\nEOF", "python3 - <<EOF\nCONTENT\nEOF", "cat > a <<EOF\nCONTENT", "ssh kiln 'cat > a <<EOF\nCONTENT\nEOF'",
		"sh -c \"cat > $HOME/a <<EOF\nCONTENT\nEOF\"", `python -c "` + filler + `CONTENT"`, "sed -i '3i " + filler + "CONTENT' a",
		"Set-Content -Path a -Value 'CONTENT'", "@'\nCONTENT\n'@ | Set-Content a", `"CONTENT" | Out-File a`, "if ($x) {\nCONTENT }",
	} {
		if got := lines(episode.Command{Line: line, Verb: episode.Ran}); got == "" || strings.Contains(got, "CONTENT") {
			t.Errorf("%q gave %q", line, got)
		}
	}
}

// stored is what the service makes of a step.
func stored(c episode.Command) string {
	text, _ := redact.DropElements(lines(c) + "\nRan: next")
	text, _ = redact.Text(text, redact.Options{})
	return text
}

func TestNoCutLeavesPartOfASecret(t *testing.T) {
	for _, secret := range []string{
		`--password "walrus mango tundra"`, "<private>walrus mango tundra</private>", "<private>walrus mango", "&& echo walrus99 | sudo -S ls",
		"--password walrus", "PGPASSWORD=walrus", "<private>\nerror: walrus\n</private>",
	} {
		for padding := range 330 {
			text := "fire " + strings.Repeat("a ", padding) + secret
			for _, c := range []episode.Command{
				{Line: text, Verb: episode.Failed, Output: "error: cold"},
				{Line: "fire", Why: text, Verb: episode.Ran},
				{Line: "fire", Verb: episode.Failed, Output: "error: " + text},
				{Line: "git commit -m '" + text + "'", Verb: episode.Ran},
			} {
				if got := stored(c); strings.Contains(got, "walrus") || !strings.HasSuffix(got, "\nRan: next") {
					t.Fatalf("%+v gave %q", c, got)
				}
			}
		}
	}
}

func TestLinesReadBack(t *testing.T) {
	want := []episode.Step{
		{Verb: episode.Failed, Text: "make: all", Why: "Build", Errors: "one" + episode.Between + "two"},
		{Verb: episode.Declined, Text: "rm -r a"},
		{Verb: episode.Committed, Text: "a → b  # c"},
	}
	var text strings.Builder
	for _, step := range want {
		if text.WriteString(step.String() + "\n"); episode.VerbOf(step.String()) != step.Verb {
			t.Errorf("got verb %q of %q", episode.VerbOf(step.String()), step)
		}
	}
	if got := slices.Collect(episode.Steps(text.String())); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
