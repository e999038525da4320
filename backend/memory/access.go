package memory

import "time"

// A ClientState says whether the user has decided about a client.
type ClientState string

// The client states.
const (
	Waiting  ClientState = "waiting"
	Approved ClientState = "approved"
	Revoked  ClientState = "revoked"
	// Paused keeps a client's grants, and refuses its calls.
	Paused ClientState = "paused"
)

// A Client is an AI tool that has asked for, or been given, access.
type Client struct {
	ID        ID          `json:"id"`
	Name      string      `json:"name"`
	State     ClientState `json:"state" enum:"waiting,approved,paused,revoked"`
	CreatedAt time.Time   `json:"created_at"`
}

// A Right is what a Grant allows. Write includes Read.
type Right string

// The rights.
const (
	Read  Right = "read"
	Write Right = "write"
)

// Allows reports whether r is enough for need.
func (r Right) Allows(need Right) bool { return r == Write || (r == Read && need == Read) }

// A Grant is one client's right on one Block.
type Grant struct {
	ID        ID
	ClientID  ID
	BlockID   ID
	Right     Right
	CreatedAt time.Time
	ExpiresAt time.Time
}

// Expired reports whether the grant's time is up.
func (g *Grant) Expired(now time.Time) bool { return !g.ExpiresAt.IsZero() && !g.ExpiresAt.After(now) }

// An Access records what one read gave a client.
type Access struct {
	Time   time.Time `json:"time"`
	Client string    `json:"client"`
	Items  []ID      `json:"items"`
	// Listed says that the client paged through the items, which is no sign that they are useful. It is not stored.
	Listed bool `json:"-"`
}
