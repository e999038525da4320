package memory

import (
	"strings"
	"time"
)

// ParseTime reads a time that a person or a model typed. One without a zone is local, and a bare date is the end of that day.
func ParseTime(typed string) (time.Time, error) {
	typed = strings.TrimSpace(typed)
	if day, err := time.ParseInLocation(time.DateOnly, typed, time.Local); err == nil {
		return day.AddDate(0, 0, 1).Add(-time.Millisecond), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if parsed, err := time.ParseInLocation(layout, strings.Replace(strings.ToUpper(typed), " ", "T", 1), time.Local); err == nil {
			return parsed, nil
		}
	}
	return time.Time{}, Errorf(Invalid, "%q is not a time that Cairn can read.", Head(typed, MaxNameRunes)).
		WithHint("Write it as 2026-03-02 or 2026-03-02T16:05:00Z.")
}
