package service

import (
	"context"
	"os"
	"path/filepath"

	"cairn/backend/memory"
)

// A RuleInfo says where a project's conversations go, and what its connections may reach.
type RuleInfo struct {
	Project  string `json:"project"`
	Block    string `json:"block,omitempty"`
	Excluded bool   `json:"excluded"`
	// Missing says that the folder is not there. If it has moved, the rule follows once a tool works in it.
	Missing bool `json:"missing,omitempty"`
}

// RuleList is the result of Rules and RemoveRule.
type RuleList struct {
	Rules []RuleInfo `json:"rules"`
}

func (c *catalog) describeRule(rule memory.Rule) RuleInfo {
	_, err := os.Stat(rule.Project)
	info := RuleInfo{Project: rule.Project, Excluded: rule.BlockID == "", Missing: err != nil}
	if !info.Excluded {
		info.Block = c.blockByID(rule.BlockID).Name
	}
	return info
}

// Rules lists the project rules.
func (s *Service) Rules(ctx context.Context, caller Caller, _ Nothing) (RuleList, error) {
	list := RuleList{Rules: []RuleInfo{}}
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		for _, rule := range v.Rules {
			list.Rules = append(list.Rules, v.describeRule(rule))
		}
		return nil
	})
	return list, err
}

// A RuleRequest gives the project of Folder a Block, or excludes it.
type RuleRequest struct {
	Folder  string `json:"folder"`
	Block   string `json:"block,omitempty"`
	Exclude bool   `json:"exclude,omitempty"`
}

// RuleSet is the result of SetRule.
type RuleSet struct {
	RuleInfo
	// Sorted is what the rule took out of the inbox, and Gathered what it brought from other Blocks.
	Sorted   Sorted `json:"sorted"`
	Gathered Sorted `json:"gathered"`
	// PartOf is the repository, if the rule is for only one of its folders.
	PartOf string `json:"part_of,omitempty"`
	// Waiting counts the entries in the inbox that are now kept out. DiscardKeptOut removes them.
	Waiting int `json:"waiting,omitempty"`
}

// SetRule adds or replaces the rule of a project, or of a folder in one. What is stored of it moves to its Block.
func (s *Service) SetRule(ctx context.Context, caller Caller, req RuleRequest) (done RuleSet, err error) {
	done.Sorted.Blocks, done.Gathered.Blocks = map[string]int{}, map[string]int{}
	var rule memory.Rule
	err = s.changeAsOwner(ctx, caller, func(e *edit) error {
		if err := checkFolder(req.Folder); err != nil {
			return err
		}
		at := e.locate(req.Folder)
		if at.Present() {
			// Recorded now, so that the rule can follow it if it moves.
			if _, err := e.noteProject(req.Folder); err != nil {
				return err
			}
		}
		rule = memory.Rule{ID: memory.NewID(), Project: at.Path(), CreatedAt: e.Now()}
		setIfGiven(&rule, findIn(e.Rules, func(r *memory.Rule) bool { return r.Project == rule.Project }))
		if rule.BlockID, err = e.ruleTarget(req); err != nil {
			return err
		}
		if done.RuleInfo = e.describeRule(rule); at.Within != "" {
			done.PartOf = at.Root()
		}
		return e.putRules(rule)
	})
	if err != nil {
		return done, err
	}
	if req.Exclude {
		waiting, err := s.keptOutEntries(ctx, caller)
		done.Waiting = len(waiting)
		return done, err
	}
	if done.Sorted, err = s.sortByRules(ctx); err != nil {
		return done, err
	}
	done.Gathered, err = s.gatherForRule(ctx, rule)
	return done, err
}

func (e *edit) ruleTarget(req RuleRequest) (memory.ID, error) {
	if req.Exclude {
		if req.Block != "" {
			return "", memory.Errorf(memory.Invalid, "A project cannot both have a Block and be excluded.").WithHint("Choose one.")
		}
		return "", nil
	}
	return e.destinationBlock(req.Block)
}

func checkFolder(folder string) error {
	if !filepath.IsAbs(folder) || len(folder) > memory.MaxLabelBytes || memory.CleanText(folder) != folder {
		return memory.Errorf(memory.Invalid, "That is not the full path of a folder.").WithHint("Give the folder of a project, or of a part of one.")
	}
	return nil
}

// A FolderRequest names a folder of a project.
type FolderRequest struct {
	Folder string `query:"folder"`
}

// RemoveRule removes a project's rule. What it placed stays where it is.
func (s *Service) RemoveRule(ctx context.Context, caller Caller, req FolderRequest) (RuleList, error) {
	err := s.changeAsOwner(ctx, caller, func(e *edit) error {
		if err := checkFolder(req.Folder); err != nil {
			return err
		}
		at := e.locate(req.Folder)
		root := at.Path()
		rule := findIn(e.Rules, func(r *memory.Rule) bool { return r.Project == root || r.Project == req.Folder })
		// The rule of a project that has just moved still has its old path.
		if rule == nil && at.MovedFrom != "" {
			rule = findIn(e.Rules, func(r *memory.Rule) bool { return r.Project == at.MovedFrom+at.Within })
		}
		if rule == nil {
			return memory.Errorf(memory.NotFound, "There is no rule for %s.", root).WithHint("`cairn rules` lists them.")
		}
		return e.removeRule(rule.ID)
	})
	if err != nil {
		return RuleList{}, err
	}
	return s.Rules(ctx, caller, Nothing{})
}
