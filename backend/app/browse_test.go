package app

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (r *rig) browsed(req wire.BrowseRequest) (texts []string) {
	r.t.Helper()
	for _, entry := range must(r.Browse(r.ctx, wire.Owner(), req))(r.t).Entries {
		texts = append(texts, entry.Text)
	}
	return texts
}

func (r *rig) bulk(req wire.BulkRequest, ids ...memory.ID) wire.BulkOutcome {
	r.t.Helper()
	for _, id := range ids {
		req.IDs = append(req.IDs, string(id))
	}
	return must(r.Bulk(r.ctx, wire.Owner(), req))(r.t)
}

func TestBrowsingFollowsEveryKindOfChange(t *testing.T) {
	r := newRig(t)
	r.blocks("work")
	personal := wire.BrowseRequest{Block: "personal"}
	equal(t, r.browsed(personal))
	moved, forgotten, erased := r.add("", "moved"), r.add("", "forgotten"), r.add("", "erased")
	r.store(wire.Owner(), wire.RememberRequest{Text: "old", ValidFrom: time.Now().AddDate(-1, 0, 0)})
	equal(t, r.browsed(personal), "erased", "forgotten", "moved", "old")
	equal(t, r.browsed(wire.BrowseRequest{Offset: 1, Limit: 2}), "forgotten", "moved")
	equal(t, r.browsed(wire.BrowseRequest{Offset: 9}))

	must(r.Move(r.ctx, wire.Owner(), wire.MoveRequest{Target: ref(moved), Block: "work"}))(t)
	must(r.Forget(r.ctx, wire.Owner(), ref(forgotten)))(t)
	equal(t, r.browsed(personal), "erased", "old")
	r.erase(memory.OfMemory, string(erased))
	r.andAfterRestart(func() {
		equal(t, r.browsed(wire.BrowseRequest{}), "moved", "old")
		equal(t, r.browsed(wire.BrowseRequest{State: memory.Forgotten, Query: "FORGOT"}), "forgotten")
		equal(t, must(r.Facets(r.ctx, wire.Owner(), wire.BlockRequest{Block: "personal"}))(t).States, wire.FacetValue{Value: "current", Count: 1}, wire.FacetValue{Value: "forgotten", Count: 1})
	})

	must(r.DeleteBlock(r.ctx, wire.Owner(), wire.Target{Ref: "work"}))(t)
	overview := must(r.Overview(r.ctx, wire.Owner(), wire.Nothing{}))(t)
	if len(overview.Latest) != 1 || overview.Growth[growthSteps].Memories != 1 {
		t.Errorf("a deleted Block still counts: %+v", overview)
	}
	for _, bad := range []wire.BrowseRequest{{State: "lost"}, {Type: "rumour"}, {Offset: -1}, {Limit: memory.MaxBulk + 1}} {
		refused(r.Browse(r.ctx, wire.Owner(), bad))(t, memory.Invalid)
	}
}

func TestBrowsingFiltersBeforeItLimits(t *testing.T) {
	r := newRig(t)
	editor := r.client("editor", memory.Write, "personal")
	const wanted = "The standup was moved to the small room upstairs"
	then := time.Now().AddDate(0, -1, 0)
	r.store(editor, wire.RememberRequest{Text: wanted, Type: memory.Event, Tags: []string{"Rooms"}, ValidFrom: then})
	var others []string
	for i := range 80 {
		others = append(others, fmt.Sprint("Standup ", i))
	}
	r.ingest(wire.IngestOptions{Block: "personal"}, notes(others...))
	for _, req := range []wire.BrowseRequest{{Type: memory.Event}, {Tag: "rooms"}, {Actor: "client:editor"}, {Since: then.Add(-time.Hour), Until: then.Add(time.Hour)}} {
		for _, req.Query = range []string{"", "standup"} {
			req.Limit = 2
			equal(t, r.browsed(req), wanted)
		}
	}

	r.add("", strings.Repeat("Nothing to see here. ", 1000)+"The kiln fires in March.")
	if found := r.browsed(wire.BrowseRequest{Query: "kiln"}); len(found) != 1 || len(found[0]) > 2*entryBytes || !strings.Contains(found[0], "kiln") {
		t.Errorf("want a short excerpt with the match, got %.200q", found)
	}
}

func TestBulkMoveKeepsLinksAndPassesOverDuplicates(t *testing.T) {
	r := newRig(t)
	r.blocks("work")
	cause, effect, stays, twice := r.add("", "cause"), r.add("", "effect"), r.add("", "stays"), r.add("", "twice")
	r.add("work", "twice")
	for _, to := range []memory.ID{cause, stays} {
		must(r.Link(r.ctx, wire.Owner(), wire.LinkRequest{From: string(effect), To: string(to), Type: memory.CausedBy}))(t)
	}
	from := r.get(cause).BlockID
	done := r.bulk(wire.BulkRequest{Action: "move", Block: "work"}, effect, twice, cause)
	equal(t, done.Changed[from], effect, cause)
	equal(t, r.listed("personal"), "twice", "stays")
	if links := r.get(effect).Links; done.Duplicates != 1 || len(links) != 1 || links[0].To != cause {
		t.Errorf("got %+v and links %+v", done, links)
	}
}

func TestBulkChangesAllOrNothingAndReportsOnlyWhatChanged(t *testing.T) {
	r := newRig(t)
	plain := r.add("", "plain")
	marked := r.store(wire.Owner(), wire.RememberRequest{Text: "marked", Pinned: true, Tags: []string{"Ops"}}).ID
	block := r.get(plain).BlockID
	equal(t, r.bulk(wire.BulkRequest{Action: "pin"}, plain, marked).Changed[block], plain)
	equal(t, r.bulk(wire.BulkRequest{Action: "tag", Tag: "ops"}, plain, marked).Changed[block], plain)
	equal(t, r.bulk(wire.BulkRequest{Action: "restore"}, plain, marked).Changed[block])

	refused(r.Bulk(r.ctx, wire.Owner(), wire.BulkRequest{Action: "forget", IDs: []string{string(plain), "00000000"}}))(t, memory.NotFound)
	refused(r.Bulk(r.ctx, wire.Owner(), wire.BulkRequest{Action: "tag", Tag: " ", IDs: []string{string(plain)}}))(t, memory.Invalid)
	refused(r.Bulk(r.ctx, wire.Owner(), wire.BulkRequest{Action: "forget", IDs: make([]string, memory.MaxBulk+1)}))(t, memory.TooLarge)
	equal(t, r.finds(wire.Owner(), "plain"), "plain")
}
