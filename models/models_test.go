package models

import (
	"regexp"
	"strings"
	"testing"
)

func TestEveryEntryIsPinnedAndDescribed(t *testing.T) {
	commit, digest := regexp.MustCompile(`^[0-9a-f]{40}$`), regexp.MustCompile(`^[0-9a-f]{64}$`)
	for _, m := range All() {
		if m.Title == "" || m.Licence == "" || m.MemoryBytes == 0 || m.DownloadBytes() == 0 || !commit.MatchString(m.Revision) {
			t.Errorf("%s is incomplete: %+v", m.Name, m)
		}
		for _, file := range append(m.Files, m.GGUF) {
			if file.Size <= 0 || !digest.MatchString(file.SHA256) {
				t.Errorf("%s: %s is not pinned", m.Name, file.Name)
			}
		}
	}
}

func TestCallersCannotChangeTheCatalogue(t *testing.T) {
	DefaultEmbedder().Files[0].SHA256 = ""
	if DefaultEmbedder().Files[0].SHA256 == "" {
		t.Error("the change reached the catalogue")
	}
}

func TestEachEntryIsFoundByNameAndHasItsOwnFile(t *testing.T) {
	files := map[string]bool{}
	for _, m := range All() {
		if found, ok := Find(strings.ToUpper(m.Name)); !ok || found.Repo != m.Repo || files[m.GGUF.Name] {
			t.Errorf("%s: found %q, or its file is shared", m.Name, found.Repo)
		}
		files[m.GGUF.Name] = true
	}
	if _, ok := Find("absent"); ok {
		t.Error("found a model that is not there")
	}
	if m := DefaultChat(); m.Kind != Chat || m.Bits != 4 {
		t.Errorf("the default chat model is %+v", m)
	}
}
