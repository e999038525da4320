package curation

import (
	"context"
	"encoding/json"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/curate"
	"cairn/backend/curate/modelled"
	"cairn/backend/curate/rules"
	"cairn/backend/lists"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/backend/modelhost"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

const (
	loadChatJob = "load-chat"
)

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
func (s *Service) panelFor(ctx context.Context, choice modelhost.Choice) (panel, error) {
	if choice.Key == "" {
		return rulesPanel(), nil
	}
	if fit, tested := modelhost.Fitness(s.Catalog(), choice); tested && !fit.Any() {
		return rulesPanel(), nil
	}
	completer, err := s.completerFor(ctx, choice)
	if err != nil {
		s.curation.laneFor(choice).note(err)
		return rulesPanel(), ctx.Err()
	}
	fit, err := s.selfTest(ctx, choice, completer)
	return panel{decides: modelled.New(completer, fit), slow: true}, err
}

func (s *Service) completerFor(ctx context.Context, choice modelhost.Choice) (llm.Completer, error) {
	cu, c := &s.curation, s.Catalog()
	if choice.Path == "" {
		return cu.endpointFor(c.Value(settings.EndpointURL), c.Value(settings.EndpointModel), c.Value(settings.EndpointKey))
	}
	if cu.modelUsed = time.Now(); cu.modelKey == choice.Key {
		return cu.model, cu.modelErr
	}
	s.unloadModel()
	cu.modelKey = choice.Key
	cu.modelErr = s.guardAgainstCrashes(ctx, choice, func() (err error) {
		cu.model, err = s.models.OpenChat(choice)
		return err
	})
	cu.loaded.Store(cu.modelErr == nil)
	return cu.model, cu.modelErr
}

// endpointFor keeps one client while the settings stay, since it learns what its server accepts.
func (cu *curation) endpointFor(address, model, key string) (llm.Completer, error) {
	if settings := [3]string{address, model, key}; cu.endpointSettings != settings {
		endpoint, err := llm.NewEndpoint(address, model, key)
		if err != nil {
			return nil, err
		}
		cu.endpoint.Store(endpoint)
		cu.endpointSettings = settings
	}
	return cu.endpoint.Load(), nil
}

// guardAgainstCrashes counts an attempt at running a model before it starts, because a fault in llama.cpp ends the process.
func (s *Service) guardAgainstCrashes(ctx context.Context, choice modelhost.Choice, run func() error) error {
	err := s.Bookkeep(ctx, func(books *core.Ledger) error {
		jobs, err := books.Jobs(loadChatJob)
		if jobs[choice.Key].Attempts >= core.MaxAttempts {
			return memory.Errorf(memory.Damaged, "The service ended twice while starting %s, so the rules curate instead.", choice.Name).
				WithHint("Choose a smaller model with `cairn model use`, or try again with `cairn curator retry`.")
		}
		return lists.FirstError(err, books.CountAttempt(loadChatJob, choice.Key, 1))
	})
	if err != nil {
		return err
	}
	err = run()
	return lists.FirstError(err, s.Bookkeep(context.WithoutCancel(ctx), func(books *core.Ledger) error { return books.FinishJob(loadChatJob, choice.Key) }))
}

func (s *Service) unloadModel() {
	cu := &s.curation
	if cu.model != nil {
		_ = cu.model.Close()
	}
	cu.model, cu.modelKey, cu.modelErr = nil, "", nil
	cu.loaded.Store(false)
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
	return fit, s.keepFitness(ctx, choice, fit)
}

func (s *Service) keepFitness(ctx context.Context, choice modelhost.Choice, fit modelled.Fitness) error {
	encoded, err := json.Marshal(fit)
	if err != nil {
		return err
	}
	return s.WriteAsOwner(ctx, wire.Owner(), func(w *core.Writer) error { return w.PutSetting(modelhost.SelfTestPrefix+choice.Key, string(encoded)) })
}
