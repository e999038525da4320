package api

// The routes by which the owner decides who can get a memory or a Block.
var (
	SetAccess      = route("setAccess", patch, "/memories/{ref}/access", (*svc).SetAccess)
	Reveal         = route("reveal", post, "/memories/{ref}/reveal", (*svc).Reveal)
	ListEchoes     = route("listEchoes", get, "/memories/{ref}/echoes", (*svc).ListEchoes)
	WithholdEchoes = route("withholdEchoes", post, "/memories/{ref}/echoes", (*svc).WithholdEchoes)
	ArchiveBlock   = route("archiveBlock", post, "/blocks/{ref}/archive", (*svc).ArchiveBlock)
	UnarchiveBlock = route("unarchiveBlock", remove, "/blocks/{ref}/archive", (*svc).UnarchiveBlock)
)
