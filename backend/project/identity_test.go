package project

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"cairn/backend/memory"
	"cairn/backend/project/projecttest"
)

// A register keeps what Locate finds, as the service does.
type register []memory.Project

func (r *register) see(folder string) string {
	at := Locate(folder, *r)
	if at.Project == nil {
		return ""
	}
	p := *at.Project
	*r = append(slices.DeleteFunc(*r, func(known memory.Project) bool { return known.Label == p.Label }), p)
	return p.Label
}

func TestAProjectIsKnownByMoreThanItsPath(t *testing.T) {
	top, known := projecttest.Folder(t), register{}
	shop := projecttest.Repository(t, top, "shop")
	projecttest.Git(t, shop, "remote", "add", "origin", "git@example.org:Ada/shop.git")
	want := func(what, folder, label string) {
		t.Helper()
		if got := known.see(folder); got != label {
			t.Errorf("%s is in %q, want %q", what, got, label)
		}
	}
	want("its top", shop, shop)
	want("a folder that is gone from it", filepath.Join(shop, "old", "src"), shop)
	want("a folder in no repository", top, "")

	for _, name := range []string{"seen", "shop-unseen"} {
		projecttest.Git(t, shop, "worktree", "add", "../"+name)
	}
	want("a worktree", filepath.Join(top, "seen"), shop)
	for _, name := range []string{"seen", "shop-unseen"} {
		projecttest.Git(t, shop, "worktree", "remove", "../"+name)
		want("a removed worktree", filepath.Join(top, name), shop)
	}

	projecttest.Git(t, top, "clone", "shop", "clone")
	projecttest.Git(t, filepath.Join(top, "clone"), "remote", "set-url", "origin", "https://ada:word@example.org/ada/shop")
	want("a clone", filepath.Join(top, "clone"), shop)
	if p := known[0]; p.Root != shop || p.Remote != "example.org/ada/shop" {
		t.Errorf("after a clone it is %+v", p)
	}

	blog := projecttest.Repository(t, top, "blog")
	want("another repository", blog, blog)
	journal := projecttest.Rename(t, blog, "journal")
	want("a new repository at an old path", projecttest.Repository(t, top, "blog"), blog+" (2)")
	want("a renamed one", journal, blog)
}

func TestRulesStayWithARepositoryWhenAnotherTakesItsPlace(t *testing.T) {
	top, known := projecttest.Folder(t), register{}
	old := projecttest.Repository(t, top, "blog")
	known.see(old)
	rules, before := []memory.Rule{{Project: old}}, time.Now().Add(-time.Minute)
	journal := projecttest.Rename(t, old, "journal")
	known.see(projecttest.Repository(t, top, "blog"))
	if at := Locate(journal, known); at.MovedFrom != old || at.Rule(rules) == nil {
		t.Errorf("before its move is recorded, it came from %q and has the rule %v", at.MovedFrom, at.Rule(rules))
	}

	known.see(journal)
	rules = []memory.Rule{{Project: filepath.Join(journal, "drafts")}}
	drafts := Locate(filepath.Join(old, "drafts"), known)
	if then := drafts.AsOf(before, known); then.Project.Label != old || then.Rule(rules) == nil {
		t.Errorf("what was said before the move is in %q, with the rule %v", then.Project.Label, then.Rule(rules))
	}
	if now := drafts.AsOf(time.Now().Add(time.Minute), known); now.Project.Label == old || now.Rule(rules) != nil {
		t.Errorf("what is said there now is in %q, with the rule %v", now.Project.Label, now.Rule(rules))
	}
}

func TestFoldersOfOneRepositoryHaveTheirOwnRulesInEveryWorktree(t *testing.T) {
	top := projecttest.Folder(t)
	mono := projecttest.Repository(t, top, "mono")
	projecttest.Git(t, mono, "worktree", "add", "../fix")
	rules := []memory.Rule{{Project: mono, BlockID: "all"}, {Project: filepath.Join(mono, "web"), BlockID: "web"}}
	for folder, want := range map[string]memory.ID{
		"mono": "all", "mono/web/src": "web",
		"mono/website": "all", "fix": "all", "fix/web": "web",
	} {
		if rule := Locate(filepath.Join(top, folder), nil).Rule(rules); rule == nil || rule.BlockID != want {
			t.Errorf("%s has the rule %v, want %q", folder, rule, want)
		}
	}
	if branch := Locate(filepath.Join(top, "fix"), nil).Branch(); branch != "fix" {
		t.Errorf("the worktree is on %q", branch)
	}
}
