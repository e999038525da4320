package transfer

import (
	"cmp"
	"fmt"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/intake"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// An importTarget is a Block of this vault that a bundle's Block goes to.
type importTarget struct {
	*wire.ImportedBlock
	occupied bool
	// strict is the Block's own intake, if it was here before and does more than redact secrets.
	strict *intake.Intake
}

func (t *importTarget) wasOccupied() bool { return t != nil && t.occupied }

// placeBlocks gives each Block of the bundle the one here with its id, or else with its name, or else a new one.
func (im *importer) placeBlocks() error {
	// Under the bundle's own ids first, which are those that an erasure knows.
	if err := im.screenErased(); err != nil {
		return err
	}
	if im.opts.Mode == wire.AsNew {
		im.copyIDs()
		if err := im.screenErased(); err != nil {
			return err
		}
	}
	placed := map[memory.ID]memory.ID{}
	for _, b := range im.c.Blocks {
		var err error
		if placed[b.ID], err = im.placeBlock(b); err != nil {
			return err
		}
	}
	im.c.Rename(func(id memory.ID) memory.ID { return cmp.Or(placed[id], id) })
	for i := range im.c.Settings {
		s := &im.c.Settings[i]
		s.Value = cmp.Or(string(placed[memory.ID(s.Value)]), s.Value)
	}
	if len(im.Blocks) > 2*memory.MaxBlocks || len(im.LiveBlocks()) > memory.MaxBlocks {
		return memory.Errorf(memory.TooLarge, "A vault can have %d Blocks.", memory.MaxBlocks).
			WithHint("Nothing was imported. Export fewer, with --block.")
	}
	return nil
}

// copyIDs gives every record another id, which is the same each time that this bundle is imported.
func (im *importer) copyIDs() {
	im.original = map[memory.ID]memory.ID{}
	sent := im.listed
	im.listed = make(map[memory.ID]bool, len(sent))
	im.c.Rename(func(id memory.ID) memory.ID {
		copied := memory.DerivedID(id, im.c.Digest)
		if sent[id] {
			im.original[copied], im.listed[copied] = id, true
		}
		return copied
	})
	// This reason is how a memory knows to come back with its source.
	for _, history := range im.c.Memories {
		for i := range history {
			if source, ok := forgottenSource(history[i].Version.Reason); ok {
				history[i].Version.Reason = core.SourceReason(memory.DerivedID(source, im.c.Digest))
			}
		}
	}
}

func forgottenSource(reason string) (source memory.ID, ok bool) {
	if reason != "" {
		_, _ = fmt.Sscanf(reason, core.SourceReason("%s"), &source) // checked below
	}
	return source, source.Valid()
}

func (im *importer) placeBlock(b memory.Block) (_ memory.ID, err error) {
	if b.Name, err = intake.CheckName("Block", b.Name); err != nil {
		return "", memory.Errorf(memory.Invalid, "One of the bundle's Blocks has a name that no Block can have.")
	}
	here, err := im.counterpart(b)
	if err != nil {
		return "", err
	}
	target := &importTarget{ImportedBlock: &wire.ImportedBlock{New: here == nil, Readers: []string{}}}
	if here != nil {
		b = *here
		target.occupied, err = im.Occupied(b.ID)
		if b.PersonalData != memory.KeepPersonal {
			target.strict = &intake.Intake{Policy: b.PersonalData, Removed: im.done.Redacted}
		}
		target.Readers = readersOf(im.Catalog, b.ID)
	} else {
		b.Name, b.Endpoint, b.Everywhere = im.unusedName(b), false, b.Everywhere && !b.IsInbox()
		if target.MessageDays = b.MessageDays; b.Visibility != memory.Private {
			target.Visibility = b.Visibility
		}
		err = im.PutBlock(b)
	}
	target.Name, target.Deleted = b.Name, !b.DeletedAt.IsZero()
	im.targets[b.ID], im.done.Blocks = target, append(im.done.Blocks, target.ImportedBlock)
	return b.ID, err
}

func (im *importer) counterpart(b memory.Block) (*memory.Block, error) {
	if im.opts.Into != "" {
		return im.NamedBlock(im.opts.Into, memory.Read)
	}
	if _, held, err := im.held("block", b.ID); err != nil || held {
		return im.BlockByID(b.ID), err
	}
	// What was put away there must not come within reach here.
	here := access.Named(im.LiveBlocks(), b.Name)
	if here == nil || im.opts.Mode == wire.AsNew || !b.DeletedAt.IsZero() || b.IsArchived() && !here.IsArchived() ||
		im.targets[here.ID] != nil || slices.ContainsFunc(im.c.Blocks, func(other memory.Block) bool { return other.ID == here.ID }) {
		return nil, nil
	}
	if !im.untouched(here) {
		return here, nil
	}
	// A new vault's first Block gives way, so that the bundle's keeps its id and its settings.
	return nil, im.RemoveUnusedBlock(here.ID)
}

func (im *importer) untouched(b *memory.Block) bool {
	asNew := memory.NewBlock(memory.FirstBlock, b.CreatedAt)
	asNew.ID = b.ID
	return im.empty && *b == asNew && len(im.Grants)+len(im.Rules) == 0 && im.Settings[settings.ActiveBlockKey] == ""
}

func (im *importer) unusedName(b memory.Block) string {
	live := im.LiveBlocks()
	name, stem := b.Name, []rune(b.Name)
	stem = stem[:min(len(stem), memory.MaxNameRunes-len(" (imported 1000)"))]
	for n := 1; b.DeletedAt.IsZero() && access.Named(live, name) != nil; n++ {
		if name = fmt.Sprintf("%s (imported %d)", string(stem), n); n == 1 {
			name = string(stem) + " (imported)"
		}
	}
	return name
}

func readersOf(c *access.Catalog, block memory.ID) []string {
	readers := []string{}
	for _, client := range c.Clients {
		granted := slices.ContainsFunc(c.GrantsOf(client.ID), func(g memory.Grant) bool { return g.BlockID == block })
		if granted && client.State == memory.Approved {
			readers = append(readers, client.Name)
		}
	}
	return readers
}
