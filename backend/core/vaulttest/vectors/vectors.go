// Package vectors makes a large vault searchable by meaning at once, for benchmarks.
package vectors

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"cairn/backend/core/internal/vault"
	"cairn/backend/index"
	"cairn/backend/llm"
	"cairn/backend/memory"
)

const (
	realVectors = 256
	// noise leaves a synthetic vector at a cosine of 0.8 from its real one.
	noise     = 0.75
	itemsInTx = 10_000
)

type unembedded struct {
	block, id memory.ID
	passages  int
}

// Fill gives each passage of a stopped vault the real vector of one of its first texts, plus noise.
func Fill(ctx context.Context, dir string, embedder *llm.Embedder) error {
	v, err := vault.Open(ctx, dir, vault.Options{})
	if err != nil {
		return err
	}
	defer v.Close()
	var items []unembedded
	var samples []string
	err = v.Read(ctx, func(tx *vault.Queries) error {
		return eachText(tx, func(block, id memory.ID, text string) {
			if items = append(items, unembedded{block, id, len((&index.Item{Text: text}).Passages())}); len(samples) < realVectors {
				samples = append(samples, text)
			}
		})
	})
	if err != nil {
		return err
	}
	centres, err := embedder.Embed(ctx, samples)
	random := rand.New(rand.NewPCG(1, 2))
	for batch := range slices.Chunk(items, itemsInTx) {
		if err != nil {
			break
		}
		err = v.Write(ctx, func(tx *vault.Tx) (err error) {
			for i := 0; i < len(batch) && err == nil; i++ {
				vectors := make([]memory.Vector, batch[i].passages)
				for j := range vectors {
					vectors[j] = near(random, centres[random.IntN(len(centres))])
				}
				err = tx.PutVectors(batch[i].block, batch[i].id, embedder.ID(), vectors...)
			}
			return err
		})
	}
	return err
}

func eachText(tx *vault.Queries, visit func(block, id memory.ID, text string)) error {
	catalog, err := tx.ReadCatalog()
	for i := 0; i < len(catalog.Blocks) && err == nil; i++ {
		block := catalog.Blocks[i].ID
		err = tx.EachSearchable(block, func(m *memory.Message, _ *memory.Conversation) error {
			visit(block, m.ID, m.Text)
			return nil
		}, func(m *memory.Memory) error {
			visit(block, m.ID, m.Text)
			return nil
		})
	}
	return err
}

func near(random *rand.Rand, centre []float32) memory.Vector {
	values, squares := slices.Clone(centre), 0.0
	for i := range values {
		values[i] += float32(random.NormFloat64() * noise / math.Sqrt(float64(len(values))))
		squares += float64(values[i] * values[i])
	}
	vector := index.Quantise(values)
	vector.Scale /= float32(math.Sqrt(squares))
	return vector
}
