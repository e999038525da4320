package blocks

import (
	"context"
	"strings"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/intake"
	"cairn/backend/memory"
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
func (s *Service) ConnectionBlock(ctx context.Context, caller wire.Caller, req wire.ConnectionBlockRequest) (found wire.ConnectionBlock, err error) {
	err = s.Read(ctx, caller, func(r *core.Reader) error {
		block, err := r.Block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		found = wire.ConnectionBlock{BlockID: block.ID, Block: block.Name, Right: r.Rights[block.ID]}
		if !req.Summary {
			return nil
		}
		found.Summary, err = r.BlockSummary(block)
		return err
	})
	return found, err
}
