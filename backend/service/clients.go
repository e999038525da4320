package service

import (
	"context"
	"slices"
	"time"

	"cairn/backend/memory"
	"cairn/backend/vault"
)

// maxWaiting keeps a program that changes its name at each call from filling the vault.
const maxWaiting = 200

// A ClientInfo is a client with its grants.
type ClientInfo struct {
	memory.Client
	Grants     []GrantInfo `json:"grants"`
	LastRecall time.Time   `json:"last_recall,omitzero" required:"false"`
}

// A GrantInfo is a right on a Block.
type GrantInfo struct {
	Block string       `json:"block"`
	Right memory.Right `json:"right" enum:"read,write"`
}

// ClientList is the result of Clients.
type ClientList struct {
	Clients []ClientInfo `json:"clients"`
}

// Clients lists every client that has been granted a Block or has asked for one.
func (s *Service) Clients(ctx context.Context, caller Caller, _ Nothing) (ClientList, error) {
	list := ClientList{Clients: []ClientInfo{}}
	s.saveAccessesFor(caller)
	err := s.lookAsOwner(ctx, caller, func(tx *vault.Tx, v *view) error {
		for _, client := range v.Clients {
			info, err := describeClient(tx, v.catalog, client.Name)
			if err != nil {
				return err
			}
			list.Clients = append(list.Clients, info)
		}
		return nil
	})
	return list, err
}

func describeClient(tx *vault.Tx, c *catalog, name string) (info ClientInfo, err error) {
	info = ClientInfo{Client: *c.client(name), Grants: []GrantInfo{}}
	for _, g := range c.grantsOf(info.ID) {
		info.Grants = append(info.Grants, GrantInfo{c.blockByID(g.BlockID).Name, g.Right})
	}
	info.LastRecall, err = tx.LastAccess(name)
	return info, err
}

func (s *Service) recordWaiting(ctx context.Context, name string) {
	err := s.administer(ctx, Owner(), func(e *edit) error {
		if e.view.client(name) != nil || len(e.view.waitingClients()) >= maxWaiting {
			return nil
		}
		return e.PutClient(memory.Client{ID: memory.NewID(), Name: name, State: memory.Waiting, CreatedAt: e.Now()})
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
	err = s.administer(ctx, caller, func(e *edit) error {
		name, err := clientName(ref)
		if err != nil {
			return err
		}
		client := memory.Client{Name: name}
		setIfGiven(&client, e.view.client(name))
		if err := apply(e, &client); err != nil {
			return err
		}
		if err := e.reloadCatalog(); err != nil {
			return err
		}
		info, err = describeClient(e.Tx, e.view.catalog, name)
		return err
	})
	return info, err
}

// A GrantRequest gives the target client a right on a Block.
type GrantRequest struct {
	Target
	Block string       `json:"block"`
	Right memory.Right `json:"right"`
}

// Grant approves a client and sets its right on a Block.
func (s *Service) Grant(ctx context.Context, caller Caller, req GrantRequest) (ClientInfo, error) {
	return s.changeClient(ctx, caller, req.Ref, func(e *edit, client *memory.Client) error {
		block, err := e.view.required(req.Block, memory.Write)
		if err := firstError(err, oneOf("right", req.Right, memory.Read, memory.Write)); err != nil {
			return err
		}
		if block.IsInbox() {
			return ErrInbox()
		}
		if client.ID == "" {
			client.ID, client.CreatedAt = memory.NewID(), e.Now()
		}
		client.State = memory.Approved
		grant := memory.Grant{ID: memory.NewID(), ClientID: client.ID, BlockID: block.ID, CreatedAt: e.Now()}
		setIfGiven(&grant, findIn(e.view.grantsOf(client.ID), func(g *memory.Grant) bool { return g.BlockID == block.ID }))
		grant.Right = req.Right
		return firstError(e.PutClient(*client), e.PutGrant(grant))
	})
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
			return memory.Errorf(memory.NotFound, "There is no client named %q.", client.Name).WithHint("`cairn clients` lists them.")
		}
		ends := func(g memory.Grant) bool { return g.ClientID == client.ID }
		if req.Block != "" {
			block, err := e.view.required(req.Block, memory.Write)
			if err != nil {
				return err
			}
			ends = func(g memory.Grant) bool { return g.ClientID == client.ID && g.BlockID == block.ID }
		}
		if len(slices.DeleteFunc(e.view.grantsOf(client.ID), ends)) == 0 {
			client.State = memory.Revoked
		}
		return firstError(e.removeGrants(ends), e.PutClient(*client))
	})
}

func (e *edit) removeGrants(ends func(memory.Grant) bool) error {
	for _, g := range e.view.Grants {
		if ends(g) {
			if err := e.RemoveGrant(g.ID); err != nil {
				return err
			}
		}
	}
	return nil
}
