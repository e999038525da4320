package service

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"cairn/backend/memory"
)

// A lane is the jobs of some Blocks, which one worker runs in turn.
type lane struct {
	worker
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
	return &lane{worker: newWorker(), interrupt: func() {}}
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
	defer l.wake()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.problem = ""
	l.forgetFailure.Store(true)
	l.interrupt()
}

// laneOf returns nil for a Block that is gone.
func (s *Service) laneOf(c *catalog, block *memory.Block) *lane {
	switch {
	case block == nil:
		return nil
	case block.Endpoint && c.text(endpointURLSetting) != "" && s.curatorMode(c) == automatic:
		return s.curation.remote
	default:
		return s.curation.local
	}
}

func (cu *curation) laneFor(choice modelChoice) *lane {
	if choice.path == "" {
		return cu.remote
	}
	return cu.local
}

func (s *Service) blocksOf(l *lane) (ids []memory.ID) {
	c := s.currentCatalog()
	for _, block := range c.liveBlocks() {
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
		lanes[s.laneOf(s.currentCatalog(), block)] = true
	}
	for l := range lanes {
		if err := s.catchUp(ctx, l.worker); err != nil {
			return err
		}
	}
	return nil
}

// awaitCurator returns once the curator has done what it can.
func (s *Service) awaitCurator(ctx context.Context) error {
	if err := s.catchUp(ctx, s.curation.local.worker); err != nil {
		return err
	}
	return s.catchUp(ctx, s.curation.remote.worker)
}
