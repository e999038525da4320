package api

import "cairn/backend/wire"

// The routes of what Cairn offers, and does only when asked.
var (
	OfferChat   = route[wire.Nothing, wire.ChatOffer]("offerChat", get, "/curator/chat-offer")
	OfferTidy   = route[wire.Nothing, wire.TidyOffer]("offerTidy", get, "/curator/tidy")
	Tidy        = route[wire.TidyRequest, wire.Tidied]("tidy", post, "/curator/tidy")
	UndoTidy    = route[wire.Nothing, wire.Untidied]("undoTidy", post, "/curator/tidy/undo")
	DeclineTidy = route[wire.Nothing, wire.Nothing]("declineTidy", post, "/curator/tidy/decline")
)
