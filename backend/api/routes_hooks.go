package api

import "cairn/backend/wire"

// The routes for the commands that run on events.
var (
	Hooks      = route[wire.Nothing, wire.HookList]("listHooks", get, "/hooks")
	AddHook    = route[wire.HookRequest, wire.HookInfo]("addHook", post, "/hooks")
	RemoveHook = route[wire.Target, wire.HookList]("removeHook", remove, "/hooks/{ref}")
)
