// Package config lists and changes the settings of the vault and of its Blocks.
package config

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/wire"
)

// A Service has the use cases.
type Service struct {
	*core.Store
	Blocks
	Inbox
}

// New returns the Service of an open vault.
func New(store *core.Store, blocks Blocks, inbox Inbox) *Service {
	return &Service{Store: store, Blocks: blocks, Inbox: inbox}
}

// Blocks changes the settings of a Block.
type Blocks interface {
	UpdateBlock(context.Context, wire.Caller, wire.UpdateBlockRequest) (wire.BlockInfo, error)
}

// Inbox moves on what has been given a Block.
type Inbox interface {
	SortByRules(context.Context) (wire.Sorted, error)
}
