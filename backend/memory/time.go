package memory

import "time"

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
