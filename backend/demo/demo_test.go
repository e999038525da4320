package demo

import (
	"os"
	"testing"
	"time"

	"cairn/backend/app"
	"cairn/backend/core"
	"cairn/backend/core/snapshot"
	"cairn/backend/features/blocks"
	"cairn/backend/features/clients"
	"cairn/backend/features/graph"
	"cairn/backend/features/memories"
	"cairn/backend/features/search"
	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func TestSampleVaultHasSomethingForEveryScreen(t *testing.T) {
	ctx, dir, models, asOwner := t.Context(), home.Dir(t.TempDir()), t.TempDir(), wire.Owner()
	if err := Write(ctx, dir, models); err != nil {
		t.Fatal(err)
	}
	s := must(app.OpenAlone(ctx, core.Options{Home: dir, Models: models, Offline: true}))
	defer s.Close()

	found, oldest := map[any]int{}, time.Now()
	for _, m := range must(app.Feature[*memories.Service](s).List(ctx, asOwner, wire.ListRequest{Block: job.block, All: true})).Memories {
		found[m.Type]++
		found[m.State]++
		found[m.Version.Change]++
		found[m.Origin.Actor]++
		if m.CreatedAt.Before(oldest) {
			oldest = m.CreatedAt
		}
	}
	found["conflicts"] = len(must(app.Feature[*memories.Service](s).Conflicts(ctx, asOwner, wire.BlockRequest{Block: job.block})).Conflicts)
	found["entities"] = len(must(app.Feature[*graph.Service](s).Entities(ctx, asOwner, wire.BlockRequest{Block: job.block})).Entities)
	found["inbox"] = must(app.Feature[*blocks.Service](s).Block(ctx, asOwner, wire.Target{Ref: memory.InboxBlock})).Conversations
	for _, client := range must(app.Feature[*clients.Service](s).Clients(ctx, asOwner, wire.Nothing{})).Clients {
		if !client.LastRecall.IsZero() {
			found["readers"]++
		}
	}
	if h := must(app.Feature[*search.Service](s).Handoff(ctx, asOwner, wire.HandoffRequest{Project: job.project})).Handoff; h != nil {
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
	if verdict := must(app.Feature[*snapshot.Service](s).Verify(ctx, asOwner, wire.VerifyRequest{})); !verdict.OK {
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
