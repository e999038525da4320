package modelhost

import (
	"context"
	"fmt"
	"sync"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/language"
	"cairn/backend/settings"
	"cairn/backend/wire"
	"cairn/models"
)

const (
	languageSample = 200
	// The multilingual embedder is slower, larger and weaker in English, so a few foreign texts do not call for it.
	leastForeignTexts   = 5
	leastForeignPercent = 20
)

// languageCount is the last sample's result, which stands until the vault's size has changed by a twentieth.
type languageCount struct {
	mu               sync.Mutex
	items            int
	english, foreign int
}

// SuggestEmbedder returns nil unless the embedder reads English alone and a fair share of the text is not English.
func (s *Host) SuggestEmbedder(ctx context.Context, c *access.Catalog, items int) (*wire.ModelSuggestion, error) {
	if m, listed := settings.CatalogueEmbedder(c.Value(settings.Embedder)); !listed || m.Multilingual {
		return nil, nil
	}
	count := &s.languages
	count.mu.Lock()
	defer count.mu.Unlock()
	if 20*max(items-count.items, count.items-items) > count.items {
		err := s.Inspect(ctx, func(r *core.FullReader) error {
			texts, err := r.SampleTexts(languageSample)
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
	return &wire.ModelSuggestion{
		Model:  models.MultilingualEmbedder().Name,
		Reason: fmt.Sprintf("About %d%% of your text is not in English, and the embedder in use reads only English.", (percent+5)/10*10),
	}, nil
}
