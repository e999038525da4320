package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/llm"
	"cairn/backend/llm/llmtest"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
	"cairn/models"
)

func TestRecallByMeaningWithTheRealModel(t *testing.T) {
	r := newRig(t, realEmbedder(t))
	wanted := map[string]string{
		"what stores our invoices?":       "We chose Postgres for billing",
		"which foods must I avoid?":       "I am allergic to peanuts and shellfish",
		"do I have pets?":                 "Our beagle is called Biscuit",
		"where does my sibling live?":     "My sister moved to Graz",
		"what editor setup do they like?": "Prefers Neovim with a dark theme",
	}
	for _, text := range wanted {
		r.add("", text)
	}
	r.andAfterRestart(func() {
		for query, want := range wanted {
			if got := r.finds(wire.Owner(), query); len(got) == 0 || got[0] != want {
				t.Errorf("%q found %q", query, got)
			}
		}
		equal(t, r.finds(wire.Owner(), "quantum chromodynamics lattice"))
	})
}

func TestWithNoModelWordsWorkAndStatusSaysWhy(t *testing.T) {
	r := newRig(t)
	r.add("", "Billing runs on Postgres")
	r.add("", "We pick apples in October with the whole team")
	found := r.ask(wire.Owner(), wire.RecallRequest{Query: "which database did we pick for billing"})
	if status := r.wait(); found.Results[0].Text != "Billing runs on Postgres" || !found.WordsOnly ||
		status.Embedder.State != wire.EmbedderUnavailable || !strings.Contains(status.Embedder.Reason, "cairn model pull") {
		t.Errorf("found %+v with %+v", found, status.Embedder)
	}

	_, installed := llmtest.Assets(t)
	source := llm.Store{Dir: installed}.Path(models.DefaultEmbedder())
	check(t, os.Symlink(source, filepath.Join(r.opts.Models, filepath.Base(source))))
	r.add("", "I am allergic to peanuts")
	equal(t, r.finds(wire.Owner(), "food intolerance"), "I am allergic to peanuts")
}

func TestManyMemoriesStayWithinTheBudget(t *testing.T) {
	r := newRig(t)
	var batch memory.Batch
	for i := range 5000 {
		batch.Notes = append(batch.Notes, memory.Note{Text: fmt.Sprint("standup note ", i), ValidFrom: time.Now().AddDate(0, 0, -i-1)})
	}
	r.ingest(wire.IngestOptions{Block: "personal"}, batch)
	r.add("", strings.Repeat("standup retro went on and on. ", 5000))
	r.store(wire.Owner(), wire.RememberRequest{Text: "Answer briefly", Core: true})

	found := r.ask(wire.Owner(), wire.RecallRequest{Query: "standup retro", Budget: 700, Limit: 3})
	if found.Tokens > 700 || found.Tokens < 630 || len(found.Results) != 3 || !strings.Contains(found.Context, "[…]") {
		t.Errorf("%d tokens, %d results:\n%s", found.Tokens, len(found.Results), found.Context)
	}
	if found = r.ask(wire.Owner(), wire.RecallRequest{Query: "zebra"}); strings.Count(found.Context, "\n- ") != 1 || !strings.Contains(found.Context, "Answer briefly") {
		t.Errorf("a query that matches nothing gave\n%s", found.Context)
	}
	oldest := r.ask(wire.Owner(), wire.RecallRequest{Query: "standup", Limit: 5, AsOf: time.Now().AddDate(0, 0, -5000)})
	equal(t, textsOf(oldest), "standup note 4999")
	// Among equals the newest wins, even when there are more of them than a search keeps.
	equal(t, textsOf(r.ask(wire.Owner(), wire.RecallRequest{Query: "note", Limit: 2})), "standup note 0", "standup note 1")
}

func countCalls(calls *int) func(context.Context, []string) error {
	return func(context.Context, []string) error {
		*calls++
		return nil
	}
}

func TestASwappedEmbedderIsNoticed(t *testing.T) {
	release := make(chan struct{})
	first, second := &scripted{id: "first"}, &scripted{id: "the second", fault: func(_ context.Context, texts []string) error {
		if len(texts) > 1 {
			<-release
		}
		return nil
	}}
	r, file := scriptedRig(t, first, second)
	r.ingest(wire.IngestOptions{Block: "personal"}, chat("c", "", "the kiln is hot", "mind the glaze"))
	r.wait()
	r.restart()
	if status := r.wait(); len(first.calls()) != 2 || status.Index.Embedded != 2 {
		t.Fatalf("stored vectors were not used: %q, %+v", first.calls(), status.Index)
	}

	check(t, os.WriteFile(file, []byte(second.id), 0o600))
	for r.WakeWorkers(); len(second.calls()) == 0; {
		time.Sleep(time.Millisecond)
	}
	equal(t, r.finds(wire.Owner(), "kiln"), "the kiln is hot")
	close(release)
	if status := r.wait(); status.Embedder.Model != second.id || status.Index.Embedded != 2 || len(second.calls()) != 2 {
		t.Errorf("got %+v after %q", status, second.calls())
	}

	check(t, os.WriteFile(file, []byte("cut"), 0o600))
	if status := r.wait(); status.Embedder.State != wire.EmbedderUnavailable || !strings.Contains(strings.Join(status.Warnings, " "), "cut off") {
		t.Errorf("got %+v", status)
	}
	equal(t, r.finds(wire.Owner(), "kiln"), "the kiln is hot")
}

func TestATextThatAlwaysFailsIsSetAside(t *testing.T) {
	var r *rig
	var broken atomic.Bool
	broken.Store(true)
	embedder := &scripted{id: "a", fault: func(ctx context.Context, texts []string) error {
		if !slices.Contains(texts, "poison pill") || !broken.Load() {
			return nil
		}
		if jobs, err := r.EmbedJobs(ctx); err != nil || len(jobs) == 0 {
			t.Errorf("no attempt was on disk before the model ran: %v", err)
		}
		return errors.New("decode failed")
	}}
	r, _ = scriptedRig(t, embedder)
	r.ingest(wire.IngestOptions{Block: "personal"}, chat("c", "", "before", "poison pill", "after"))
	r.andAfterRestart(func() {
		equal(t, []wire.IndexStatus{r.wait().Index}, wire.IndexStatus{Items: 3, Embedded: 2, SetAside: 1})
		equal(t, slices.DeleteFunc(embedder.calls(), func(text string) bool { return text != "poison pill" }), "poison pill", "poison pill")
		equal(t, r.finds(wire.Owner(), "poison"), "poison pill")
	})
	broken.Store(false)
	must(r.Reindex(r.ctx, wire.Owner(), wire.Nothing{}))(t)
	equal(t, []wire.IndexStatus{r.wait().Index}, wire.IndexStatus{Items: 3, Embedded: 3})
}

func TestAModelThatEndsTheProcessIsSetAsideForAWhile(t *testing.T) {
	embedder := &scripted{id: "a"}
	r, file := scriptedRig(t, embedder)
	// The attempt is on disk while the model loads, under the stamp of its file.
	var stamp string
	embedder.loading = func() {
		_ = r.Inspect(r.ctx, func(tx *core.FullReader) error {
			jobs, err := tx.Jobs(loadJob)
			for subject := range jobs {
				stamp = subject
			}
			return err
		})
	}
	for _, model := range []string{settings.Off, file} {
		r.set("", settings.EmbedderKey, model)
		r.wait()
	}
	embedder.loading = nil
	check(t, r.Bookkeep(r.ctx, func(tx *core.Ledger) error { return tx.CountAttempt(loadJob, stamp, core.MaxAttempts+5) }))
	r.restart()
	equal(t, []string{r.wait().Embedder.State}, wire.EmbedderUnavailable)
	r.pass(time.Hour)
	equal(t, []string{r.wait().Embedder.State}, wire.EmbedderReady)
}

func TestAHangingEmbedderStopsNothing(t *testing.T) {
	t.Parallel()
	r, _ := scriptedRig(t, &scripted{id: "a", fault: func(ctx context.Context, _ []string) error {
		<-ctx.Done()
		return ctx.Err()
	}})
	r.add("", "The kiln firing is on 14 March")
	if found := r.ask(wire.Owner(), wire.RecallRequest{Query: "kiln"}); len(found.Results) != 1 || !found.WordsOnly {
		t.Errorf("got %+v", found)
	}
}

func TestAnInterruptedReindexLosesNothing(t *testing.T) {
	r, _ := scriptedRig(t, &scripted{id: "a"})
	var batch memory.Batch
	for i := range 10_001 {
		batch.Notes = append(batch.Notes, memory.Note{Text: fmt.Sprint("note ", i)})
	}
	r.ingest(wire.IngestOptions{Block: "personal"}, batch)
	must(r.Reindex(r.ctx, wire.Owner(), wire.Nothing{}))(t)
	r.restart()
	// Written while the Block is still being read.
	must(r.Forget(r.ctx, wire.Owner(), ref(r.add("", "gone again"))))(t)
	r.restart()
	equal(t, []wire.IndexStatus{r.wait().Index}, wire.IndexStatus{Items: 10_001, Embedded: 10_001})
}
