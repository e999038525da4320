// Package modelhost fetches, loads and unloads the models, and gives every item its vector.
package modelhost

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/llm"
)

// A Host has the models of an open vault.
type Host struct {
	*core.System
	// Fetched is called once a chat model has come that was to read the history again.
	Fetched func(context.Context) error

	loads           embedderLoads
	chats           sharedChats
	hypothesisModel idleModel[core.ChatModel]
	reranking       idleModel[*llm.Reranker]
	downloads       downloads
	elsewhere       elsewhere
	languages       languageCount
}

// New returns the Host of an open vault.
func New(system *core.System) *Host {
	s := &Host{System: system, loads: embedderLoads{Worker: core.NewWorker()}}
	s.OnCommit(func(core.Commit) { s.loads.Wake() })
	s.InBackground(func(ctx context.Context) {
		s.keepEmbedded(ctx)
		s.downloads.close()
		s.hypothesisModel.unload(true)
		s.reranking.unload(true)
	})
	return s
}
