package history

import (
	"context"
	"os"
	"path/filepath"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/lists"
	"cairn/backend/memory"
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
		w.Undoable("Set the rule for", rule.Project)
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
	if req.Exclude {
		if req.Block != "" {
			return "", memory.Errorf(memory.Invalid, "A project cannot both have a Block and be excluded.").WithHint("Choose one.")
		}
		return "", nil
	}
	return w.DestinationBlock(req.Block)
}

func checkFolder(folder string) error {
	if !filepath.IsAbs(folder) || len(folder) > memory.MaxLabelBytes || memory.CleanText(folder) != folder {
		return memory.Errorf(memory.Invalid, "That is not the full path of a folder.").WithHint("Give the folder of a project, or of a part of one.")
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
