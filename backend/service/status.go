package service

import (
	"context"
	"os"
	"runtime"
	"runtime/metrics"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/version"
)

// Status describes the running service.
type Status struct {
	PID      int            `json:"pid"`
	Version  string         `json:"version"`
	Started  time.Time      `json:"started"`
	Home     string         `json:"home"`
	Vault    schema.Info    `json:"vault"`
	Keys     KeyStatus      `json:"keys"`
	Embedder EmbedderStatus `json:"embedder"`
	Index    IndexStatus    `json:"index"`
	Curator  CuratorStatus  `json:"curator"`

	// Locked says that the vault is locked, and so that little else here is filled in.
	Locked bool `json:"locked"`

	// SuggestedEmbedder is set when the vault holds much text that the embedder in use cannot read.
	SuggestedEmbedder *ModelSuggestion `json:"suggested_embedder,omitempty"`

	// Untouched counts the memories that Tidy is offered for.
	Untouched int `json:"untouched,omitempty"`

	ActiveBlock    string        `json:"active_block"`
	WaitingClients []string      `json:"waiting_clients"`
	CapturePaused  bool          `json:"capture_paused"`
	Process        ProcessStatus `json:"process"`
	// Warnings are what the user should know, each with its next step.
	Warnings []string `json:"warnings"`
}

// ProcessStatus is what the vault's owner holds, by which a leak shows.
type ProcessStatus struct {
	Goroutines int `json:"goroutines"`
	// HeapBytes is what was in use at the last collection.
	HeapBytes int64 `json:"heap_bytes"`
}

func processStatus() ProcessStatus {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	return ProcessStatus{runtime.NumGoroutine(), int64(heap[0].Value.Uint64())}
}

// IndexStatus counts the searchable items of all Blocks.
type IndexStatus struct {
	// Loading says that some Block is still being read, and is not counted in full.
	Loading  bool `json:"loading"`
	Items    int  `json:"items"`
	Embedded int  `json:"embedded"`
	// SetAside are the items that the embedder failed on twice. They are found by their words.
	SetAside int `json:"set_aside"`
}

// KeyFileWarning is what Status says of a vault whose key is not in a keychain.
const KeyFileWarning = "No keychain answered, so the vault's key is in an owner-only key file beside it. " +
	"That keeps out other accounts, but is no protection against a stolen disk or backup: set a passphrase with `cairn passphrase set`, or use disk encryption."

// Status reports on the vault, the embedder and the indexes.
func (s *Service) Status(ctx context.Context, caller Caller, _ Nothing) (Status, error) {
	if err := caller.mustOwn(); err != nil {
		return Status{}, err
	}
	c := s.currentCatalog()
	status := Status{
		PID: os.Getpid(), Version: version.Current().Number, Started: memory.StoredTime(s.started), Home: string(s.opts.Home), Vault: s.vault.Info(),
		ActiveBlock: c.activeBlock().Name, WaitingClients: c.waitingClients(), CapturePaused: c.enabled(pausedSetting), Warnings: []string{},
	}
	status.Process = processStatus()
	status.Embedder = s.embedderState()
	jobs, err := s.embedJobs(ctx)
	for _, b := range c.liveBlocks() {
		ix, whole := s.indexSoFar(b.ID)
		items, embedded := ix.Len()
		status.Index.Items += items
		status.Index.Embedded += embedded
		status.Index.Loading = status.Index.Loading || !whole
		for subject, job := range jobs {
			if job.Attempts >= maxAttempts && ix.Get(memory.ID(subject)) != nil {
				status.Index.SetAside++
			}
		}
	}
	status.Keys = s.keyStatus()
	status.Warnings = append(status.Warnings, status.Keys.Warnings()...)
	if status.Embedder.State == EmbedderUnavailable {
		status.Warnings = append(status.Warnings, "Search goes by words only. "+status.Embedder.Reason)
	}
	if status.Index.SetAside > 0 {
		status.Warnings = append(status.Warnings, "The embedder failed on some items, which are found by their words only. `cairn reindex` tries again.")
	}
	status.Warnings = append(status.Warnings, s.survivalWarnings(ctx)...)
	status.Warnings = append(status.Warnings, s.hookWarnings()...)
	var curatorErr, adviceErr error
	status.SuggestedEmbedder, adviceErr = s.suggestEmbedder(ctx, c, status.Index.Items)
	status.Curator, curatorErr = s.curatorStatus(ctx, c)
	status.Warnings = append(status.Warnings, status.Curator.warnings()...)
	status.Warnings = append(status.Warnings, s.portWarnings()...)
	untouched, tidyErr := s.offeredForTidying(ctx, c)
	status.Untouched = len(untouched)
	status.Warnings = append(status.Warnings, tidyWarnings(status.Untouched)...)
	return status, firstError(err, adviceErr, curatorErr, tidyErr)
}

// A VerifyRequest asks for a check of the vault.
type VerifyRequest struct {
	// AcceptLog first takes the log as it now is for the true one, after an older vault was put back on purpose.
	AcceptLog bool `json:"accept_log,omitempty"`
}

// Verify checks the vault's pages, its log and every record.
func (s *Service) Verify(ctx context.Context, caller Caller, req VerifyRequest) (schema.Report, error) {
	err := caller.mustOwn()
	if err == nil && req.AcceptLog {
		err = s.vault.AcceptLog(ctx)
	}
	if err != nil {
		return schema.Report{}, err
	}
	return s.vault.Verify(ctx)
}
