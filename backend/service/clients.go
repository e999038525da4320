package service

import (
	"context"
	"slices"
	"time"

	"cairn/backend/memory"
)

// maxWaiting keeps a program that changes its name at each call from filling the vault.
const maxWaiting = 200

// A ClientInfo is a client with its grants.
type ClientInfo struct {
	memory.Client
	Grants []GrantInfo `json:"grants"`
	// Attached are the Blocks that it reads where no project rule applies. Its writes go to the first.
	Attached   []string  `json:"attached"`
	LastRecall time.Time `json:"last_recall,omitzero" required:"false"`
}

// A GrantInfo is a right on a Block.
type GrantInfo struct {
	Block string       `json:"block"`
	Right memory.Right `json:"right" enum:"read,write"`
	// Expired says that ExpiresAt has passed. The grant is listed until it is renewed or revoked.
	ExpiresAt time.Time `json:"expires_at,omitzero" required:"false"`
	Expired   bool      `json:"expired,omitempty"`
	// Archived says that the Block is, so that the grant gives nothing for now.
	Archived bool `json:"archived,omitempty"`
}

// ClientList is the result of Clients.
type ClientList struct {
	Clients []ClientInfo `json:"clients"`
}

// Clients lists every client that has been granted a Block or has asked for one.
func (s *Service) Clients(ctx context.Context, caller Caller, _ Nothing) (ClientList, error) {
	list := ClientList{Clients: []ClientInfo{}}
	s.saveAccessesFor(caller)
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		for _, client := range v.Clients {
			info, err := describeClient(v, v.catalog, client.Name)
			if err != nil {
				return err
			}
			list.Clients = append(list.Clients, info)
		}
		return nil
	})
	return list, err
}

func describeClient(tx *fullReader, c *catalog, name string) (info ClientInfo, err error) {
	info = ClientInfo{Client: *c.client(name), Grants: []GrantInfo{}, Attached: []string{}}
	for _, g := range c.grantsOf(info.ID) {
		b := c.blockByID(g.BlockID)
		info.Grants = append(info.Grants, GrantInfo{b.Name, g.Right, g.ExpiresAt, g.Expired(tx.Now()), b.IsArchived()})
	}
	if v, refusal := c.viewFor(Caller{Client: name}, tx.Now()); refusal == nil {
		for _, b := range v.attached {
			info.Attached = append(info.Attached, b.Name)
		}
	}
	info.LastRecall, err = tx.LastAccess(name)
	return info, err
}

func (s *Service) recordWaiting(ctx context.Context, name string) {
	err := s.changeAsOwner(ctx, Owner(), func(e *edit) error {
		if e.client(name) != nil || len(e.waitingClients()) >= maxWaiting {
			return nil
		}
		return e.putClient(memory.Client{ID: memory.NewID(), Name: name, State: memory.Waiting, CreatedAt: e.Now()})
	})
	if err != nil {
		s.opts.Log.Warn("cannot record a waiting client", "error", err)
	}
}

func (c *catalog) waitingClients() []string {
	waiting := []string{}
	for _, client := range c.Clients {
		if client.State == memory.Waiting {
			waiting = append(waiting, client.Name)
		}
	}
	return waiting
}

// changeClient stores the client as apply leaves it. A client that is not known yet has no ID.
func (s *Service) changeClient(ctx context.Context, caller Caller, ref string, apply func(*edit, *memory.Client) error) (info ClientInfo, err error) {
	err = s.changeAsOwner(ctx, caller, func(e *edit) error {
		name, err := clientName(ref)
		if err != nil {
			return err
		}
		client := memory.Client{Name: name}
		setIfGiven(&client, e.client(name))
		if err := apply(e, &client); err != nil {
			return err
		}
		info, err = describeClient(e.fullReader, e.catalog, name)
		return err
	})
	return info, err
}

// A GrantRequest gives the target client a right on a Block.
type GrantRequest struct {
	Target
	Block string       `json:"block"`
	Right memory.Right `json:"right"`
	// ExpiresAt is when the grant ends. Without it the grant lasts, even if it was to end before.
	ExpiresAt time.Time `json:"expires_at,omitzero" required:"false"`
}

// Grant approves a client and sets its right on a Block. A paused client stays paused.
func (s *Service) Grant(ctx context.Context, caller Caller, req GrantRequest) (ClientInfo, error) {
	return s.changeClient(ctx, caller, req.Ref, func(e *edit, client *memory.Client) error { return e.grant(client, req) })
}

func (e *edit) grant(client *memory.Client, req GrantRequest) error {
	block, err := e.required(req.Block, memory.Write)
	if err := firstError(err, oneOf("right", req.Right, memory.Read, memory.Write)); err != nil {
		return err
	}
	if block.IsInbox() {
		return ErrInbox()
	}
	if !req.ExpiresAt.IsZero() && !req.ExpiresAt.After(e.Now()) {
		return memory.Errorf(memory.Invalid, "The grant would have ended already.").WithHint("Give a later time, or end it now with `cairn revoke`.")
	}
	if client.ID == "" {
		client.ID, client.CreatedAt = memory.NewID(), e.Now()
	}
	if client.State != memory.Paused {
		client.State = memory.Approved
	}
	grant := memory.Grant{ID: memory.NewID(), ClientID: client.ID, BlockID: block.ID, CreatedAt: e.Now()}
	setIfGiven(&grant, findIn(e.grantsOf(client.ID), func(g *memory.Grant) bool { return g.BlockID == block.ID }))
	grant.Right, grant.ExpiresAt = req.Right, memory.StoredTime(req.ExpiresAt)
	return firstError(e.putClient(*client), e.putGrant(grant))
}

// A RevokeRequest ends the target client's grant on Block, or all of its grants when Block is empty.
type RevokeRequest struct {
	Target
	Block string `query:"block"`
}

// Revoke ends grants. Once it returns, no call that starts under them succeeds, even on an open connection.
func (s *Service) Revoke(ctx context.Context, caller Caller, req RevokeRequest) (ClientInfo, error) {
	return s.changeClient(ctx, caller, req.Ref, func(e *edit, client *memory.Client) error {
		if client.ID == "" {
			return errNoSuchClient(client.Name)
		}
		ends := func(g memory.Grant) bool { return g.ClientID == client.ID }
		if req.Block != "" {
			block, err := e.required(req.Block, memory.Read)
			if err != nil {
				return err
			}
			ends = func(g memory.Grant) bool { return g.ClientID == client.ID && g.BlockID == block.ID }
		}
		// Swapping a paused client's only Block for another must not resume it.
		staysPaused := client.State == memory.Paused && req.Block != ""
		if len(slices.DeleteFunc(e.grantsOf(client.ID), ends)) == 0 && !staysPaused {
			client.State = memory.Revoked
		}
		return firstError(e.removeGrants(ends), e.putClient(*client))
	})
}

func errNoSuchClient(name string) error {
	return memory.Errorf(memory.NotFound, "There is no client named %q.", name).WithHint("`cairn clients` lists them.")
}

// A PauseRequest pauses the target client, or resumes it.
type PauseRequest struct {
	Target
	Paused bool `json:"paused"`
}

// PauseClient refuses a client's calls, even on an open connection, until it is resumed. Its grants are kept.
func (s *Service) PauseClient(ctx context.Context, caller Caller, req PauseRequest) (ClientInfo, error) {
	return s.changeClient(ctx, caller, req.Ref, func(e *edit, client *memory.Client) error {
		granted := len(e.grantsOf(client.ID)) > 0
		switch {
		case client.ID == "":
			return errNoSuchClient(client.Name)
		case !granted && client.State != memory.Paused:
			return memory.Errorf(memory.Invalid, "%q has no access to pause or resume.", client.Name).
				WithHint("Give it some with `cairn grant %s BLOCK write`.", ShellWord(client.Name))
		case req.Paused:
			client.State = memory.Paused
		case granted:
			client.State = memory.Approved
		default:
			client.State = memory.Revoked
		}
		return e.putClient(*client)
	})
}

// RemoveClient ends a client's grants and token, and takes it off the list. Unlike a revoked one, it waits for approval at its next call.
func (s *Service) RemoveClient(ctx context.Context, caller Caller, req Target) (Nothing, error) {
	return Nothing{}, s.changeAsOwner(ctx, caller, func(e *edit) error {
		name, err := clientName(req.Ref)
		if err != nil {
			return err
		}
		client := e.client(name)
		if client == nil {
			return errNoSuchClient(name)
		}
		return e.removeClient(client.ID)
	})
}
