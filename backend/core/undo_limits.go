package core

import (
	"cmp"
	"fmt"
	"slices"

	"cairn/backend/core/access"
	"cairn/backend/core/internal/vault"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/settings"
)

// mustHoldLimits refuses a state that later changes have left no room for.
func (w *Writer) mustHoldLimits(a *Action, shown map[memory.ID]*memory.Memory) error {
	if !slices.ContainsFunc(w.OpenBlocks(), func(b *memory.Block) bool { return !b.IsInbox() }) {
		return &vault.ChangedError{Record: "every other Block has been deleted or archived"}
	}
	for _, b := range w.LiveBlocks() {
		if access.Named(w.LiveBlocks(), b.Name) != b {
			return &vault.ChangedError{Record: fmt.Sprintf("another Block has been named %q", b.Name)}
		}
		entries, err := w.Core(b.ID)
		if err != nil {
			return err
		}
		room := b.CoreCap
		for i := range entries {
			room -= recall.CoreTokens(&entries[i])
		}
		if room < 0 {
			return &vault.ChangedError{Record: fmt.Sprintf("the core of %q has been filled", b.Name)}
		}
	}
	for id, was := range shown {
		m, err := w.CurrentMemory(id)
		if err != nil {
			return err
		}
		if m == nil || was != nil && !differs(was, m) {
			continue
		}
		twin, err := w.Twin(m)
		if err != nil {
			return err
		}
		if twin != nil && twin.Version.ID > a.id && shown[twin.ID] == nil {
			return &vault.ChangedError{Record: w.quote(twin.ID) + " has been remembered again"}
		}
	}
	return nil
}

// mustPlaceAlike refuses to take back a rule by which a conversation has been stored since.
// That would stay where the rules no longer put it, perhaps readable in a project that is kept out.
func (w *Writer) mustPlaceAlike(a *Action, before *access.Catalog) error {
	if slices.Equal(before.Rules, w.Rules) && before.Value(settings.Repositories) == w.Value(settings.Repositories) {
		return nil
	}
	locate := w.Locator()
	place := func(c *access.Catalog, said *memory.Conversation) string {
		at := c.WhereWas(said, locate(said.Folder))
		return fmt.Sprint(c.KeepsOut(at), cmp.Or(c.RuledBlock(at, true), &memory.Block{}).ID)
	}
	for _, b := range w.LiveBlocks() {
		conversations, err := w.Conversations(b.ID)
		if err != nil {
			return err
		}
		for _, said := range conversations {
			if said.ID > a.id && !said.Placed && said.Folder != "" && place(before, &said) != place(w.Catalog, &said) {
				return &vault.ChangedError{Record: fmt.Sprintf("the conversation %s has been stored in %q", w.quote(said.ID), b.Name)}
			}
		}
	}
	return nil
}
