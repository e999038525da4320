package service

import (
	"cmp"
	"context"
	"slices"

	"cairn/backend/memory"
	"cairn/backend/project"
)

func (c *catalog) locate(folder string) project.Location { return project.Locate(folder, c.Projects) }

// locator returns a locate that looks at each folder once.
func (c *catalog) locator() func(folder string) project.Location {
	seen := map[string]project.Location{}
	return func(folder string) project.Location {
		if _, ok := seen[folder]; !ok {
			seen[folder] = c.locate(folder)
		}
		return seen[folder]
	}
}

// projectOf returns the project that a label stands for. One whose record is gone is known by the label alone.
func (c *catalog) projectOf(label string) *memory.Project {
	return cmp.Or(findIn(c.Projects, func(p *memory.Project) bool { return p.Has(label) }), &memory.Project{Label: label, Root: label})
}

// whereWas takes the location of a conversation's folder back to the project in which it took place.
func (c *catalog) whereWas(said *memory.Conversation, now project.Location) project.Location {
	if said.Project == "" {
		return now.AsOf(said.CreatedAt, c.Projects)
	}
	return now.In(c.projectOf(said.Project), c.Projects)
}

// noteProject returns the project of a folder, or nil, and records what is new about it.
func (e *edit) noteProject(folder string) (*memory.Project, error) {
	return e.noteLocation(e.locate(folder))
}

// noteMoves records that a project in which the caller is working has moved, so that it goes by its new name at once.
func (s *Service) noteMoves(ctx context.Context, v *view) {
	moved := findIn(v.places(), func(at *project.Location) bool { return at.MovedFrom != "" })
	if moved == nil {
		return
	}
	err := s.change(ctx, Owner(), func(e *edit) error {
		_, err := e.noteProject(moved.Top)
		return err
	})
	if err != nil {
		// A vault on a full disk must still answer.
		s.opts.Log.Warn("cannot record a project's move", "error", err)
	}
}

// noteLocation has the rules of a project that has moved follow it.
func (e *edit) noteLocation(at project.Location) (*memory.Project, error) {
	if !at.Changed {
		return at.Project, nil
	}
	for _, rule := range e.Rules {
		if at.MovedFrom == "" || !project.Within(rule.Project, at.MovedFrom) {
			continue
		}
		rule.Project = at.Project.Root + rule.Project[len(at.MovedFrom):]
		if !slices.ContainsFunc(e.Rules, func(other memory.Rule) bool { return other.Project == rule.Project }) {
			if err := e.tx.PutRule(rule); err != nil {
				return nil, err
			}
		}
	}
	return e.putProject(*at.Project)
}

// putProject records nothing that has a secret or an erased phrase in it. Such a project goes by a cleaned label alone.
func (e *edit) putProject(p memory.Project) (*memory.Project, error) {
	bar, err := e.Barrier()
	if err != nil {
		return nil, err
	}
	clean := func(name string) string { return bar.Name(secretsOnly().label(name)) }
	unfit := func(name string) bool { return clean(name) != name }
	if unfit(p.Label) || unfit(p.Root) {
		return &memory.Project{Label: clean(p.Label)}, nil
	}
	if p.Folders = slices.DeleteFunc(slices.Clone(p.Folders), unfit); unfit(p.Remote) {
		p.Remote = ""
	}
	return &p, firstError(e.tx.PutProject(&p), e.reloadCatalog())
}

// settleProject gives a conversation its project. One that another vault labelled keeps that label, which joins
// the project here that has the same remote.
func (e *edit) settleProject(c *memory.Conversation) error {
	if c.Project == "" {
		p, err := e.noteLocation(e.whereWas(c, e.locate(c.Folder)))
		if p != nil {
			c.Project, c.Remote = p.Label, p.Remote
		}
		return err
	}
	if slices.ContainsFunc(e.Projects, func(p memory.Project) bool { return p.Has(c.Project) }) {
		return nil
	}
	p := memory.Project{Label: c.Project, Root: c.Project, Remote: c.Remote}
	if here := findIn(e.Projects, func(p *memory.Project) bool { return c.Remote != "" && p.Remote == c.Remote }); here != nil {
		p = *here
		p.Aliases = append(slices.Clip(p.Aliases), c.Project)
	}
	_, err := e.putProject(p)
	return err
}

// surveyProjects runs at each start, before anything is indexed. It finds the projects of rules and conversations
// that have none: those of an older format, and those whose folder has since become a repository.
func (s *Service) surveyProjects(ctx context.Context) error {
	var found []memory.Conversation
	err := s.inspect(ctx, func(tx *fullReader) (err error) {
		found, err = tx.ConversationsWithoutProject()
		return err
	})
	c := s.currentCatalog()
	locate := c.locator()
	found = slices.DeleteFunc(found, func(c memory.Conversation) bool { return locate(c.Folder).Project == nil })
	rules := slices.DeleteFunc(slices.Clone(c.Rules), func(rule memory.Rule) bool {
		at := locate(rule.Project)
		return !at.Present() || !at.Changed
	})
	if err != nil || len(found)+len(rules) == 0 {
		return err
	}
	return s.change(ctx, Owner(), func(e *edit) error {
		for _, rule := range rules {
			if _, err := e.noteProject(rule.Project); err != nil {
				return err
			}
		}
		for _, c := range found {
			if err := e.settleProject(&c); err != nil {
				return err
			}
			if err := e.tx.PutConversation(c); err != nil {
				return err
			}
		}
		return nil
	})
}
