package api

// The routes for the commands that run on events.
var (
	Hooks      = route("listHooks", get, "/hooks", (*svc).Hooks)
	AddHook    = route("addHook", post, "/hooks", (*svc).AddHook)
	RemoveHook = route("removeHook", remove, "/hooks/{ref}", (*svc).RemoveHook)
)
