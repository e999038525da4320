package modelhost

import (
	"context"
	"errors"
	"sync"
	"time"

	"cairn/backend/llm"
	"cairn/backend/wire"
	"cairn/models"
)

// progressEvery spaces out the changes that a download announces.
const progressEvery = time.Second / 4

// A download is one pull of a model, under way or ended.
type download struct {
	progress llm.Progress
	// use says to choose the model once it has come.
	use    bool
	cancel context.CancelFunc
	done   chan struct{}
	// ended is zero until then.
	ended time.Time
	err   error
}

func (d download) running() bool   { return d.done != nil && d.ended.IsZero() }
func (d download) cancelled() bool { return errors.Is(d.err, context.Canceled) }

// downloads holds the last download of each model, whoever asked for it.
type downloads struct {
	mu     sync.Mutex
	byName map[string]*download
	closed bool
	all    sync.WaitGroup
}

// last returns a copy, or the zero value if there has been none.
func (ds *downloads) last(m models.Model) download {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	if d := ds.byName[m.Name]; d != nil {
		return *d
	}
	return download{}
}

func (ds *downloads) change(apply func()) {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	apply()
}

// stop returns once m is not being downloaded. What has come stays, for the next pull.
func (ds *downloads) stop(m models.Model) {
	if d := ds.last(m); d.running() {
		d.cancel()
		<-d.done
	}
}

func (ds *downloads) close() {
	ds.change(func() {
		ds.closed = true
		for _, d := range ds.byName {
			d.cancel()
		}
	})
	ds.all.Wait()
}

// ModelStore returns the folder that models are downloaded to.
func (h *Host) ModelStore() llm.Store { return llm.Store{Dir: h.Options.Models} }

// startDownload fetches or repairs m in the background, unless that is under way already.
func (h *Host) startDownload(m models.Model, use bool) error {
	ds := &h.downloads
	ds.mu.Lock()
	defer ds.mu.Unlock()
	if ds.closed {
		return wire.ErrStopping()
	}
	if d := ds.byName[m.Name]; d != nil && d.running() {
		d.use = d.use || use
		return nil
	}
	if ds.byName == nil {
		ds.byName = map[string]*download{}
	}
	ctx, cancel := context.WithCancel(context.Background())
	progress := llm.Progress{Stage: llm.Downloading, Total: m.DownloadBytes()}
	d := &download{progress: progress, use: use, cancel: cancel, done: make(chan struct{})}
	ds.byName[m.Name] = d
	ds.all.Go(func() { h.runDownload(ctx, m, d) })
	h.AnnounceChange()
	h.WakeWorkers()
	return nil
}

func (h *Host) runDownload(ctx context.Context, m models.Model, d *download) {
	defer d.cancel()
	var announced time.Time
	err := h.ModelStore().Pull(ctx, m, func(p llm.Progress) {
		h.downloads.change(func() { d.progress = p })
		if time.Since(announced) > progressEvery {
			announced = time.Now()
			h.AnnounceProgress()
		}
	})
	if err == nil && h.downloads.last(m).use {
		err = h.choose(ctx, m.Kind, m.Name)
	}
	h.downloads.change(func() { d.ended, d.err = h.Clock(), err })
	close(d.done)
	h.AnnounceChange()
	h.WakeWorkers()
}

// dropPendingChoices keeps a slow download from overruling a choice that was made after it began.
func (ds *downloads) dropPendingChoices(kind models.Kind) {
	ds.change(func() {
		for name, d := range ds.byName {
			if m, _ := models.Find(name); m.Kind == kind {
				d.use = false
			}
		}
	})
}
