package llm_test

import (
	"bytes"
	"os"
	"testing"

	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/models"
)

func TestAPublishedGGUFIsInstalledAsItIs(t *testing.T) {
	h := newHub(t)
	weights := chatHeader()
	h.files["Wren-Q4.gguf"] = weights
	h.model.Kind, h.model.Files, h.model.GGUF = models.Chat, []models.File{pinned("Wren-Q4.gguf", weights)}, pinned("wren.gguf", weights)
	check(t, h.store.Pull(t.Context(), h.model, func(p llm.Progress) {
		if p.Stage != llm.Downloading {
			t.Errorf("reported %+v", p)
		}
	}))
	if !bytes.Equal(must(os.ReadFile(h.store.Path(h.model))), weights) {
		t.Error("the installed file is not the published one")
	}
}

func TestRemoveLeavesOnlyTheLockAndSparesAPull(t *testing.T) {
	h := newHub(t)
	check(t, h.store.Remove(h.model))
	check(t, h.store.Pull(t.Context(), h.model, func(llm.Progress) {
		if err := h.store.Remove(h.model); memory.CodeOf(err) != memory.Unavailable {
			t.Errorf("during a pull: got %v, want Unavailable", err)
		}
	}))
	writeFile(t, h.store.Dir, "tiny.partial/config.json", []byte("{"))
	check(t, h.store.Remove(h.model))
	if left := must(os.ReadDir(h.store.Dir)); len(left) != 1 || left[0].Name() != "tiny.lock" {
		t.Errorf("left %v", left)
	}
}
