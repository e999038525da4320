package api

// The routes by which the owner decides who can get a memory.
var (
	SetAccess = route("setAccess", patch, "/memories/{ref}/access", (*svc).SetAccess)
	Reveal    = route("reveal", post, "/memories/{ref}/reveal", (*svc).Reveal)
)
