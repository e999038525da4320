package api

// The routes behind the full set of MCP tools.
var (
	Projects          = route("listProjects", get, "/projects", (*svc).Projects)
	Project           = route("getProject", get, "/project", (*svc).Project)
	Recap             = route("recap", get, "/recap", (*svc).Recap)
	Audit             = route("audit", get, "/audit", (*svc).Audit)
	Connection        = route("connection", get, "/connection", (*svc).Connection)
	ConnectionBlock   = route("getConnectionBlock", get, "/connection/block", (*svc).ConnectionBlock)
	CreateClientBlock = route("createClientBlock", post, "/connection/blocks", (*svc).CreateClientBlock)
)
