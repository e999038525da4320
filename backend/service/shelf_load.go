package service

import (
	"context"

	"cairn/backend/index"
	"cairn/backend/memory"
)

const fillBatch = 256

func (sh *shelf) fill(tx *fullReader, stopped <-chan struct{}) error {
	current, err := tx.readStanding(sh.block)
	if err != nil {
		return err
	}
	topics, err := tx.readTopics(sh.block)
	if err != nil {
		return err
	}
	sh.standing.Store(current)
	sh.topics.Store(&topics)
	// Reading and indexing take about as long as each other.
	batches, done := make(chan []*index.Item, 8), make(chan struct{})
	go func() {
		defer close(done)
		for batch := range batches {
			for _, item := range batch {
				sh.index.Put(item)
			}
		}
	}()
	var batch []*index.Item
	keep := func(item *index.Item) error {
		if item != nil {
			batch = append(batch, item)
		}
		if len(batch) < fillBatch {
			return nil
		}
		select {
		case batches <- batch:
			batch = make([]*index.Item, 0, fillBatch)
			return nil
		case <-stopped:
			return errStopping()
		}
	}
	shared := &index.Conversation{}
	err = tx.EachSearchable(sh.block, func(m *memory.Message, c *memory.Conversation) error {
		if shared.ID != c.ID {
			shared = indexed(c)
		}
		return keep(index.MessageItem(m, shared))
	}, func(m *memory.Memory) error { return keep(index.MemoryItem(m)) })
	batches <- batch
	close(batches)
	<-done
	return err
}

// storedVectors are a Block's, as of one state of the vault.
type storedVectors struct {
	sequence int64
	model    string
	items    []memory.ID
	vectors  [][]memory.Vector
}

// readVectors returns none if it fails, and searchableShelf then reads them and says why it cannot.
func (s *Service) readVectors(ctx context.Context, block memory.ID) (stored storedVectors) {
	if s.currentCatalog().text(embedderSetting) == switchedOff {
		return stored
	}
	err := s.inspect(ctx, func(tx *fullReader) (err error) {
		if stored.sequence, err = tx.Sequence(); err == nil {
			stored.model, err = tx.VectorModel(block)
		}
		return firstError(err, tx.EachVector(block, stored.model, func(item memory.ID, vectors []memory.Vector) {
			stored.items, stored.vectors = append(stored.items, item), append(stored.vectors, vectors)
		}))
	})
	if err != nil {
		return storedVectors{}
	}
	return stored
}

// loadShelf reads a Block's texts and its vectors side by side.
func (s *Service) loadShelf(ctx context.Context, sh *shelf) error {
	read := make(chan storedVectors, 1)
	go func() { read <- s.readVectors(ctx, sh.block) }()
	var sequence int64
	err := s.inspect(ctx, func(tx *fullReader) (err error) {
		sequence, err = tx.Sequence()
		return firstError(err, sh.fill(tx, s.stopped))
	})
	// With a write between the two, a vector might be of a text that has been edited.
	if stored := <-read; err == nil && stored.model != "" && stored.sequence == sequence {
		sh.index.UseModel(stored.model)
		for i, item := range stored.items {
			sh.index.SetVectors(item, stored.model, stored.vectors[i]...)
		}
		sh.model.Store(&stored.model)
	}
	return err
}
