package api

import (
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// The routes by which the owner erases.
var (
	PreviewErasure = route[wire.EraseRequest, wire.ErasurePreview]("previewErasure", post, "/erasures/preview").repeatable()
	Erase          = route[wire.EraseRequest, wire.ErasureDone]("erase", post, "/erasures")
	Erasures       = route[wire.Nothing, wire.ReceiptList]("listErasures", get, "/erasures")
	Erasure        = route[wire.Target, memory.Receipt]("getErasure", get, "/erasures/{ref}")
	AllowAgain     = route[wire.Target, memory.Receipt]("allowErasedAgain", post, "/erasures/{ref}/allow")
	FinishErasures = route[wire.Nothing, wire.ReceiptList]("finishErasures", post, "/erasures/finish")
	PreviewExpiry  = route[wire.ExpiryRequest, wire.Expiring]("previewExpiry", get, "/blocks/{ref}/expiring")
)
