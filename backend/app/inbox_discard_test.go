package app

import (
	"testing"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

func TestWhatWaitsOfAKeptOutProjectIsNotFiledAndCanBeDiscarded(t *testing.T) {
	r := newRig(t)
	diary, garden := t.TempDir(), t.TempDir()
	note := notes("The spare key is under the pot")
	note.Notes[0].Folder = diary
	kept := []memory.Batch{chat("d", diary, "The locker word is quillwort", "Noted"), note}
	r.ingest(wire.IngestOptions{}, append(kept, chat("g", garden, "Repot the tomatoes"))...)

	set := must(r.SetRule(r.ctx, wire.Owner(), wire.RuleRequest{Folder: diary, Exclude: true}))(t)
	if set.Waiting != 2 || set.Sorted.Blocks == nil || set.Gathered.Blocks == nil {
		t.Fatalf("got %+v", set)
	}
	must(r.SortInbox(r.ctx, wire.Owner(), wire.SortRequest{Suggested: "personal"}))(t)
	must(r.SortInbox(r.ctx, wire.Owner(), wire.SortRequest{All: true, Block: "personal"}))(t)
	equal(t, append(r.said("personal"), r.listed("personal")...), "Repot the tomatoes")

	equal(t, []wire.Discarded{must(r.DiscardKeptOut(r.ctx, wire.Owner(), wire.Nothing{}))(t)}, wire.Discarded{Conversations: 1, Messages: 2, Memories: 1})
	equal(t, append(r.said("inbox"), r.listed("inbox")...))
	must(r.RemoveRule(r.ctx, wire.Owner(), wire.FolderRequest{Folder: diary}))(t)
	r.ingest(wire.IngestOptions{}, kept...)
	equal(t, r.said("inbox"), "The locker word is quillwort", "Noted")
}
