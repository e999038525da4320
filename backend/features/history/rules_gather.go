package history

import (
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// SortByRules moves the entries of the inbox whose project has a Block.
func (s *Service) SortByRules(ctx context.Context) (wire.Sorted, error) {
	entries, c, err := s.inboxEntries(ctx, wire.Owner())
	if err != nil {
		return wire.Sorted{}, err
	}
	locate := c.Locator()
	for i, entry := range entries {
		if block := c.RuledBlock(c.WhereWas(&entry.Said, locate(entry.Folder)), entry.OnBranch); block != nil {
			entries[i].Suggested = block.Name
		}
	}
	return s.moveEntries(ctx, slices.DeleteFunc(entries, func(e wire.InboxEntry) bool { return e.Suggested == "" }))
}

// gatherForRule brings to a rule's Block what other Blocks hold of its project, which the project's connections could no
// longer reach. What the user has placed by hand stays where it is.
func (s *Service) gatherForRule(ctx context.Context, rule memory.Rule) (wire.Sorted, error) {
	var entries []wire.InboxEntry
	err := s.ReadAsOwner(ctx, wire.Owner(), func(r *core.FullReader) error {
		locate := r.Locator()
		covers := func(folder, label string) bool {
			nearest := r.WhereWas(&memory.Conversation{Folder: folder, Project: label}, locate(folder)).Rule(r.Rules)
			return nearest != nil && nearest.ID == rule.ID
		}
		to := wire.Suggestion{Suggested: r.BlockByID(rule.BlockID).Name}
		for _, from := range r.OpenBlocks() {
			if from.ID == rule.BlockID || from.IsInbox() {
				continue
			}
			conversations, err := r.Conversations(from.ID)
			if err != nil {
				return err
			}
			for _, c := range conversations {
				if !c.Placed && covers(c.Folder, c.Project) {
					entries = append(entries, wire.InboxEntry{ID: c.ID, Suggestion: to})
				}
			}
			notes, err := rememberedIn(r, from.ID, func(label string) bool { return covers(r.ProjectOf(label).Root, label) })
			if err != nil {
				return err
			}
			if len(notes) > 0 {
				entries = append(entries, wire.InboxEntry{Notes: notes, Suggestion: to})
			}
		}
		return nil
	})
	if err != nil {
		return wire.Sorted{}, err
	}
	return s.moveEntries(ctx, entries)
}

// rememberedIn returns a Block's memories of some projects, but for the curator's, which go with their conversations,
// and for those that the user moved there or shares.
func rememberedIn(r *core.FullReader, block memory.ID, wanted func(label string) bool) (ids []memory.ID, err error) {
	err = r.EachMemory(schema.MemoryFilter{Block: block}, func(m memory.Memory) error {
		own := m.Origin.Actor != memory.CuratorActor && !memory.IsAnothers(&m) && m.Visibility == memory.Private
		if !own || !memory.IsFolder(m.Scope.Project) || !wanted(m.Scope.Project) {
			return nil
		}
		history, err := r.History(m.ID)
		moved := slices.ContainsFunc(history, func(v memory.Memory) bool {
			return v.Version.Change == memory.Moved && v.Version.Reason != memory.SortedReason
		})
		if !moved {
			ids = append(ids, m.ID)
		}
		return err
	})
	return ids, err
}
