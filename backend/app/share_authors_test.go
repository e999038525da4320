package app

import (
	"testing"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

func TestEveryVaultNamesWhoWroteTheWords(t *testing.T) {
	t.Parallel()
	ada := founder(t, aFolder(t))
	ines, bo := ada.admits("Ines", memory.WriterRole), ada.admits("Bo", memory.WriterRole)
	id := ada.add(team, "Stand-up is at nine")
	authors := func() []string {
		syncAll(ada, ines, bo)
		var names []string
		for _, r := range []*rig{ada, ines, bo} {
			m := r.get(id)
			names = append(names, m.Author())
		}
		return names
	}
	equal(t, authors(), "", "Ada", "Ada")
	ines.reword(id, "Stand-up is at ten")
	equal(t, authors(), "Ines", "", "Ines")
	bo.forget(id)
	syncAll(bo, ada)
	must(bo.Restore(bo.ctx, wire.Owner(), ref(id)))(t)
	equal(t, authors(), "Ines", "", "Ines")

	// A change of the owner's does not make the words hers, or fit for a tool to put in core.
	must(ada.Update(ada.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(id), Tags: &[]string{"daily"}}))(t)
	tool := ada.client("zed", memory.Write, team)
	holds(t, ada.ask(tool, wire.RecallRequest{Query: "stand-up"}).Context, true, "from Ines")
	refused(ada.Update(ada.ctx, tool, wire.UpdateRequest{Target: ref(id), Core: new(true)}))(t, memory.Denied)
	equal(t, authors(), "Ines", "", "Ines")
	ada.seal(id, true)
	ada.seal(id, false)
	equal(t, authors()[:1], "Ines")
	ada.reword(id, "Stand-up is at eleven")
	equal(t, authors(), "", "Ada", "Ada")
}

func TestASyncIsNotAChangeOfTheUsersToUndo(t *testing.T) {
	t.Parallel()
	ada := founder(t, aFolder(t))
	ines := ada.admits("Ines", memory.WriterRole)
	ines.did(doing(ines.Remember, wire.RememberRequest{Block: team, Text: "The kiln is booked on Fridays"}))
	ada.add(team, "Stand-up is at nine")
	ada.sync()
	ines.did(doing(ines.SyncShares, wire.SyncRequest{}))
	holds(t, ines.undo(""), true, "kiln")
	equal(t, ines.listed(team), "Stand-up is at nine")
}

func TestThePreviewOfAnErasureSaysWhatTheMembersLose(t *testing.T) {
	t.Parallel()
	ada := founder(t, aFolder(t))
	ines := ada.admits("Ines", memory.WriterRole)
	adas, hers := ada.add(team, "Stand-up is at nine"), ines.addAs(memory.Shared, "The kiln is booked on Fridays")
	ines.addAs(memory.Private, "My locker word is quillwort")
	syncAll(ada, ines)
	counts := func(r *rig, kind memory.ErasureKind, target string) []int {
		p := r.preview(kind, target)
		return []int{p.ForMembers, p.LeftToMembers}
	}
	equal(t, counts(ines, memory.OfMemory, string(adas)), 0, 1)
	equal(t, counts(ada, memory.OfMemory, string(hers)), 1, 0)
	equal(t, counts(ada, memory.OfBlock, team), 1, 1)
	equal(t, counts(ines, memory.OfBlock, team), 1, 1)
	ines.erase(memory.OfBlock, team)
	ines.syncRound()
	ada.sync()
	equal(t, ada.listed(team), "Stand-up is at nine")
}
