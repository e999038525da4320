package demo

import (
	"os"
	"testing"
	"time"

	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/service"
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func TestSampleVaultHasSomethingForEveryScreen(t *testing.T) {
	ctx, dir, models, asOwner := t.Context(), home.Dir(t.TempDir()), t.TempDir(), service.Owner()
	if err := Write(ctx, dir, models); err != nil {
		t.Fatal(err)
	}
	s := must(service.Open(ctx, service.Options{Home: dir, Models: models, Offline: true}))
	defer s.Close()

	found, oldest := map[any]int{}, time.Now()
	for _, m := range must(s.List(ctx, asOwner, service.ListRequest{Block: job.block, All: true})).Memories {
		found[m.Type]++
		found[m.State]++
		found[m.Version.Change]++
		found[m.Origin.Actor]++
		if m.CreatedAt.Before(oldest) {
			oldest = m.CreatedAt
		}
	}
	found["conflicts"] = len(must(s.Conflicts(ctx, asOwner, service.BlockRequest{Block: job.block})).Conflicts)
	found["entities"] = len(must(s.Entities(ctx, asOwner, service.BlockRequest{Block: job.block})).Entities)
	found["inbox"] = must(s.Block(ctx, asOwner, service.Target{Ref: memory.InboxBlock})).Conversations
	for _, client := range must(s.Clients(ctx, asOwner, service.Nothing{})).Clients {
		if !client.LastRecall.IsZero() {
			found["readers"]++
		}
	}
	if h := must(s.Handoff(ctx, asOwner, service.HandoffRequest{Project: job.project})).Handoff; h != nil {
		found["commits"], found["unfinished work"] = len(h.Commits), len(h.Unfinished)
	}
	wanted := []any{
		memory.Superseded, memory.Forgotten, memory.Edited, memory.CuratorActor,
		"conflicts", "entities", "inbox", "readers", "commits", "unfinished work",
	}
	for _, kind := range memory.Types {
		wanted = append(wanted, kind)
	}
	for _, want := range wanted {
		if found[want] == 0 {
			t.Errorf("the sample has no %v", want)
		}
	}
	if age := time.Since(oldest); age < 150*24*time.Hour {
		t.Errorf("the oldest memory is %v old, want months", age)
	}
	if verdict := must(s.Verify(ctx, asOwner, service.VerifyRequest{})); !verdict.OK {
		t.Errorf("the vault fails its check: %v", verdict.Problems)
	}
}

func TestSampleDataIsNeverAddedToAFolderInUse(t *testing.T) {
	dir := home.Dir(t.TempDir())
	if err := os.WriteFile(dir.Join("notes.txt"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Write(t.Context(), dir, t.TempDir()); memory.CodeOf(err) != memory.Exists || len(must(os.ReadDir(string(dir)))) != 1 {
		t.Fatalf("got %v, want a refusal that leaves the folder as it is", err)
	}
}
