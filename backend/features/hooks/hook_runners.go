package hooks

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

	"cairn/backend/core"
	"cairn/backend/wire"
)

const hookTimeout = 30 * time.Second

// hookRunners has a goroutine for each hook, so that a slow one holds up neither the others nor the operation.
type hookRunners struct {
	mu      sync.Mutex
	running map[string]*hookRunner
}

type hookRunner struct {
	stop context.CancelFunc
	info wire.HookInfo
}

func (r *hookRunners) record(id string) wire.HookInfo {
	r.mu.Lock()
	defer r.mu.Unlock()
	if runner := r.running[id]; runner != nil {
		return runner.info
	}
	return wire.HookInfo{}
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

// matchHookRunners starts and stops runners until they are the catalog's hooks.
func (s *Service) matchHookRunners() {
	r := &s.hooks
	r.mu.Lock()
	defer r.mu.Unlock()
	hooks := hooks(s.Catalog())
	for id, runner := range r.running {
		if !slices.ContainsFunc(hooks, func(h wire.Hook) bool { return h.ID == id }) {
			runner.stop()
			delete(r.running, id)
		}
	}
	for _, hook := range hooks {
		if r.running[hook.ID] == nil {
			ctx, stop := context.WithCancel(context.Background())
			runner, events := &hookRunner{stop: stop}, s.Listen(wire.Owner())
			r.running[hook.ID] = runner
			s.InBackground(func(open context.Context) {
				defer context.AfterFunc(open, stop)()
				s.keepRunning(ctx, hook, runner, events)
			})
		}
	}
}

func (s *Service) keepRunning(ctx context.Context, hook wire.Hook, runner *hookRunner, events *core.Subscription) {
	defer events.Close()
	for ctx.Err() == nil {
		event, err := events.Next(ctx)
		if err == nil && !s.concerns(hook, event) {
			continue
		}
		if err == nil {
			err = runHook(ctx, hook, event, cmp.Or(s.HookTimeout, hookTimeout))
		}
		s.hooks.count(runner, err)
	}
}

// concerns keeps a query that also searched another Block from a hook that is for one.
func (s *Service) concerns(hook wire.Hook, event wire.Event) bool {
	if !slices.Contains(hook.Events, event.Kind) {
		return false
	}
	block := s.Catalog().BlockByID(hook.BlockID)
	return hook.BlockID == "" || block != nil && slices.Equal(event.Blocks, []string{block.Name})
}

// runHook discards what the command prints, which may hold remembered text.
func runHook(ctx context.Context, hook wire.Hook, event wire.Event, timeout time.Duration) error {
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
