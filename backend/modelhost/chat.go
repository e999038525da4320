package modelhost

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/curate/modelled"
	"cairn/backend/llm"
	"cairn/backend/settings"
	"cairn/models"
)

const (
	SelfTestPrefix = "self-test/"
)

// A Choice names a model without loading it. Its key is empty when there is none.
type Choice struct {
	// Key changes with the file or the endpoint.
	Key, Name string
	// Path is empty for the endpoint.
	Path string
}

// LocalModel returns the model that the user chose, or else of those installed the default, or else the largest.
func (s *Host) LocalModel(c *access.Catalog) Choice {
	store, chosen := s.ModelStore(), c.Value(settings.CuratorModel)
	path, name := chosen, filepath.Base(chosen)
	var best int64
	for _, m := range models.All() {
		rank := m.MemoryBytes
		if m.Default {
			rank = math.MaxInt64
		}
		if m.Kind == models.Chat && (m.Name == chosen || chosen == settings.Automatic && rank > best) && store.Installed(m) {
			path, name, best = store.Path(m), m.Name, rank
		}
	}
	file, err := os.Stat(path)
	if err != nil || !filepath.IsAbs(path) || s.CuratorMode(c) != settings.Automatic {
		return Choice{}
	}
	return Choice{fmt.Sprint(path, " ", file.Size(), " ", file.ModTime().Unix()), name, path}
}

// Fitness returns what a model's self-test found, if it has sat this one.
func Fitness(c *access.Catalog, choice Choice) (fit modelled.Fitness, tested bool) {
	err := json.Unmarshal([]byte(c.Settings[SelfTestPrefix+choice.Key]), &fit)
	return fit, err == nil
}

const (
	// A thorough recall does without a model that takes longer than this.
	hypothesisWait   = 20 * time.Second
	hypothesisTokens = 40
)

func (s *Host) Guess(ctx context.Context, choice Choice, question string) (guess string, err error) {
	load := func() (core.ChatModel, error) { return s.OpenChat(choice) }
	err = s.hypothesisModel.use(choice.Key, s.UnloadAfter, load, func(model core.ChatModel) error {
		ctx, cancel := context.WithTimeout(ctx, hypothesisWait)
		defer cancel()
		guess, err = model.Complete(ctx, llm.Request{
			System: models.HypothesisPrompt, User: "Search: " + question, MaxTokens: hypothesisTokens, AllowUnfinished: true,
		})
		return err
	})
	return guess, err
}
