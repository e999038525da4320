package modelhost

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"sync"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/curate/modelled"
	"cairn/backend/llm"
	"cairn/backend/settings"
	"cairn/models"
)

// SelfTestPrefix and a Choice's key name the setting that has the result of its self-test.
const SelfTestPrefix = "self-test/"

// A Choice names a model without loading it. Its key is empty when there is none.
type Choice struct {
	// Key changes with the file or the endpoint.
	Key, Name string
	// Path is empty for the endpoint.
	Path string
}

// LocalModel returns the model that the user chose, or else of those installed the default, or else the largest.
func (h *Host) LocalModel(c *access.Catalog) Choice {
	store, chosen := h.ModelStore(), c.Value(settings.CuratorModel)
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
	if err != nil || !filepath.IsAbs(path) || h.CuratorMode(c) != settings.Automatic {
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

// Guess has a model write what an answer to a question might look like.
func (h *Host) Guess(ctx context.Context, choice Choice, question string) (guess string, err error) {
	load := func() (core.ChatModel, error) { return h.OpenChat(choice) }
	err = h.hypothesisModel.use(choice.Key, h.UnloadAfter, load, func(model core.ChatModel) error {
		ctx, cancel := context.WithTimeout(ctx, hypothesisWait)
		defer cancel()
		guess, err = model.Complete(ctx, llm.Request{
			System: models.HypothesisPrompt, User: "Search: " + question, MaxTokens: hypothesisTokens, AllowUnfinished: true,
		})
		return err
	})
	return guess, err
}

// sharedChats lets the curator and a thorough recall use one copy of a model, which takes gigabytes.
type sharedChats struct {
	mu     sync.Mutex
	loaded map[string]*sharedChat
}

// A sharedChat must be closed once for each time that it was opened.
type sharedChat struct {
	core.ChatModel
	of    *sharedChats
	key   string
	users int
}

// OpenChat loads a chat model, or shares the copy that is loaded. The caller closes it.
func (h *Host) OpenChat(choice Choice) (core.ChatModel, error) {
	all := &h.chats
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.loaded[choice.Key] == nil {
		model, err := h.LoadChat(choice.Path)
		if err != nil {
			return nil, err
		}
		if all.loaded == nil {
			all.loaded = map[string]*sharedChat{}
		}
		all.loaded[choice.Key] = &sharedChat{ChatModel: model, of: all, key: choice.Key}
	}
	all.loaded[choice.Key].users++
	return all.loaded[choice.Key], nil
}

func (c *sharedChat) Close() error {
	c.of.mu.Lock()
	defer c.of.mu.Unlock()
	if c.users--; c.users > 0 {
		return nil
	}
	delete(c.of.loaded, c.key)
	return c.ChatModel.Close()
}
