package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/metrics"

	"cairn/backend/core"
	"cairn/backend/core/erase"
	"cairn/backend/core/session"
	"cairn/backend/features/curation"
	"cairn/backend/home"
	"cairn/backend/lists"
	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/version"
	"cairn/backend/wire"
	"cairn/models"
)

func processStatus() wire.ProcessStatus {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	return wire.ProcessStatus{Goroutines: runtime.NumGoroutine(), HeapBytes: int64(heap[0].Value.Uint64())}
}

// Status reports on the vault, the embedder and the indexes.
func (a *App) Status(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.Status, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.Status{}, err
	}
	c := a.Catalog()
	status := wire.Status{
		PID: os.Getpid(), Version: version.Current().Number, Started: memory.StoredTime(a.Started),
		Home: string(a.Home), Vault: a.VaultInfo(),
		ActiveBlock: c.ActiveBlock().Name, WaitingClients: c.WaitingClients(),
		CapturePaused: c.Enabled(settings.CapturePaused), Warnings: []string{},
	}
	status.Process = processStatus()
	status.Embedder = a.EmbedderState()
	jobs, err := a.models.EmbedJobs(ctx)
	for _, b := range c.LiveBlocks() {
		ix, whole := a.IndexSoFar(b.ID)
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
	status.Keys = a.KeyStatus()
	status.Warnings = append(status.Warnings, status.Keys.Warnings()...)
	if status.Embedder.State == wire.EmbedderUnavailable {
		status.Warnings = append(status.Warnings, "Search goes by words only. "+status.Embedder.Reason)
	}
	if status.Index.SetAside > 0 {
		status.Warnings = append(status.Warnings,
			"The embedder failed on some items, which are found by their words only. `cairn reindex` tries again.")
	}
	status.Warnings = append(status.Warnings, a.survivalWarnings(ctx)...)
	status.Warnings = append(status.Warnings, a.hooks.HookWarnings()...)
	var curatorErr, adviceErr error
	status.SuggestedEmbedder, adviceErr = a.models.SuggestEmbedder(ctx, c, status.Index.Items)
	status.Curator, curatorErr = a.curation.CuratorStatus(ctx, c)
	status.Warnings = append(status.Warnings, curation.WarningsOf(status.Curator)...)
	status.Warnings = append(status.Warnings, a.clients.PortWarnings()...)
	untouched, tidyErr := a.curation.OfferedForTidying(ctx, c)
	status.Untouched = len(untouched)
	status.Warnings = append(status.Warnings, curation.TidyWarnings(status.Untouched)...)
	return status, lists.FirstError(err, adviceErr, curatorErr, tidyErr)
}

// Connection tells any admitted caller whether search and the curator are working.
func (a *App) Connection(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.ConnectionStatus, error) {
	v, err := a.Admit(ctx, caller)
	if err != nil {
		return wire.ConnectionStatus{}, err
	}
	embedder := a.EmbedderState()
	curator, err := a.curation.CuratorStatus(ctx, v.Catalog)
	return wire.ConnectionStatus{
		Version: version.Current().Number, Client: v.Caller.Client, Embedder: embedder.State,
		Curator: curator.State, CapturePaused: v.Enabled(settings.CapturePaused),
	}, err
}

// Wait returns once followed sources have been read, the curator has done what it can, and every item is indexed and, if there is or
// soon will be an embedder, has its vector.
func (a *App) Wait(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.Status, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.Status{}, err
	}
	for _, await := range []func(context.Context) error{
		a.history.AwaitSources, a.models.AwaitVectors, a.curation.AwaitCurator, a.models.AwaitVectors, a.Erasure.ExpireMessages,
	} {
		if err := await(ctx); err != nil {
			return wire.Status{}, err
		}
	}
	for _, b := range a.Catalog().LiveBlocks() {
		if _, err := a.IndexOf(ctx, b.ID, nil); err != nil {
			return wire.Status{}, err
		}
	}
	return a.Status(ctx, caller, wire.Nothing{})
}

// Wait is the App's, and goes on waiting after the vault was closed for a moment.
//
//nolint:revive // it has the shape of a method of the Manager, as the routes need
func Wait(m *session.Manager[*App], ctx context.Context, caller wire.Caller, req wire.Nothing) (status wire.Status, err error) {
	for err = session.ErrReopening; errors.Is(err, session.ErrReopening); {
		err = m.Use(ctx, func(ctx context.Context, a *App) (err error) {
			status, err = a.Wait(ctx, caller, req)
			return err
		})
	}
	return status, err
}

// Status is the App's, or as much of it as a locked vault shows.
//
//nolint:revive // it has the shape of a method of the Manager, as the routes need
func Status(m *session.Manager[*App], ctx context.Context, caller wire.Caller, req wire.Nothing) (status wire.Status, err error) {
	if err := caller.MustOwn(); err != nil {
		return wire.Status{}, err
	}
	err = m.Observe(ctx, func(ctx context.Context, a *App) error {
		status, err = a.Status(ctx, caller, req)
		return err
	})
	if memory.CodeOf(err) == memory.Locked {
		return m.LockedStatus(), nil
	}
	return status, err
}

// Presence does nothing but count as use of the vault.
func (a *App) Presence(_ context.Context, caller wire.Caller, _ wire.Nothing) (wire.Nothing, error) {
	return wire.Nothing{}, caller.MustOwn()
}

// survivalWarnings say what threatens the vault from outside: its place, its disk, a model's file, the clock, or snapshots that fail.
func (a *App) survivalWarnings(ctx context.Context) []string {
	warnings := a.Snapshots.Problems()
	if a.hazard != "" {
		warnings = append(warnings, a.hazard)
	}
	if home.CheckRoom(string(a.Home), 0) != nil {
		warnings = append(warnings,
			"The vault's disk is full, so nothing new can be stored. Free some space: `cairn snapshot list` shows what snapshots take.")
	}
	for _, m := range models.All() {
		if m.Kind != models.Embedder && a.models.ModelStore().CutOff(m) { // the embedder reports on itself
			warnings = append(warnings, fmt.Sprintf(
				"The file of the model %s is cut off or damaged, so it is not used. Run `%s` to fetch it again.", m.Name, m.PullCommand(),
			))
		}
	}
	_ = a.Inspect(ctx, func(tx *core.FullReader) error { // a vault that cannot be read fails Status in other ways
		if jobs, _ := tx.Jobs(erase.ClockJob); erase.InDoubt(jobs[""], tx.Now()) {
			warnings = append(warnings, fmt.Sprintf("The clock says %s, months after Cairn last ran. If it is wrong, set it right: "+
				"messages that are past their Block's limit by that date are kept for one more day.", local.Day(tx.Now())))
		}
		latest, err := tx.LatestChange()
		if err == nil && latest.Sub(tx.Now()) > erase.ClockSlack {
			warnings = append(warnings, fmt.Sprintf("The clock says %s, but recent changes are dated %s. "+
				"If it is wrong, set it right. Nothing is lost, but what is stored under a wrong clock keeps its wrong date.",
				local.Day(tx.Now()), local.Day(latest)))
		}
		return err
	})
	return warnings
}
