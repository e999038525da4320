package app

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/share"
	"cairn/backend/wire"
)

// upgraded opens a vault of an earlier release, and points it at its folder.
func upgraded(t *testing.T, home string, place wire.SharePlace, options ...func(*core.Options)) *rig {
	t.Helper()
	copied := func(opts *core.Options) { check(t, os.CopyFS(string(opts.Home), os.DirFS(home))) }
	r := newRig(t, append(options, syncedByHand, copied)...)
	must(r.MoveShare(t.Context(), wire.Owner(), wire.MoveShareRequest{Target: wire.Target{Ref: team}, SharePlace: place}))(t)
	return r
}

// The two vaults were written by release 0.1.0. They have an open conflict, one that Ada settled, and one that she settled by
// keeping both, which never reached Ines. Ines has an edit that she has yet to send.
func TestVaultsThatSharedInFormatOneCarryOnAndHeal(t *testing.T) {
	t.Parallel()
	for _, order := range [][2]string{{"ada", "ines"}, {"ines", "ada"}} {
		fixture, place, vaults := filepath.Join(shareFixtures[0], "vaults"), aFolder(t), map[string]*rig{}
		check(t, os.CopyFS(place.Folder, os.DirFS(filepath.Join(fixture, "folder"))))
		for _, name := range order {
			vaults[name] = upgraded(t, filepath.Join(fixture, name), place, curated)
		}
		ada, ines := vaults["ada"], vaults["ines"]
		curateAndSync(ada, ines)
		laptop, bo := ada.ownDevice(), ada.admits("Bo", memory.WriterRole)
		syncAll(ada, ines, laptop, bo)
		shared := []string{"Rent is 950", "Stand-up is at noon", "The kiln is green", "The kiln is large", "The party is on Saturday"}
		for _, r := range []*rig{ada, ines, laptop, bo} {
			if r == ada || r == laptop {
				equal(t, without(r.sorted(team), shared), "Ada's salary is samphire", memory.SealedMark)
				equal(t, without(shared, r.sorted(team)))
			} else {
				equal(t, r.sorted(team), shared...)
				holds(t, r.everything()+opens(t, r.group()), false, "samphire", "quillwort")
			}
			equal(t, r.rivals(), "Stand-up is at ten / Stand-up is at noon")
			holds(t, r.everything(), true, "Stand-up is at nine", "Rent is 990", "Clay comes on Tuesdays")
		}

		bo.settles(wire.SettleRequest{Merge: "Stand-up is at eleven"})
		ada.restrictTo(ada.holding(team, "party").ID, wire.MemoryAccess{Visibility: new(memory.Private)})
		syncAll(ada, ines, laptop, bo)
		equal(t, ines.sorted(team), "Rent is 950", "Stand-up is at eleven", "The kiln is green", "The kiln is large")
		equal(t, append(ada.rivals(), ines.rivals()...))
		holds(t, opens(t, ines.group()), false, "party")
	}
}

// beforeTheirFirstSync opens those two vaults, which still have the forks that release 0.1.0 made.
func beforeTheirFirstSync(t *testing.T) (ada, ines *rig) {
	fixture, place := filepath.Join(shareFixtures[0], "vaults"), aFolder(t)
	check(t, os.CopyFS(place.Folder, os.DirFS(filepath.Join(fixture, "folder"))))
	open := func(name string) *rig {
		home := os.DirFS(filepath.Join(fixture, name))
		r := newRig(t, syncedByHand, func(opts *core.Options) { check(t, os.CopyFS(string(opts.Home), home)) })
		block := r.shared().BlockID
		// MoveShare would sync.
		check(t, r.Bookkeep(r.ctx, func(books *core.Ledger) error {
			stored, membership := must(books.ShareOf(block))(t), share.Membership{}
			check(t, json.Unmarshal(stored.Membership, &membership))
			membership.Place = share.Place(place)
			stored.Membership = must(json.Marshal(membership))(t)
			return books.PutShare(*stored)
		}))
		return r
	}
	return open("ada"), open("ines")
}

func TestAChangeToAForkThatItsOwnerLacksReachesEveryone(t *testing.T) {
	t.Parallel()
	ada, ines := beforeTheirFirstSync(t)
	fork := ines.holding(team, "Stand-up is at ten").ID
	ines.reword(fork, "Retro is at ten")
	ada.sync()
	ada.restrictTo(ada.holding(team, "noon").ID, wire.MemoryAccess{Deny: []string{"cursor"}})
	laptop, bo := ada.ownDevice(), ada.admits("Bo", memory.WriterRole)
	syncAll(ada, ines, laptop, bo)
	for _, r := range []*rig{ada, ines, laptop, bo} {
		equal(t, []string{r.get(fork).Text}, "Retro is at ten")
	}
	equal(t, ada.get(fork).DeniedClients, "cursor")

	ada.restrictTo(fork, wire.MemoryAccess{Visibility: new(memory.Private)})
	syncAll(ada, ines, laptop, bo)
	holds(t, ines.everything()+bo.everything(), false, "Retro")
}

func TestAnErasureTakesAForkThatOnlyAMemberHas(t *testing.T) {
	t.Parallel()
	ada, ines := beforeTheirFirstSync(t)
	must(ines.Forget(ines.ctx, wire.Owner(), ref(ines.holding(team, "Stand-up is at ten").ID)))(t)
	ada.sync()
	ada.erase(memory.OfMemory, string(ada.holding(team, "noon").ID))
	syncAll(ada, ines)
	holds(t, ada.everything()+ines.everything(), false, "Stand-up")
}

func TestWordsErasedOnOneDeviceGoFromAForkThatOnlyAnotherHas(t *testing.T) {
	t.Parallel()
	desk, _ := beforeTheirFirstSync(t)
	fork := desk.holding(team, "The kiln is green")
	laptop := newRig(t, syncedByHand)
	laptop.erase(memory.OfMemory, string(laptop.add("personal", fork.Text)))
	must(laptop.JoinShare(laptop.ctx, wire.Owner(), wire.JoinRequest{
		Invitation: desk.invite("", ""), SharePlace: wire.SharePlace(desk.group().Place), Device: "laptop",
	}))(t)
	syncAll(desk, laptop)
	equal(t, laptop.sorted(team), desk.sorted(team)...)
	holds(t, strings.Join(desk.sorted(team), "\n"), false, fork.Text)
}

// inFormatOne returns the record of a change to a version, as release 0.1.0 sent it to other members.
func inFormatOne(author string, parent *memory.Memory, change func(*memory.Memory)) share.Record {
	r := claimed(author, "Ada", parent.Text, parent)
	r.Header, r.Line = nil, parent.ID
	change(r.Version)
	return r
}

func TestAChangeThatCrossesTheUpgradeHoldsUntilItIsUndone(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*memory.Memory){
		"forgetting": func(m *memory.Memory) { m.State, m.Version.Change = memory.Forgotten, memory.Forgot },
		"archiving":  func(m *memory.Memory) { m.State, m.Version.Change = memory.Archived, memory.Shelved },
		"tagging":    func(m *memory.Memory) { m.Tags = []string{"meetings"} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ada, ines := beforeTheirFirstSync(t)
			ada.sync()
			was := ines.holding(team, "Stand-up is at noon")
			late := inFormatOne("Ines", memory.History(ines.openedHistory(was.ID)).Head(), change)
			publishes(t, ines.group(), late)
			syncAll(ada, ines)
			for _, r := range []*rig{ada, ines} {
				equal(t, append(r.get(was.ID).Tags, string(r.get(was.ID).State)), append(late.Version.Tags, string(late.Version.State))...)
			}

			must(ada.Restore(ada.ctx, wire.Owner(), ref(was.ID)))(t)
			must(ada.Update(ada.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(was.ID), Tags: &[]string{}}))(t)
			laptop := ada.ownDevice()
			syncAll(ada, ines, laptop)
			ines.reword(was.ID, "Stand-up is at one")
			syncAll(ada, ines, laptop)
			for _, r := range []*rig{ada, ines, laptop} {
				equal(t, append(r.get(was.ID).Tags, string(r.get(was.ID).State)), string(memory.Current))
			}
		})
	}
}

func TestChangesThatCrossTheUpgradeMayComeInAnyOrder(t *testing.T) {
	t.Parallel()
	ada, ines := beforeTheirFirstSync(t)
	ada.sync()
	id := ines.holding(team, "Stand-up is at noon").ID
	first := inFormatOne("Ines", memory.History(ines.openedHistory(id)).Head(), func(m *memory.Memory) { m.Tags = []string{"daily"} })
	second := inFormatOne("Ines", first.Version, func(m *memory.Memory) { m.Tags = []string{"weekly"} })
	for _, late := range []share.Record{second, first} {
		publishes(t, ines.group(), late)
		ada.sync()
	}
	syncAll(ada, ines)
	equal(t, append(ada.get(id).Tags, ines.get(id).Tags...), "weekly", "weekly")
}

func TestWhatAnotherDeviceRestrictsOrPinsAcrossTheUpgradeHolds(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change func(*share.Record)
		held   func(desk, ines *rig, id memory.ID) bool
	}{
		"pin": {
			func(r *share.Record) { r.Version.Pinned = true },
			func(desk, _ *rig, id memory.ID) bool { return desk.get(id).Pinned },
		},
		"denial": {
			func(r *share.Record) { r.Version.DeniedClients = []string{"cursor"} },
			func(desk, _ *rig, id memory.ID) bool {
				return slices.Equal(desk.get(id).DeniedClients, []string{"cursor"})
			},
		},
		"seal": {
			func(r *share.Record) { r.Line, r.Sealed, r.Version.Version.Change = "", true, memory.SealSet },
			func(desk, ines *rig, id memory.ID) bool {
				return desk.get(id).Text == memory.SealedMark && !strings.Contains(ines.everything(), "at noon")
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			desk, ines := beforeTheirFirstSync(t)
			id := desk.holding(team, "Stand-up is at noon").ID
			before := memory.History(desk.openedHistory(id)).Head()
			desk.sync()
			laptop := desk.ownDevice().group()
			late := inFormatOne("Ada", before, func(m *memory.Memory) { m.Origin = before.Origin })
			c.change(&late)
			segment := must(laptop.Seal(laptop.OwnDevices(), must(late.Encode())(t), nil))(t)
			check(t, laptop.Put(t.Context(), openCarrier(t, laptop.Place), segment))
			syncAll(desk, ines)
			if !c.held(desk, ines, id) {
				t.Errorf("it was lost: %+v", desk.get(id))
			}
		})
	}
}

// In release 0.1.0, a member's vault erased its copy of a fork because the memory was erased that it came from.
func TestAForkThatWasRewordedWhileAMembersVaultErasedItReachesThatMember(t *testing.T) {
	t.Parallel()
	ada, ines := beforeTheirFirstSync(t)
	fork := ada.holding(team, "The kiln is green")
	ada.reword(fork.ID, "The wheel is blue")
	ines.erase(memory.OfMemory, string(fork.ID))
	notice := schema.ShareKey{Block: fork.BlockID, Subject: fork.ID, Kind: "erasure", ID: memory.DerivedID(fork.ID, "erasure  ines")}
	check(t, ada.Bookkeep(ada.ctx, func(books *core.Ledger) error {
		return books.PutShareRecord(schema.ShareRecord{ShareKey: notice, Author: "Ines"})
	}))
	syncAll(ada, ines)
	equal(t, without(ada.sorted(team), ines.sorted(team)), "Ada's salary is samphire", memory.SealedMark)
	holds(t, ines.everything(), true, "The wheel is blue")
	holds(t, ines.everything(), false, "The kiln is green")
}
