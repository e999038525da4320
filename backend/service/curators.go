package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"cairn/backend/curate"
	"cairn/backend/curate/modelled"
	"cairn/backend/curate/rules"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/models"
)

const (
	selfTestPrefix = "self-test/"
	loadChatJob    = "load-chat"
	// unloadAfter gives the model's memory back once the queue has been empty for this long.
	unloadAfter = 2 * time.Minute
)

// A ChatModel is a loaded model that completes prompts.
type ChatModel interface {
	llm.Completer
	Close() error
}

func loadChat(path string) (ChatModel, error) {
	chat, err := llm.LoadChat(path)
	if err != nil {
		return nil, err
	}
	return chat, nil
}

// A panel is who works on one job.
type panel struct {
	decides curate.Curator
	// slow says that a model is on the panel.
	slow bool
}

func rulesPanel() panel { return panel{decides: rules.New()} }

// A modelChoice names a model without loading it. Its key is empty when there is none.
type modelChoice struct {
	// key changes with the file or the endpoint.
	key, name string
	// path is empty for the endpoint.
	path string
}

// curatorMode is the setting, unless the environment overrides it.
func (s *Service) curatorMode(c *catalog) string {
	return cmp.Or(s.opts.Curator, c.text(curatorSetting))
}

// localModel returns the model that the user chose, or else of those installed the default, or else the largest.
func (s *Service) localModel(c *catalog) modelChoice {
	store, chosen := s.modelStore(), c.text(modelSetting)
	path, name := chosen, filepath.Base(chosen)
	var best int64
	for _, m := range models.All() {
		rank := m.MemoryBytes
		if m.Default {
			rank = math.MaxInt64
		}
		if m.Kind == models.Chat && (m.Name == chosen || chosen == automatic && rank > best) && store.Installed(m) {
			path, name, best = store.Path(m), m.Name, rank
		}
	}
	file, err := os.Stat(path)
	if err != nil || !filepath.IsAbs(path) || s.curatorMode(c) != automatic {
		return modelChoice{}
	}
	return modelChoice{fmt.Sprint(path, " ", file.Size(), " ", file.ModTime().Unix()), name, path}
}

// modelFor returns the model for what was said in a Block at some time. Older history is left to the rules.
func (s *Service) modelFor(c *catalog, block memory.ID, said time.Time) modelChoice {
	days := c.number(daysSetting)
	if s.curatorMode(c) != automatic || days > 0 && said.Before(s.opts.Clock().AddDate(0, 0, -days)) {
		return modelChoice{}
	}
	if address, name := c.text(endpointURLSetting), c.text(endpointModelSetting); c.blockByID(block).Endpoint && address != "" {
		return modelChoice{key: address + " " + name, name: name}
	}
	return s.localModel(c)
}

// panelFor loads and tests the model if it must. One that cannot be loaded leaves the work to the rules.
func (s *Service) panelFor(ctx context.Context, choice modelChoice) (panel, error) {
	if choice.key == "" {
		return rulesPanel(), nil
	}
	if fit, tested := s.currentCatalog().fitness(choice); tested && !fit.Any() {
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

func (s *Service) completerFor(ctx context.Context, choice modelChoice) (llm.Completer, error) {
	cu, c := &s.curation, s.currentCatalog()
	if choice.path == "" {
		return cu.endpointFor(c.text(endpointURLSetting), c.text(endpointModelSetting), c.text(endpointKeySetting))
	}
	if cu.modelUsed = time.Now(); cu.modelKey == choice.key {
		return cu.model, cu.modelErr
	}
	s.unloadModel()
	cu.modelKey = choice.key
	cu.modelErr = s.guardAgainstCrashes(ctx, choice, func() (err error) {
		cu.model, err = s.openChat(choice)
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
func (s *Service) guardAgainstCrashes(ctx context.Context, choice modelChoice, run func() error) error {
	err := s.bookkeep(ctx, func(tx *ledger) error {
		jobs, err := tx.Jobs(loadChatJob)
		if jobs[choice.key].Attempts >= maxAttempts {
			return memory.Errorf(memory.Damaged, "The service ended twice while starting %s, so the rules curate instead.", choice.name).
				WithHint("Choose a smaller model with `cairn model use`, or try again with `cairn curator retry`.")
		}
		return firstError(err, tx.CountAttempt(loadChatJob, choice.key, 1))
	})
	if err != nil {
		return err
	}
	err = run()
	return firstError(err, s.bookkeep(context.WithoutCancel(ctx), func(tx *ledger) error { return tx.FinishJob(loadChatJob, choice.key) }))
}

func (s *Service) unloadModel() {
	cu := &s.curation
	if cu.model != nil {
		_ = cu.model.Close()
	}
	cu.model, cu.modelKey, cu.modelErr = nil, "", nil
	cu.loaded.Store(false)
}

// fitness returns what a model's self-test found, if it has sat this one.
func (c *catalog) fitness(choice modelChoice) (fit modelled.Fitness, tested bool) {
	err := json.Unmarshal([]byte(c.Settings[selfTestPrefix+choice.key]), &fit)
	return fit, err == nil
}

// selfTest tests each model once.
func (s *Service) selfTest(ctx context.Context, choice modelChoice, model llm.Completer) (modelled.Fitness, error) {
	fit, tested := s.currentCatalog().fitness(choice)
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

func (s *Service) keepFitness(ctx context.Context, choice modelChoice, fit modelled.Fitness) error {
	encoded, err := json.Marshal(fit)
	if err != nil {
		return err
	}
	return s.changeAsOwner(ctx, Owner(), func(e *edit) error { return e.putSetting(selfTestPrefix+choice.key, string(encoded)) })
}
