package service

import (
	"context"
	"path/filepath"

	"cairn/backend/memory"
	"cairn/backend/project"
	"cairn/backend/vault"
)

// A RuleInfo says where a project's conversations go, and what its connections may reach.
type RuleInfo struct {
	Project  string `json:"project"`
	Block    string `json:"block,omitempty"`
	Excluded bool   `json:"excluded"`
}

// RuleList is the result of Rules and RemoveRule.
type RuleList struct {
	Rules []RuleInfo `json:"rules"`
}

func (c *catalog) describeRule(rule memory.Rule) RuleInfo {
	if rule.BlockID == "" {
		return RuleInfo{Project: rule.Project, Excluded: true}
	}
	return RuleInfo{Project: rule.Project, Block: c.blockByID(rule.BlockID).Name}
}

// Rules lists the project rules.
func (s *Service) Rules(ctx context.Context, caller Caller, _ Nothing) (RuleList, error) {
	list := RuleList{Rules: []RuleInfo{}}
	err := s.lookAsOwner(ctx, caller, func(_ *vault.Tx, v *view) error {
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
	// Sorted is what the rule took out of the inbox.
	Sorted Sorted `json:"sorted"`
}

// SetRule adds or replaces a project's rule. What waits in the inbox from that project moves to its Block.
func (s *Service) SetRule(ctx context.Context, caller Caller, req RuleRequest) (done RuleSet, err error) {
	err = s.administer(ctx, caller, func(e *edit) error {
		root, err := projectRoot(req.Folder)
		if err != nil {
			return err
		}
		rule := memory.Rule{ID: memory.NewID(), Project: root, CreatedAt: e.Now()}
		setIfGiven(&rule, findIn(e.view.Rules, func(r *memory.Rule) bool { return r.Project == root }))
		if rule.BlockID, err = e.ruleTarget(req); err != nil {
			return err
		}
		done.RuleInfo = e.view.describeRule(rule)
		// Files that an earlier rule left out must be read again.
		return firstError(e.PutRule(rule), e.ClearFileMarks())
	})
	if err == nil && !req.Exclude {
		done.Sorted, err = s.sortByRules(ctx)
	}
	s.follower.wake()
	return done, err
}

func (e *edit) ruleTarget(req RuleRequest) (memory.ID, error) {
	if req.Exclude {
		if req.Block != "" {
			return "", memory.Errorf(memory.Invalid, "A project cannot both have a Block and be excluded.").WithHint("Choose one.")
		}
		return "", nil
	}
	id, err := parseActiveBlock(e, req.Block)
	return memory.ID(id), err
}

func projectRoot(folder string) (string, error) {
	if !filepath.IsAbs(folder) || len(folder) > memory.MaxLabelBytes || memory.CleanText(folder) != folder {
		return "", memory.Errorf(memory.Invalid, "That is not the full path of a folder.").WithHint("Give the project's folder, or any folder inside its repository.")
	}
	return project.Locate(folder).Root, nil
}

// A FolderRequest names a folder of a project.
type FolderRequest struct {
	Folder string `query:"folder"`
}

// RemoveRule removes a project's rule. What it placed stays where it is.
func (s *Service) RemoveRule(ctx context.Context, caller Caller, req FolderRequest) (RuleList, error) {
	err := s.administer(ctx, caller, func(e *edit) error {
		root, err := projectRoot(req.Folder)
		if err != nil {
			return err
		}
		rule := findIn(e.view.Rules, func(r *memory.Rule) bool { return r.Project == root || r.Project == req.Folder })
		if rule == nil {
			return memory.Errorf(memory.NotFound, "There is no rule for %s.", root).WithHint("`cairn rules` lists them.")
		}
		return firstError(e.RemoveRule(rule.ID), e.ClearFileMarks())
	})
	if err != nil {
		return RuleList{}, err
	}
	s.follower.wake()
	return s.Rules(ctx, caller, Nothing{})
}
