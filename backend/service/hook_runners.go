package service

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"sync"
	"time"
)

const hookTimeout = 30 * time.Second

// hookRunners has a goroutine for each hook, so that a slow one holds up neither the others nor the operation.
type hookRunners struct {
	mu      sync.Mutex
	ctx     context.Context
	running map[string]*hookRunner
}

type hookRunner struct {
	stop context.CancelFunc
	info HookInfo
}

func (r *hookRunners) record(id string) HookInfo {
	r.mu.Lock()
	defer r.mu.Unlock()
	if runner := r.running[id]; runner != nil {
		return runner.info
	}
	return HookInfo{}
}

func (r *hookRunners) count(runner *hookRunner, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	runner.info.Runs++
	if runner.info.Problem = ""; err != nil {
		runner.info.Failures++
		runner.info.Problem = err.Error()
	}
}

func (s *Service) startHooks(ctx context.Context) {
	s.hooks.ctx, s.hooks.running = ctx, map[string]*hookRunner{}
	s.matchHookRunners()
}

// matchHookRunners starts and stops runners until they are the catalog's hooks.
func (s *Service) matchHookRunners() {
	r := &s.hooks
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx == nil {
		return
	}
	hooks := s.currentCatalog().hooks()
	for id, runner := range r.running {
		if !slices.ContainsFunc(hooks, func(h Hook) bool { return h.ID == id }) {
			runner.stop()
			delete(r.running, id)
		}
	}
	for _, hook := range hooks {
		if r.running[hook.ID] == nil && r.ctx.Err() == nil {
			ctx, stop := context.WithCancel(r.ctx)
			runner, events := &hookRunner{stop: stop}, s.listen(Owner())
			r.running[hook.ID] = runner
			s.inBackground(func(context.Context) { s.keepRunning(ctx, hook, runner, events) })
		}
	}
}

func (s *Service) keepRunning(ctx context.Context, hook Hook, runner *hookRunner, events *Subscription) {
	defer events.Close()
	for ctx.Err() == nil {
		event, err := events.Next(ctx)
		if err == nil && !s.concerns(hook, event) {
			continue
		}
		if err == nil {
			err = runHook(ctx, hook, event, cmp.Or(s.opts.HookTimeout, hookTimeout))
		}
		s.hooks.count(runner, err)
	}
}

// concerns keeps a query that also searched another Block from a hook that is for one.
func (s *Service) concerns(hook Hook, event Event) bool {
	if !slices.Contains(hook.Events, event.Kind) {
		return false
	}
	block := s.currentCatalog().blockByID(hook.BlockID)
	return hook.BlockID == "" || block != nil && slices.Equal(event.Blocks, []string{block.Name})
}

// runHook discards what the command prints, which may hold remembered text.
func runHook(ctx context.Context, hook Hook, event Event, timeout time.Duration) error {
	input, err := json.Marshal(event)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, hook.Command[0], hook.Command[1:]...)
	cmd.Stdin, cmd.WaitDelay = bytes.NewReader(append(input, '\n')), time.Second
	setApart(cmd)
	if err = cmd.Run(); err != nil && ctx.Err() != nil {
		return fmt.Errorf("it took over %v", timeout)
	}
	return err
}
