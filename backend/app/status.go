package app

import (
	"context"
	"errors"
	"os"
	"runtime"
	"runtime/metrics"

	"cairn/backend/core"
	"cairn/backend/core/session"
	"cairn/backend/features/curation"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/version"
	"cairn/backend/wire"
)

func processStatus() wire.ProcessStatus {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	return wire.ProcessStatus{Goroutines: runtime.NumGoroutine(), HeapBytes: int64(heap[0].Value.Uint64())}
}

// Status reports on the vault, the embedder and the indexes.
func (s *App) Status(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.Status, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.Status{}, err
	}
	c := s.Catalog()
	status := wire.Status{
		PID: os.Getpid(), Version: version.Current().Number, Started: memory.StoredTime(s.Started), Home: string(s.Home), Vault: s.VaultInfo(),
		ActiveBlock: c.ActiveBlock().Name, WaitingClients: c.WaitingClients(), CapturePaused: c.Enabled(settings.CapturePaused), Warnings: []string{},
	}
	status.Process = processStatus()
	status.Embedder = s.EmbedderState()
	jobs, err := s.models.EmbedJobs(ctx)
	for _, b := range c.LiveBlocks() {
		ix, whole := s.IndexSoFar(b.ID)
		items, embedded := ix.Len()
		status.Index.Items += items
		status.Index.Embedded += embedded
		status.Index.Loading = status.Index.Loading || !whole
		for subject, job := range jobs {
			if job.Attempts >= core.MaxAttempts && ix.Get(memory.ID(subject)) != nil {
				status.Index.SetAside++
			}
		}
	}
	status.Keys = s.KeyStatus()
	status.Warnings = append(status.Warnings, status.Keys.Warnings()...)
	if status.Embedder.State == wire.EmbedderUnavailable {
		status.Warnings = append(status.Warnings, "Search goes by words only. "+status.Embedder.Reason)
	}
	if status.Index.SetAside > 0 {
		status.Warnings = append(status.Warnings, "The embedder failed on some items, which are found by their words only. `cairn reindex` tries again.")
	}
	status.Warnings = append(status.Warnings, s.survivalWarnings(ctx)...)
	status.Warnings = append(status.Warnings, s.hooks.HookWarnings()...)
	var curatorErr, adviceErr error
	status.SuggestedEmbedder, adviceErr = s.models.SuggestEmbedder(ctx, c, status.Index.Items)
	status.Curator, curatorErr = s.curation.CuratorStatus(ctx, c)
	status.Warnings = append(status.Warnings, curation.WarningsOf(status.Curator)...)
	status.Warnings = append(status.Warnings, s.clients.PortWarnings()...)
	untouched, tidyErr := s.curation.OfferedForTidying(ctx, c)
	status.Untouched = len(untouched)
	status.Warnings = append(status.Warnings, curation.TidyWarnings(status.Untouched)...)
	return status, lists.FirstError(err, adviceErr, curatorErr, tidyErr)
}

// Connection tells any admitted caller whether search and the curator are working.
func (s *App) Connection(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.ConnectionStatus, error) {
	v, err := s.Admit(ctx, caller)
	if err != nil {
		return wire.ConnectionStatus{}, err
	}
	embedder := s.EmbedderState()
	curator, err := s.curation.CuratorStatus(ctx, v.Catalog)
	return wire.ConnectionStatus{Version: version.Current().Number, Client: v.Caller.Client, Embedder: embedder.State, Curator: curator.State, CapturePaused: v.Enabled(settings.CapturePaused)}, err
}

// Wait returns once followed sources have been read, the curator has done what it can, and every item is indexed and, if there is or
// soon will be an embedder, has its vector.
func (s *App) Wait(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.Status, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.Status{}, err
	}
	for _, await := range []func(context.Context) error{s.history.AwaitSources, s.models.AwaitVectors, s.curation.AwaitCurator, s.models.AwaitVectors, s.Erasure.ExpireMessages} {
		if err := await(ctx); err != nil {
			return wire.Status{}, err
		}
	}
	for _, b := range s.Catalog().LiveBlocks() {
		if _, err := s.IndexOf(ctx, b.ID, nil); err != nil {
			return wire.Status{}, err
		}
	}
	return s.Status(ctx, caller, wire.Nothing{})
}

// Wait is the App's, and goes on waiting after the vault was closed for a moment.
func Wait(k *session.Manager[*App], ctx context.Context, caller wire.Caller, req wire.Nothing) (status wire.Status, err error) {
	for err = session.ErrReopening; errors.Is(err, session.ErrReopening); {
		err = k.Use(ctx, func(ctx context.Context, s *App) (err error) {
			status, err = s.Wait(ctx, caller, req)
			return err
		})
	}
	return status, err
}

// Status is the App's, or as much of it as a locked vault shows.
func Status(k *session.Manager[*App], ctx context.Context, caller wire.Caller, req wire.Nothing) (status wire.Status, err error) {
	if err := caller.MustOwn(); err != nil {
		return wire.Status{}, err
	}
	err = k.Observe(ctx, func(ctx context.Context, s *App) error {
		status, err = s.Status(ctx, caller, req)
		return err
	})
	if memory.CodeOf(err) == memory.Locked {
		return k.LockedStatus(), nil
	}
	return status, err
}

// Presence does nothing but count as use of the vault.
func (s *App) Presence(_ context.Context, caller wire.Caller, _ wire.Nothing) (wire.Nothing, error) {
	return wire.Nothing{}, caller.MustOwn()
}
