package memory

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"
)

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
	// Used are those of the items that a search found, which strengthens them. It is not stored.
	Used []ID `json:"-"`
}

const summaryPrefix = "summary:"

// SummaryOf is how an Access names the summary of a Block or a conversation. The summary's own id is gone at its next rewriting.
func SummaryOf(subject ID) ID { return summaryPrefix + subject }

// Summarised undoes SummaryOf. It returns any other id as it is.
func (id ID) Summarised() (subject ID, ok bool) {
	rest, ok := strings.CutPrefix(string(id), summaryPrefix)
	return ID(rest), ok
}

// OpenMemoryPrefix begins the name of each client of the OpenMemory port. Such a client only says who it is,
// so it must not get the grants of another that has the same name.
const OpenMemoryPrefix = "openmemory:"

// A Token lets one client in over HTTP. Its secret is shown once and not kept.
type Token struct {
	ID        ID
	ClientID  ID
	Digest    string
	CreatedAt time.Time
}

// NewTokenSecret returns 130 random bits, behind a prefix that redaction knows.
func NewTokenSecret() string { return "cairn_tk_" + rand.Text() }

// TokenDigest is what is kept of a secret. A secret cannot be guessed, so the hash need not be slow.
func TokenDigest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// A MemberRole is what a member may do. Each includes those before it.
type MemberRole string

// The roles.
const (
	ReaderRole MemberRole = "reader"
	WriterRole MemberRole = "writer"
	AdminRole  MemberRole = "admin"
)

// MemberRoles lists every Role.
var MemberRoles = []MemberRole{ReaderRole, WriterRole, AdminRole}
