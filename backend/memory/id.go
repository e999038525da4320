package memory

import (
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
