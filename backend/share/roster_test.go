package share

import (
	"slices"
	"testing"
	"time"

	"cairn/backend/memory"
)

func unheard(ID) []ID { return nil }

// meet gives each device the entries of all, and then has each tend the roster, until nothing is left to do.
func meet(t *testing.T, groups ...*Group) {
	t.Helper()
	c := folder(groups[0].Place.Folder)
	for range 3 {
		for _, g := range groups {
			listing, err := List(t.Context(), c, g.Share)
			check(t, err)
			check(t, g.Pull(t.Context(), c, listing))
			check(t, g.Tend(unheard))
			for _, e := range g.Entries() {
				if listing[e.ID] == nil {
					check(t, g.Put(t.Context(), c, e))
				}
			}
		}
	}
}

func invited(t *testing.T, by *Group, guest Guest) Invitation {
	t.Helper()
	invitation, err := by.Invite(t.Context(), folder(by.Place.Folder), guest)
	check(t, err)
	meet(t, by)
	return invitation
}

func admitted(t *testing.T, by *Group, guest Guest) *Group {
	t.Helper()
	g, _, err := Join(t.Context(), folder(by.Place.Folder), by.Place, invited(t, by, guest), "laptop", time.Now)
	check(t, err)
	meet(t, g, by)
	return g
}

func seated(t *testing.T, groups []*Group, want ...string) {
	t.Helper()
	for _, g := range groups {
		var names []string
		for _, m := range g.Seats() {
			names = append(names, m.Name)
		}
		if !slices.Equal(names, want) {
			t.Errorf("%s has the members %q, want %q", g.Self.Short(), names, want)
		}
	}
}

func TestWhatAnAdminDoesAcrossTheirRemovalIsVoid(t *testing.T) {
	ada := founded(t)
	abe, ines := admitted(t, ada, Guest{Name: "Abe", Role: memory.AdminRole}), admitted(t, ada, Guest{Name: "Ines", Role: memory.WriterRole})
	meet(t, ada, abe, ines)
	check(t, ada.Remove([]*Member{ada.Member(abe.Self)}, unheard))
	check(t, abe.Remove([]*Member{abe.Member(ines.Self)}, unheard))
	zoe := admitted(t, abe, Guest{Name: "Zoe", Role: memory.AdminRole})
	meet(t, abe, zoe, ines, ada)
	seated(t, []*Group{ada, abe, ines, zoe}, "Ada", "Ines")
	for _, writer := range []*Group{ada, ines} {
		if key := writer.Key(); ada.keys[key] == "" || ines.keys[key] == "" || abe.keys[key]+zoe.keys[key] != "" {
			t.Error("the key is not the members' alone")
		}
	}
}

func TestARemovedAdminsOpenInvitationsGetNoNewKey(t *testing.T) {
	ada := founded(t)
	abe := admitted(t, ada, Guest{Name: "Abe", Role: memory.AdminRole})
	invitation, c := invited(t, abe, Guest{Name: "Zoe", Role: memory.WriterRole}), folder(ada.Place.Folder)
	meet(t, ada)
	check(t, ada.Remove([]*Member{ada.Member(abe.Self)}, unheard))
	meet(t, ada)
	standIn, _, err := enter(t.Context(), c, Membership{Share: ada.Share}, invitation.Secret, time.Now)
	if check(t, err); standIn.keys[ada.Key()] != "" {
		t.Error("the invitation, whose secret the removed admin knows, has the new key")
	}
	if _, _, err := Join(t.Context(), c, ada.Place, invitation, "laptop", time.Now); memory.CodeOf(err) != memory.Denied {
		t.Errorf("joining by it: got %v", err)
	}
}

func TestEntriesBeyondARoleCountForNothing(t *testing.T) {
	ada := founded(t)
	wen, rui := admitted(t, ada, Guest{Name: "Wen", Role: memory.WriterRole}), admitted(t, ada, Guest{Name: "Rui", Role: memory.ReaderRole})
	meet(t, ada, wen, rui)
	key := ada.Key()
	check(t, wen.append(wen.Identity, entry{Action: invite, Name: "Zoe", Role: memory.AdminRole, Card: newIdentity().card(wen.Self)}))
	check(t, wen.append(wen.Identity, entry{Action: remove, Targets: []ID{ada.Self, rui.Self}}))
	check(t, rui.give([]string{newAgeKey().String()}, rui.Seats(), true))
	meet(t, wen, rui, ada)
	if seated(t, []*Group{ada, wen, rui}, "Ada", "Wen", "Rui"); ada.Key() != key {
		t.Error("a reader has chosen the key")
	}
}

func TestALostDeviceIsRemovedByAnotherOfItsUsers(t *testing.T) {
	desk := founded(t)
	laptop := admitted(t, desk, Guest{Own: &memory.Block{}})
	check(t, laptop.Remove([]*Member{laptop.Member(desk.Self)}, unheard))
	meet(t, laptop, desk)
	if desk.Writes() || !laptop.Writes() || desk.keys[laptop.Key()] != "" {
		t.Error("the lost device is still in, or has the new key")
	}
	seated(t, []*Group{laptop, admitted(t, laptop, Guest{Name: "Ines", Role: memory.WriterRole})}, "Ada", "Ines")
}
