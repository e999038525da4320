package service

import (
	"context"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/project"
)

// sortByRules moves the entries of the inbox whose project has a Block.
func (s *Service) sortByRules(ctx context.Context) (Sorted, error) {
	entries, c, err := s.inboxEntries(ctx, Owner())
	if err != nil {
		return Sorted{}, err
	}
	locate := c.locator()
	for i, entry := range entries {
		if block := c.ruledBlock(c.whereWas(&entry.said, locate(entry.Folder)), entry.onBranch); block != nil {
			entries[i].Suggested = block.Name
		}
	}
	return s.moveEntries(ctx, slices.DeleteFunc(entries, func(e InboxEntry) bool { return e.Suggested == "" }))
}

// ruledBlock returns the open Block that what is said in a place belongs in, or nil.
// onBranch says that a transcript shows the place to have been a repository, whether or not it still is.
func (c *catalog) ruledBlock(at project.Location, onBranch bool) *memory.Block {
	switch rule := at.Rule(c.Rules); {
	case rule != nil && rule.BlockID == "":
		return nil
	case rule != nil:
		return named(c.openBlocks(), string(rule.BlockID))
	case at.InRepository() || at.Project != nil && onBranch:
		return c.repositoriesBlock()
	}
	return nil
}

// gatherForRule brings to a rule's Block what other Blocks hold of its project, which the project's connections could no
// longer reach. What the user has placed by hand stays where it is.
func (s *Service) gatherForRule(ctx context.Context, rule memory.Rule) (Sorted, error) {
	var entries []InboxEntry
	err := s.lookAsOwner(ctx, Owner(), func(v *fullReader) error {
		locate := v.locator()
		covers := func(folder, label string) bool {
			nearest := v.whereWas(&memory.Conversation{Folder: folder, Project: label}, locate(folder)).Rule(v.Rules)
			return nearest != nil && nearest.ID == rule.ID
		}
		to := Suggestion{Suggested: v.blockByID(rule.BlockID).Name}
		for _, from := range v.openBlocks() {
			if from.ID == rule.BlockID || from.IsInbox() {
				continue
			}
			conversations, err := v.Conversations(from.ID)
			if err != nil {
				return err
			}
			for _, c := range conversations {
				if !c.Placed && covers(c.Folder, c.Project) {
					entries = append(entries, InboxEntry{ID: c.ID, Suggestion: to})
				}
			}
			notes, err := rememberedIn(v, from.ID, func(label string) bool { return covers(v.projectOf(label).Root, label) })
			if err != nil {
				return err
			}
			if len(notes) > 0 {
				entries = append(entries, InboxEntry{notes: notes, Suggestion: to})
			}
		}
		return nil
	})
	if err != nil {
		return Sorted{}, err
	}
	return s.moveEntries(ctx, entries)
}

// rememberedIn returns a Block's memories of some projects, but for the curator's, which go with their conversations,
// and for those that the user moved there or shares.
func rememberedIn(tx *fullReader, block memory.ID, wanted func(label string) bool) (ids []memory.ID, err error) {
	var found []memory.Memory
	err = tx.EachMemory(schema.MemoryFilter{Block: block}, func(m memory.Memory) error {
		if memory.IsFolder(m.Scope.Project) && m.Origin.Actor != memory.CuratorActor && !isAnothers(&m) && wanted(m.Scope.Project) {
			found = append(found, m)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, m := range found {
		history, err := tx.History(m.ID)
		if err != nil {
			return nil, err
		}
		moved := slices.ContainsFunc(history, func(v memory.Memory) bool {
			return v.Version.Change == memory.Moved && v.Version.Reason != sortedReason
		})
		if !moved && m.Visibility == memory.Private {
			ids = append(ids, m.ID)
		}
	}
	return ids, nil
}

// sortedReason tells a move that came with a conversation or a rule from one that the user made of that memory.
const sortedReason = "it went with its conversation or project"
