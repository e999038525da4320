package service

import (
	"testing"

	"cairn/backend/memory"
)

func TestWhatWaitsOfAKeptOutProjectIsNotFiledAndCanBeDiscarded(t *testing.T) {
	r := newRig(t)
	diary, garden := t.TempDir(), t.TempDir()
	note := notes("The spare key is under the pot")
	note.Notes[0].Folder = diary
	kept := []memory.Batch{chat("d", diary, "The locker word is quillwort", "Noted"), note}
	r.ingest(IngestOptions{}, append(kept, chat("g", garden, "Repot the tomatoes"))...)

	set := must(r.SetRule(r.ctx, Owner(), RuleRequest{Folder: diary, Exclude: true}))(t)
	if set.Waiting != 2 || set.Sorted.Blocks == nil || set.Gathered.Blocks == nil {
		t.Fatalf("got %+v", set)
	}
	must(r.SortInbox(r.ctx, Owner(), SortRequest{Suggested: "personal"}))(t)
	must(r.SortInbox(r.ctx, Owner(), SortRequest{All: true, Block: "personal"}))(t)
	equal(t, append(r.said("personal"), r.listed("personal")...), "Repot the tomatoes")

	equal(t, []Discarded{must(r.DiscardKeptOut(r.ctx, Owner(), Nothing{}))(t)}, Discarded{1, 2, 1})
	equal(t, append(r.said("inbox"), r.listed("inbox")...))
	must(r.RemoveRule(r.ctx, Owner(), FolderRequest{diary}))(t)
	r.ingest(IngestOptions{}, kept...)
	equal(t, r.said("inbox"), "The locker word is quillwort", "Noted")
}
