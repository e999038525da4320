package curation

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/curate"
	"cairn/backend/curate/modelled"
	"cairn/backend/curate/rules"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/backend/modelhost"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

const loadChatJob = "load-chat"

// A panel is who works on one job.
type panel struct {
	decides curate.Curator
	// slow says that a model is on the panel.
	slow bool
}

func rulesPanel() panel { return panel{decides: rules.New()} }

// modelFor returns the model for what was said in a Block at some time. Older history is left to the rules.
func (s *Service) modelFor(c *access.Catalog, block memory.ID, said time.Time) modelhost.Choice {
	days := c.Number(settings.CuratorDays)
	if s.CuratorMode(c) != settings.Automatic || days > 0 && said.Before(s.Clock().AddDate(0, 0, -days)) {
		return modelhost.Choice{}
	}
	if address, name := c.Value(settings.EndpointURL), c.Value(settings.EndpointModel); c.BlockByID(block).Endpoint && address != "" {
		return modelhost.Choice{Key: address + " " + name, Name: name}
	}
	return s.models.LocalModel(c)
}

// panelFor loads and tests the model if it must. One that cannot be loaded leaves the work to the rules.
func (s *Service) panelFor(ctx context.Context, l *lane, choice modelhost.Choice) (panel, error) {
	if fit, tested := modelhost.Fitness(s.Catalog(), choice); choice.Key == "" || tested && !fit.Any() {
		return rulesPanel(), nil
	}
	completer, err := s.completerFor(ctx, choice)
	if err != nil {
		l.note(err)
		return rulesPanel(), ctx.Err()
	}
	fit, err := s.selfTest(ctx, choice, completer)
	return panel{decides: modelled.New(completer, fit), slow: true}, err
}

func (s *Service) completerFor(ctx context.Context, choice modelhost.Choice) (llm.Completer, error) {
	c := s.Catalog()
	if choice.Path == "" {
		return s.endpointFor(c.Value(settings.EndpointURL), c.Value(settings.EndpointModel), c.Value(settings.EndpointKey))
	}
	if s.modelUsed = time.Now(); s.modelKey == choice.Key {
		return s.model, s.modelErr
	}
	s.unloadModel()
	s.modelKey = choice.Key
	s.modelErr = s.guardAgainstCrashes(ctx, choice, func() (err error) {
		s.model, err = s.models.OpenChat(choice)
		return err
	})
	s.loaded.Store(s.modelErr == nil)
	return s.model, s.modelErr
}

// endpointFor keeps one client while the settings stay, since it learns what its server accepts.
func (s *Service) endpointFor(address, model, key string) (llm.Completer, error) {
	if given := [3]string{address, model, key}; s.endpointSettings != given {
		endpoint, err := llm.NewEndpoint(address, model, key)
		if err != nil {
			return nil, err
		}
		s.endpoint.Store(endpoint)
		s.endpointSettings = given
	}
	return s.endpoint.Load(), nil
}

// guardAgainstCrashes counts an attempt at running a model before it starts, because a fault in llama.cpp ends the process.
func (s *Service) guardAgainstCrashes(ctx context.Context, choice modelhost.Choice, run func() error) error {
	err := s.Bookkeep(ctx, func(books *core.Ledger) error {
		jobs, err := books.Jobs(loadChatJob)
		if err != nil {
			return err
		}
		if jobs[choice.Key].Attempts >= core.MaxAttempts {
			return memory.Errorf(memory.Damaged, "The service ended twice while starting %s, so the rules curate instead.", choice.Name).
				WithHint("Choose a smaller model with `cairn model use`, or try again with `cairn curator retry`.")
		}
		return books.CountAttempt(loadChatJob, choice.Key, 1)
	})
	if err != nil {
		return err
	}
	err = run()
	// The process has survived, so the attempt is struck off whether or not the model ran.
	finishErr := s.Bookkeep(context.WithoutCancel(ctx), func(books *core.Ledger) error { return books.FinishJob(loadChatJob, choice.Key) })
	return cmp.Or(err, finishErr)
}

func (s *Service) unloadModel() {
	if s.model != nil {
		_ = s.model.Close()
	}
	s.model, s.modelKey, s.modelErr = nil, "", nil
	s.loaded.Store(false)
}

// selfTest tests each model once.
func (s *Service) selfTest(ctx context.Context, choice modelhost.Choice, model llm.Completer) (modelled.Fitness, error) {
	fit, tested := modelhost.Fitness(s.Catalog(), choice)
	if tested {
		return fit, nil
	}
	err := s.guardAgainstCrashes(ctx, choice, func() (err error) {
		fit, err = modelled.SelfTest(ctx, model)
		return err
	})
	if err != nil {
		return fit, err
	}
	encoded, err := json.Marshal(fit)
	if err != nil {
		return fit, err
	}
	return fit, s.WriteAsOwner(ctx, wire.Owner(), func(w *core.Writer) error {
		return w.PutSetting(modelhost.SelfTestPrefix+choice.Key, string(encoded))
	})
}
