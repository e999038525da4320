package api

import "cairn/backend/wire"

// The routes by which a client exchanges the memories of a granted Block.
var (
	ExportBlock = route[wire.ExportBlockRequest, wire.BlockExport]("exportBlock", get, "/memory-lines")
	ImportBlock = route[wire.ImportBlockRequest, wire.BlockImport]("importBlock", post, "/memory-lines").repeatable()
)

// The owner's exports and imports are streams, so the service never opens a path that a caller names.
const (
	// ExportPath takes a wire.ExportRequest, and answers with the file. Only a whole one is followed by ExportedTrailer.
	ExportPath      = "/v1/exports"
	ExportedTrailer = "Cairn-Exported"
	// ImportPath takes a bundle, with mode, into and dry_run in the query.
	ImportPath = "/v1/imports"
)
