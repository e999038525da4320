package curation

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/core/schema"
	"cairn/backend/curate/modelled"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/modelhost"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// CuratorStatus says what the curator is doing, and how much it has left.
func (s *Service) CuratorStatus(ctx context.Context, c *access.Catalog) (wire.CuratorStatus, error) {
	choice := s.models.LocalModel(c)
	status := wire.CuratorStatus{State: s.held(c), Model: choice.Name, Loaded: s.loaded.Load()}
	if fit, tested := modelhost.Fitness(c, choice); tested {
		status.SelfTest = fit.String()
	}
	backlogs := map[string]schema.Backlog{}
	err := s.Inspect(ctx, func(r *core.FullReader) error {
		return lists.Each(curatorJobs, func(kind string) (err error) {
			backlogs[kind], err = r.Backlog(kind, core.MaxAttempts)
			return err
		})
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	status.Problem = s.local.noted()
	if status.Endpoint = s.endpointStatus(c); status.Endpoint != nil {
		status.Problem = cmp.Or(status.Problem, status.Endpoint.Problem)
	}
	seconds := 0.0
	for kind, backlog := range backlogs {
		if kind == schema.ExtractJob {
			status.Messages += backlog.Size
		} else {
			status.Memories += backlog.Size
		}
		status.Retrying += backlog.Retrying
		status.Failed += backlog.SetAside
		if seconds += float64(backlog.Size) * s.pace[kind]; status.Problem == "" {
			status.Problem = backlog.LastError
		}
	}
	status.SecondsLeft = int(seconds + 0.5)
	chosen := c.Value(settings.CuratorModel)
	if chosen != settings.Automatic && choice.Key == "" && s.CuratorMode(c) == settings.Automatic {
		status.Problem = "The model " + chosen + " is not there, so the rules curate. See `cairn model list`."
	}
	if status.State == "" {
		if status.State = wire.CuratorIdle; status.Messages+status.Memories > 0 {
			status.State = wire.CuratorWorking
		}
	}
	return status, err
}

// WarningsOf returns what the user should be told of a status.
func WarningsOf(status wire.CuratorStatus) (warnings []string) {
	if status.Failed > 0 {
		warnings = append(warnings, "The curator has set aside jobs that failed twice. "+
			"Nothing is lost, and you can try again (`cairn curator retry`). "+status.Problem)
	} else if status.Problem != "" {
		warnings = append(warnings, "The curator is held up. "+status.Problem)
	}
	if status.SelfTest == (modelled.Fitness{}).String() {
		warnings = append(warnings, status.Model+" failed every part of its self-test, so the rules curate. `cairn model list` has others.")
	}
	if e := status.Endpoint; e != nil && e.State == endpointUnfit {
		warnings = append(warnings, e.Model+" at your endpoint failed every part of its self-test, so the rules curate. "+
			"You can have it tested again (`cairn curator retry`).")
	}
	return warnings
}

// RetryCurator gives failed jobs their attempts back, and has models loaded and tested afresh.
func (s *Service) RetryCurator(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.Nothing, error) {
	err := s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		for key := range w.Settings {
			if strings.HasPrefix(key, modelhost.SelfTestPrefix) {
				if err := w.PutSetting(key, ""); err != nil {
					return err
				}
			}
		}
		if err := w.ClearJobs(loadChatJob); err != nil {
			return err
		}
		return lists.Each(curatorJobs, w.RetryJobs)
	})
	if err == nil {
		s.restart()
	}
	return wire.Nothing{}, err
}

// Reread has the curator read conversations again from their start, as after choosing a better model or
// more days for it. What it has decided before is not repeated.
func (s *Service) Reread(ctx context.Context, caller wire.Caller, req wire.BlocksScope) (wire.Nothing, error) {
	return wire.Nothing{}, s.Write(ctx, caller, func(w *core.Writer) error {
		blocks, err := w.BlocksToChange(req)
		if err != nil {
			return err
		}
		return lists.Each(blocks, func(block *memory.Block) error { return reread(w, block) })
	})
}

func reread(w *core.Writer, block *memory.Block) error {
	conversations, err := w.Conversations(block.ID)
	if err != nil {
		return err
	}
	return lists.Each(conversations, func(c memory.Conversation) error {
		if err := w.SetReading(c.ID, 0); err != nil {
			return err
		}
		return w.QueueUnread(&c)
	})
}

// The states of the endpoint.
const (
	endpointUntested = "untested"
	endpointWorking  = "working"
	endpointUnfit    = "unfit"
	endpointFailing  = "failing"
)

// endpointStatus returns nil if no Block uses the endpoint.
func (s *Service) endpointStatus(c *access.Catalog) *wire.EndpointStatus {
	status := &wire.EndpointStatus{State: endpointUntested, Model: c.Value(settings.EndpointModel), Problem: s.remote.noted()}
	var choice modelhost.Choice
	for _, block := range c.OpenBlocks() {
		if s.laneOf(c, block) == s.remote {
			status.Blocks, choice = append(status.Blocks, block.Name), s.modelFor(c, block.ID, s.Clock())
		}
	}
	if len(status.Blocks) == 0 {
		return nil
	}
	if fit, tested := modelhost.Fitness(c, choice); tested {
		if status.State, status.SelfTest = endpointWorking, fit.String(); !fit.Any() {
			status.State = endpointUnfit
		}
	}
	if endpoint := s.endpoint.Load(); endpoint != nil && endpoint.Silence() >= s.EndpointSilence {
		silence := endpoint.Silence().Round(time.Second)
		status.Problem = fmt.Sprintf("Your endpoint has not answered for %s. Other Blocks do not wait for it.", silence)
	}
	if status.Problem != "" {
		status.State = endpointFailing
	}
	return status
}
