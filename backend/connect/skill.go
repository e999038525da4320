package connect

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"cairn/backend/home"
)

const (
	skillName = "cairn-lessons"
	stampLead = "<!-- Written by `cairn connect`, which leaves this file alone once you edit it."
)

//go:embed skill.md
var skillBody string

// stamped ends a text with its digest, by which any release tells an untouched copy from an edited one.
func stamped(body string) string {
	digest := sha256.Sum256([]byte(body))
	return fmt.Sprintf("%s\n%s %x -->\n", body, stampLead, digest[:6])
}

func withUnixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func untouched(text string) bool {
	text = withUnixLines(text)
	body, _, found := strings.Cut(text, "\n"+stampLead)
	return found && stamped(body) == text
}

// skillPath is "" for a client with no folder for skills.
func (p profile) skillPath(env Env) string {
	if p.skills == nil || p.skills(env) == "" {
		return ""
	}
	return filepath.Join(p.skills(env), skillName, "SKILL.md")
}

// installSkill reports trouble as a note, because the tools work without the skill.
func (p profile) installSkill(env Env, opts Options) plan {
	path := p.skillPath(env)
	if path == "" || !opts.Skill {
		return plan{}
	}
	file, err := readSnapshot(path)
	text := stamped(withUnixLines(skillBody))
	change := Change{Path: path, Action: Created, Diff: diff(file.text, text)}
	switch {
	case err != nil:
		return skillTrouble(err)
	case withUnixLines(file.text) == text:
		return plan{Change: Change{Path: path, Action: Unchanged}}
	case file.exists && !untouched(file.text):
		return plan{notes: []string{"You have edited " + path + ", so Cairn left it alone. Delete it and connect again to get Cairn's own."}}
	case file.exists:
		change.Action = Updated
	}
	if err = file.checkWritable(); err == nil && !opts.DryRun {
		if err = os.MkdirAll(filepath.Dir(file.realPath), 0o700); err == nil {
			err = home.WriteFile(file.realPath, []byte(text), file.mode)
		}
	}
	if err != nil {
		return skillTrouble(err)
	}
	return plan{Change: change}
}

func skillTrouble(err error) plan {
	return plan{notes: []string{"The tools are set up, but the skill that has lessons saved is not. " + err.Error()}}
}

func (p profile) removeSkill(env Env, dryRun bool) plan {
	path := p.skillPath(env)
	if path == "" || !exists(path) {
		return plan{}
	}
	if other := p.skillSharer(env); other != "" {
		return plan{notes: []string{fmt.Sprintf("%s stays, because %s uses it too.", path, other)}}
	}
	file, err := readSnapshot(path)
	if err == nil && !untouched(file.text) {
		return plan{notes: []string{"You have edited " + path + ", so Cairn left it there."}}
	}
	if err == nil && !dryRun {
		err = os.Remove(path)
		_ = os.Remove(filepath.Dir(path)) // it stays if the user has put more in it
	}
	if err != nil {
		return plan{notes: []string{fmt.Sprintf("Delete %s yourself. %v", path, err)}}
	}
	return plan{Change: Change{Path: path, Action: Removed, Diff: diff(file.text, "")}}
}

// skillSharer names another connected client whose skill is the same file.
func (p profile) skillSharer(env Env) string {
	for _, other := range catalog() {
		if other.id == p.id || other.skillPath(env) != p.skillPath(env) {
			continue
		}
		if setup, _ := other.client().Configured(env); len(setup.Launches) > 0 {
			return other.title
		}
	}
	return ""
}
