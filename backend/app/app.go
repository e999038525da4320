// Package app puts the features together over an open vault.
package app

import (
	"context"
	"fmt"

	"cairn/backend/core"
	"cairn/backend/core/session"
	"cairn/backend/features/blocks"
	"cairn/backend/features/browse"
	"cairn/backend/features/clients"
	"cairn/backend/features/config"
	"cairn/backend/features/curation"
	"cairn/backend/features/graph"
	"cairn/backend/features/history"
	"cairn/backend/features/hooks"
	"cairn/backend/features/memories"
	"cairn/backend/features/search"
	"cairn/backend/features/sharing"
	"cairn/backend/features/transfer"
	"cairn/backend/modelhost"
	"cairn/backend/wire"
)

// An App is an open vault with every feature. It is safe for concurrent use.
type App struct {
	*session.Parts
	models   *modelhost.Host
	curation *curation.Service
	history  *history.Service
	hooks    *hooks.Service
	clients  *clients.Service

	features []any
	// hazard is what is wrong with where the vault is kept.
	hazard string
}

// Open opens or creates the vault in opts.Home, unless it is locked or its key is out of reach.
func Open(ctx context.Context, opts core.Options) (*session.Manager[*App], error) {
	return session.NewManager(ctx, opts, New)
}

// OpenAlone is Open for a program that is the only caller, and never locks the vault.
func OpenAlone(ctx context.Context, opts core.Options) (*App, error) {
	parts, err := session.Open(ctx, opts)
	if err != nil {
		return nil, err
	}
	defer parts.Start(ctx)
	return New(parts), nil
}

// New gives each feature what it needs of the others. One that serves only calls gets the Store, and no more.
func New(parts *session.Parts) *App {
	system, store := parts.System, parts.Store
	a := &App{
		Parts: parts, hazard: parts.Home.Hazard(),
		models: modelhost.New(system), history: history.New(system), hooks: hooks.New(system), clients: clients.New(store),
	}
	a.curation = curation.New(system, a.models)
	a.models.Fetched = func(ctx context.Context) error {
		_, err := a.curation.Reread(ctx, wire.Owner(), wire.BlocksScope{})
		return err
	}
	shares, domains, searcher := sharing.New(system), blocks.New(store), search.New(store, a.models, a.history)
	a.features = []any{
		a, store, parts.Erasure, parts.Snapshots, a.models, a.curation, a.history, a.hooks, a.clients, shares, domains, searcher,
		memories.New(store, shares), graph.New(store), browse.New(system, searcher),
		config.New(store, domains, a.history), transfer.New(store, parts.Snapshots),
	}
	return a
}

// Feature returns the App's feature of a type.
func Feature[F any](a *App) F {
	for _, feature := range a.features {
		if found, ok := feature.(F); ok {
			return found
		}
	}
	panic(fmt.Sprintf("app: no feature is a %T", *new(F)))
}

// A UseCase is a method of a feature.
type UseCase[F, Req, Res any] func(F, context.Context, wire.Caller, Req) (Res, error)

// Call runs a use case, and puts in the access log what its answer gives a client. Every door calls through it.
func Call[F, Req, Res any](ctx context.Context, a *App, use UseCase[F, Req, Res], caller wire.Caller, req Req) (Res, error) {
	res, err := use(Feature[F](a), ctx, caller, req)
	if err == nil {
		a.NoteGiven(caller, res)
	}
	return res, err
}
