// Package modelhost fetches, loads and unloads the models, and gives every item its vector.
package modelhost

import (
	"context"
	"io"
	"sync"
	"time"

	"cairn/backend/core"
	"cairn/backend/llm"
	"cairn/backend/wire"
)

// A Host has the models of an open vault.
type Host struct {
	*core.System
	// Fetched is called once a chat model has come that was to read the history again.
	Fetched func(context.Context) error

	// embedding is the worker. It alone uses tried, which stamps the last file that it loaded, and retryLoad.
	embedding core.Worker
	tried     string
	retryLoad time.Time

	chats           sharedChats
	hypothesisModel idleModel[core.ChatModel]
	reranking       idleModel[*llm.Reranker]
	downloads       downloads
	elsewhere       elsewhere
	languages       languageCount
}

// New returns the Host of an open vault.
func New(system *core.System) *Host {
	h := &Host{System: system, embedding: core.NewWorker()}
	h.OnCommit(func(core.Commit) { h.embedding.Wake() })
	h.InBackground(func(ctx context.Context) {
		h.keepEmbedded(ctx)
		h.downloads.close()
		h.hypothesisModel.unload(true)
		h.reranking.unload(true)
	})
	return h
}

// An idleModel loads a model when it is needed, and unloads it when it has not been for a while. One call uses it at a time.
type idleModel[M io.Closer] struct {
	mu sync.Mutex
	// key names the model that is loaded, and is empty when none is.
	key    string
	model  M
	idle   *time.Timer
	closed bool
}

func (m *idleModel[M]) use(key string, keepFor time.Duration, load func() (M, error), call func(M) error) (err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return wire.ErrStopping()
	}
	if m.key != key {
		m.drop()
		if m.model, err = load(); err != nil {
			return err
		}
		m.key = key
	}
	if m.idle == nil {
		m.idle = time.AfterFunc(keepFor, func() { m.unload(false) })
	}
	defer m.idle.Reset(keepFor)
	return call(m.model)
}

func (m *idleModel[M]) unload(forGood bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed = m.closed || forGood; m.closed && m.idle != nil {
		m.idle.Stop()
	}
	m.drop()
}

func (m *idleModel[M]) drop() {
	if m.key != "" {
		_ = m.model.Close()
	}
	m.model, m.key = *new(M), ""
}
