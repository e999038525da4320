package main

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"

	"cairn/backend/home"
	"cairn/backend/llm"
	"cairn/backend/service"
)

// fillVectors gives every item of the vault in CAIRN_HOME a random vector, under the real embedder's name. They are as
// slow to search as real ones, which take a quarter of an hour for 100,000 memories.
func fillVectors() error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	ctx := context.Background()
	s, err := service.Open(ctx, service.Options{
		Home: dir, Models: os.Getenv("CAIRN_MODELS"), Offline: true, Curator: "off",
		LoadEmbedder: func(path string) (service.Embedder, error) {
			embedder, err := llm.LoadEmbedder(path)
			if err != nil {
				return nil, err
			}
			sample, err := embedder.EmbedQuery(ctx, "width")
			return randomEmbedder{embedder, len(sample)}, err
		},
	})
	if err != nil {
		return err
	}
	_, err = s.Wait(ctx, service.Owner(), service.Nothing{})
	return errors.Join(err, s.Close())
}

type randomEmbedder struct {
	service.Embedder
	width int
}

func (e randomEmbedder) Embed(_ context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i := range vectors {
		for range e.width {
			vectors[i] = append(vectors[i], float32(rand.NormFloat64()/math.Sqrt(float64(e.width))))
		}
	}
	return vectors, nil
}
