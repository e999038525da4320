package api

// The routes for models. {ref} is a model's name.
var (
	Models      = route("listModels", get, "/models", (*svc).Models)
	PullModel   = route("pullModel", post, "/models/{ref}/pull", (*svc).PullModel)
	CancelPull  = route("cancelPull", remove, "/models/{ref}/pull", (*svc).CancelPull)
	UseModel    = route("useModel", post, "/models/{ref}/use", (*svc).UseModel)
	RemoveModel = route("removeModel", remove, "/models/{ref}", (*svc).RemoveModel)
)
