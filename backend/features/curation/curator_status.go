package curation

import (
	"cmp"
	"context"
	"strings"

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

func (s *Service) CuratorStatus(ctx context.Context, c *access.Catalog) (wire.CuratorStatus, error) {
	cu, choice := &s.curation, s.models.LocalModel(c)
	status := wire.CuratorStatus{State: s.held(c), Model: choice.Name, Loaded: cu.loaded.Load()}
	if fit, tested := modelhost.Fitness(c, choice); tested {
		status.SelfTest = fit.String()
	}
	backlogs := map[string]schema.Backlog{}
	err := s.Inspect(ctx, func(r *core.FullReader) (err error) {
		for i := 0; i < len(curatorJobs) && err == nil; i++ {
			backlogs[curatorJobs[i]], err = r.Backlog(curatorJobs[i], core.MaxAttempts)
		}
		return err
	})
	cu.mu.Lock()
	defer cu.mu.Unlock()
	status.Problem = cu.local.noted()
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
		if seconds += float64(backlog.Size) * cu.pace[kind]; status.Problem == "" {
			status.Problem = backlog.LastError
		}
	}
	status.SecondsLeft = int(seconds + 0.5)
	if chosen := c.Value(settings.CuratorModel); chosen != settings.Automatic && choice.Key == "" && s.CuratorMode(c) == settings.Automatic {
		status.Problem = "The model " + chosen + " is not there, so the rules curate. See `cairn model list`."
	}
	if status.State == "" {
		if status.State = wire.CuratorIdle; status.Messages+status.Memories > 0 {
			status.State = wire.CuratorWorking
		}
	}
	return status, err
}

func WarningsOf(status wire.CuratorStatus) (warnings []string) {
	if status.Failed > 0 {
		warnings = append(warnings, "The curator has set aside jobs that failed twice. Nothing is lost, and you can try again (`cairn curator retry`). "+status.Problem)
	} else if status.Problem != "" {
		warnings = append(warnings, "The curator is held up. "+status.Problem)
	}
	if status.SelfTest == (modelled.Fitness{}).String() {
		warnings = append(warnings, status.Model+" failed every part of its self-test, so the rules curate. `cairn model list` has others.")
	}
	if e := status.Endpoint; e != nil && e.State == endpointUnfit {
		warnings = append(warnings, e.Model+" at your endpoint failed every part of its self-test, so the rules curate. You can have it tested again (`cairn curator retry`).")
	}
	return warnings
}

// RetryCurator gives failed jobs their attempts back, and has models loaded and tested afresh.
func (s *Service) RetryCurator(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.Nothing, error) {
	err := s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		err := w.ClearJobs(loadChatJob)
		for _, kind := range curatorJobs {
			err = lists.FirstError(err, w.RetryJobs(kind))
		}
		for key := range w.Settings {
			if strings.HasPrefix(key, modelhost.SelfTestPrefix) {
				err = lists.FirstError(err, w.PutSetting(key, ""))
			}
		}
		return err
	})
	if err == nil {
		s.curation.restart()
	}
	return wire.Nothing{}, err
}

// Reread has the curator read conversations again from their start, as after choosing a better model or
// more days for it. What it has decided before is not repeated.
func (s *Service) Reread(ctx context.Context, caller wire.Caller, req wire.BlocksScope) (wire.Nothing, error) {
	return wire.Nothing{}, s.Write(ctx, caller, func(w *core.Writer) error {
		blocks, err := w.BlocksToChange(req)
		for i := 0; i < len(blocks) && err == nil; i++ {
			var conversations []memory.Conversation
			conversations, err = w.Conversations(blocks[i].ID)
			for j := 0; j < len(conversations) && err == nil; j++ {
				err = lists.FirstError(w.SetReading(conversations[j].ID, 0), w.QueueUnread(&conversations[j]))
			}
		}
		return err
	})
}
