package service

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/user"
	"slices"
	"strings"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/share"
)

// A SharePlace says where a shared Block's carrier is: in a folder that is synced, or on a hub.
type SharePlace struct {
	Folder string `json:"folder,omitempty"`
	// Hub is a PostgreSQL URL. Its password is kept in the vault, and never shown again.
	Hub      string `json:"hub,omitempty"`
	Password string `json:"password,omitempty"`
}

func (p SharePlace) place() (share.Place, error) {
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
	err = s.inspect(ctx, func(tx *fullReader) error {
		shares, err := tx.Shares()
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

// reach checks the caller, and opens the carrier that a request names. The keys are those that the vault has for a hub, or else the one given.
func (s *Service) reach(ctx context.Context, caller Caller, where SharePlace, hubKey string) (c share.Carrier, place share.Place, keys []share.HubKey, err error) {
	place, err = where.place()
	if err := firstError(caller.mustOwn(), err); err != nil {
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
	if name, err := checkName("device", cmp.Or(given, host)); err == nil || given != "" {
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

// A CreateShareRequest shares the target Block.
type CreateShareRequest struct {
	Target
	SharePlace
	// Name is what the members call the user, and Device this machine. They default to the account's and the machine's.
	Name   string `json:"name,omitempty"`
	Device string `json:"device,omitempty"`
	// HubKey is the team's. It defaults to the one that the vault has for that hub, or else to a new one.
	HubKey string `json:"hub_key,omitempty"`
	// All makes the Block's private memories shared, but for sealed and denied ones, and new ones too.
	All bool `json:"all,omitempty"`
}

// CreateShare shares a Block, with the user as its first admin. Nobody else can read it until they are invited.
func (s *Service) CreateShare(ctx context.Context, caller Caller, req CreateShareRequest) (ShareInfo, error) {
	var block *memory.Block
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) (err error) {
		block, err = v.unshared(req.Ref)
		return err
	})
	name, nameErr := checkName("member", cmp.Or(req.Name, accountName()))
	device, deviceErr := deviceName(req.Device)
	if err := firstError(err, nameErr, deviceErr); err != nil {
		return ShareInfo{}, err
	}
	carrier, place, keys, err := s.reach(ctx, caller, req.SharePlace, req.HubKey)
	if err != nil {
		return ShareInfo{}, err
	}
	defer carrier.Close()
	group, err := share.Found(place, append(keys, share.NewHubKey())[0], block.Name, name, device, s.opts.Clock)
	if err == nil {
		err = carrier.Create(ctx, group.Share)
	}
	if err != nil {
		return ShareInfo{}, err
	}
	return s.begin(ctx, group, func(e *edit) (memory.ID, error) {
		block, err := e.unshared(string(block.ID))
		if err != nil {
			return "", err
		}
		if req.All {
			err = e.shareAll(*block)
		}
		return block.ID, err
	})
}

func (v *fullReader) unshared(name string) (*memory.Block, error) {
	block, err := v.required(name, memory.Write)
	if err != nil {
		return nil, err
	}
	if block.IsInbox() {
		return nil, ErrInbox()
	}
	stored, err := v.ShareOf(block.ID)
	if stored != nil {
		err = memory.Errorf(memory.Exists, "The Block %q is shared already.", block.Name).
			WithHint("Add someone with `cairn share invite`, or stop with `cairn share leave`.")
	}
	return block, err
}

// widens reports whether sharing all of a Block takes in a memory.
func widens(m *memory.Memory) bool {
	return m.State == memory.Current && m.Visibility == memory.Private && !m.IsRestricted() && !isAnothers(m)
}

func (e *edit) shareAll(block memory.Block) error {
	var private []memory.Memory
	err := e.EachMemory(schema.MemoryFilter{Block: block.ID, State: memory.Current}, func(m memory.Memory) error {
		if widens(&m) {
			private = append(private, m)
		}
		return nil
	})
	if block.Visibility == memory.Private {
		block.Visibility = memory.Shared
	}
	return firstError(err, e.putBlock(block), each(private, func(m memory.Memory) error {
		m.Visibility = memory.Shared
		return e.save(&m, memory.AccessSet, "its Block was shared")
	}))
}

// begin stores a membership with the Block that choose returns, and syncs it for the first time.
func (s *Service) begin(ctx context.Context, group *share.Group, choose func(*edit) (memory.ID, error)) (info ShareInfo, err error) {
	var block memory.ID
	err = s.changeAsOwner(ctx, Owner(), func(e *edit) error {
		if err := e.mustBeStranger(group.Share); err != nil {
			return err
		}
		if block, err = choose(e); err != nil {
			return err
		}
		x := s.newExchange(ctx, block)
		x.Group = group
		return x.store(e.ledger)
	})
	if err != nil {
		return info, err
	}
	err = s.exchanging(ctx, block, func(x *exchange) error {
		_ = x.sync() // the Block is shared all the same, and its report has the problem
		return x.read(func(tx *fullReader) (err error) {
			info, err = x.describe(tx)
			return err
		})
	})
	return info, err
}

func (v *fullReader) mustBeStranger(id share.ID) error {
	shares, err := v.Shares()
	if stored := findIn(shares, func(stored *schema.Share) bool { return stored.ID == string(id) }); stored != nil {
		name := cmp.Or(v.blockByID(stored.Block), &memory.Block{Name: stored.Block.Short()}).Name
		return memory.Errorf(memory.Exists, "This vault has that shared Block already, as %q.", name).
			WithHint("To join it anew, run `cairn share leave %s` first, and then merge it as you join (--merge).", ShellWord(name))
	}
	return err
}

// A Landing says which Block takes what is shared with this vault.
type Landing struct {
	// Block defaults to the name that the founder gave.
	Block string `json:"block,omitempty"`
	// Merge allows a Block that there is already. What is not private in it goes to the members.
	Merge bool `json:"merge,omitempty"`
}

// land returns the Block for a share. Settings come with an invitation from the user's own device, which may also take an empty Block.
func (e *edit) land(req Landing, offered string, settings *memory.Block) (memory.ID, error) {
	name, err := checkName("Block", cmp.Or(req.Block, offered))
	if err != nil {
		return "", err
	}
	block := memory.NewBlock(name, e.Now())
	if held := named(e.reachable, name); held != nil {
		counts, err := e.Counts(held.ID)
		if err == nil && !req.Merge && (settings == nil || counts != schema.Counts{}) {
			err = memory.Errorf(memory.Exists, "There is already a Block named %q.", held.Name).
				WithHint("Give the shared one another name (--block), or merge it into that Block (--merge).")
		}
		if _, unsharedErr := e.unshared(name); req.Merge || err != nil || unsharedErr != nil {
			return held.ID, firstError(err, unsharedErr)
		}
		block = *held
	}
	if block.IsInbox() {
		return "", ErrInbox()
	}
	if settings != nil {
		err = e.applyBlockFields(&block, UpdateBlockRequest{
			Description: &settings.Description, CoreCap: &settings.CoreCap, PersonalData: &settings.PersonalData, Visibility: &settings.Visibility,
		})
	}
	return block.ID, firstError(err, e.putBlock(block))
}

// A JoinRequest has an invitation, and says where its carrier is on this machine. A folder at the inviter's path need not be named.
type JoinRequest struct {
	Invitation string `json:"invitation"`
	SharePlace
	Landing
	Device string `json:"device,omitempty"`
}

// JoinShare makes this device a member of a shared Block.
func (s *Service) JoinShare(ctx context.Context, caller Caller, req JoinRequest) (ShareInfo, error) {
	invitation, err := share.ParseInvitation(req.Invitation)
	device, deviceErr := deviceName(req.Device)
	if err = firstError(caller.mustOwn(), err, deviceErr); err == nil && req.Folder+req.Hub == "" {
		req.Folder, err = invitation.Folder()
	}
	if err != nil {
		return ShareInfo{}, err
	}
	carrier, place, _, err := s.reach(ctx, caller, req.SharePlace, "")
	if err != nil {
		return ShareInfo{}, err
	}
	defer carrier.Close()
	group, settings, err := share.Join(ctx, carrier, place, invitation, device, s.opts.Clock)
	if err != nil {
		return ShareInfo{}, err
	}
	return s.begin(ctx, group, func(e *edit) (memory.ID, error) { return e.land(req.Landing, group.Block, settings) })
}

// A MoveShareRequest says where the target Block's carrier now is, or gives the hub's new password.
type MoveShareRequest struct {
	Target
	SharePlace
}

// MoveShare changes where this device looks for a shared Block. It moves no file.
func (s *Service) MoveShare(ctx context.Context, caller Caller, req MoveShareRequest) (report SyncReport, err error) {
	err = s.withShare(ctx, caller, req.Ref, func(x *exchange) (err error) {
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
func (s *Service) withShare(ctx context.Context, caller Caller, name string, use func(*exchange) error) error {
	var block *memory.Block
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) (err error) {
		block, err = v.required(name, memory.Read)
		return err
	})
	if err != nil {
		return err
	}
	return s.exchanging(ctx, block.ID, use)
}
