package api

// The routes of what Cairn offers, and does only when asked.
var (
	OfferChat   = route("offerChat", get, "/curator/chat-offer", (*svc).OfferChat)
	OfferTidy   = route("offerTidy", get, "/curator/tidy", (*svc).OfferTidy)
	Tidy        = route("tidy", post, "/curator/tidy", (*svc).Tidy)
	UndoTidy    = route("undoTidy", post, "/curator/tidy/undo", (*svc).UndoTidy)
	DeclineTidy = route("declineTidy", post, "/curator/tidy/decline", (*svc).DeclineTidy)
)
