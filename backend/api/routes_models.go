package api

import "cairn/backend/wire"

// The routes for models. {ref} is a model's name.
var (
	Models      = route[wire.Nothing, wire.ModelList]("listModels", get, "/models")
	PullModel   = route[wire.PullRequest, wire.ModelList]("pullModel", post, "/models/{ref}/pull")
	CancelPull  = route[wire.Target, wire.ModelList]("cancelPull", remove, "/models/{ref}/pull")
	UseModel    = route[wire.Target, wire.ModelList]("useModel", post, "/models/{ref}/use")
	RemoveModel = route[wire.Target, wire.ModelList]("removeModel", remove, "/models/{ref}")
)
