package service

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"cairn/backend/core/schema"
	"cairn/backend/curate/modelled"
	"cairn/backend/memory"
)

// The states of the curator.
const (
	CuratorOff       = "off"
	CuratorPaused    = "paused"
	CuratorOnBattery = "on-battery"
	CuratorWorking   = "working"
	CuratorIdle      = "idle"
)

// CuratorStatus says who curates, and how much is left.
type CuratorStatus struct {
	State string `json:"state" enum:"off,paused,on-battery,working,idle"`
	// Model is the local model, or empty when the rules curate. Loaded says that it is in memory now.
	Model  string `json:"model,omitempty"`
	Loaded bool   `json:"loaded"`
	// SelfTest is "passed", or "failed: " and the jobs that are left to the rules, or empty before its first job.
	SelfTest string `json:"self_test,omitempty"`
	// Messages wait to be read, and Memories to be compared or summarised.
	Messages int `json:"messages"`
	Memories int `json:"memories"`
	// SecondsLeft is an estimate from the pace so far, and 0 until there is one.
	SecondsLeft int `json:"seconds_left"`
	// Retrying and Failed count jobs. A job fails for good at its second attempt.
	Retrying int    `json:"retrying"`
	Failed   int    `json:"failed"`
	Problem  string `json:"problem,omitempty"`
	// Endpoint is there if one is to curate some Blocks. Model is for the others.
	Endpoint *EndpointStatus `json:"endpoint,omitempty"`
}

func (s *Service) curatorStatus(ctx context.Context, c *catalog) (CuratorStatus, error) {
	cu, choice := &s.curation, s.localModel(c)
	status := CuratorStatus{State: s.held(c), Model: choice.name, Loaded: cu.loaded.Load()}
	if fit, tested := c.fitness(choice); tested {
		status.SelfTest = fit.String()
	}
	backlogs := map[string]schema.Backlog{}
	err := s.inspect(ctx, func(tx *fullReader) (err error) {
		for i := 0; i < len(curatorJobs) && err == nil; i++ {
			backlogs[curatorJobs[i]], err = tx.Backlog(curatorJobs[i], maxAttempts)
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
		if kind == extractJob {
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
	if chosen := c.text(modelSetting); chosen != automatic && choice.key == "" && s.curatorMode(c) == automatic {
		status.Problem = "The model " + chosen + " is not there, so the rules curate. See `cairn model list`."
	}
	if status.State == "" {
		if status.State = CuratorIdle; status.Messages+status.Memories > 0 {
			status.State = CuratorWorking
		}
	}
	return status, err
}

func (status CuratorStatus) warnings() (warnings []string) {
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
func (s *Service) RetryCurator(ctx context.Context, caller Caller, _ Nothing) (Nothing, error) {
	err := s.changeAsOwner(ctx, caller, func(e *edit) error {
		err := e.ClearJobs(loadChatJob)
		for _, kind := range curatorJobs {
			err = firstError(err, e.RetryJobs(kind))
		}
		for key := range e.Settings {
			if strings.HasPrefix(key, selfTestPrefix) {
				err = firstError(err, e.putSetting(key, ""))
			}
		}
		return err
	})
	if err == nil {
		s.curation.restart()
	}
	return Nothing{}, err
}

// A BlocksScope names a Block, or stands for all of them but the inbox.
type BlocksScope struct {
	Block string `json:"block,omitempty" query:"block"`
}

// scope is for a change, so to a client it means one Block that it may write.
func (v *view) scope(req BlocksScope) ([]*memory.Block, error) {
	if !v.caller.IsOwner() {
		block, err := v.block(req.Block, memory.Write)
		return []*memory.Block{block}, err
	}
	blocks, err := v.readable(req.Block)
	if err == nil && len(blocks) == 1 && blocks[0].IsArchived() {
		return nil, errArchived(blocks[0])
	}
	return slices.DeleteFunc(slices.Clone(blocks), func(b *memory.Block) bool { return b.IsInbox() && req.Block == "" }), err
}

// Reread has the curator read conversations again from their start, as after choosing a better model or
// more days for it. What it has decided before is not repeated.
func (s *Service) Reread(ctx context.Context, caller Caller, req BlocksScope) (Nothing, error) {
	return Nothing{}, s.change(ctx, caller, func(e *edit) error {
		blocks, err := e.scope(req)
		for i := 0; i < len(blocks) && err == nil; i++ {
			var conversations []memory.Conversation
			conversations, err = e.Conversations(blocks[i].ID)
			for j := 0; j < len(conversations) && err == nil; j++ {
				err = firstError(e.SetReading(conversations[j].ID, 0), e.queueUnread(&conversations[j]))
			}
		}
		return err
	})
}
