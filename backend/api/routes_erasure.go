package api

// The routes by which the owner erases.
var (
	PreviewErasure = route("previewErasure", post, "/erasures/preview", (*svc).PreviewErasure).repeatable()
	Erase          = route("erase", post, "/erasures", (*svc).Erase)
	Erasures       = route("listErasures", get, "/erasures", (*svc).Erasures)
	Erasure        = route("getErasure", get, "/erasures/{ref}", (*svc).Erasure)
	AllowAgain     = route("allowErasedAgain", post, "/erasures/{ref}/allow", (*svc).AllowAgain)
	FinishErasures = route("finishErasures", post, "/erasures/finish", (*svc).FinishErasures)
	PreviewExpiry  = route("previewExpiry", get, "/blocks/{ref}/expiring", (*svc).PreviewExpiry)
)
