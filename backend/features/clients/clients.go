// Package clients has the AI tools: their grants, tokens and ports, and the log of what they were given.
package clients

import (
	"context"
	"slices"
	"strconv"

	"cairn/backend/core"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// A Service has the use cases.
type Service struct {
	*core.Store
}

// New returns the Service of an open vault.
func New(store *core.Store) *Service {
	s := &Service{Store: store}
	s.OnCommit(s.hangUpRevoked)
	return s
}

// Clients lists every client that has been granted a Block or has asked for one.
func (s *Service) Clients(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.ClientList, error) {
	list := wire.ClientList{Clients: []wire.ClientInfo{}}
	s.SaveAccessesFor(caller)
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		return lists.Each(r.Clients, func(client memory.Client) error {
			info, err := describeClient(r, client.Name)
			list.Clients = append(list.Clients, info)
			return err
		})
	})
	return list, err
}

func describeClient(r *core.FullReader, name string) (info wire.ClientInfo, err error) {
	info = wire.ClientInfo{Client: *r.Client(name), Grants: []wire.GrantInfo{}, Attached: []string{}}
	for _, g := range r.GrantsOf(info.ID) {
		b := r.BlockByID(g.BlockID)
		info.Grants = append(info.Grants, wire.GrantInfo{
			Block: b.Name, Right: g.Right, ExpiresAt: g.ExpiresAt, Expired: g.Expired(r.Now()), Archived: b.IsArchived(),
		})
	}
	if v, refusal := r.ViewFor(wire.Caller{Client: name}, r.Now()); refusal == nil {
		for _, b := range v.Attached {
			info.Attached = append(info.Attached, b.Name)
		}
	}
	info.LastRecall, err = r.LastAccess(name)
	return info, err
}

type clientChange func(*core.Writer, *memory.Client) error

// changeClient describes the client as apply has stored it. One that is not known yet has no ID.
func (s *Service) changeClient(ctx context.Context, caller wire.Caller, ref string, apply clientChange) (info wire.ClientInfo, err error) {
	err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		name, err := intake.ClientName(ref)
		if err != nil {
			return err
		}
		client := memory.Client{Name: name}
		lists.SetIfGiven(&client, w.Client(name))
		if err := apply(w, &client); err != nil {
			return err
		}
		info, err = describeClient(w.FullReader, name)
		return err
	})
	return info, err
}

// Grant approves a client and sets its right on a Block. A paused client stays paused.
func (s *Service) Grant(ctx context.Context, caller wire.Caller, req wire.GrantRequest) (wire.ClientInfo, error) {
	return s.changeClient(ctx, caller, req.Ref, func(w *core.Writer, client *memory.Client) error {
		w.Undoable("Let", strconv.Quote(client.Name), req.Right, strconv.Quote(req.Block))
		return grant(w, client, req)
	})
}

func grant(w *core.Writer, client *memory.Client, req wire.GrantRequest) error {
	block, err := w.NamedBlock(req.Block, memory.Write)
	if err := lists.FirstError(err, wire.OneOf("right", req.Right, memory.Read, memory.Write)); err != nil {
		return err
	}
	if block.IsInbox() {
		return wire.ErrInbox()
	}
	if !req.ExpiresAt.IsZero() && !req.ExpiresAt.After(w.Now()) {
		return memory.Errorf(memory.Invalid, "The grant would have ended already.").
			WithHint("Give a later time, or end it now with `cairn revoke`.")
	}
	if client.ID == "" {
		client.ID, client.CreatedAt = memory.NewID(), w.Now()
	}
	if client.State != memory.Paused {
		client.State = memory.Approved
	}
	grant := memory.Grant{ID: memory.NewID(), ClientID: client.ID, BlockID: block.ID, CreatedAt: w.Now()}
	lists.SetIfGiven(&grant, lists.Find(w.GrantsOf(client.ID), func(g *memory.Grant) bool { return g.BlockID == block.ID }))
	grant.Right, grant.ExpiresAt = req.Right, memory.StoredTime(req.ExpiresAt)
	if err := w.PutClient(*client); err != nil {
		return err
	}
	return w.PutGrant(grant)
}

// Revoke ends grants. Once it returns, no call that starts under them succeeds, even on an open connection.
func (s *Service) Revoke(ctx context.Context, caller wire.Caller, req wire.RevokeRequest) (wire.ClientInfo, error) {
	return s.changeClient(ctx, caller, req.Ref, func(w *core.Writer, client *memory.Client) error {
		if client.ID == "" {
			return wire.ErrNoSuchClient(client.Name)
		}
		ends := func(g memory.Grant) bool { return g.ClientID == client.ID }
		if req.Block != "" {
			block, err := w.NamedBlock(req.Block, memory.Read)
			if err != nil {
				return err
			}
			ends = func(g memory.Grant) bool { return g.ClientID == client.ID && g.BlockID == block.ID }
		}
		w.Undoable("Took access from", strconv.Quote(client.Name))
		// Swapping a paused client's only Block for another must not resume it.
		staysPaused := client.State == memory.Paused && req.Block != ""
		if len(slices.DeleteFunc(w.GrantsOf(client.ID), ends)) == 0 && !staysPaused {
			client.State = memory.Revoked
		}
		if err := w.RemoveGrants(ends); err != nil {
			return err
		}
		return w.PutClient(*client)
	})
}

// PauseClient refuses a client's calls, even on an open connection, until it is resumed. Its grants are kept.
func (s *Service) PauseClient(ctx context.Context, caller wire.Caller, req wire.PauseRequest) (wire.ClientInfo, error) {
	return s.changeClient(ctx, caller, req.Ref, func(w *core.Writer, client *memory.Client) error {
		w.Undoable(map[bool]string{true: "Paused", false: "Resumed"}[req.Paused], strconv.Quote(client.Name))
		granted := len(w.GrantsOf(client.ID)) > 0
		switch {
		case client.ID == "":
			return wire.ErrNoSuchClient(client.Name)
		case !granted && client.State != memory.Paused:
			return memory.Errorf(memory.Invalid, "%q has no access to pause or resume.", client.Name).
				WithHint("Give it some with `cairn grant %s BLOCK write`.", wire.ShellWord(client.Name))
		case req.Paused:
			client.State = memory.Paused
		case granted:
			client.State = memory.Approved
		default:
			client.State = memory.Revoked
		}
		return w.PutClient(*client)
	})
}

// RemoveClient ends a client's grants and token, and takes it off the list. Unlike a revoked one, it waits for approval at its next call.
func (s *Service) RemoveClient(ctx context.Context, caller wire.Caller, req wire.Target) (wire.Nothing, error) {
	return wire.Nothing{}, s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		name, err := intake.ClientName(req.Ref)
		if err != nil {
			return err
		}
		client := w.Client(name)
		if client == nil {
			return wire.ErrNoSuchClient(name)
		}
		w.Undoable("Removed the client", strconv.Quote(name))
		return w.RemoveClient(client.ID)
	})
}
