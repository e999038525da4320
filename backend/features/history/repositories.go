package history

import (
	"context"
	"slices"
	"strconv"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/intake"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// KeepRepositories makes the Block if there is none, and moves there what waits in the inbox from repositories. Each of the
// clients that has access already gets the Block too, with its widest right that lasts. The others get it when they are connected.
func (s *Service) KeepRepositories(ctx context.Context, caller wire.Caller, req wire.KeepRepositoriesRequest) (wire.Sorted, error) {
	err := s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		name, err := intake.CheckName("Block", req.Block)
		if err == nil && access.Named(w.Reachable, name) == nil {
			block := memory.NewBlock(name, w.Now())
			block.Description = "What was said and done in repositories"
			err = w.PutBlock(block)
		}
		if err != nil {
			return err
		}
		if err := w.SetSetting(settings.RepositoriesKey, name); err != nil {
			return err
		}
		w.Undoable("Gave repositories the Block", strconv.Quote(name))
		block := access.Named(w.Reachable, name)
		for _, client := range w.Clients {
			held := w.GrantsOf(client.ID)
			if !slices.Contains(req.Clients, client.Name) || slices.ContainsFunc(held, func(g memory.Grant) bool { return g.BlockID == block.ID }) {
				continue
			}
			grant := memory.Grant{ID: memory.NewID(), ClientID: client.ID, BlockID: block.ID, CreatedAt: w.Now()}
			for _, g := range held {
				if g.ExpiresAt.IsZero() && grant.Right != memory.Write {
					grant.Right = g.Right
				}
			}
			if grant.Right != "" {
				if err := w.PutGrant(grant); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return wire.Sorted{}, err
	}
	return s.SortByRules(ctx)
}
