package memory

import "github.com/google/uuid"

// An ID names a record. It is a UUIDv7, so ids sort by creation and never collide between devices.
type ID string

// ShortIDLength is the length of the id that tools and people see.
const ShortIDLength = 8

// NewID returns a fresh ID.
func NewID() ID { return ID(uuid.Must(uuid.NewV7()).String()) }

// Short returns the random tail of the id; its head is a timestamp that neighbours share.
func (id ID) Short() string { return string(id[max(0, len(id)-ShortIDLength):]) }
