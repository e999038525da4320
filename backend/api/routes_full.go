package api

import "cairn/backend/wire"

// The routes behind the full set of MCP tools.
var (
	Projects          = route[wire.BlockRequest, wire.ProjectList]("listProjects", get, "/projects")
	Project           = route[wire.ProjectRequest, wire.ProjectDetail]("getProject", get, "/project")
	Recap             = route[wire.RecapRequest, wire.Recap]("recap", get, "/recap")
	Audit             = route[wire.BlockRequest, wire.Audit]("audit", get, "/audit")
	Connection        = route[wire.Nothing, wire.ConnectionStatus]("connection", get, "/connection")
	ConnectionBlock   = route[wire.ConnectionBlockRequest, wire.ConnectionBlock]("getConnectionBlock", get, "/connection/block")
	CreateClientBlock = route[wire.CreateBlockRequest, wire.BlockInfo]("createClientBlock", post, "/connection/blocks")
)
