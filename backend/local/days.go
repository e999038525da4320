package local

import (
	"strings"
	"time"

	"cairn/backend/memory"
)

// Time returns t on the user's clock, unless that would take it out of the years that have four digits.
func Time(t time.Time) time.Time {
	here := t.In(Zone())
	if here.Year() < 0 || here.Year() > 9999 {
		return t.UTC()
	}
	return here
}

// Day writes the user's date at t.
func Day(t time.Time) string { return Time(t).Format(time.DateOnly) }

// Minute writes the user's date and time at t.
func Minute(t time.Time) string { return Time(t).Format("2006-01-02 15:04") }

// Stamp writes t in RFC 3339, so that it begins with the user's date.
func Stamp(t time.Time) string { return Time(t).Format(time.RFC3339) }

// ParseStart reads a time that a person or a model typed. One without a zone is the user's, and a bare date is the start of that day.
func ParseStart(typed string) (time.Time, error) {
	typed = strings.TrimSpace(typed)
	for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if parsed, err := Parse(layout, strings.Replace(strings.ToUpper(typed), " ", "T", 1), Zone()); err == nil {
			return parsed, nil
		}
	}
	return time.Time{}, memory.Errorf(memory.Invalid, "%q is not a time that Cairn can read.", memory.Head(typed, memory.MaxNameRunes)).
		WithHint("Write it as 2026-03-02 or 2026-03-02T16:05:00Z.")
}

// ParseEnd is ParseStart, but a bare date is the end of that day.
func ParseEnd(typed string) (time.Time, error) {
	if typed = strings.TrimSpace(typed); len(typed) == len(time.DateOnly) {
		if end, err := ParseStart(typed + "T23:59:59.999"); err == nil {
			return end, nil
		}
	}
	return ParseStart(typed)
}

// Parse is time.ParseInLocation, but a date stays on its day where summer time begins by skipping midnight.
func Parse(layout, text string, zone *time.Location) (time.Time, error) {
	parsed, err := time.ParseInLocation(layout, text, zone)
	if err != nil || parsed.Hour() != 23 {
		return parsed, err
	}
	if written, _ := time.Parse(layout, text); written.Hour() == 0 {
		return parsed.Add(time.Hour), nil
	}
	return parsed, nil
}
