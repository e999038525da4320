package blocks

import (
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

// Core lists a Block's core in the order that a context gives it.
func (s *Service) Core(ctx context.Context, caller wire.Caller, req wire.Target) (wire.CoreList, error) {
	list := wire.CoreList{Entries: []wire.CoreEntry{}, Beside: []wire.CoreShare{}}
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		block, err := r.NamedBlock(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		if list.Beside, err = coreBeside(r, block); err != nil {
			return err
		}
		core, err := r.Core(block.ID)
		for _, m := range core {
			list.Entries = append(list.Entries, wire.CoreEntry{ID: m.ID, Text: m.Text, Type: m.Type, Label: m.Label, Tokens: recall.CoreTokens(&m)})
		}
		return err
	})
	return list, err
}

// coreBeside follows attach, for a client that is granted every Block.
func coreBeside(r *core.FullReader, block *memory.Block) ([]wire.CoreShare, error) {
	usual := []*memory.Block{r.ActiveBlock(), r.RepositoriesBlock()}
	withUsual := block.Everywhere || slices.Contains(usual, block)
	shares := []wire.CoreShare{}
	for _, other := range r.OpenBlocks() {
		attached := other.Everywhere || withUsual && slices.Contains(usual, other)
		if other == block || !attached {
			continue
		}
		core, err := r.Core(other.ID)
		if err != nil {
			return nil, err
		}
		share := wire.CoreShare{Block: other.Name}
		for i := range core {
			share.Tokens += recall.CoreTokens(&core[i])
		}
		if share.Tokens > 0 {
			shares = append(shares, share)
		}
	}
	return shares, nil
}
