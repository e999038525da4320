package api

// The routes of shared Blocks. {ref} is a Block, but for an offer, where it is a memory.
var (
	Shares       = route("listShares", get, "/shares", (*svc).Shares)
	Share        = route("getShare", get, "/shares/{ref}", (*svc).Share)
	CreateShare  = route("createShare", put, "/shares/{ref}", (*svc).CreateShare)
	MoveShare    = route("moveShare", patch, "/shares/{ref}", (*svc).MoveShare)
	LeaveShare   = route("leaveShare", remove, "/shares/{ref}", (*svc).LeaveShare)
	PreviewShare = route("previewShare", get, "/shares/{ref}/preview", (*svc).PreviewShare)
	Invite       = route("invite", post, "/shares/{ref}/invitations", (*svc).Invite)
	RemoveMember = route("removeMember", post, "/shares/{ref}/removals", (*svc).RemoveMember)
	HubKey       = route("getHubKey", get, "/shares/{ref}/hub-key", (*svc).HubKey)

	JoinShare   = route("joinShare", post, "/sharing/join", (*svc).JoinShare)
	SyncShares  = route("syncShares", post, "/sharing/sync", (*svc).SyncShares)
	Published   = route("listPublished", post, "/sharing/published", (*svc).Published).repeatable()
	FollowBlock = route("followBlock", post, "/sharing/follow", (*svc).FollowBlock)
	AnswerOffer = route("answerOffer", post, "/sharing/offers/{ref}", (*svc).AnswerOffer)
)
