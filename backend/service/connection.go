package service

import (
	"context"
	"slices"
	"strings"

	"cairn/backend/memory"
	"cairn/backend/version"
)

const maxClientBlocks = 25

// A ConnectionStatus is the part of Status that a client may know. It counts nothing, since counts span Blocks.
type ConnectionStatus struct {
	Version       string `json:"version"`
	Client        string `json:"client"`
	Embedder      string `json:"embedder"`
	Curator       string `json:"curator"`
	CapturePaused bool   `json:"capture_paused"`
}

// Connection tells any admitted caller whether search and the curator are working.
func (s *Service) Connection(ctx context.Context, caller Caller, _ Nothing) (ConnectionStatus, error) {
	v, err := s.admit(ctx, caller)
	if err != nil {
		return ConnectionStatus{}, err
	}
	embedder := s.embedderState()
	curator, err := s.curatorStatus(ctx, v.catalog)
	return ConnectionStatus{version.Current().Number, v.caller.Client, embedder.State, curator.State, v.enabled(pausedSetting)}, err
}

// CreateClientBlock makes a Block for a client that may write somewhere, and grants it that Block. The name ends
// in the client's, so that a clash cannot tell it of a Block that it was not given.
func (s *Service) CreateClientBlock(ctx context.Context, caller Caller, req CreateBlockRequest) (info BlockInfo, err error) {
	if caller.IsOwner() {
		return s.CreateBlock(ctx, caller, req)
	}
	err = s.change(ctx, caller, func(e *edit) error {
		suffix := " (" + e.caller.Client + ")"
		name, err := checkName("Block", strings.TrimSuffix(req.Name, suffix))
		if err == nil {
			name, err = checkName("Block", name+suffix)
		}
		if err == nil && named(e.reachable, name) == nil {
			err = e.addClientBlock(name, suffix, req.Description)
		}
		if err != nil {
			return err
		}
		info, err = describeBlock(e.reader, named(e.reachable, name))
		return err
	})
	return info, err
}

func (e *edit) addClientBlock(name, suffix, description string) error {
	live := e.liveBlocks()
	own := slices.DeleteFunc(slices.Clone(live), func(b *memory.Block) bool { return !strings.HasSuffix(b.Name, suffix) })
	writes := slices.ContainsFunc(e.reachable, func(b *memory.Block) bool { return e.rights[b.ID] == memory.Write })
	switch {
	case e.confined:
		return memory.Errorf(memory.Denied, "This project's rule allows no other Block.").WithHint("Use %s.", e.blockNames())
	case !writes || named(live, name) != nil || len(own) >= maxClientBlocks || len(live) >= maxBlocks:
		return memory.Errorf(memory.Denied, "%q may not make that Block.", e.caller.Client).WithHint("Ask the user to run `cairn block create` and `cairn grant`.")
	}
	b := memory.NewBlock(name, e.Now())
	b.Description = secretsOnly().label(description)
	grant := memory.Grant{ID: memory.NewID(), ClientID: e.client(e.caller.Client).ID, BlockID: b.ID, Right: memory.Write, CreatedAt: e.Now()}
	// The new grant ends with the last that it has, or making a Block would be a way to outstay them.
	for i, held := range e.grantsOf(grant.ClientID) {
		if i == 0 || held.ExpiresAt.IsZero() || !grant.ExpiresAt.IsZero() && held.ExpiresAt.After(grant.ExpiresAt) {
			grant.ExpiresAt = held.ExpiresAt
		}
	}
	e.created = append(e.created, b.ID)
	if err := e.tx.PutBlock(b); err != nil {
		return err
	}
	if err := e.tx.PutGrant(grant); err != nil {
		return err
	}
	return e.reloadCatalog()
}

// A ConnectionBlockRequest names a Block, or leaves it to the connection's active one.
type ConnectionBlockRequest struct {
	Block string `query:"block"`
	// Summary asks for its summary too.
	Summary bool `query:"summary"`
}

// A ConnectionBlock says no more of a Block than a bridge or a hook needs, since all that they are told goes in the access log.
type ConnectionBlock struct {
	BlockID memory.ID    `json:"block_id"`
	Block   string       `json:"block"`
	Right   memory.Right `json:"right" enum:"read,write"`
	Summary string       `json:"summary,omitempty"`
}

// ConnectionBlock finds the Block that a request with this name would read.
func (s *Service) ConnectionBlock(ctx context.Context, caller Caller, req ConnectionBlockRequest) (found ConnectionBlock, err error) {
	err = s.look(ctx, caller, func(v *reader) error {
		block, err := v.block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		found = ConnectionBlock{BlockID: block.ID, Block: block.Name, Right: v.rights[block.ID]}
		if !req.Summary {
			return nil
		}
		found.Summary, err = v.blockSummary(block)
		return err
	})
	return found, err
}
