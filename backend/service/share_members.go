package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/share"
)

// The states of a member. The user's own may also be following.
const (
	memberActive    = "active"
	memberInvited   = "invited"
	memberRemoved   = "removed"
	memberFollowing = "following"
)

// A MemberInfo is one device of a member, or an open invitation.
type MemberInfo struct {
	// ID is the start of the digest of its key. Two people can read it to each other, to be sure of who has joined.
	ID      string     `json:"id"`
	Name    string     `json:"name"`
	Device  string     `json:"device,omitempty"`
	Role    share.Role `json:"role" enum:"reader,writer,admin"`
	State   string     `json:"state" enum:"active,invited,removed"`
	Since   time.Time  `json:"since"`
	Expires time.Time  `json:"expires,omitzero"`
	// You marks the user's devices, and This the one that they are using.
	You       bool `json:"you"`
	This      bool `json:"this"`
	Removable bool `json:"removable"`
}

// A ShareInfo is a shared Block as this device has it.
type ShareInfo struct {
	Block   string    `json:"block"`
	BlockID memory.ID `json:"block_id"`
	Folder  string    `json:"folder,omitempty"`
	Hub     string    `json:"hub,omitempty"`
	// Name and Role are the user's.
	Name  string     `json:"name,omitempty"`
	Role  share.Role `json:"role,omitempty" enum:"reader,writer,admin"`
	State string     `json:"state" enum:"active,removed,following"`
	// Default is the visibility of the Block's new memories.
	Default memory.Visibility `json:"default"`
	// Members are in order of admission.
	Members []MemberInfo `json:"members"`
	// Offers wait for the user's consent to enter core.
	Offers []CoreOffer `json:"offers"`
	// Last is the latest sync since the service started.
	Last *SyncReport `json:"last,omitempty"`
}

// A CoreOffer is a memory that its owner has in core, or that was in the user's until another member reworded it.
type CoreOffer struct {
	ID     memory.ID `json:"id"`
	Text   string    `json:"text"`
	Author string    `json:"author"`
}

func (x *exchange) describe(tx *fullReader) (ShareInfo, error) {
	info := ShareInfo{
		Block: x.blockName(), BlockID: x.stored.Block, Folder: x.Place.Folder, Hub: x.Place.Hub, Name: x.stored.Name, Role: share.Role(x.stored.Role),
		State: memberActive, Members: x.members(), Offers: []CoreOffer{}, Last: x.state.last.Load(),
	}
	if x.Self == "" {
		info.State = memberFollowing
	} else if !x.Active(x.Self) {
		info.State = memberRemoved
	}
	if block := x.s.currentCatalog().blockByID(x.stored.Block); block != nil {
		info.Default = block.Visibility
	}
	offers, err := tx.Offers(x.stored.Block)
	for _, m := range offers {
		info.Offers = append(info.Offers, CoreOffer{m.ID, m.Text, m.Author()})
	}
	return info, err
}

func (x *exchange) members() []MemberInfo {
	members, me := []MemberInfo{}, x.Me()
	for _, m := range x.Members {
		info := MemberInfo{ID: m.ID.Short(), Name: m.Name, Device: m.Device, Role: m.Role, State: memberActive, Since: m.Since, This: m.ID == x.Self}
		switch {
		case m.Invitation && (m.Used || m.Removed):
			continue
		case m.Invitation:
			info.State, info.Expires = memberInvited, m.Expires
		case m.Removed:
			info.State = memberRemoved
		}
		if me != nil {
			info.You, info.Removable = m.Person == me.Person, !m.Removed && !me.Removed && !info.This && x.MayRemove(me, m)
		}
		members = append(members, info)
	}
	return members
}

// ShareList is the result of Shares.
type ShareList struct {
	Shares []ShareInfo `json:"shares"`
}

// Shares lists the shared Blocks. It does not wait for a sync.
func (s *Service) Shares(ctx context.Context, caller Caller, _ Nothing) (ShareList, error) {
	list := ShareList{Shares: []ShareInfo{}}
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		shares, err := v.Shares()
		return firstError(err, each(shares, func(stored schema.Share) error {
			if !v.reaches(stored.Block) {
				return nil
			}
			info, err := s.describeShare(ctx, v, stored.Block)
			list.Shares = append(list.Shares, info)
			return err
		}))
	})
	return list, err
}

func (s *Service) describeShare(ctx context.Context, tx *fullReader, block memory.ID) (ShareInfo, error) {
	x := s.newExchange(ctx, block)
	if err := x.load(tx); err != nil {
		return ShareInfo{}, err
	}
	return x.describe(tx)
}

// Share describes one shared Block.
func (s *Service) Share(ctx context.Context, caller Caller, req Target) (info ShareInfo, err error) {
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		block, err := v.required(req.Ref, memory.Read)
		if err == nil {
			info, err = s.describeShare(ctx, v, block.ID)
		}
		return err
	})
	return info, err
}

// An InviteRequest invites a person to the target Block, or with OwnDevice another device of the user's.
type InviteRequest struct {
	Target
	Name string `json:"name,omitempty"`
	// Role defaults to writer. The user's own device has theirs.
	Role      share.Role `json:"role,omitempty"`
	OwnDevice bool       `json:"own_device,omitempty"`
}

// Invited is the result of Invite.
type Invited struct {
	// Invitation is a secret, and is shown only now. It lets in one device.
	Invitation string     `json:"invitation"`
	Block      string     `json:"block"`
	Name       string     `json:"name"`
	Role       share.Role `json:"role" enum:"reader,writer,admin"`
	Expires    time.Time  `json:"expires"`
}

// Invite makes an invitation. The user need not be online when it is used.
func (s *Service) Invite(ctx context.Context, caller Caller, req InviteRequest) (done Invited, err error) {
	err = s.withShare(ctx, caller, req.Ref, func(x *exchange) error {
		guest, err := x.guest(req)
		if err == nil {
			err = x.sync()
		}
		if err != nil {
			return err
		}
		invitation, err := x.Invite(ctx, x.carrier, guest)
		if err != nil {
			return err
		}
		done = Invited{invitation.String(), x.blockName(), guest.Name, guest.Role, x.now().Add(share.InvitationLife)}
		return firstError(x.saveRoster(), x.sync())
	})
	return done, err
}

func (x *exchange) guest(req InviteRequest) (share.Guest, error) {
	if !req.OwnDevice {
		name, err := checkName("member", req.Name)
		guest := share.Guest{Name: name, Role: share.Role(memory.NameKey(string(cmp.Or(req.Role, share.Writer))))}
		return guest, firstError(err, oneOf("role", guest.Role, share.Roles...))
	}
	if req.Name != "" || req.Role != "" {
		return share.Guest{}, memory.Errorf(memory.Invalid, "Your own device has your name and your role.").WithHint("Leave them out, or invite a person instead.")
	}
	return share.Guest{Name: x.stored.Name, Role: share.Role(x.stored.Role), Own: x.s.currentCatalog().blockByID(x.stored.Block)}, nil
}

// A RemoveMemberRequest names a person, or one device or invitation by its id.
type RemoveMemberRequest struct {
	Target
	Member string `json:"member"`
}

// MemberRemoved is the result of RemoveMember.
type MemberRemoved struct {
	Removed []MemberInfo `json:"removed"`
	// Sync has a problem if the others have not been told yet.
	Sync SyncReport `json:"sync"`
}

// RemoveMember takes a member out of the target Block and changes its key. What they published until now stays, and they keep what they have.
func (s *Service) RemoveMember(ctx context.Context, caller Caller, req RemoveMemberRequest) (done MemberRemoved, err error) {
	err = s.withShare(ctx, caller, req.Ref, func(x *exchange) error {
		_ = x.sync() // a member can be removed while the carrier is out of reach
		targets := slices.DeleteFunc(slices.Clone(x.Members), func(m *share.Member) bool {
			return m.Removed || m.ID == x.Self || !share.SameName(m.Name, req.Member) && m.ID.Short() != cleanRef(req.Member)
		})
		if len(targets) == 0 {
			return memory.Errorf(memory.NotFound, "No other member or invitation has that name or id.").
				WithHint("`cairn share members %s` lists them. To remove this device, use `cairn share leave`.", ShellWord(x.blockName()))
		}
		done.Removed = slices.DeleteFunc(x.members(), func(info MemberInfo) bool {
			return !slices.ContainsFunc(targets, func(m *share.Member) bool { return m.ID.Short() == info.ID })
		})
		if err := x.Remove(targets, x.heard); err != nil {
			return err
		}
		err := x.saveRoster()
		if err == nil {
			_ = x.sync()
		}
		done.Sync = x.report
		return err
	})
	return done, err
}

// A LeaveRequest names the Block to stop syncing.
type LeaveRequest struct {
	Target
	// Force leaves although the others cannot be told, or would be left without an admin.
	Force bool `query:"force"`
}

// Left is the result of LeaveShare.
type Left struct {
	Block string `json:"block"`
}

// LeaveShare stops syncing a Block and destroys this device's keys for it. Its memories stay, here and with the members.
func (s *Service) LeaveShare(ctx context.Context, caller Caller, req LeaveRequest) (done Left, err error) {
	err = s.withShare(ctx, caller, req.Ref, func(x *exchange) error {
		done.Block = x.blockName()
		err := x.sync()
		others := x.others()
		switch {
		case !x.Active(x.Self) || err != nil && req.Force:
			return x.forgetShare()
		case err != nil:
			return memory.Errorf(memory.CodeOf(err), "%s", messageOf(err)).WithHint("Try again when it is back, or leave without telling the members (--force).")
		case !req.Force && len(others) > 0 && x.Me().Role == share.Admin && !slices.ContainsFunc(others, func(m *share.Member) bool { return m.Role == share.Admin && !m.Invitation }):
			return memory.Errorf(memory.Invalid, "You are the last admin, and nobody could invite or remove members after you.").
				WithHint("Invite another admin or remove the members first, or leave all the same (--force).")
		}
		return x.leave()
	})
	return done, err
}

func (x *exchange) others() []*share.Member {
	return slices.DeleteFunc(x.Seats(), func(m *share.Member) bool { return m.ID == x.Self })
}

// leave tells the members. The last to leave takes the Block's files off the carrier.
func (x *exchange) leave() (err error) {
	switch {
	case !x.Active(x.Self):
	case len(x.others()) > 0:
		if err = x.Remove([]*share.Member{x.Me()}, x.heard); err == nil {
			err = x.pushRoster()
		}
	default:
		if x.listing, err = share.List(x.ctx, x.carrier, x.Share); err == nil {
			err = each(slices.Collect(maps.Keys(x.listing)), func(id share.ID) error { return x.listing.Delete(x.ctx, x.carrier, x.Share, id) })
		}
	}
	if err != nil {
		return err
	}
	return x.forgetShare()
}

func (x *exchange) forgetShare() error {
	defer x.s.announceChange()
	x.state.passed, x.state.announces = nil, false
	x.state.last.Store(nil)
	return x.write(func(tx *ledger) error { return tx.RemoveShare(x.stored.Block) })
}

// An AnswerRequest takes the target memory into core, or declines the offer.
type AnswerRequest struct {
	Target
	Accept bool `json:"accept"`
	// Text, if given, is what the user was shown. Consent to other words is refused.
	Text string `json:"text,omitempty"`
}

// AnswerOffer gives or withholds the consent without which nothing from another member enters core.
func (s *Service) AnswerOffer(ctx context.Context, caller Caller, req AnswerRequest) (Updated, error) {
	if err := caller.mustOwn(); err != nil {
		return Updated{}, err
	}
	return s.changeMemory(ctx, caller, req.Ref, s.change, func(e *edit, m *memory.Memory) (*intake, error) {
		if req.Accept && req.Text != "" && req.Text != m.Text {
			return nil, memory.Errorf(memory.Invalid, "Memory %s has been reworded meanwhile.", m.ID.Short()).WithHint("Read it again before you accept it.")
		}
		err := e.SetOffer(m.ID, false)
		if req.Accept && !m.Core {
			if err = firstError(err, mustBeCurrent(m), mustBeUnsealed(m)); err == nil {
				m.Core = true
				err = e.save(m, memory.Promoted, "you accepted it")
			}
		}
		return secretsOnly(), err
	})
}
