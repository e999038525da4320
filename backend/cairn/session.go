package cairn

import (
	"context"

	"cairn/backend/app"
	"cairn/backend/core/session"
	"cairn/backend/features/blocks"
	"cairn/backend/features/history"
	"cairn/backend/features/memories"
	"cairn/backend/features/search"
	"cairn/backend/wire"
)

// A Session makes calls as the owner or as one client, through the same access check as every other door.
type Session struct {
	manager *session.Manager[*app.App]
	caller  wire.Caller
}

func call[F, Req, Res any](ctx context.Context, s Session, use app.UseCase[F, Req, Res], req Req) (res Res, err error) {
	err = s.manager.Use(ctx, func(ctx context.Context, a *app.App) error {
		res, err = app.Call(ctx, a, use, s.caller, req)
		return err
	})
	return res, err
}

// Remember stores a statement word for word, but for secrets. When it returns, the statement is on disk.
func (s Session) Remember(ctx context.Context, req RememberRequest) (Remembered, error) {
	return call(ctx, s, (*memories.Service).Remember, req)
}

// Recall searches memories and messages, and builds a context for a model.
func (s Session) Recall(ctx context.Context, req RecallRequest) (Recalled, error) {
	return call(ctx, s, (*search.Service).Recall, req)
}

// List lists a Block's memories, newest first.
func (s Session) List(ctx context.Context, req ListRequest) (MemoryList, error) {
	return call(ctx, s, (*memories.Service).List, req)
}

// Get returns one memory.
func (s Session) Get(ctx context.Context, id ID) (Memory, error) {
	detail, err := call(ctx, s, (*memories.Service).Get, wire.Target{Ref: string(id)})
	return detail.MemoryInfo, err
}

// Update stores a new version of a memory, with the fields that req sets.
func (s Session) Update(ctx context.Context, id ID, req UpdateRequest) (Memory, error) {
	req.Ref = string(id)
	done, err := call(ctx, s, (*memories.Service).Update, req)
	return done.MemoryInfo, err
}

// Forget withholds a memory or a message from everyone. The owner can restore it.
func (s Session) Forget(ctx context.Context, id ID) error {
	_, err := call(ctx, s, (*memories.Service).Forget, wire.Target{Ref: string(id)})
	return err
}

// SaveConversation keeps messages for recall and for the curator. Sending some again adds nothing twice.
func (s Session) SaveConversation(ctx context.Context, req SaveConversationRequest) (Saved, error) {
	return call(ctx, s, (*history.Service).SaveConversation, req)
}

// Blocks lists the Blocks that the session can reach.
func (s Session) Blocks(ctx context.Context) ([]Block, error) {
	list, err := call(ctx, s, (*blocks.Service).Blocks, wire.BlocksRequest{})
	return list.Blocks, err
}
