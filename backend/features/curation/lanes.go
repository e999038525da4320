package curation

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/settings"
)

// A lane is the jobs of some Blocks, which one worker runs in turn.
type lane struct {
	core.Worker
	// forgetFailure has a model that could not be loaded or reached tried again.
	forgetFailure atomic.Bool
	// outageEnds belongs to the worker.
	outageEnds time.Time

	mu sync.Mutex
	// problem is what keeps its model from working, if anything.
	problem string
	// interrupt ends the job in progress.
	interrupt context.CancelFunc
}

func newLane() *lane {
	return &lane{Worker: core.NewWorker(), interrupt: func() {}}
}

// begin returns the context of a turn of work, which restart ends.
func (l *lane) begin(ctx context.Context) (context.Context, context.CancelFunc) {
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx, l.interrupt = context.WithCancel(ctx)
	return ctx, l.interrupt
}

func (l *lane) note(problem error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.problem = ""; problem != nil {
		l.problem = problem.Error()
	}
}

func (l *lane) noted() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.problem
}

func (l *lane) restart() {
	defer l.Wake()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.problem = ""
	l.forgetFailure.Store(true)
	l.interrupt()
}

// laneOf returns nil for a Block that is gone.
func (s *Service) laneOf(c *access.Catalog, block *memory.Block) *lane {
	switch {
	case block == nil:
		return nil
	case block.Endpoint && c.Value(settings.EndpointURL) != "" && s.CuratorMode(c) == settings.Automatic:
		return s.remote
	default:
		return s.local
	}
}

func (s *Service) blocksOf(l *lane) (ids []memory.ID) {
	c := s.Catalog()
	for _, block := range c.LiveBlocks() {
		if s.laneOf(c, block) == l {
			ids = append(ids, block.ID)
		}
	}
	return ids
}

// awaitCuration returns once the curator has done what it can for these Blocks.
func (s *Service) awaitCuration(ctx context.Context, blocks []*memory.Block) error {
	lanes := map[*lane]bool{}
	for _, block := range blocks {
		lanes[s.laneOf(s.Catalog(), block)] = true
	}
	return lists.Each(slices.Collect(maps.Keys(lanes)), func(l *lane) error { return s.CatchUp(ctx, l.Worker) })
}

// AwaitCurator returns once the curator has done what it can.
func (s *Service) AwaitCurator(ctx context.Context) error {
	if err := s.CatchUp(ctx, s.local.Worker); err != nil {
		return err
	}
	return s.CatchUp(ctx, s.remote.Worker)
}
