package blocks

import (
	"context"
	"slices"
	"strings"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/intake"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

// CreateClientBlock makes a Block for a client that may write somewhere, and grants it that Block. The name ends
// in the client's, so that a clash cannot tell it of a Block that it was not given.
func (s *Service) CreateClientBlock(ctx context.Context, caller wire.Caller, req wire.CreateBlockRequest) (info wire.BlockInfo, err error) {
	if caller.IsOwner() {
		return s.CreateBlock(ctx, caller, req)
	}
	err = s.Write(ctx, caller, func(w *core.Writer) error {
		suffix := " (" + w.Caller.Client + ")"
		name, err := intake.CheckName("Block", strings.TrimSuffix(req.Name, suffix))
		if err == nil {
			name, err = intake.CheckName("Block", name+suffix)
		}
		if err == nil && access.Named(w.Reachable, name) == nil {
			err = w.AddClientBlock(name, suffix, req.Description)
		}
		if err != nil {
			return err
		}
		info, err = core.DescribeBlock(w.Reader, access.Named(w.Reachable, name))
		return err
	})
	return info, err
}

// ConnectionBlock finds the Block that a request with this name would read.
func (s *Service) ConnectionBlock(ctx context.Context, caller wire.Caller, req wire.ConnectionBlockRequest) (wire.ConnectionBlock, error) {
	var found wire.ConnectionBlock
	err := s.Read(ctx, caller, func(r *core.Reader) error {
		block, err := r.Block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		found = wire.ConnectionBlock{BlockID: block.ID, Block: block.Name, Right: r.Rights[block.ID]}
		if req.Summary {
			found.Summary, err = r.BlockSummary(block)
		}
		return err
	})
	return found, err
}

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
		entries, err := r.Core(block.ID)
		for _, m := range entries {
			entry := wire.CoreEntry{ID: m.ID, Text: m.Text, Type: m.Type, Label: m.Label, Tokens: recall.CoreTokens(&m)}
			list.Entries = append(list.Entries, entry)
		}
		return err
	})
	return list, err
}

// coreBeside sizes the cores that are attached along with a Block's, for a client that is granted every Block.
func coreBeside(r *core.FullReader, block *memory.Block) ([]wire.CoreShare, error) {
	usual := []*memory.Block{r.ActiveBlock(), r.RepositoriesBlock()}
	withUsual := block.Everywhere || slices.Contains(usual, block)
	shares := []wire.CoreShare{}
	for _, other := range r.OpenBlocks() {
		attached := other.Everywhere || withUsual && slices.Contains(usual, other)
		if other == block || !attached {
			continue
		}
		entries, err := r.Core(other.ID)
		if err != nil {
			return nil, err
		}
		share := wire.CoreShare{Block: other.Name}
		for i := range entries {
			share.Tokens += recall.CoreTokens(&entries[i])
		}
		if share.Tokens > 0 {
			shares = append(shares, share)
		}
	}
	return shares, nil
}
