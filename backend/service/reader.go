package service

import (
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/vault"
)

// A reader is one caller's read of the vault. Whatever it gives has passed that caller's access check.
type reader struct {
	*view
	all     *fullReader
	service *Service
}

// A fullReader also has the vault's own queries, which filter nothing. No client's read is given one.
type fullReader struct {
	*reader
	*vault.Queries
}

func (s *Service) newReader(v *view, tx *vault.Queries) *fullReader {
	all := &fullReader{&reader{view: v, service: s}, tx}
	all.all = all
	return all
}

// asOwner returns the unfiltered reader, or nil for any other caller.
func (v *reader) asOwner() *fullReader {
	if !v.caller.IsOwner() {
		return nil
	}
	return v.all
}

// identity returns a keyed digest of parts, which recognises them again without holding them.
func (s *Service) identity(parts ...string) []byte { return s.vault.Identity(parts...) }

// identity is the Store's.
func (v *reader) identity(parts ...string) []byte { return v.service.identity(parts...) }

// clock is the time that the transaction goes by.
func (v *reader) clock() time.Time { return v.all.Now() }

// visibleMemory returns the memory with this id, in any state, or nil if the caller may not know of one.
func (v *reader) visibleMemory(id memory.ID) (*memory.Memory, error) {
	found, err := v.all.FindMemories(string(id))
	return findIn(found, v.sees), err
}

// eachVisible visits the memories that the caller may know of, newest first.
func (v *reader) eachVisible(filter schema.MemoryFilter, visit func(memory.Memory) error) error {
	return v.all.EachMemory(filter, func(m memory.Memory) error {
		if !v.sees(&m) {
			return nil
		}
		return visit(m)
	})
}

// blockSummary returns the summary that the caller is given with a Block.
func (v *reader) blockSummary(block *memory.Block) (string, error) {
	current, err := v.all.readStanding(block.ID)
	if err != nil {
		return "", err
	}
	return v.summaryOf(current), nil
}

// seenBy returns the same state of the vault as another caller may read it.
func (tx *fullReader) seenBy(v *view) *reader { return tx.service.newReader(v, tx.Queries).reader }
