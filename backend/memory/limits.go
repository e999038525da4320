package memory

import (
	"bytes"
	"time"
)

// Limits on what Cairn accepts. Each is far above real use.
const (
	MaxMemoryBytes   = 256 << 10
	MaxMessageBytes  = 4 << 20
	MaxQueryBytes    = 64 << 10
	MaxRequestBytes  = 64 << 20
	MaxRequestValues = 1_000_000
	MaxMetadataBytes = 16 << 10
	MaxLabelBytes    = 2 << 10 // a title, description, speaker or id from a file
	MaxNameRunes     = 80      // a Block, client, tag or core label
	MaxTags          = 64
	MaxBatchItems    = 20_000

	// MinBudget is the least that has room for an item.
	MinBudget     = 50
	DefaultBudget = 800
	MaxBudget     = 100_000
	MaxResults    = 10_000

	DefaultCoreCap = 240
	MaxCoreCap     = 8_000
)

// MaxBlocks is how many a vault can have, not counting deleted ones.
const MaxBlocks = 1000

// MaxBulk bounds how long one change keeps clients from writing.
const MaxBulk = 5000

// MaxPriority bounds a core entry's priority, above and below 0.
const MaxPriority = 1000

// LongNoteBytes is the length past which a memory is a note: it is mined for statements, and not compared with others.
const LongNoteBytes = 500

// ErrTooManyValues is CheckValues' refusal.
var ErrTooManyValues = Errorf(TooLarge, "One request can have %d JSON values.", MaxRequestValues).WithHint("Send it in parts.")

// CheckValues refuses JSON of too many values before it is decoded, since three bytes of it can then take hundreds.
func CheckValues(document []byte) error {
	count := func(marks string) int { return bytes.Count(document, []byte(marks)) }
	if count(",")+count("[")+count("{") <= MaxRequestValues {
		return nil
	}
	values, quoted := 0, false
	for i := 0; i < len(document); i++ {
		switch document[i] {
		case '\\':
			i++
		case '"':
			quoted = !quoted
		case ',', '[', '{':
			if !quoted {
				values++
			}
		}
		if values > MaxRequestValues {
			return ErrTooManyValues
		}
	}
	return nil
}

// The first and the last moment that RFC 3339, and so JSON, can spell in UTC.
var (
	firstTime = time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)
	lastTime  = time.Date(9999, 12, 31, 23, 59, 59, 999e6, time.UTC)
)

// StoredTime returns t as a vault keeps it: in UTC, to the millisecond, and within the years 0 to 9999.
func StoredTime(t time.Time) time.Time {
	switch {
	case t.Before(firstTime):
		return firstTime
	case t.After(lastTime):
		return lastTime
	}
	return t.UTC().Truncate(time.Millisecond)
}
