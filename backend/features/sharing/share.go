package sharing

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/user"
	"slices"
	"strings"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/core/schema"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/share"
	"cairn/backend/wire"
)

func placeOf(p wire.SharePlace) (share.Place, error) {
	switch {
	case (p.Folder == "") == (p.Hub == ""):
		return share.Place{}, memory.Errorf(memory.Invalid, "A shared Block needs one carrier.").
			WithHint("Give a folder that your machines sync (--folder), or a team's PostgreSQL (--hub).")
	case p.Hub != "":
		return share.HubPlace(p.Hub, p.Password)
	}
	return share.FolderPlace(p.Folder)
}

// knownHub returns the memberships on the same hub as a place, and gives the place their password if it has none.
func (s *Service) knownHub(ctx context.Context, place *share.Place) (known []share.Membership, err error) {
	err = s.Inspect(ctx, func(r *core.FullReader) error {
		shares, err := r.Shares()
		for _, stored := range shares {
			var m share.Membership
			if json.Unmarshal(stored.Membership, &m) != nil || place.Hub == "" || m.Place.Server() != place.Server() {
				continue
			}
			if known = append(known, m); m.Place.Hub == place.Hub {
				place.Password = cmp.Or(place.Password, m.Place.Password)
			}
		}
		return err
	})
	return known, err
}

// reach checks the caller, and opens the carrier that a request names.
// The keys are those that the vault has for a hub, or else the one given.
func (s *Service) reach(
	ctx context.Context, caller wire.Caller, where wire.SharePlace, hubKey string,
) (c share.Carrier, place share.Place, keys []share.HubKey, err error) {
	place, err = placeOf(where)
	if err := lists.FirstError(caller.MustOwn(), err); err != nil {
		return nil, place, nil, err
	}
	known, err := s.knownHub(ctx, &place)
	for _, m := range known {
		if !slices.ContainsFunc(keys, func(key share.HubKey) bool { return slices.Equal(key, m.HubKey) }) {
			keys = append(keys, m.HubKey)
		}
	}
	if err == nil && hubKey != "" {
		keys = make([]share.HubKey, 1)
		keys[0], err = share.ParseHubKey(hubKey)
	}
	if err == nil {
		c, err = share.Open(ctx, place)
	}
	return c, place, keys, err
}

// deviceName is the one given, or else the machine's.
func deviceName(given string) (string, error) {
	host, _ := os.Hostname()
	if name, err := intake.CheckName("device", cmp.Or(given, host)); err == nil || given != "" {
		return name, err
	}
	return "device", nil
}

func accountName() string {
	account, err := user.Current()
	if err != nil {
		return "owner"
	}
	return cmp.Or(strings.TrimSpace(account.Name), account.Username[strings.LastIndexByte(account.Username, '\\')+1:])
}

// CreateShare shares a Block, with the user as its first admin. Nobody else can read it until they are invited.
func (s *Service) CreateShare(ctx context.Context, caller wire.Caller, req wire.CreateShareRequest) (wire.ShareInfo, error) {
	var block *memory.Block
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) (err error) {
		block, err = unshared(r, req.Ref)
		return err
	})
	name, nameErr := intake.CheckName("member", cmp.Or(req.Name, accountName()))
	device, deviceErr := deviceName(req.Device)
	if err := lists.FirstError(err, nameErr, deviceErr); err != nil {
		return wire.ShareInfo{}, err
	}
	carrier, place, keys, err := s.reach(ctx, caller, req.SharePlace, req.HubKey)
	if err != nil {
		return wire.ShareInfo{}, err
	}
	defer carrier.Close()
	group, err := share.Found(place, append(keys, share.NewHubKey())[0], block.Name, name, device, s.Clock)
	if err == nil {
		err = carrier.Create(ctx, group.Share)
	}
	if err != nil {
		return wire.ShareInfo{}, err
	}
	return s.begin(ctx, group, func(w *core.Writer) (memory.ID, error) {
		block, err := unshared(w.FullReader, string(block.ID))
		if err != nil {
			return "", err
		}
		if req.All {
			err = shareAll(w, *block)
		}
		return block.ID, err
	})
}

func unshared(r *core.FullReader, name string) (*memory.Block, error) {
	block, err := r.NamedBlock(name, memory.Write)
	if err != nil {
		return nil, err
	}
	if block.IsInbox() {
		return nil, wire.ErrInbox()
	}
	stored, err := r.ShareOf(block.ID)
	if stored != nil {
		err = memory.Errorf(memory.Exists, "The Block %q is shared already.", block.Name).
			WithHint("Add someone with `cairn share invite`, or stop with `cairn share leave`.")
	}
	return block, err
}

// widens reports whether sharing all of a Block takes in a memory.
func widens(m *memory.Memory) bool {
	return m.State == memory.Current && m.Visibility == memory.Private && !m.IsRestricted() && !memory.IsAnothers(m)
}

func shareAll(w *core.Writer, block memory.Block) error {
	var private []memory.Memory
	err := w.EachMemory(schema.MemoryFilter{Block: block.ID, State: memory.Current}, func(m memory.Memory) error {
		if widens(&m) {
			private = append(private, m)
		}
		return nil
	})
	if block.Visibility == memory.Private {
		block.Visibility = memory.Shared
	}
	return lists.FirstError(err, w.PutBlock(block), lists.Each(private, func(m memory.Memory) error {
		m.Visibility = memory.Shared
		return w.Save(&m, memory.AccessSet, "its Block was shared")
	}))
}

// begin stores a membership with the Block that choose returns, and syncs it for the first time.
func (s *Service) begin(
	ctx context.Context, group *share.Group, choose func(*core.Writer) (memory.ID, error),
) (info wire.ShareInfo, err error) {
	var block memory.ID
	err = s.WriteAsOwner(ctx, wire.Owner(), func(w *core.Writer) error {
		w.NotUndoable("Shared or joined a Block")
		if err := mustBeStranger(w.FullReader, group.Share); err != nil {
			return err
		}
		if block, err = choose(w); err != nil {
			return err
		}
		x := s.newTurn(ctx, block)
		x.Group = group
		return x.store(w.Ledger)
	})
	if err != nil {
		return info, err
	}
	err = s.inTurn(ctx, block, func(x *syncTurn) error {
		_ = x.sync() // the Block is shared all the same, and its report has the problem
		return x.read(func(r *core.FullReader) (err error) {
			info, err = x.describe(r)
			return err
		})
	})
	return info, err
}

func mustBeStranger(r *core.FullReader, id share.ID) error {
	shares, err := r.Shares()
	if stored := lists.Find(shares, func(stored *schema.Share) bool { return stored.ID == string(id) }); stored != nil {
		name := cmp.Or(r.BlockByID(stored.Block), &memory.Block{Name: stored.Block.Short()}).Name
		return memory.Errorf(memory.Exists, "This vault has that shared Block already, as %q.", name).
			WithHint("To join it anew, run `cairn share leave %s` first, and then merge it as you join (--merge).", wire.ShellWord(name))
	}
	return err
}

// land returns the Block for a share. Settings come with an invitation from the user's own device, which may also take an empty Block.
func land(w *core.Writer, req wire.Landing, offered string, settings *memory.Block) (memory.ID, error) {
	name, err := intake.CheckName("Block", cmp.Or(req.Block, offered))
	if err != nil {
		return "", err
	}
	block := memory.NewBlock(name, w.Now())
	if held := access.Named(w.Reachable, name); held != nil {
		counts, err := w.Counts(held.ID)
		if err == nil && !req.Merge && (settings == nil || counts != schema.Counts{}) {
			err = memory.Errorf(memory.Exists, "There is already a Block named %q.", held.Name).
				WithHint("Give the shared one another name (--block), or merge it into that Block (--merge).")
		}
		if _, unsharedErr := unshared(w.FullReader, name); req.Merge || err != nil || unsharedErr != nil {
			return held.ID, lists.FirstError(err, unsharedErr)
		}
		block = *held
	}
	if block.IsInbox() {
		return "", wire.ErrInbox()
	}
	if settings != nil {
		err = w.ApplyBlockFields(&block, wire.UpdateBlockRequest{
			Description: &settings.Description, CoreCap: &settings.CoreCap, PersonalData: &settings.PersonalData,
			Visibility: &settings.Visibility,
		})
	}
	return block.ID, lists.FirstError(err, w.PutBlock(block))
}

// JoinShare makes this device a member of a shared Block.
func (s *Service) JoinShare(ctx context.Context, caller wire.Caller, req wire.JoinRequest) (wire.ShareInfo, error) {
	invitation, err := share.ParseInvitation(req.Invitation)
	device, deviceErr := deviceName(req.Device)
	if err = lists.FirstError(caller.MustOwn(), err, deviceErr); err == nil && req.Folder+req.Hub == "" {
		req.Folder, err = invitation.Folder()
	}
	if err != nil {
		return wire.ShareInfo{}, err
	}
	carrier, place, _, err := s.reach(ctx, caller, req.SharePlace, "")
	if err != nil {
		return wire.ShareInfo{}, err
	}
	defer carrier.Close()
	group, settings, err := share.Join(ctx, carrier, place, invitation, device, s.Clock)
	if err != nil {
		return wire.ShareInfo{}, err
	}
	return s.begin(ctx, group, func(w *core.Writer) (memory.ID, error) { return land(w, req.Landing, group.Block, settings) })
}

// MoveShare changes where this device looks for a shared Block. It moves no file.
func (s *Service) MoveShare(ctx context.Context, caller wire.Caller, req wire.MoveShareRequest) (report wire.SyncReport, err error) {
	err = s.withShare(ctx, caller, req.Ref, func(x *syncTurn) (err error) {
		var place share.Place
		if x.carrier, place, _, err = s.reach(ctx, caller, req.SharePlace, ""); err != nil {
			return err
		}
		if _, err := share.List(ctx, x.carrier, x.Share); err != nil {
			return err
		}
		x.Place = place
		if err = x.write(x.store); err == nil {
			err = x.sync()
		}
		report = x.report
		return err
	})
	return report, err
}

// withShare runs use in the turn of the named Block, for the owner.
func (s *Service) withShare(ctx context.Context, caller wire.Caller, name string, use func(*syncTurn) error) error {
	var block *memory.Block
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) (err error) {
		block, err = r.NamedBlock(name, memory.Read)
		return err
	})
	if err != nil {
		return err
	}
	return s.inTurn(ctx, block.ID, use)
}
