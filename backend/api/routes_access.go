package api

import "cairn/backend/wire"

// The routes by which the owner decides who can get a memory or a Block.
var (
	SetAccess      = route[wire.AccessRequest, wire.AccessChanged]("setAccess", patch, "/memories/{ref}/access")
	Reveal         = route[wire.Target, wire.MemoryDetail]("reveal", post, "/memories/{ref}/reveal")
	ListEchoes     = route[wire.EchoesRequest, wire.EchoList]("listEchoes", get, "/memories/{ref}/echoes")
	WithholdEchoes = route[wire.WithholdRequest, wire.EchoList]("withholdEchoes", post, "/memories/{ref}/echoes")
	ArchiveBlock   = route[wire.Target, wire.BlockInfo]("archiveBlock", post, "/blocks/{ref}/archive")
	UnarchiveBlock = route[wire.Target, wire.BlockInfo]("unarchiveBlock", remove, "/blocks/{ref}/archive")
)
