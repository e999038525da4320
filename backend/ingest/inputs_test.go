package ingest_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/backend/ingest"
	"cairn/backend/memory"
)

func TestRefusalsNameTheFileAndTheCause(t *testing.T) {
	crowd := map[string]string{}
	for n := range ingest.MaxZipEntries + 1 {
		crowd[fmt.Sprint(n, "/")] = ""
	}
	zeros := strings.Repeat("\n", 64<<20)
	for _, c := range []struct{ name, content, cause string }{
		{"odd.json", `{"widgets":[{"text":"secret"}]}`, "unknown shape"},
		{"odd.txt", `[1, 2, 3]`, "unknown shape"},
		{"events.jsonl", `{"type":"click","timestamp":1,"payload":{"text":"secret"}}`, "unknown shape"},
		{"broken.json", "{\n  \"secret\": oops\n}", "not valid JSON"},
		{"deep.json", `{"a":` + strings.Repeat("[", 1<<20), "nests deeper"},
		{"manifest.json", `{"data_files":[{"export_url":"secret"}]}`, "manifest"},
		{"numbers.csv", "id,kind\n1,fact\n", "no column of text"},
		{"main.go", "package secret", "source code"},
		{"photo", "\x89PNG\r\n\x1a\n\x00\x00\x00\x0d", "not text"},
		{"cut.zip", zipOf(t, map[string]string{"a.md": "secret"})[:40], "damaged"},
		{"bomb.zip", zipOf(t, map[string]string{"conversations.json": zeros}), "zip bomb"},
		{"bomb.jsonl.gz", gzipped(t, gzipped(t, "["+zeros)), "zip bomb"},
		{"layers.gz", gzipped(t, gzipped(t, gzipped(t, gzipped(t, "secret")))), "layers deep"},
		{"crowd.zip", zipOf(t, crowd), "more than 100000 files"},
	} {
		s := new(store)
		err := s.run(t.Context(), ingest.Options{}, file(t, c.name, c.content))
		if text := fmt.Sprint(err); memory.CodeOf(err) != memory.Invalid || !strings.Contains(text, c.name) || !strings.Contains(text, c.cause) ||
			strings.Contains(text, "secret") || len(s.said()) > 0 {
			t.Errorf("%s: got %v and %q", c.name, err, s.said())
		}
	}
}

func TestWhatEndsARun(t *testing.T) {
	s := new(store)
	if err := s.run(t.Context(), ingest.Options{}, "testdata/generic.jsonl", "testdata/missing"); memory.CodeOf(err) != memory.NotFound ||
		s.batches > 0 {
		t.Errorf("a missing input: got %v after %d batches", err, s.batches)
	}
	full := errors.New("the disk is full")
	if _, err := ingest.Run(t.Context(), []string{"testdata"}, sinkFunc(func(memory.Batch) error { return full }),
		ingest.Options{}); !errors.Is(err, full) {
		t.Errorf("a failing sink: got %v", err)
	}
	silent, writer := io.Pipe()
	defer writer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := s.run(ctx, ingest.Options{Stdin: silent, Progress: func(ingest.Progress) { cancel() }}, "-"); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled on a silent pipe: got %v", err)
	}
	read(t, file(t, "empty.jsonl", ""), file(t, "none.json", "[]"), t.TempDir()).wantSaid(t)
}

func TestBadLinesAndFilesDoNotStopTheRest(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.json", `{"widgets":1}`)
	write(t, dir, "b.jsonl", `{"text":"cut sho`+"\n"+`{"text":"one"}`+"\n[1]\n"+`{"role":"narrator","text":"x"}`+"\n"+`{"text":"two"}`+"\n")
	write(t, dir, "c.json", `[{"role":"user","content":"three"}, 7, {"role":"user","content":"cut`)
	s := read(t, dir)
	s.wantSaid(t, "user: one", "user: two", "user: three")
	s.wantSkip(t, 0, "unknown shape")
	s.wantSkip(t, 4, "role")
	s.wantSkip(t, 1, "ends in the middle")
	if s.report.Skipped != 6 || len(s.report.Skips) != 5 {
		t.Errorf("got %+v", s.report)
	}
}

func TestSkipsAreBoundedAndKeepProblems(t *testing.T) {
	members := map[string]string{"z.json": `{"widgets":1}`}
	for n := range 2 * ingest.MaxSkips {
		members[fmt.Sprint(n, ".jsonl")] = fixture(t, "codex-subagent.jsonl")
	}
	s := read(t, file(t, "many.zip", zipOf(t, members)))
	s.wantSkip(t, 0, "unknown shape")
	if len(s.report.Skips) != ingest.MaxSkips || s.report.Skipped != len(members) {
		t.Errorf("got %d skips of %d", len(s.report.Skips), s.report.Skipped)
	}
}

func TestHugeLines(t *testing.T) {
	image := `{"type":"image","data":"` + strings.Repeat(`A\"`, 6<<20) + `"}`
	s := read(t, file(t, "a.jsonl", `{"type":"user","sessionId":"a","uuid":"1","message":{"content":[`+
		image+`,{"type":"text","text":"see this"}]}}`+"\n"+
		prompt("a", 2, strings.Repeat("x", memory.MaxMessageBytes+1))+prompt("a", 3, strings.Repeat("x", 13<<20))+prompt("a", 4, "after")))
	s.wantSaid(t, "user: see this", "user: after")
	s.wantSkip(t, 2, "too long")
}

func TestAFolderGivesNotesAndHistoriesOnly(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{
		"main.go", "LICENSE", "requirements.txt", ".git/a.md", "node_modules/b.md",
		"s/tool-results/c.txt", ".hidden.md", "app.log", "secrets.txt",
	} {
		write(t, dir, name, "Not a note.")
	}
	write(t, dir, "auth.json", `{"role":"user","content":"token"}`)
	if err := new(store).run(t.Context(), ingest.Options{}, dir); memory.CodeOf(err) != memory.Invalid {
		t.Errorf("a folder with nothing to read: got %v", err)
	}
	note := write(t, dir, "docs/a.txt", "A note.")
	write(t, dir, "chat.backup", `{"text":"A chat."}`)
	for link, target := range map[string]string{
		"docs/loop": dir, "up": filepath.Dir(dir), "twice.txt": note,
		"key.md": file(t, "config", "Not a note."), "gone.md": "nowhere",
	} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skipf("cannot make links: %v", err)
		}
	}
	s := read(t, dir)
	if s.wantSaid(t, "user: A chat.", "note: A note."); s.report.Skipped != 0 {
		t.Errorf("got %+v", s.report.Skips)
	}
}

func TestExportsGiveTheirChatsButNotTheirUploads(t *testing.T) {
	chat := func(text string) string {
		return fmt.Sprintf(`{"id":%q,"current_node":"a","mapping":{"a":{"message":{"author":{"role":"user"},`+
			`"content":{"content_type":"text","parts":[%[1]q]}}}}}`, text)
	}
	members := map[string]string{
		"export/conversations-000.json":    "[" + chat("one") + "]",
		"export/conversations-001.json":    `{"conversations": [` + chat("two") + `], "more": {"text": "no"}}`,
		"export/more.zip":                  zipOf(t, map[string]string{"conversations.json": chat("three")}),
		"export/shared_conversations.json": "[" + chat("shared") + "]",
		"export/user.json":                 `{"email":"ada@example.com"}`,
		"export/file-1-upload.md":          "Someone else's words.",
		"export/user-1/upload.txt":         "Someone else's words.",
	}
	dir := t.TempDir()
	for name, content := range members {
		write(t, dir, name, content)
	}
	for _, input := range []string{dir, file(t, "export.zip", zipOf(t, members))} {
		s := read(t, input)
		if s.wantSaid(t, "user: one", "user: two", "user: three"); s.report.Skipped != 0 {
			t.Errorf("got %+v", s.report.Skips)
		}
	}
	read(t, file(t, "openmemory.zip", zipOf(t, map[string]string{
		"memories.json": fixture(t, "openmemory.json"), "memories.jsonl.gz": gzipped(t, fixture(t, "openmemory.jsonl")),
	}))).wantSaid(t, "note: Likes celadon", "note: Liked tenmoku")
	s := read(t, file(t, "memoirs.zip", zipOf(t, map[string]string{
		"manifest.json": `{"schema_version":1,"files":{}}`, "conversations/c1.jsonl": fixture(t, "memoirs-chat.jsonl"),
		"embeddings.npz":     "pickled",
		"memory_links.jsonl": `{"source_memory_id":"1","target_memory_id":"2"}`, "provenance.jsonl": `{"memory_id":"1","message_ids":[]}`,
	})))
	if s.wantSaid(t, "user: Rent went up"); s.report.Skipped != 0 {
		t.Errorf("got %+v", s.report.Skips)
	}
}

func TestStreams(t *testing.T) {
	packed := zipOf(t, map[string]string{"rollout.jsonl": fixture(t, "codex-bare.jsonl")})
	s := new(store)
	must(t, s.run(t.Context(), ingest.Options{Stdin: strings.NewReader(packed)}, "-"))
	s.wantSaid(t, tabs...)

	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(file(t, "export.zip", packed)))))
	defer server.Close()
	read(t, server.URL+"/export.zip?token=secret").wantSaid(t, tabs...)
	if err := s.run(t.Context(), ingest.Options{}, server.URL+"/gone?token=secret"); memory.CodeOf(err) != memory.NotFound ||
		strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}
