//go:build unix

package e2e

import (
	"os"
	"testing"
)

// In testdata/old-rules the old rules drew three memories, one of which replaced the user's "I live in Ghent".
func TestTidyingAfterAnUpgrade(t *testing.T) {
	m := newMachine(t)
	must(t, os.CopyFS(m.vault, os.DirFS("testdata/old-rules")))
	listed := func() string { return m.json("list").Get("memories.#.text").Raw }
	before := listed()
	contains(t, m.run("status").stdout, "drew 3 memories", "`cairn curator tidy`", "For example:")
	contains(t, m.run("curator", "tidy", "--dry-run").stdout, "Would archive 3 memories", "I live in Ghent")
	equal(t, "after a dry run", listed(), before)

	contains(t, m.run("curator", "tidy").stdout, "Archived 3 memories", "tidy --undo")
	equal(t, "tidied", listed(), `["I live in Ghent"]`)
	contains(t, m.run("curator", "tidy", "--undo").stdout, "Brought back 3 memories")
	equal(t, "undone", listed(), before)

	m.json("curator", "tidy", "--decline")
	lacks(t, m.run("status").stdout, "tidy")
}

func TestForgetNamesWhatWasReplaced(t *testing.T) {
	m := newMachine(t)
	old := m.json("remember", "Rent is 900").Get("id").String()
	later := m.json("remember", "Rent is 950", "--replaces", old).Get("id").String()
	contains(t, m.run("forget", later).stdout, "Rent is 900", "cairn restore "+old[len(old)-8:])
}

func TestOnlyAClientThatWritesGetsTheSkill(t *testing.T) {
	m := newMachine(t)
	lacks(t, m.json("connect", "cursor", "--read-only").Raw, "SKILL.md")
	lacks(t, m.json("connect", "codex", "--no-skill").Raw, "SKILL.md")
	contains(t, m.run("connect", "claude-code", "--dry-run").stdout, "SKILL.md", "+name: cairn-lessons")
	m.json("connect", "claude-code")
	contains(t, m.read(".claude/skills/cairn-lessons/SKILL.md"), "a month later")
}
