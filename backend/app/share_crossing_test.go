package app

import (
	"os"
	"testing"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

func TestAnErasureReachesMembersWhomAnotherDeviceHasJustSentTheMemory(t *testing.T) {
	t.Parallel()
	place := aFolder(t)
	desk := founder(t, place)
	must(desk.UpdateBlock(t.Context(), wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: team}, Visibility: new(memory.Private)}))(t)
	id := desk.add(team, "The locker word is quillwort")
	laptop, ines := desk.ownDevice(), desk.admits("Ines", memory.WriterRole)
	syncAll(desk, laptop, ines)

	earlier := segmentFiles(t, place)
	desk.restrictTo(id, wire.MemoryAccess{Visibility: new(memory.Shared)})
	syncAll(desk, ines)
	equal(t, ines.listed(team), "The locker word is quillwort")
	// The laptop never gets those segments: the desk replaces them first.
	for _, path := range without(segmentFiles(t, place), earlier) {
		check(t, os.Remove(path))
	}
	laptop.erase(memory.OfMemory, string(id))
	syncAll(laptop, desk, ines)
	for _, r := range []*rig{desk, laptop, ines} {
		holds(t, r.everything(), false, "quillwort")
	}
}

// inConflict returns Ada and Ines, who have both reworded a memory of Ada's, and the fork that holds Ada's wording.
func inConflict(t *testing.T) (ada, ines *rig, fork memory.ID) {
	ada = founder(t, aFolder(t))
	id := ada.addAs(memory.Org, "Stand-up is at nine")
	ines = ada.admits("Ines", memory.WriterRole)
	ada.reword(id, "Stand-up is at ten")
	ines.reword(id, "Stand-up is at noon")
	syncAll(ada, ines)
	return ada, ines, ada.teamConflicts()[0].Memories[0]
}

func TestAConflictOutlastsAChangeOfOneSidesReaders(t *testing.T) {
	t.Parallel()
	for _, narrowed := range []wire.MemoryAccess{{Visibility: new(memory.Shared)}, {Visibility: new(memory.Shared), Audience: &[]string{"Ines"}}} {
		for _, crossed := range []bool{false, true} {
			ada, ines, fork := inConflict(t)
			if ada.restrictTo(fork, narrowed); crossed {
				ines.reword(fork, "Stand-up is at one")
			}
			syncAll(ada, ines)
			for _, r := range []*rig{ada, ines} {
				if open := r.teamConflicts(); len(open) != 1 {
					t.Fatalf("crossed %v: %s has the conflicts %+v", crossed, r.shared().Name, open)
				}
				equal(t, r.teamConflicts()[0].Texts, "Stand-up is at ten", "Stand-up is at noon")
			}
		}
	}
}

func TestAChangeThatCrossedASealReachesMembersOnceTheSealIsLifted(t *testing.T) {
	t.Parallel()
	desk := founder(t, aFolder(t))
	id := desk.add(team, "Stand-up is at nine")
	laptop, ines := desk.ownDevice(), desk.admits("Ines", memory.WriterRole)
	syncAll(desk, laptop, ines)

	desk.seal(id, true)
	laptop.store(wire.Owner(), wire.RememberRequest{Block: team, Text: "Stand-up is at ten", Replaces: string(id)})
	desk.sync()
	desk.seal(id, false)
	syncAll(desk, laptop, ines)
	for _, r := range []*rig{desk, laptop, ines} {
		equal(t, r.listed(team), "Stand-up is at ten")
	}
}

func TestAnErasureTakesAChangedForkThatNoLongerHasARival(t *testing.T) {
	t.Parallel()
	ada := founder(t, aFolder(t))
	id := ada.add(team, "The locker word is moonwort")
	ines, bo := ada.admits("Ines", memory.WriterRole), ada.admits("Bo", memory.WriterRole)
	syncAll(ada, ines, bo)
	ines.reword(id, "The locker word is quillwort")
	bo.reword(id, "The locker word is mugwort")
	bo.sync()
	ines.sync()
	must(ines.Update(t.Context(), wire.Owner(), wire.UpdateRequest{Target: ref(ines.teamConflicts()[0].Memories[0]), Tags: &[]string{"gym"}}))(t)
	must(bo.Forget(t.Context(), wire.Owner(), ref(id)))(t)
	bo.sync()
	ines.sync()

	ada.erase(memory.OfMemory, string(id))
	syncAll(ada, ines, bo)
	for _, r := range []*rig{ada, ines, bo} {
		holds(t, r.everything(), false, "locker")
	}
}

func TestTheDeviceThatLiftsASealKeepsTheWordingThatCrossedItToo(t *testing.T) {
	t.Parallel()
	desk := founder(t, aFolder(t))
	id := desk.addAs(memory.Private, "Rent is 900")
	laptop := desk.ownDevice()
	syncAll(desk, laptop)
	desk.reword(id, "Rent is 950")
	desk.seal(id, true)
	laptop.reword(id, "Rent is 990")
	syncAll(desk, laptop)

	desk.seal(id, false)
	syncAll(desk, laptop)
	for _, r := range []*rig{desk, laptop} {
		if equal(t, r.sorted(team), "Rent is 950", "Rent is 990"); len(r.teamConflicts()) != 1 {
			t.Errorf("conflicts: %+v", r.teamConflicts())
		}
	}
}
