package hooks

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"cairn/backend/core"
	"cairn/backend/wire"
)

const hookTimeout = 30 * time.Second

// A runner is one hook's goroutine. Each has its own, so that a slow one holds up neither the others nor the operation.
type runner struct {
	stop context.CancelFunc
	info wire.HookInfo
}

func (s *Service) count(r *runner, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.info.Runs++
	if r.info.Problem = ""; err != nil {
		r.info.Failures++
		r.info.Problem = err.Error()
	}
}

// matchRunners starts and stops runners until they are the catalog's hooks.
func (s *Service) matchRunners() {
	s.mu.Lock()
	defer s.mu.Unlock()
	hooks := hooksOf(s.Catalog())
	for id, r := range s.running {
		if !slices.ContainsFunc(hooks, func(h wire.Hook) bool { return h.ID == id }) {
			r.stop()
			delete(s.running, id)
		}
	}
	for _, hook := range hooks {
		if s.running[hook.ID] == nil {
			ctx, stop := context.WithCancel(context.Background())
			r, events := &runner{stop: stop}, s.Listen(wire.Owner())
			s.running[hook.ID] = r
			s.InBackground(func(open context.Context) {
				defer context.AfterFunc(open, stop)()
				s.keepRunning(ctx, hook, r, events)
			})
		}
	}
}

func (s *Service) keepRunning(ctx context.Context, hook wire.Hook, r *runner, events *core.Subscription) {
	defer events.Close()
	for ctx.Err() == nil {
		if event, err := events.Next(ctx); err != nil {
			s.count(r, err)
		} else if s.concerns(hook, event) {
			s.count(r, runHook(ctx, hook, event, cmp.Or(s.HookTimeout, hookTimeout)))
		}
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
