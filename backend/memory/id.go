package memory

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/google/uuid"
)

// An ID names a record. It is a UUIDv7, so ids sort by creation and never collide between devices.
type ID string

// ShortIDLength is the length of the id that tools and people see.
const ShortIDLength = 8

// NewID returns a fresh ID.
func NewID() ID { return ID(uuid.Must(uuid.NewV7()).String()) }

// Time returns when the id was made.
func (id ID) Time() time.Time {
	parsed, _ := uuid.Parse(string(id)) // one that is not valid has no time
	return time.Unix(parsed.Time().UnixTime())
}

// FirstIDAt returns what sorts after the ids made before a moment, and before all others.
func FirstIDAt(moment time.Time) ID {
	millis := moment.UnixMilli()
	return ID(fmt.Sprintf("%08x-%04x", millis>>16, millis&0xffff))
}

// Short returns the random tail of the id; its head is a timestamp that neighbours share.
func (id ID) Short() string { return string(id[max(0, len(id)-ShortIDLength):]) }

// ForkID names the memory that release 0.1.0 made of a version whose wording lost to a concurrent one.
func ForkID(version ID) ID { return DerivedID(version, "fork") }

// DerivedID returns an id that has the time of another, and is the same wherever it is made for the same purpose.
func DerivedID(from ID, purpose string) ID {
	const timeBytes = 8
	id, _ := uuid.Parse(string(from))
	sum := sha256.Sum256([]byte(string(from) + " " + purpose))
	copy(id[timeBytes:], sum[:])
	id[timeBytes] = id[timeBytes]&0x3f | 0x80
	return ID(id.String())
}

// Moment returns the beginning of a valid id, which those derived from it have too.
func (id ID) Moment() string { return string(id[:len("01234567-89ab-cdef")]) }

// Valid reports whether id is a UUID in the form that Cairn writes.
func (id ID) Valid() bool {
	for i := range len(id) {
		if c := id[i]; (i == 8 || i == 13 || i == 18 || i == 23) != (c == '-') || c != '-' && (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			return false
		}
	}
	return len(id) == 36
}
