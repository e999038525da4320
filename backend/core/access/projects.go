package access

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"

	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/project"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

// KeepsOut reports whether a rule says that nothing from a place is to be kept.
func (c *Catalog) KeepsOut(at project.Location) bool {
	rule := at.Rule(c.Rules)
	return rule != nil && rule.BlockID == ""
}

// Locate looks at the disk to find which project a folder is in.
func (c *Catalog) Locate(folder string) project.Location { return project.Locate(folder, c.Projects) }

// Locator returns a locate that looks at each folder once.
func (c *Catalog) Locator() func(folder string) project.Location {
	seen := map[string]project.Location{}
	return func(folder string) project.Location {
		if _, ok := seen[folder]; !ok {
			seen[folder] = c.Locate(folder)
		}
		return seen[folder]
	}
}

// ProjectOf returns the project that a label stands for. One whose record is gone is known by the label alone.
func (c *Catalog) ProjectOf(label string) *memory.Project {
	return cmp.Or(lists.Find(c.Projects, func(p *memory.Project) bool { return p.Has(label) }), &memory.Project{Label: label, Root: label})
}

// WhereWas takes the location of a conversation's folder back to the project in which it took place.
func (c *Catalog) WhereWas(said *memory.Conversation, now project.Location) project.Location {
	if said.Project == "" {
		return now.AsOf(said.CreatedAt, c.Projects)
	}
	return now.In(c.ProjectOf(said.Project), c.Projects)
}

// What a request can ask for in place of one project.
// thisProject is the one that the caller is working in.
const thisProject = "."

// Places returns where the caller is working. The owner works nowhere, unless a request names a folder.
func (v *View) Places() []project.Location {
	if v.located == nil {
		v.located = []project.Location{}
		for _, folder := range v.Caller.Folders {
			v.located = append(v.located, v.Locate(folder))
		}
	}
	return v.located
}

// WorkingIn returns the checkouts among the caller's places.
func (v *View) WorkingIn() []project.Location {
	return slices.DeleteFunc(slices.Clone(v.Places()), func(at project.Location) bool { return !at.InRepository() })
}

// ProjectScope says whose items a request gets, beside the general ones: the named project's, or else those of the projects
// that the caller is working in, or else every project's. It is no access check: that is what Blocks are for.
func (v *View) ProjectScope(name string) (recall.Projects, error) {
	scope := recall.Projects{NameOf: v.ProjectName}
	for _, at := range v.WorkingIn() {
		scope.Own = append(scope.Own, at.Project)
	}
	switch name = strings.TrimSpace(name); {
	case name == "" || name == thisProject:
		scope.Only = scope.Own
	case memory.NameKey(name) != wire.AllProjects:
		scope.Only = v.projectsNamed(name)
	}
	if name == thisProject && len(scope.Only) == 0 {
		return scope, memory.Errorf(memory.Invalid, "This folder is in no repository.").WithHint("Name a project, or leave it out.")
	}
	return scope, nil
}

// projectsNamed goes by name, remote or folder. A name that none has is no error, or a client could learn what
// projects other Blocks have: it stands for a project with nothing in it.
func (v *View) projectsNamed(name string) (found []*memory.Project) {
	key := memory.NameKey(name)
	for i := range v.Projects {
		p := &v.Projects[i]
		if p.Has(name) || slices.Contains([]string{memory.NameKey(p.Name()), memory.NameKey(v.ProjectName(p.Label)), p.Remote}, key) {
			found = append(found, p)
		}
	}
	if len(found) == 0 && memory.IsFolder(name) {
		if at := v.Locate(name); at.Project != nil {
			return []*memory.Project{at.Project}
		}
	}
	if len(found) == 0 {
		found = append(found, &memory.Project{Label: name, Root: name})
	}
	return found
}

// ProjectName is what a project is called. Two of one name are told apart by the folders that they lie in.
func (c *Catalog) ProjectName(label string) string {
	p := c.ProjectOf(label)
	name := p.Name()
	namesake := lists.Find(c.Projects, func(other *memory.Project) bool { return other.Label != p.Label && other.Name() == name })
	switch {
	case namesake == nil:
		return name
	case namesake.Root == p.Root:
		// One took the place of the other, and has a number in its label.
		return memory.FolderName(p.Label)
	}
	return memory.FolderName(strings.TrimSuffix(strings.TrimRight(p.Root, `/\`), name)) + "/" + name
}

// IsOfOtherProjects reports whether rules give a Block to projects other than a place's, and nothing said there goes to it.
// What is saved in it from that place is meant for them, and the place's label would hide it from them.
func (c *Catalog) IsOfOtherProjects(block memory.ID, at project.Location) bool {
	if own := c.RuledBlock(at, false); own != nil && own.ID == block || c.ActiveBlock().ID == block {
		return false
	}
	return slices.ContainsFunc(c.Rules, func(rule memory.Rule) bool { return rule.BlockID == block })
}

// Checkout says where a folder of a project is now: in the caller's own checkout if it is working there. A client is told
// nothing of the files of a project that it is not working in.
func (v *View) Checkout(label, folder string) string {
	p := v.ProjectOf(label)
	var top string
	if at := lists.Find(v.WorkingIn(), func(at *project.Location) bool { return at.Present() && at.Project.Has(label) }); at != nil {
		top = at.Top
	} else if _, err := os.Stat(p.Root); v.Caller.IsOwner() && err == nil {
		top = p.Root
	} else {
		return ""
	}
	within := folder
	for _, was := range append([]string{p.Root, label}, p.Folders...) {
		if project.Within(folder, was) && len(folder)-len(was) < len(within) {
			within = folder[len(was):]
		}
	}
	if within == folder {
		within = ""
	}
	return top + within
}

// RuledBlock returns the open Block that what is said in a place belongs in, or nil.
// OnBranch says that a transcript shows the place to have been a repository, whether or not it still is.
func (c *Catalog) RuledBlock(at project.Location, onBranch bool) *memory.Block {
	switch rule := at.Rule(c.Rules); {
	case rule != nil && rule.BlockID == "":
		return nil
	case rule != nil:
		return Named(c.OpenBlocks(), string(rule.BlockID))
	case at.InRepository() || at.Project != nil && onBranch:
		return c.RepositoriesBlock()
	}
	return nil
}

var (
	// OfUser has the user for its subject, or says how to speak to them.
	OfUser = regexp.MustCompile(`(?i)^\W*(?:i|my|the user|user(?:['’]s)?|call me|address me|` +
		`(?:(?:always|never|please) )?(?:answer|reply|respond|speak|talk))[\s'’]`)
	ofHere = regexp.MustCompile(`(?i)\b(?:here|(?:this|the|our) (?:repo|repository|project|codebase|package|service|app|branch))\b`)
	// ofWork is a report of something done, as in "I moved the billing job to 3 am".
	ofWork = regexp.MustCompile(`(?i)^\W*(?:i|the user)(?:['’]ve| have| has| just)* (?:\w+[^e\W]ed|made|wrote|built|set|put|ran) ` +
		`(?:the|our|this)\b`)
)

// AboutUser reports whether a statement holds in every project.
func AboutUser(m *memory.Memory) bool {
	return (m.Type == memory.Preference || OfUser.MatchString(m.Text)) && !ofHere.MatchString(m.Text) && !ofWork.MatchString(m.Text)
}
