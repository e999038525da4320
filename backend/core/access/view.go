package access

import (
	"slices"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

// Within narrows a view to one of its Blocks.
func (v *View) Within(block *memory.Block) *View {
	return &View{Catalog: v.Catalog, Caller: v.Caller, Rights: map[memory.ID]memory.Right{block.ID: v.Rights[block.ID]}}
}

// BlocksToChange is for a change, so to a client it means one Block that it may write.
func (v *View) BlocksToChange(req wire.BlocksScope) ([]*memory.Block, error) {
	if !v.Caller.IsOwner() {
		block, err := v.Block(req.Block, memory.Write)
		return []*memory.Block{block}, err
	}
	blocks, err := v.ReadableBlocks(req.Block)
	if err == nil && len(blocks) == 1 && blocks[0].IsArchived() {
		return nil, ErrArchived(blocks[0])
	}
	return slices.DeleteFunc(slices.Clone(blocks), func(b *memory.Block) bool { return b.IsInbox() && req.Block == "" }), err
}

func (v *View) Shows(r memory.Record) bool {
	return r.Memory != nil && v.Sees(r.Memory) || r.Message != nil && v.SeesMessage(r.Message, r.Block())
}

// WorkIn gives the owner a place of work, which no rule confines.
func (v *View) WorkIn(folder string) {
	if v.Caller.IsOwner() && folder != "" {
		v.Caller.Folders, v.located = []string{folder}, nil
	}
}

func (v *View) Describe(m memory.Memory) wire.MemoryInfo {
	if !v.Caller.IsOwner() {
		// These name other clients, and files and records that may be out of the caller's reach.
		m.DeniedClients, m.Audience, m.Origin.Source, m.SupersededBy, m.Version.Reason = nil, nil, "", "", ""
	}
	m.Text = memory.OwnersText(&m)
	return wire.MemoryInfo{Memory: m, Block: v.BlockByID(m.BlockID).Name, IsSealed: m.IsSealed()}
}

// DestinationBlock returns the id of a Block that a setting or a rule may send things to.
func (v *View) DestinationBlock(name string) (memory.ID, error) {
	block, err := v.NamedBlock(name, memory.Write)
	if err != nil {
		return "", err
	}
	if block.IsInbox() {
		return "", wire.ErrInbox()
	}
	return block.ID, nil
}
