package app

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const bothBudgets = "The support budget is 5,000 euros / The support budget is 6,500 euros"

// contested returns Ada and Ines, whose curators retire all that they may, after each has changed one value offline.
func contested(t *testing.T) (ada, ines *rig, id memory.ID) {
	ada = founder(t, aFolder(t), eager)
	id = ada.add(team, "The support budget is 4,000 euros")
	ines = ada.admits("Ines", memory.WriterRole, eager)
	ada.useModel(false)
	ines.useModel(false)
	ada.reword(id, "The support budget is 5,000 euros")
	ines.pass(time.Hour)
	ines.reword(id, "The support budget is 6,500 euros")
	curateAndSync(ada, ines)
	return ada, ines, id
}

func curateAndSync(vaults ...*rig) {
	for range 2 {
		syncAll(vaults...)
		for _, r := range vaults {
			r.wait()
		}
	}
}

func (r *rig) settles(req wire.SettleRequest) {
	r.t.Helper()
	req.Target = ref(r.teamConflicts()[0].ID)
	r.did(doing(r.SettleConflict, req))
}

func TestTwoEditsOfOneValueAreOneConflictEverywhere(t *testing.T) {
	t.Parallel()
	ada, ines, id := contested(t)
	// Neither another change to it nor a later memory settles it.
	must(ada.Update(t.Context(), wire.Owner(), wire.UpdateRequest{Target: ref(id), Tags: &[]string{"money"}}))(t)
	laptop, bo := ada.ownDevice(), ada.admits("Bo", memory.ReaderRole)
	curateAndSync(ada, ines, laptop, bo)
	first := ada.teamConflicts()[0]
	for r, authors := range map[*rig][]memory.Actor{
		ada: {"owner", "member:Ines"}, laptop: {"owner", "member:Ines"}, ines: {"member:Ada", "owner"}, bo: {"member:Ada", "member:Ines"},
	} {
		equal(t, r.listed(team), "The support budget is 6,500 euros")
		equal(t, r.rivals(), bothBudgets)
		c, reviewed := r.teamConflicts()[0], must(r.Review(t.Context(), wire.Owner(), wire.Nothing{}))(t).Conflicts
		equal(t, c.Authors, authors...)
		equal(t, c.Times, first.Times...)
		if c.ID != first.ID || c.Of != id || c.Times[1].Sub(c.Times[0]) < time.Hour || len(reviewed) != 1 || reviewed[0].Later.Version.Actor != authors[1] {
			t.Errorf("got %+v, and in Review %+v", c, reviewed)
		}
	}
	tool := ines.client("zed", memory.Write, team)
	given := ines.ask(tool, wire.RecallRequest{Query: "support budget"}).Context
	holds(t, given, true, "disputed", "6,500")
	holds(t, fmt.Sprint(given, must(ines.Conflicts(t.Context(), tool, wire.BlockRequest{Block: team}))(t)), false, "5,000")
	refused(ines.SettleConflict(t.Context(), tool, wire.SettleRequest{Target: ref(first.ID), Both: true}))(t, memory.NotFound)
	refused(bo.SettleConflict(t.Context(), wire.Owner(), wire.SettleRequest{Target: ref(first.ID), Both: true}))(t, memory.Denied)

	ada.pass(2 * time.Hour)
	ada.add(team, "The support budget is now 9,000 euros")
	curateAndSync(ada, ines)
	if !slices.Contains(ines.rivals(), bothBudgets) {
		t.Errorf("a curator has settled it: %q", ines.rivals())
	}
}

func TestEachWayOfSettlingTravelsAndCanBeUndone(t *testing.T) {
	t.Parallel()
	for way, want := range [][]string{
		{"The support budget is 5,000 euros"},
		{"The support budget is 6,500 euros"},
		{"The support budget is 5,000 euros", "The support budget is 6,500 euros"},
		{"The support budget is 6,000 euros"},
	} {
		ada, ines, _ := contested(t)
		sides, settler := ada.teamConflicts()[0].Memories, []*rig{ada, ines}[way%2]
		req := []wire.SettleRequest{{Keep: sides[0].Short()}, {Keep: string(sides[1])}, {Both: true}, {Merge: want[0]}}[way]
		settler.settles(req)
		curateAndSync(ada, ines)
		for _, r := range []*rig{ada, ines} {
			equal(t, r.sorted(team), want...)
			equal(t, r.rivals())
		}
		must(settler.Undo(t.Context(), wire.Owner(), wire.UndoRequest{}))(t)
		curateAndSync(ada, ines)
		for _, r := range []*rig{ada, ines} {
			equal(t, r.listed(team), "The support budget is 6,500 euros")
			if open := r.teamConflicts(); len(open) != 1 || !slices.Contains(open[0].Texts, "The support budget is 5,000 euros") {
				t.Errorf("way %d: after Undo the conflicts are %+v", way, open)
			}
		}
	}
}

func TestAWordingThatTwoKeepAtOnceIsOneMemory(t *testing.T) {
	t.Parallel()
	ada, ines, _ := contested(t)
	laptop := ada.ownDevice()
	syncAll(ada, ines, laptop)
	for _, r := range []*rig{ines, laptop, ada} {
		r.settles(wire.SettleRequest{Both: true})
	}
	curateAndSync(ada, ines, laptop)
	for _, r := range []*rig{ada, ines, laptop} {
		equal(t, r.sorted(team), "The support budget is 5,000 euros", "The support budget is 6,500 euros")
		equal(t, r.rivals())
	}
}

func TestANewWordingAndOtherChangesThatCrossAreAllKept(t *testing.T) {
	t.Parallel()
	desk := founder(t, aFolder(t))
	id := desk.add(team, "Stand-up is at nine")
	laptop, ines := desk.ownDevice(), desk.admits("Ines", memory.WriterRole)
	syncAll(desk, laptop, ines)
	ines.reword(id, "Stand-up is at ten")
	must(desk.Update(t.Context(), wire.Owner(), wire.UpdateRequest{Target: ref(id), Tags: &[]string{"daily"}, Pinned: new(true)}))(t)
	laptop.restrictTo(id, wire.MemoryAccess{Deny: []string{"cursor"}})
	syncAll(desk, laptop, ines)
	for _, r := range []*rig{desk, laptop, ines} {
		m := r.get(id)
		if m.Text != "Stand-up is at ten" || len(m.Tags) != 1 || len(r.rivals()) > 0 || m.Pinned != (r != ines) || m.IsRestricted() != (r != ines) {
			t.Errorf("%s has %+v", r.shared().Name, m.Memory)
		}
	}
}

func TestAConflictOutlastsAChangeOfReaders(t *testing.T) {
	t.Parallel()
	ada, ines, id := contested(t)
	bo := ada.admits("Bo", memory.WriterRole)
	ines.restrictTo(id, wire.MemoryAccess{Deny: []string{"cursor"}})
	ada.seal(id, true)
	syncAll(ada, ines, bo)
	holds(t, ines.everything()+bo.everything()+opens(t, bo.group()), false, "support budget")
	ada.seal(id, false)
	laptop := ada.ownDevice()
	syncAll(ada, ines, bo, laptop)
	equal(t, append(ada.rivals(), laptop.rivals()...), bothBudgets, bothBudgets)
	equal(t, ines.get(id).DeniedClients, "cursor")
}

func TestAMembersEditThatCrossesAWideningIsARivalForThoseWhoCouldReadIt(t *testing.T) {
	t.Parallel()
	ada := founder(t, aFolder(t))
	ines, bo := ada.admits("Ines", memory.WriterRole), ada.admits("Bo", memory.WriterRole)
	id := ada.addAs(memory.Shared, "The party is on Friday", "Ines")
	syncAll(ada, ines, bo)
	ada.restrictTo(id, wire.MemoryAccess{Audience: &[]string{}})
	ines.reword(id, "The party is on Friday, and Bo gets a quillwort")
	syncAll(ada, ines, bo)
	equal(t, append(ada.rivals(), bo.rivals()...), ines.rivals()...)
	if equal(t, bo.listed(team), "The party is on Friday"); len(ada.rivals()) != 1 {
		t.Errorf("the owner's conflicts are %q", ada.rivals())
	}
	holds(t, bo.everything()+opens(t, bo.group()), false, "quillwort")
}

func TestAnErasureTakesEveryRivalWording(t *testing.T) {
	t.Parallel()
	ada, ines, id := contested(t)
	ada.erase(memory.OfMemory, string(id))
	syncAll(ada, ines)
	holds(t, ada.everything()+ines.everything()+opens(t, ines.group()), false, "support budget")
}

func TestAWriterWhoErasesTheirCopyTakesTheirOwnWordsAlong(t *testing.T) {
	t.Parallel()
	ada, ines, id := contested(t)
	ines.erase(memory.OfMemory, string(id))
	syncAll(ada, ines)
	equal(t, ada.listed(team))
	holds(t, ada.everything()+opens(t, ada.group()), false, "6,500")
	must(ada.Restore(t.Context(), wire.Owner(), ref(id)))(t)
	syncAll(ada, ines)
	equal(t, append(ada.listed(team), ines.listed(team)...), "The support budget is 5,000 euros")
}

func TestAnErasureTakesTheWordingThatWasKeptBesideItInAnyOrder(t *testing.T) {
	t.Parallel()
	for _, heard := range []bool{false, true} {
		ada, ines, id := contested(t)
		bo := ada.admits("Bo", memory.WriterRole)
		if ines.settles(wire.SettleRequest{Both: true}); heard {
			syncAll(ines, ada, bo)
		}
		ada.erase(memory.OfMemory, string(id))
		syncAll(ada, bo, ines)
		holds(t, ada.everything()+ines.everything()+bo.everything(), false, "support budget")
	}
}

func TestAnErasureTakesTheWordingKeptBesideAMemoryThatWasTakenBackFirst(t *testing.T) {
	t.Parallel()
	for _, reworded := range []bool{false, true} {
		ada, ines, id := contested(t)
		ada.restrictTo(id, wire.MemoryAccess{Visibility: new(memory.Private)})
		ada.sync()
		ines.settles(wire.SettleRequest{Both: true})
		var stays []string
		if reworded {
			stays = []string{"The party fund is 300 euros"}
			ines.reword(lists.Find(ines.teamMemories(), func(m *wire.MemoryInfo) bool { return m.ID != id }).ID, stays[0])
		}
		ines.sync()
		ada.erase(memory.OfMemory, string(id))
		syncAll(ada, ines)
		equal(t, ada.listed(team), stays...)
		equal(t, ines.listed(team), stays...)
	}
}

func TestErasingAWordingThatWasKeptTwiceTakesBoth(t *testing.T) {
	t.Parallel()
	ada, ines, id := contested(t)
	ada.settles(wire.SettleRequest{Both: true})
	ines.settles(wire.SettleRequest{Both: true})
	kept := lists.Find(ada.teamMemories(), func(m *wire.MemoryInfo) bool { return m.ID != id })
	ada.sync()
	ines.sync()
	ada.erase(memory.OfMemory, string(kept.ID))
	syncAll(ada, ines)
	for _, r := range []*rig{ada, ines} {
		left := r.teamMemories()
		equal(t, []memory.ID{left[0].ID, left[len(left)-1].ID}, id, id)
	}
}

// An erasure holds in its vault while the others go on having the words, and the vaults agree again at the next wording.
func TestErasingAKeptWordingLeavesTheOthersTheirOwn(t *testing.T) {
	t.Parallel()
	ada, ines, id := contested(t)
	bo := ada.admits("Bo", memory.WriterRole)
	syncAll(ada, ines, bo)
	ines.settles(wire.SettleRequest{Keep: string(ines.teamConflicts()[0].Memories[0])})
	bo.settles(wire.SettleRequest{Both: true})
	bo.erase(memory.OfMemory, string(lists.Find(bo.teamMemories(), func(m *wire.MemoryInfo) bool { return m.ID != id }).ID))
	syncAll(bo, ada, ines)
	holds(t, bo.everything(), false, "5,000")
	equal(t, append(ada.listed(team), ines.listed(team)...), "The support budget is 5,000 euros", "The support budget is 5,000 euros")
	ada.reword(id, "The support budget is 7,000 euros")
	syncAll(ada, ines, bo)
	equal(t, bo.listed(team), "The support budget is 7,000 euros")
}

func (r *rig) teamMemories() []wire.MemoryInfo {
	return must(r.List(r.ctx, wire.Owner(), wire.ListRequest{Block: team, All: true}))(r.t).Memories
}

func TestWhatAMemberMakesOfAMemoryForNamedPeopleReachesItsOwner(t *testing.T) {
	t.Parallel()
	ada := founder(t, aFolder(t))
	ines, bo := ada.admits("Ines", memory.WriterRole), ada.admits("Bo", memory.WriterRole)
	budget, party := ada.addAs(memory.Shared, "The budget is 4,000", "Ines"), ada.addAs(memory.Shared, "The party is on Friday", "Ines")
	syncAll(ada, ines)
	ada.reword(budget, "The budget is 5,000")
	ines.reword(budget, "The budget is 6,500")
	ada.restrictTo(budget, wire.MemoryAccess{Deny: []string{"cursor"}})
	syncAll(ada, ines)
	ines.settles(wire.SettleRequest{Both: true})
	ines.store(wire.Owner(), wire.RememberRequest{Block: team, Text: "The party is on Sunday", Replaces: string(party)})
	syncAll(ines, ada, bo)
	equal(t, ada.sorted(team), "The budget is 5,000", "The budget is 6,500", "The party is on Sunday")
	equal(t, bo.listed(team))
	equal(t, ada.finds(ada.client("cursor", memory.Read, team), "budget"))
}
