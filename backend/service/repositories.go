package service

import (
	"context"
	"slices"

	"cairn/backend/memory"
)

// A KeepRepositoriesRequest names the Block for the history of repositories, and the clients that work on code.
type KeepRepositoriesRequest struct {
	Block   string   `json:"block"`
	Clients []string `json:"clients,omitempty"`
}

// KeepRepositories makes the Block if there is none, and moves there what waits in the inbox from repositories. Each of the
// clients that has access already gets the Block too, with its widest right that lasts. The others get it when they are connected.
func (s *Service) KeepRepositories(ctx context.Context, caller Caller, req KeepRepositoriesRequest) (Sorted, error) {
	err := s.changeAsOwner(ctx, caller, func(e *edit) error {
		name, err := checkName("Block", req.Block)
		if err == nil && named(e.reachable, name) == nil {
			block := memory.NewBlock(name, e.Now())
			block.Description = "What was said and done in repositories"
			err = e.putBlock(block)
		}
		if err != nil {
			return err
		}
		if err := e.set(RepositoriesKey, name); err != nil {
			return err
		}
		block := named(e.reachable, name)
		for _, client := range e.Clients {
			held := e.grantsOf(client.ID)
			if !slices.Contains(req.Clients, client.Name) || slices.ContainsFunc(held, func(g memory.Grant) bool { return g.BlockID == block.ID }) {
				continue
			}
			grant := memory.Grant{ID: memory.NewID(), ClientID: client.ID, BlockID: block.ID, CreatedAt: e.Now()}
			for _, g := range held {
				if g.ExpiresAt.IsZero() && grant.Right != memory.Write {
					grant.Right = g.Right
				}
			}
			if grant.Right != "" {
				if err := e.putGrant(grant); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return Sorted{}, err
	}
	return s.sortByRules(ctx)
}
