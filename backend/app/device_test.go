package app

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/core/session"
	"cairn/backend/memory"
	"cairn/backend/share"
	"cairn/backend/share/sharetest"
	"cairn/backend/wire"
)

const personal = memory.FirstBlock

func aMachine(t *testing.T) *rig { return newRig(t, syncedByHand) }

func (r *rig) addDevice(place wire.SharePlace) string {
	r.t.Helper()
	return must(r.AddDevice(r.ctx, wire.Owner(), wire.AddDeviceRequest{SharePlace: place, Name: "Ada", Device: "desk"}))(r.t).Invitation
}

func (r *rig) joinDevices(invitation, name string, place wire.SharePlace) *wire.DeviceSync {
	r.t.Helper()
	return must(r.JoinDevices(r.ctx, wire.Owner(), wire.JoinDevicesRequest{Invitation: invitation, SharePlace: place, Device: name}))(r.t).Devices
}

// brings returns a new machine that has joined the user's devices.
func (r *rig) brings(name string, place wire.SharePlace) *rig {
	r.t.Helper()
	other := aMachine(r.t)
	other.joinDevices(r.addDevice(place), name, place)
	return other
}

func (r *rig) syncRound() wire.SyncResult {
	r.t.Helper()
	return must(r.SyncShares(r.ctx, wire.Owner(), wire.SyncRequest{}))(r.t)
}

// settleDevices syncs machines until they have nothing more to say, and then wants no problem.
func settleDevices(machines ...*rig) {
	t := machines[0].t
	t.Helper()
	for quiet, round := 0, 0; quiet < 2; round++ {
		if quiet++; round > 10 {
			t.Fatal("the machines keep on sending")
		}
		for _, r := range machines {
			done := r.syncRound()
			for _, report := range done.Blocks {
				if report.Problem != nil {
					t.Fatalf("%s: %v", report.Block, report.Problem)
				}
				if report.Sent+report.Received > 0 {
					quiet = 0
				}
			}
			if d := done.Devices; d != nil && len(d.Arrived) > 0 {
				quiet = 0
			} else if d != nil && (d.Problem != nil || quiet == 2 && len(d.Waiting) > 0) {
				t.Fatalf("%v, waiting %+v", d.Problem, d.Waiting)
			}
		}
	}
}

func (r *rig) liveBlocks() (names []string) {
	for _, b := range r.Catalog().LiveBlocks() {
		names = append(names, b.Name)
	}
	slices.Sort(names)
	return names
}

func (r *rig) deviceList() wire.DeviceList {
	r.t.Helper()
	return must(r.Devices(r.ctx, wire.Owner(), wire.Nothing{}))(r.t)
}

func (r *rig) deviceStates() (states []string) {
	r.t.Helper()
	for _, d := range r.deviceList().Devices {
		states = append(states, strings.TrimSpace(d.Name+" "+d.State))
	}
	slices.Sort(states)
	return states
}

func (r *rig) removeDevice(ref string) wire.DeviceRemoved {
	r.t.Helper()
	return must(r.RemoveDevice(r.ctx, wire.Owner(), wire.RemoveDeviceRequest{Device: ref}))(r.t)
}

func (r *rig) shareOf(block string) wire.ShareInfo {
	r.t.Helper()
	return must(r.Share(r.ctx, wire.Owner(), wire.Target{Ref: block}))(r.t)
}

// copyNew brings a folder the files that it lacks, as a sync program does, but for those that it holds back.
func copyNew(t *testing.T, from, to wire.SharePlace, holdsBack func(path string) bool) {
	t.Helper()
	for _, path := range must(filepath.Glob(filepath.Join(from.Folder, "*", "*")))(t) {
		target := filepath.Join(to.Folder, strings.TrimPrefix(path, from.Folder))
		if gone(target) && (holdsBack == nil || !holdsBack(path)) {
			check(t, os.MkdirAll(filepath.Dir(target), 0o700))
			check(t, os.WriteFile(target, must(os.ReadFile(path))(t), 0o600))
		}
	}
}

func TestOneInvitationBringsEveryBlockAndLaterOnes(t *testing.T) {
	desk, laptop, place := aMachine(t), aMachine(t), aFolder(t)
	desk.blocks("kiln", "old")
	desk.add(personal, "My locker word is quillwort")
	desk.add("kiln", "The kiln is fired on Fridays")
	must(desk.UpdateBlock(desk.ctx, wire.Owner(), wire.UpdateBlockRequest{
		Target: wire.Target{Ref: "kiln"}, Description: new("Pottery"), CoreCap: new(300), MessageDays: new(90), Endpoint: new(true),
	}))(t)
	must(desk.ArchiveBlock(desk.ctx, wire.Owner(), wire.Target{Ref: "old"}))(t)
	invitation := desk.addDevice(place)
	equal(t, desk.deviceStates(), "desk active", "invited")

	// The desk does not sync again before the laptop has everything.
	laptop.joinDevices(invitation, "laptop", wire.SharePlace{})
	equal(t, laptop.liveBlocks(), "kiln", personal)
	equal(t, laptop.sorted(personal), "My locker word is quillwort")
	equal(t, laptop.sorted("kiln"), "The kiln is fired on Fridays")
	kiln := must(laptop.Block(laptop.ctx, wire.Owner(), wire.Target{Ref: "kiln"}))(t)
	if kiln.Description != "Pottery" || kiln.CoreCap != 300 || kiln.MessageDays != 90 || kiln.Endpoint || kiln.Visibility != memory.Private {
		t.Errorf("the settings arrived as %+v", kiln)
	}
	refused(aMachine(t).JoinDevices(t.Context(), wire.Owner(), wire.JoinDevicesRequest{Invitation: invitation}))(t, memory.Denied)

	laptop.blocks("travel")
	laptop.add("travel", "The ferry leaves at nine")
	desk.blocks("garden")
	settleDevices(desk, laptop)
	equal(t, laptop.liveBlocks(), "garden", "kiln", personal, "travel")
	equal(t, desk.sorted("travel"), "The ferry leaves at nine")
	equal(t, desk.deviceStates(), "desk active", "laptop active")
	if info := desk.shareOf("kiln"); !info.OwnOnly || info.Default != memory.Private || len(info.Members) != 2 {
		t.Errorf("got %+v", info)
	}

	phone := laptop.brings("phone", place)
	settleDevices(desk, laptop, phone)
	equal(t, phone.liveBlocks(), laptop.liveBlocks()...)
	equal(t, phone.sorted(personal), "My locker word is quillwort")
}

func TestRenamingABlockReachesOnesOwnDevicesAlone(t *testing.T) {
	t.Parallel()
	desk := founder(t, aFolder(t))
	ines, laptop := desk.admits("Ines", memory.AdminRole), desk.brings("laptop", aFolder(t))
	rename := func(r *rig, from, to string) {
		r.pass(time.Minute)
		must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: from}, Name: &to}))(t)
	}
	bothHave := func(names ...string) {
		t.Helper()
		settleDevices(desk, laptop, ines)
		equal(t, desk.liveBlocks(), names...)
		equal(t, laptop.liveBlocks(), names...)
	}
	bothHave("personal", team)
	rename(laptop, team, "studio")
	bothHave("personal", "studio")

	// The one takes the name that the other gives up.
	rename(desk, "studio", "kiln")
	rename(desk, "personal", "studio")
	bothHave("kiln", "studio")

	// Of two that cross, the one that is sent last holds.
	rename(laptop, "kiln", "glaze")
	rename(desk, "kiln", "clay")
	bothHave("glaze", "studio")
	equal(t, ines.liveBlocks(), "personal", team)
}

func TestABlocksSettingsFollowToOnesOwnDevicesEachByItself(t *testing.T) {
	t.Parallel()
	desk := founder(t, aFolder(t))
	ines, laptop := desk.admits("Ines", memory.AdminRole), desk.brings("laptop", aFolder(t))
	set := func(r *rig, req wire.UpdateBlockRequest) {
		r.pass(time.Minute)
		req.Ref = team
		must(r.UpdateBlock(r.ctx, wire.Owner(), req))(t)
	}
	settings := func(r *rig) string {
		b := r.Catalog().BlockByID(r.shared().BlockID)
		return fmt.Sprintln(b.Visibility, b.PersonalData, b.Description, b.Endpoint)
	}
	settleDevices(desk, laptop, ines)
	hers := settings(ines)
	set(laptop, wire.UpdateBlockRequest{Visibility: new(memory.Org), Description: new("The studio")})
	laptop.syncRound()
	// The desk has not heard of that, and decides later.
	desk.pass(time.Hour)
	set(desk, wire.UpdateBlockRequest{Visibility: new(memory.Public), PersonalData: new(memory.RefusePersonal), Endpoint: new(true)})
	settleDevices(desk, laptop, ines)
	equal(t, []string{settings(desk), settings(laptop), settings(ines)},
		"public refuse The studio true\n", "public refuse The studio false\n", hers)
}

func TestAnInvitationIsTakenOnlyForWhatItIs(t *testing.T) {
	place := aFolder(t)
	ada, other := founder(t, place), aMachine(t)
	refused(ada.AddDevice(ada.ctx, wire.Owner(), wire.AddDeviceRequest{}))(t, memory.Invalid)
	hint := refused(other.JoinShare(other.ctx, wire.Owner(), wire.JoinRequest{Invitation: ada.addDevice(place)}))(t, memory.Invalid)
	holds(t, hint, true, "cairn device join")
	refused(ada.AddDevice(ada.ctx, wire.Owner(), wire.AddDeviceRequest{SharePlace: aFolder(t)}))(t, memory.Exists)
	refused(ada.JoinDevices(ada.ctx, wire.Owner(), wire.JoinDevicesRequest{Invitation: ada.addDevice(place)}))(t, memory.Exists)

	relabelled := must(share.ParseInvitation(ada.invite("", "")))(t)
	for _, relabelled.Devices = range []bool{false, true} {
		refused(other.JoinDevices(other.ctx, wire.Owner(), wire.JoinDevicesRequest{Invitation: relabelled.String()}))(t, memory.Invalid)
	}
	equal(t, other.liveBlocks(), personal)
}

func TestBlocksOfOneNameBecomeOneUnlessOtherPeopleReadEither(t *testing.T) {
	place := aFolder(t)
	desk, laptop := founder(t, aFolder(t)), aMachine(t)
	ines := desk.admits("Ines", memory.WriterRole)
	desk.add(personal, "From the desk")
	desk.add(team, "The team meets on Mondays")
	desk.addAs(memory.Private, "My locker word is quillwort")
	laptop.blocks(team)
	laptop.add(personal, "From the laptop")
	laptop.addAs(memory.Shared, "My football team lost again")

	arrived := laptop.joinDevices(desk.addDevice(place), "laptop", place).Arrived
	equal(t, arrived, wire.ArrivedBlock{Block: personal, Offered: personal, Merged: true}, wire.ArrivedBlock{Block: "team (shared)", Offered: team})
	settleDevices(desk, laptop, ines)
	equal(t, desk.sorted(personal), "From the desk", "From the laptop")
	equal(t, laptop.sorted(personal), "From the desk", "From the laptop")
	equal(t, laptop.sorted("team (shared)"), "My locker word is quillwort", "The team meets on Mondays")
	equal(t, desk.sorted("team (laptop)"), "My football team lost again")
	equal(t, ines.liveBlocks(), personal, team)
	holds(t, opens(t, ines.group()), false, "football", "quillwort", "From the")
}

func TestTwoMachinesMakeABlockOfOneNameBeforeTheySync(t *testing.T) {
	here, there := aFolder(t), aFolder(t)
	desk, laptop := aMachine(t), aMachine(t)
	invitation := desk.addDevice(here)
	copyNew(t, here, there, nil)
	laptop.joinDevices(invitation, "laptop", there)
	for r, text := range map[*rig]string{desk: "From the desk", laptop: "From the laptop"} {
		r.blocks("notes")
		r.add("notes", text)
		r.syncRound()
	}
	for range 4 {
		copyNew(t, here, there, nil)
		copyNew(t, there, here, nil)
		desk.syncRound()
		laptop.syncRound()
	}
	for _, r := range []*rig{desk, laptop} {
		equal(t, r.liveBlocks(), "notes", personal)
		equal(t, r.sorted("notes"), "From the desk", "From the laptop")
		equal(t, r.syncRound().Devices.Waiting)
	}
}

func TestBothMachinesHadBegunToAddTheOther(t *testing.T) {
	desk, laptop, place := aMachine(t), aMachine(t), aFolder(t)
	desk.add(personal, "From the desk")
	laptop.add(personal, "From the laptop")
	laptop.blocks("travel")
	laptop.addDevice(place)
	laptop.joinDevices(desk.addDevice(place), "laptop", place)
	settleDevices(desk, laptop)
	for _, r := range []*rig{desk, laptop} {
		equal(t, r.liveBlocks(), personal, "travel")
		equal(t, r.sorted(personal), "From the desk", "From the laptop")
		if members := r.shareOf("travel").Members; len(members) != 2 {
			t.Errorf("got %+v", members)
		}
	}
	refused(laptop.JoinDevices(laptop.ctx, wire.Owner(), wire.JoinDevicesRequest{Invitation: aMachine(t).addDevice(aFolder(t))}))(t, memory.Exists)
}

func TestABlockWaitsForItsFilesAndItsFolder(t *testing.T) {
	here, there, teamHere, teamThere := aFolder(t), aFolder(t), aFolder(t), aFolder(t)
	desk, laptop := founder(t, teamHere), aMachine(t)
	desk.add(personal, "From the desk")
	desk.add(team, "The team meets on Mondays")
	invitation := desk.addDevice(here)
	copyNew(t, teamHere, teamThere, nil)
	check(t, os.RemoveAll(teamHere.Folder))
	devices := string(must(share.ParseInvitation(invitation))(t).Share)
	copyNew(t, here, there, func(path string) bool { return !strings.Contains(path, devices) })

	if waiting := laptop.joinDevices(invitation, "laptop", there).Waiting; len(waiting) != 2 {
		t.Fatalf("got %+v", waiting)
	}
	// Longer than an invitation lasts, and the desk is off throughout.
	laptop.pass(30 * day)
	copyNew(t, here, there, nil)
	waiting := laptop.syncRound().Devices.Waiting
	equal(t, laptop.sorted(personal), "From the desk")
	if len(waiting) != 1 || !strings.Contains(waiting[0].Problem.Hint, "cairn device move") {
		t.Fatalf("got %+v", waiting)
	}
	refused(laptop.MoveDevices(laptop.ctx, wire.Owner(), aFolder(t)))(t, memory.NotFound)
	must(laptop.MoveDevices(laptop.ctx, wire.Owner(), teamThere))(t)
	equal(t, laptop.sorted(team), "The team meets on Mondays")

	moved := wire.SharePlace{Folder: filepath.Join(t.TempDir(), "moved")}
	check(t, os.Rename(there.Folder, moved.Folder))
	holds(t, laptop.syncRound().Devices.Problem.Hint, true, "cairn device move")
	must(laptop.MoveDevices(laptop.ctx, wire.Owner(), moved))(t)
	settleDevices(laptop)
}

func TestATeamsFolderIsFoundBesideTheDevicesFolder(t *testing.T) {
	first, second := t.TempDir(), filepath.Join(t.TempDir(), "Dropbox")
	desk, laptop := founder(t, wire.SharePlace{Folder: filepath.Join(first, "Work", "cairn")}), aMachine(t)
	invitation := desk.addDevice(wire.SharePlace{Folder: filepath.Join(first, "cairn")})
	check(t, os.Rename(first, second))
	laptop.joinDevices(invitation, "laptop", wire.SharePlace{Folder: filepath.Join(second, "cairn")})
	equal(t, []string{laptop.shared().Folder}, filepath.Join(second, "Work", "cairn"))
}

func TestBlocksOnAHubComeTooAndOwnBlocksPublishNothingThere(t *testing.T) {
	hub := wire.SharePlace{Hub: sharetest.Postgres(t), Password: sharetest.Password}
	desk, ines := aMachine(t), founder(t, hub)
	ines.addAs(memory.Org, "Expenses are due on the fifth")
	ines.sync()
	key := must(ines.HubKey(ines.ctx, wire.Owner(), wire.Target{Ref: team}))(t).HubKey
	onHub := wire.HubRequest{Hub: hub.Hub, Password: hub.Password, HubKey: key}
	must(desk.FollowBlock(desk.ctx, wire.Owner(), wire.FollowBlockRequest{HubRequest: onHub, Published: team}))(t)
	desk.store(wire.Owner(), wire.RememberRequest{Block: personal, Text: "From the desk", Access: wire.MemoryAccess{Visibility: new(memory.Org)}})

	laptop := desk.brings("laptop", hub)
	settleDevices(desk, laptop)
	equal(t, laptop.sorted(personal), "From the desk")
	equal(t, laptop.sorted(team), "Expenses are due on the fifth")
	if published := must(ines.Published(ines.ctx, wire.Owner(), onHub))(t).Blocks; len(published) != 1 {
		t.Errorf("got %+v", published)
	}

	tablet := ines.brings("tablet", aFolder(t))
	equal(t, tablet.sorted(team), "Expenses are due on the fifth")
}

func TestABlockThatWasLeftDeletedOrErasedDoesNotComeBack(t *testing.T) {
	desk, place := aMachine(t), aFolder(t)
	for _, name := range []string{"deleted", "erased", "left"} {
		desk.blocks(name)
		desk.add(name, "Something in "+name)
	}
	laptop := desk.brings("laptop", place)
	must(laptop.LeaveShare(laptop.ctx, wire.Owner(), wire.LeaveRequest{Target: wire.Target{Ref: "left"}}))(t)
	must(laptop.DeleteBlock(laptop.ctx, wire.Owner(), wire.Target{Ref: "deleted"}))(t)
	laptop.erase(memory.OfBlock, "erased")
	laptop.add("left", "Kept on the laptop")
	desk.add("left", "Kept on the desk")
	settleDevices(laptop, desk)
	laptop.restart()
	settleDevices(laptop, desk)

	equal(t, laptop.liveBlocks(), "left", personal)
	equal(t, laptop.deviceList().Staying, "left")
	equal(t, laptop.sorted("left"), "Kept on the laptop", "Something in left")
	equal(t, desk.sorted("left"), "Kept on the desk", "Something in left")
	equal(t, desk.sorted("erased"))
	equal(t, desk.liveBlocks(), "deleted", "erased", "left", personal)

	again := must(desk.Invite(desk.ctx, wire.Owner(), wire.InviteRequest{Target: wire.Target{Ref: "left"}, OwnDevice: true}))(t)
	must(laptop.JoinShare(laptop.ctx, wire.Owner(), wire.JoinRequest{Invitation: again.Invitation, Landing: wire.Landing{Merge: true}}))(t)
	settleDevices(laptop, desk)
	equal(t, desk.sorted("left"), "Kept on the desk", "Kept on the laptop", "Something in left")
	equal(t, desk.deviceStates(), "desk active", "laptop active")

	// A new Block of an old name is another Block.
	laptop.blocks("deleted")
	laptop.add("deleted", "A fresh start")
	settleDevices(laptop, desk)
	equal(t, laptop.sorted("deleted"), "A fresh start")
	equal(t, desk.sorted("deleted (laptop)"), "A fresh start")
}

func TestABlockOfOnesOwnDevicesIsLaterSharedWithPeople(t *testing.T) {
	for _, elsewhere := range []bool{false, true} {
		desk, place := aMachine(t), aFolder(t)
		desk.blocks(team)
		desk.addAs(memory.Shared, "The team meets on Mondays")
		desk.add(team, "My locker word is quillwort")
		laptop := desk.brings("laptop", place)
		laptop.add(team, "The other word is samphire")
		laptop.addAs(memory.Shared, "Written before the laptop heard")
		before := desk.group().Share
		if elsewhere {
			req := wire.CreateShareRequest{Target: wire.Target{Ref: team}, SharePlace: aFolder(t), Name: "Ada L", Device: "desk"}
			if must(desk.CreateShare(desk.ctx, wire.Owner(), req))(t).OwnOnly {
				t.Error("it is still shown as the user's alone")
			}
		}
		ines := desk.admits("Ines", memory.WriterRole)
		settleDevices(desk, laptop, ines)

		equal(t, ines.sorted(team), "The team meets on Mondays", "Written before the laptop heard")
		holds(t, opens(t, ines.group()), false, "quillwort", "samphire")
		equal(t, laptop.liveBlocks(), personal, team)
		if got := desk.sorted(team); len(got) != 4 || !slices.Equal(got, laptop.sorted(team)) || laptop.shared().OwnOnly {
			t.Errorf("the desk has %q, and the laptop %q", got, laptop.sorted(team))
		}
		if left := must(filepath.Glob(filepath.Join(place.Folder, "*"+string(before), "*")))(t); elsewhere && len(left) > 0 {
			t.Errorf("the old share still has %q", left)
		}
	}
}

func TestALostDeviceIsRemovedFromEveryBlockAtOnce(t *testing.T) {
	place := aFolder(t)
	desk := founder(t, aFolder(t))
	ines, laptop := desk.admits("Ines", memory.WriterRole), desk.brings("laptop", place)
	phone := laptop.brings("phone", place)
	laptop.blocks("diary")
	settleDevices(desk, laptop, phone, ines)
	must(phone.LeaveShare(phone.ctx, wire.Owner(), wire.LeaveRequest{Target: wire.Target{Ref: "diary"}}))(t)
	must(phone.ArchiveBlock(phone.ctx, wire.Owner(), wire.Target{Ref: team}))(t)
	desk.add(team, "The last words of the desk")
	desk.blocks("unseen")
	desk.add("unseen", "Made just before it was lost")
	desk.syncRound()

	refused(phone.RemoveDevice(phone.ctx, wire.Owner(), wire.RemoveDeviceRequest{Device: "phone"}))(t, memory.Invalid)
	refused(phone.RemoveDevice(phone.ctx, wire.Owner(), wire.RemoveDeviceRequest{Device: "Ines"}))(t, memory.NotFound)
	if phone.removeDevice("Desk").Pending {
		t.Error("the removal is pending")
	}
	for _, block := range []string{personal, team, "diary"} {
		laptop.add(block, "The new word is toadflax")
	}
	settleDevices(laptop, phone, ines)
	equal(t, laptop.deviceStates(), "laptop active", "phone active")
	equal(t, ines.sorted(team), "The last words of the desk", "The new word is toadflax")
	equal(t, laptop.sorted("unseen"), "Made just before it was lost")

	done := desk.syncRound()
	for _, report := range done.Blocks {
		if report.Problem == nil {
			t.Errorf("the desk is still in %s", report.Block)
		}
	}
	holds(t, done.Devices.Problem.Message, true, "removed")
	holds(t, desk.everything()+opens(t, desk.group()), false, "toadflax")

	// It turns up again.
	desk.add(personal, "Written while it was lost")
	desk.joinDevices(laptop.addDevice(place), "desk", place)
	settleDevices(desk, laptop, phone, ines)
	equal(t, desk.liveBlocks(), laptop.liveBlocks()...)
	equal(t, desk.sorted(personal), "The new word is toadflax", "Written while it was lost")
	equal(t, laptop.sorted(personal), desk.sorted(personal)...)
	equal(t, desk.sorted(team), ines.sorted(team)...)
}

func TestAnInvitationThatExpiresOrIsWithdrawnLeavesNoSeatBehind(t *testing.T) {
	desk, place := aMachine(t), aFolder(t)
	invitation := desk.addDevice(place)
	desk.removeDevice(desk.deviceList().Devices[1].ID)
	refused(aMachine(t).JoinDevices(t.Context(), wire.Owner(), wire.JoinDevicesRequest{Invitation: invitation}))(t, memory.NotFound)
	desk.addDevice(place)
	desk.pass(share.InvitationLife + time.Hour)
	desk.blocks("later")
	desk.syncRound()
	equal(t, desk.deviceStates(), "desk active")
	if members := desk.shareOf(personal).Members; len(members) != 1 {
		t.Errorf("got %+v", members)
	}
	refused(desk.Share(desk.ctx, wire.Owner(), wire.Target{Ref: "later"}))(t, memory.NotFound)
}

func TestADeviceLeavesAndKeepsItsMemoriesAndItsTeams(t *testing.T) {
	desk := founder(t, aFolder(t))
	desk.add(personal, "From the desk")
	laptop := desk.brings("laptop", aFolder(t))
	equal(t, must(laptop.LeaveDevices(laptop.ctx, wire.Owner(), wire.LeaveDevicesRequest{}))(t).Shared, team)
	desk.add(personal, "After it left")
	desk.add(team, "The team meets on Mondays")
	settleDevices(desk, laptop)
	equal(t, laptop.sorted(personal), "From the desk")
	equal(t, laptop.sorted(team), "The team meets on Mondays")
	equal(t, desk.removeDevice("laptop").Device.Blocks, team)
	refused(laptop.LeaveDevices(laptop.ctx, wire.Owner(), wire.LeaveDevicesRequest{}))(t, memory.NotFound)
}

// backUp returns what restores the vault as it is now on another machine.
func (r *rig) backUp() wire.RestoreRequest {
	r.t.Helper()
	req := wire.RestoreRequest{Snapshot: filepath.Join(r.t.TempDir(), "copy.snapshot")}
	check(r.t, r.Close())
	manager := must(Open(r.ctx, r.opts))(r.t)
	req.RecoveryKey = must(manager.RecoveryKey(r.ctx, wire.Owner(), schema.Secret{}))(r.t).Key
	check(r.t, manager.Close())
	r.reopen()
	taken := must(r.TakeSnapshot(r.ctx, wire.Owner(), wire.Nothing{}))(r.t)
	check(r.t, os.WriteFile(req.Snapshot, must(os.ReadFile(taken.Paths[0]))(r.t), 0o600))
	return req
}

func restoredElsewhere(t *testing.T, req wire.RestoreRequest) (r *rig, former string) {
	t.Helper()
	r = aMachine(t)
	check(t, r.Close())
	done := must(session.RestoreSnapshot(r.ctx, r.opts, req))(t)
	r.reopen()
	holds(t, strings.Join(done.Notes, " "), true, "remove it", "cairn device list")
	for _, d := range r.deviceList().Devices {
		if d.Former && former != "" {
			t.Fatalf("two former devices: %+v", r.deviceList().Devices)
		} else if d.Former {
			former = d.ID
		}
	}
	return r, former
}

func TestARestoreOnANewMachineGivesItAnIdentityOfItsOwn(t *testing.T) {
	for _, withDevices := range []bool{false, true} {
		place := aFolder(t)
		old := founder(t, place)
		ines, rui := old.admits("Ines", memory.WriterRole), old.admits("Rui", memory.WriterRole)
		old.add(team, "Before the snapshot")
		old.addAs(memory.Private, "My locker word is quillwort")
		others := []*rig{ines}
		if withDevices {
			others = append(others, old.brings("phone", place))
		}
		settleDevices(old, ines, rui)
		backup := old.backUp()
		old.removes("Rui")
		old.add(team, "After the snapshot")
		old.syncRound()

		// The folder has not come to the new machine yet.
		check(t, os.Rename(place.Folder, place.Folder+"-away"))
		fresh, former := restoredElsewhere(t, backup)
		g, was := fresh.group(), old.group()
		if g.Self == was.Self || !g.Active(g.Self) || slices.Equal(g.Identity.Seed, was.Identity.Seed) {
			t.Fatal("it has no identity of its own")
		}
		if !fresh.removeDevice(former).Pending {
			t.Error("the old machine was removed before its last changes were read")
		}
		check(t, os.Rename(place.Folder+"-away", place.Folder))
		fresh.syncRound()
		fresh.add(team, "The new word is toadflax")
		settleDevices(append(others, fresh)...)

		equal(t, ines.sorted(team), "After the snapshot", "Before the snapshot", "The new word is toadflax")
		equal(t, fresh.sorted(team), "After the snapshot", "Before the snapshot", "My locker word is quillwort", "The new word is toadflax")
		if info := fresh.shared(); info.State != "active" || info.Role != memory.AdminRole {
			t.Errorf("the new machine is %s, %s", info.State, info.Role)
		}
		for _, out := range []*rig{old, rui} {
			if out.trySync().Problem == nil {
				t.Error("a removed device still syncs")
			}
			holds(t, opens(t, out.group()), false, "toadflax")
		}
		if withDevices {
			equal(t, others[1].sorted(team), fresh.sorted(team)...)
			equal(t, others[1].deviceStates(), fresh.deviceStates()...)
		}
		if devices := fresh.deviceList().Devices; slices.ContainsFunc(devices, func(d wire.DeviceInfo) bool { return d.Former }) {
			t.Errorf("got %+v", devices)
		}
	}
}

func TestTheSnapshotOfARemovedDeviceLetsNobodyIn(t *testing.T) {
	old, place := aMachine(t), aFolder(t)
	old.add(personal, "Before the snapshot")
	phone := old.brings("phone", place)
	settleDevices(old, phone)
	backup := old.backUp()
	phone.removeDevice("desk")
	phone.add(personal, "The new word is toadflax")
	phone.syncRound()

	fresh, _ := restoredElsewhere(t, backup)
	fresh.add(personal, "On the new machine")
	holds(t, fresh.syncRound().Devices.Problem.Hint, true, "new invitation")
	equal(t, fresh.sorted(personal), "Before the snapshot", "On the new machine")
	fresh.joinDevices(phone.addDevice(place), "fresh", place)
	settleDevices(fresh, phone)
	for _, r := range []*rig{fresh, phone} {
		equal(t, r.sorted(personal), "Before the snapshot", "On the new machine", "The new word is toadflax")
		equal(t, r.deviceStates(), "fresh active", "phone active")
	}
}

func TestARestoreOnTheSameMachineKeepsItAmongTheDevices(t *testing.T) {
	desk, place := aMachine(t), aFolder(t)
	snapshot := desk.snapshot()
	laptop := desk.brings("laptop", place)
	laptop.add(personal, "From the laptop")
	settleDevices(desk, laptop)
	if desk.restoreSnapshot(snapshot).FormerDevice {
		t.Error("it has a new identity")
	}
	settleDevices(desk, laptop)
	equal(t, desk.deviceStates(), "desk active", "laptop active")
	equal(t, desk.liveBlocks(), personal)
}
