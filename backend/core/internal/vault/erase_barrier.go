package vault

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/phrase"
)

// A Barrier keeps what was erased from coming back by an ingest, an import or another member. It is valid within its transaction.
type Barrier struct {
	tx      *Queries
	inForce []erasure
	blocks  map[memory.ID]memory.Block
	byBlock map[memory.ID]scrubber
}

// Barrier returns the barrier of every erasure that has not been allowed again.
func (tx *Queries) Barrier() (*Barrier, error) { return tx.barrier("WHERE r.allowed_at IS NULL") }

func (tx *Queries) barrier(where string) (*Barrier, error) {
	b := &Barrier{tx: tx, blocks: map[memory.ID]memory.Block{}, byBlock: map[memory.ID]scrubber{}}
	err := erasures.some(tx, []string{"phrases", "wordings", "within", "kept"}, func(e *erasure) error {
		b.inForce = append(b.inForce, *e)
		return nil
	}, where)
	return b, cmp.Or(err, blocks.each(tx, func(block memory.Block) error {
		b.blocks[block.ID] = block
		return nil
	}, ""))
}

// in returns the scrubber for a Block. The inbox, and a Block that is being made, may be meant for any.
func (b *Barrier) in(id memory.ID) scrubber {
	s, ok := b.byBlock[id]
	if ok {
		return s
	}
	block, known := b.blocks[id]
	var phrases, wordings []string
	s = scrubber{vault: b.tx.vault, kept: map[string]bool{}}
	for _, e := range b.inForce {
		phrases = append(phrases, e.phrases...)
		if maps.Copy(s.kept, setOf(e.kept)); !known || block.IsInbox() || slices.Contains(e.within, id) {
			wordings = append(wordings, e.wordings...)
		}
	}
	key := phrase.Key(s.vault.Identity)
	s.phrases, s.wordings = key.Finder(phrases...), key.Finder(wordings...)
	b.byBlock[id] = s
	return s
}

// Erased reports whether the memory, message, conversation, Block, entity or ingest with this id was erased.
func (b *Barrier) Erased(id memory.ID) (bool, error) {
	if len(b.inForce) == 0 || id == "" {
		return false, nil
	}
	return scalar[bool](b.tx, "SELECT 1 FROM erased WHERE id = ? AND whole", id)
}

// Text cuts erased words from a title, label, reason or description.
func (b *Barrier) Text(text string) string {
	text, _ = b.in("").value(prose, text)
	return text
}

// Name cuts erased phrases from a path or a name.
func (b *Barrier) Name(name string) string {
	name, _ = b.in("").value(naming, name)
	return name
}

// Key returns what erasure has made of a name that must stay unlike others: a Block's, or a conversation's in its source.
func (b *Barrier) Key(key string) string {
	key, _ = b.in("").value(distinct, key)
	return key
}

// Holds reports whether a text for a Block has erased words in it.
func (b *Barrier) Holds(block memory.ID, text string) bool { return b.in(block).holds(text) }

// AdmitMemory reports whether a memory may be stored, and cuts erased words from its versions, which come oldest first.
func (b *Barrier) AdmitMemory(history []memory.Memory) (bool, error) {
	if len(history) == 0 {
		return true, nil
	}
	now := &history[len(history)-1]
	s, was := b.in(now.BlockID), now.Text
	erased, erasedErr := b.Erased(now.ID)
	if erasedErr != nil || erased || s.isAbout(now) {
		return false, erasedErr
	}
	for i := range history {
		s.cutVersion(&history[i])
	}
	if now.Text != was || was == "" {
		return was == "" || !phrase.Empty(now.Text), nil
	}
	erased, err := b.tx.StatementErased(was)
	return !erased, err
}

// AdmitMessage reports whether a message may be stored in a Block, and cuts erased words from it.
func (b *Barrier) AdmitMessage(block memory.ID, m *memory.Message) (bool, error) {
	if reason, err := b.tx.Tombstone(m.Key); err != nil || reason == schema.Expired {
		return false, err
	}
	if len(b.inForce) == 0 {
		return true, nil
	}
	s := b.in(block)
	erased, erasedErr := b.Erased(m.ID)
	quotations, err := column[string](b.tx, "SELECT quotations FROM erased WHERE id = ?", m.ID)
	if err := cmp.Or(erasedErr, err); err != nil || erased || s.phrases.In(m.Speaker) {
		return false, err
	}
	spans := append(s.spans(m.Text), s.vault.quotationsOf(strings.Join(quotations, "\n")).Find(m.Text)...)
	m.Text, m.SourceID, m.Branch = phrase.Cut(m.Text, spans), b.Name(m.SourceID), b.Name(m.Branch)
	return len(spans) == 0 || !phrase.Empty(m.Text), nil
}

// AdmitConversation reports whether a conversation may be stored, and cuts erased words from it.
// One that has lost some of what was said in it loses its title.
func (b *Barrier) AdmitConversation(c *memory.Conversation) (bool, error) {
	if len(b.inForce) == 0 {
		return true, nil
	}
	erased, erasedErr := b.Erased(c.ID)
	reason, err := b.tx.TombstoneOf(titleOf(c)...)
	if conversations.scrub(c, b.in(c.BlockID)); reason != "" {
		c.Title = ""
	}
	return !erased, cmp.Or(erasedErr, err)
}

// AdmitEntity reports whether an entity may be stored, and takes erased aliases from it.
func (b *Barrier) AdmitEntity(e *memory.Entity) bool {
	s := b.in(e.BlockID)
	e.Aliases = slices.DeleteFunc(e.Aliases, s.phrases.In)
	entities.scrub(e, s)
	return !s.phrases.In(e.Name)
}
