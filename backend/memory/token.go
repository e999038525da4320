package memory

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"time"
)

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
