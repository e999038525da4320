package service

import (
	"context"
	"fmt"
	"sync"

	"cairn/backend/language"
	"cairn/models"
)

const (
	languageSample = 200
	// The multilingual embedder is slower, larger and weaker in English, so a few foreign texts do not call for it.
	leastForeignTexts   = 5
	leastForeignPercent = 20
)

// A ModelSuggestion names a model of the catalogue that would serve this vault better.
type ModelSuggestion struct {
	Model  string `json:"model"`
	Reason string `json:"reason"`
}

// languageCount is the last sample's result, which stands until the vault's size has changed by a twentieth.
type languageCount struct {
	mu               sync.Mutex
	items            int
	english, foreign int
}

// suggestEmbedder returns nil unless the embedder reads English alone and a fair share of the text is not English.
func (s *Service) suggestEmbedder(ctx context.Context, c *catalog, items int) (*ModelSuggestion, error) {
	if m, listed := catalogueEmbedder(c.text(embedderSetting)); !listed || m.Multilingual {
		return nil, nil
	}
	count := &s.languages
	count.mu.Lock()
	defer count.mu.Unlock()
	if 20*max(items-count.items, count.items-items) > count.items {
		err := s.inspect(ctx, func(tx *fullReader) error {
			texts, err := tx.SampleTexts(languageSample)
			guesses := map[language.Guess]int{}
			for _, text := range texts {
				guesses[language.Of(text)]++
			}
			count.english, count.foreign = guesses[language.English], guesses[language.Other]
			return err
		})
		if err != nil {
			return nil, err
		}
		count.items = items
	}
	percent := 100 * count.foreign / max(1, count.foreign+count.english)
	if count.foreign < leastForeignTexts || percent < leastForeignPercent {
		return nil, nil
	}
	return &ModelSuggestion{
		Model:  models.MultilingualEmbedder().Name,
		Reason: fmt.Sprintf("About %d%% of your text is not in English, and the embedder in use reads only English.", (percent+5)/10*10),
	}, nil
}
