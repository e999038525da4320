package core

import (
	"context"

	"cairn/backend/core/internal/blockindex"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/settings"
)

// storedVectors are a Block's, as of one state of the vault.
type storedVectors struct {
	sequence int64
	model    string
	items    []memory.ID
	vectors  [][]memory.Vector
}

// readVectors returns none if it fails, and searchableIndex then reads them and says why it cannot.
func (s *Store) readVectors(ctx context.Context, block memory.ID) (stored storedVectors) {
	if s.Catalog().Value(settings.Embedder) == settings.Off {
		return stored
	}
	err := s.inspect(ctx, func(r *FullReader) (err error) {
		if stored.sequence, err = r.Sequence(); err == nil {
			stored.model, err = r.VectorModel(block)
		}
		return lists.FirstError(err, r.EachVector(block, stored.model, func(item memory.ID, vectors []memory.Vector) {
			stored.items, stored.vectors = append(stored.items, item), append(stored.vectors, vectors)
		}))
	})
	if err != nil {
		return storedVectors{}
	}
	return stored
}

// loadIndex reads a Block's texts and its vectors side by side.
func (s *Store) loadIndex(ctx context.Context, held *blockindex.Block) error {
	read := make(chan storedVectors, 1)
	go func() { read <- s.readVectors(ctx, held.Block) }()
	var sequence int64
	err := s.inspect(ctx, func(r *FullReader) (err error) {
		sequence, err = r.Sequence()
		return lists.FirstError(err, held.Fill(r.Queries, s.background.Done()))
	})
	// With a write between the two, a vector might be of a text that has been edited.
	if stored := <-read; err == nil && stored.model != "" && stored.sequence == sequence {
		held.Index.UseModel(stored.model)
		for i, item := range stored.items {
			held.Index.SetVectors(item, stored.model, stored.vectors[i]...)
		}
		held.Model.Store(&stored.model)
	}
	return err
}
