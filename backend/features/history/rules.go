package history

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

func describeRule(c *access.Catalog, rule memory.Rule) wire.RuleInfo {
	_, err := os.Stat(rule.Project)
	info := wire.RuleInfo{Project: rule.Project, Excluded: rule.BlockID == "", Missing: err != nil}
	if !info.Excluded {
		info.Block = c.BlockByID(rule.BlockID).Name
	}
	return info
}

// Rules lists the project rules.
func (s *Service) Rules(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.RuleList, error) {
	list := wire.RuleList{Rules: []wire.RuleInfo{}}
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		for _, rule := range r.Rules {
			list.Rules = append(list.Rules, describeRule(r.Catalog, rule))
		}
		return nil
	})
	return list, err
}

// SetRule adds or replaces the rule of a project, or of a folder in one. What is stored of it moves to its Block.
func (s *Service) SetRule(ctx context.Context, caller wire.Caller, req wire.RuleRequest) (done wire.RuleSet, err error) {
	done.Sorted.Blocks, done.Gathered.Blocks = map[string]int{}, map[string]int{}
	var rule memory.Rule
	err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		if err := checkFolder(req.Folder); err != nil {
			return err
		}
		at := w.Locate(req.Folder)
		if at.Present() {
			// Recorded now, so that the rule can follow it if it moves.
			if _, err := w.NoteProject(req.Folder); err != nil {
				return err
			}
		}
		rule = memory.Rule{ID: memory.NewID(), Project: at.Path(), CreatedAt: w.Now()}
		lists.SetIfGiven(&rule, lists.Find(w.Rules, func(r *memory.Rule) bool { return r.Project == rule.Project }))
		if rule.BlockID, err = ruleTarget(w, req); err != nil {
			return err
		}
		if done.RuleInfo = describeRule(w.Catalog, rule); at.Within != "" {
			done.PartOf = at.Root()
		}
		if to := w.BlockByID(rule.BlockID); to != nil {
			w.Undoable("Set the rule for", rule.Project, "to", strconv.Quote(to.Name))
		} else {
			w.Undoable("Set the rule for", rule.Project, "to keep it out")
		}
		return w.PutRules(rule)
	})
	if err != nil {
		return done, err
	}
	if req.Exclude {
		waiting, err := s.keptOutEntries(ctx, caller)
		done.Waiting = len(waiting)
		return done, err
	}
	if done.Sorted, err = s.SortByRules(ctx); err != nil {
		return done, err
	}
	done.Gathered, err = s.gatherForRule(ctx, rule)
	return done, err
}

func ruleTarget(w *core.Writer, req wire.RuleRequest) (memory.ID, error) {
	switch {
	case !req.Exclude:
		return w.DestinationBlock(req.Block)
	case req.Block != "":
		return "", memory.Errorf(memory.Invalid, "A project cannot both have a Block and be excluded.").WithHint("Choose one.")
	}
	return "", nil
}

func checkFolder(folder string) error {
	if !filepath.IsAbs(folder) || len(folder) > memory.MaxLabelBytes || memory.CleanText(folder) != folder {
		return memory.Errorf(memory.Invalid, "That is not the full path of a folder.").
			WithHint("Give the folder of a project, or of a part of one.")
	}
	return nil
}

// RemoveRule removes a project's rule. What it placed stays where it is.
func (s *Service) RemoveRule(ctx context.Context, caller wire.Caller, req wire.FolderRequest) (wire.RuleList, error) {
	err := s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		if err := checkFolder(req.Folder); err != nil {
			return err
		}
		at := w.Locate(req.Folder)
		root := at.Path()
		rule := lists.Find(w.Rules, func(r *memory.Rule) bool { return r.Project == root || r.Project == req.Folder })
		// The rule of a project that has just moved still has its old path.
		if rule == nil && at.MovedFrom != "" {
			rule = lists.Find(w.Rules, func(r *memory.Rule) bool { return r.Project == at.MovedFrom+at.Within })
		}
		if rule == nil {
			return memory.Errorf(memory.NotFound, "There is no rule for %s.", root).WithHint("`cairn rules` lists them.")
		}
		w.Undoable("Removed the rule for", rule.Project)
		return w.RemoveRule(rule.ID)
	})
	if err != nil {
		return wire.RuleList{}, err
	}
	return s.Rules(ctx, caller, wire.Nothing{})
}

// KeepRepositories makes the Block if there is none, and moves there what waits in the inbox from repositories. Each of the
// clients that has access already gets the Block too, with its widest right that lasts. The others get it when they are connected.
func (s *Service) KeepRepositories(ctx context.Context, caller wire.Caller, req wire.KeepRepositoriesRequest) (wire.Sorted, error) {
	err := s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		name, err := intake.CheckName("Block", req.Block)
		if err == nil && access.Named(w.Reachable, name) == nil {
			block := memory.NewBlock(name, w.Now())
			block.Description = "What was said and done in repositories"
			err = w.PutBlock(block)
		}
		if err != nil {
			return err
		}
		if err := w.SetSetting(settings.RepositoriesKey, name); err != nil {
			return err
		}
		w.Undoable("Gave repositories the Block", strconv.Quote(name))
		block := access.Named(w.Reachable, name)
		return lists.Each(w.Clients, func(client memory.Client) error {
			held := w.GrantsOf(client.ID)
			granted := slices.ContainsFunc(held, func(g memory.Grant) bool { return g.BlockID == block.ID })
			grant := memory.Grant{ID: memory.NewID(), ClientID: client.ID, BlockID: block.ID, CreatedAt: w.Now()}
			for _, g := range held {
				if g.ExpiresAt.IsZero() && grant.Right != memory.Write {
					grant.Right = g.Right
				}
			}
			if granted || grant.Right == "" || !slices.Contains(req.Clients, client.Name) {
				return nil
			}
			return w.PutGrant(grant)
		})
	})
	if err != nil {
		return wire.Sorted{}, err
	}
	return s.SortByRules(ctx)
}
