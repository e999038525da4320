package wire

// What a request can ask for in place of one project.
const (
	AllProjects = "all"
)
