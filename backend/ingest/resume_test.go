package ingest_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/backend/ingest"
	"cairn/backend/ingest/ingesttest"
	"cairn/backend/memory"
)

func TestAFileReadAsItGrowsGivesWhatOneReadingGives(t *testing.T) {
	for _, name := range []string{
		"claude-code.jsonl", "codex-events.jsonl", "codex-bare.jsonl",
		"codex-paginated.jsonl", "cursor-agent.jsonl", "generic.jsonl",
	} {
		t.Run(name, func(t *testing.T) {
			content, dir, s := fixture(t, name), t.TempDir(), new(store)
			for end := strings.IndexByte(content, '\n'); end < len(content); end += 37 {
				s.read(t, write(t, dir, name, content[:end]))
			}
			s.read(t, write(t, dir, name, content)).wantSaid(t, read(t, "testdata/"+name).said()...)
			for _, turn := range s.turns() {
				if resume := s.marks[filepath.Join(dir, name)].Resume; strings.Contains(resume, turn.Text) {
					t.Errorf("the mark holds chat text: %s", resume)
				}
			}
		})
	}
}

func prompt(session string, n int, text string) string {
	return fmt.Sprintf(`{"type":"user","sessionId":%q,"uuid":"p%d","message":{"content":%q}}`+"\n", session, n, text)
}

func TestOnlyTheTailIsRead(t *testing.T) {
	dir, head, tail := t.TempDir(), prompt("a", 1, "one")+prompt("a", 2, "two"), prompt("a", 3, "three")
	path := write(t, dir, "a.jsonl", head)
	s := read(t, path)
	if s.read(t, path); s.report.Unchanged != 1 || s.report.Bytes != 0 {
		t.Errorf("unchanged: got %+v", s.report)
	}
	if s.read(t, write(t, dir, "a.jsonl", head+tail[:30])); s.given != 0 || s.report.Skipped != 0 {
		t.Errorf("half a line: got %+v", s.report)
	}
	if s.read(t, write(t, dir, "a.jsonl", head+tail+"oops\n")); s.given != 1 || s.report.Bytes != int64(len(tail+"oops\n")) {
		t.Errorf("grown: got %d turns, %+v", s.given, s.report)
	}
	s.wantSkip(t, 4, "not a valid JSON")

	s.read(t, write(t, dir, "a.jsonl", prompt("a", 0, "new head")+head+tail+tail))
	s.wantSaid(t, "user: one", "user: two", "user: three", "user: new head")
}

func TestForksAddOnlyTheirOwnTurns(t *testing.T) {
	s := read(t, file(t, "a.jsonl", prompt("a", 1, "one")), file(t, "b.jsonl", prompt("b", 1, "one")+prompt("b", 2, "two")))
	s.wantSaid(t, "user: one", "user: two")

	rollout := fixture(t, "codex-events.jsonl")
	fork := `{"type":"session_meta","payload":{"id":"fork"}}` + "\n" + strings.ReplaceAll(rollout, "2026-03-02", "2026-04-09")
	if s = read(t, "testdata/codex-events.jsonl", file(t, "fork.jsonl", fork)); len(s.turns()) != 4 {
		t.Errorf("got %+v", s.chats)
	}
}

func TestConversationsWithoutAnID(t *testing.T) {
	const hi, yes = `{"text":"hi"}` + "\n", `{"text":"yes"}` + "\n"
	dir := t.TempDir()
	s := read(t, write(t, dir, "a.jsonl", hi), write(t, dir, "b.jsonl", hi+`{"text":"other"}`))
	s.read(t, write(t, dir, "a.jsonl", hi+yes+yes))
	s.read(t, write(t, dir, "copy.jsonl", hi+yes+yes))
	s.wantSaid(t, "user: hi", "user: yes", "user: yes", "user: hi", "user: other")
	if len(s.chats) != 2 {
		t.Errorf("got %d conversations, want 2", len(s.chats))
	}
}

func TestAStoppedRunGoesOnWhereItWas(t *testing.T) {
	var content strings.Builder
	for n := range 400 {
		content.WriteString(prompt("a", n, strings.Repeat("long ", 8000)))
	}
	path := file(t, "a.jsonl", content.String())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := new(store)
	_, err := ingest.Run(ctx, []string{path}, sinkFunc(func(batch memory.Batch) error {
		if s.batches == 1 {
			cancel()
		}
		return s.Put(ctx, batch)
	}), ingest.Options{})
	if !errors.Is(err, context.Canceled) || s.marks[path].Complete {
		t.Fatalf("got %v and %+v", err, s.marks)
	}
	if s.read(t, path); len(s.turns()) != 400 || s.given > 300 {
		t.Errorf("got %d turns, %d of them in the second run", len(s.turns()), s.given)
	}
}

func TestSyntheticHistoriesReadCleanly(t *testing.T) {
	dir := t.TempDir()
	must(t, ingesttest.WriteClaudeCode(dir, 3<<20, 1))
	must(t, ingesttest.WriteChatGPTZip(filepath.Join(dir, "export.zip"), 1<<20, 1))
	var last ingest.Progress
	s := new(store)
	must(t, s.run(t.Context(), ingest.Options{Progress: func(p ingest.Progress) {
		if p.BytesDone < last.BytesDone || p.BytesDone > p.Bytes {
			t.Errorf("progress went from %+v to %+v", last, p)
		}
		last = p
	}}, dir))
	if s.report.Skipped != 0 || len(s.report.Formats) != 2 || s.given < 500 || s.given != len(s.turns()) {
		t.Errorf("got %d turns, %+v", s.given, s.report)
	}
	if last.BytesDone != last.Bytes || last.FilesDone != s.report.Files {
		t.Errorf("progress ended at %+v", last)
	}
	must(t, os.Remove(filepath.Join(dir, "export.zip")))
	if s.read(t, dir); s.report.Files != 0 {
		t.Errorf("a second run opened %d files", s.report.Files)
	}
}
