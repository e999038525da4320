package service

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"cairn/backend/memory"
	"cairn/backend/project"
	"cairn/backend/recall"
)

// What a request can ask for in place of one project.
const (
	AllProjects = "all"
	// thisProject is the one that the caller is working in.
	thisProject = "."
)

// places returns where the caller is working. The owner works nowhere, unless a request names a folder.
func (v *view) places() []project.Location {
	if v.located == nil {
		v.located = []project.Location{}
		for _, folder := range v.caller.Folders {
			v.located = append(v.located, v.locate(folder))
		}
	}
	return v.located
}

// workingIn returns the checkouts among the caller's places.
func (v *view) workingIn() []project.Location {
	return slices.DeleteFunc(slices.Clone(v.places()), func(at project.Location) bool { return !at.InRepository() })
}

// projectScope says whose items a request gets, beside the general ones: the named project's, or else those of the projects
// that the caller is working in, or else every project's. It is no access check: that is what Blocks are for.
func (v *view) projectScope(name string) (recall.Projects, error) {
	scope := recall.Projects{NameOf: v.projectName}
	for _, at := range v.workingIn() {
		scope.Own = append(scope.Own, at.Project)
	}
	switch name = strings.TrimSpace(name); {
	case name == "" || name == thisProject:
		scope.Only = scope.Own
	case memory.NameKey(name) != AllProjects:
		scope.Only = v.projectsNamed(name)
	}
	if name == thisProject && len(scope.Only) == 0 {
		return scope, memory.Errorf(memory.Invalid, "This folder is in no repository.").WithHint("Name a project, or leave it out.")
	}
	return scope, nil
}

// projectsNamed goes by name, remote or folder. A name that none has is no error, or a client could learn what
// projects other Blocks have: it stands for a project with nothing in it.
func (v *view) projectsNamed(name string) (found []*memory.Project) {
	key := memory.NameKey(name)
	for i := range v.Projects {
		p := &v.Projects[i]
		if p.Has(name) || slices.Contains([]string{memory.NameKey(p.Name()), memory.NameKey(v.projectName(p.Label)), p.Remote}, key) {
			found = append(found, p)
		}
	}
	if len(found) == 0 && memory.IsFolder(name) {
		if at := v.locate(name); at.Project != nil {
			return []*memory.Project{at.Project}
		}
	}
	if len(found) == 0 {
		found = append(found, &memory.Project{Label: name, Root: name})
	}
	return found
}

// projectName is what a project is called. Two of one name are told apart by the folders that they lie in.
func (c *catalog) projectName(label string) string {
	p := c.projectOf(label)
	name := p.Name()
	namesake := findIn(c.Projects, func(other *memory.Project) bool { return other.Label != p.Label && other.Name() == name })
	switch {
	case namesake == nil:
		return name
	case namesake.Root == p.Root:
		// One took the place of the other, and has a number in its label.
		return memory.FolderName(p.Label)
	}
	return memory.FolderName(strings.TrimSuffix(strings.TrimRight(p.Root, `/\`), name)) + "/" + name
}

var (
	// ofUser has the user for its subject, or says how to speak to them.
	ofUser = regexp.MustCompile(`(?i)^\W*(?:i|my|the user|user(?:['’]s)?|call me|address me|` +
		`(?:(?:always|never|please) )?(?:answer|reply|respond|speak|talk))[\s'’]`)
	ofHere = regexp.MustCompile(`(?i)\b(?:here|(?:this|the|our) (?:repo|repository|project|codebase|package|service|app|branch))\b`)
	// ofWork is a report of something done, as in "I moved the billing job to 3 am".
	ofWork = regexp.MustCompile(`(?i)^\W*(?:i|the user)(?:['’]ve| have| has| just)* (?:\w+[^e\W]ed|made|wrote|built|set|put|ran) (?:the|our|this)\b`)
)

// aboutUser reports whether a statement holds in every project.
func aboutUser(m *memory.Memory) bool {
	return (m.Type == memory.Preference || ofUser.MatchString(m.Text)) && !ofHere.MatchString(m.Text) && !ofWork.MatchString(m.Text)
}

// giveProject labels a memory with the project that its writer is working in.
func (e *edit) giveProject(m *memory.Memory, req RememberRequest) error {
	if req.General && m.Scope.Project != "" {
		return memory.Errorf(memory.Invalid, "A memory cannot be both general and of a project.").WithHint("Choose one.")
	}
	places := e.workingIn()
	if e.caller.IsOwner() {
		places = []project.Location{e.locate(req.Folder)}
	}
	// With several repositories open, there is no telling which one is meant.
	if req.General || m.Scope.Project != "" || len(places) != 1 || !places[0].Present() || aboutUser(m) {
		return nil
	}
	if e.isOfOtherProjects(m.BlockID, places[0]) {
		return nil
	}
	p, err := e.noteProject(places[0].Top)
	if p != nil {
		m.Scope.Project = p.Label
	}
	return err
}

// isOfOtherProjects reports whether rules give a Block to projects other than a place's, and nothing said there goes to it.
// What is saved in it from that place is meant for them, and the place's label would hide it from them.
func (c *catalog) isOfOtherProjects(block memory.ID, at project.Location) bool {
	if own := c.ruledBlock(at, false); own != nil && own.ID == block || c.activeBlock().ID == block {
		return false
	}
	return slices.ContainsFunc(c.Rules, func(rule memory.Rule) bool { return rule.BlockID == block })
}

// summaryOf keeps the curator's summary of a Block from a caller who is in a project, where it would be beside the point.
func (v *view) summaryOf(current *standing) string {
	if current.summary.Actor == memory.CuratorActor && len(v.workingIn()) > 0 {
		return ""
	}
	return current.summary.Text
}

// checkout says where a folder of a project is now: in the caller's own checkout if it is working there. A client is told
// nothing of the files of a project that it is not working in.
func (v *view) checkout(label, folder string) string {
	p := v.projectOf(label)
	var top string
	if at := findIn(v.workingIn(), func(at *project.Location) bool { return at.Present() && at.Project.Has(label) }); at != nil {
		top = at.Top
	} else if _, err := os.Stat(p.Root); v.caller.IsOwner() && err == nil {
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
