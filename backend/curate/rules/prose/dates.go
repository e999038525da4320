package prose

import (
	"strconv"
	"strings"
	"time"
)

// A Date is the words From up to To, read as the time from Start up to End.
type Date struct {
	From, To   int
	Start, End time.Time
	// Unit is "day", "week", "month" or "year".
	Unit string
	// Relative dates mean something else on another day.
	Relative bool
}

// ISO spells the date to its own precision, in a way that reads the same in any language.
func (d Date) ISO() string {
	switch d.Unit {
	case "year":
		return d.Start.Format("2006")
	case "month":
		return d.Start.Format("2006-01")
	}
	return d.Start.Format(time.DateOnly)
}

// Dates returns the dates among words that were said at a time. A bare weekday or month is the one
// before that time if past is set, else the one after. With a zero time only full dates are found.
func Dates(words []Word, said time.Time, past bool) []Date {
	today := time.Date(said.Year(), said.Month(), said.Day(), 0, 0, 0, 0, said.Location())
	var dates []Date
	for i := 0; i < len(words); i++ {
		if recurrences.Starts(words, i-1) {
			continue
		}
		date := numericDate(words, i, today)
		if date.Unit == "" {
			date = calendarDate(words, i, today, past)
		}
		if date.Unit == "" {
			date = relativeDate(words, i, today, past)
		}
		if date.Unit != "" && (!date.Relative || !said.IsZero()) && date.Start.Year() > 999 && date.Start.Year() < 9999 {
			dates = append(dates, date)
			i = date.To - 1
		}
	}
	return dates
}

// Month returns the month that a word names, or 0.
func Month(w Word) time.Month {
	label, _ := months.Label(w.Key)
	if label == "" {
		return 0
	}
	n, _ := strconv.Atoi(label)
	return time.Month(n)
}

// IsWeekday reports whether a key names a day of the week.
func IsWeekday(key string) bool {
	return weekdays.Has(strings.TrimSuffix(key, "s")) || weekdays.Has(key)
}

func newDate(from, to int, start time.Time, unit string, relative bool) Date {
	switch unit {
	case "week":
		start = start.AddDate(0, 0, -(int(start.Weekday())+6)%7)
	case "month":
		start = start.AddDate(0, 0, 1-start.Day())
	case "year":
		start = start.AddDate(0, 0, 1-start.YearDay())
	}
	return Date{from, to, start, shift(start, unit, 1), unit, relative}
}

func shift(t time.Time, unit string, n int) time.Time {
	switch unit {
	case "week":
		return t.AddDate(0, 0, 7*n)
	case "month":
		return t.AddDate(0, 0, 1-t.Day()).AddDate(0, n, 0)
	case "year":
		return t.AddDate(0, 0, 1-t.YearDay()).AddDate(n, 0, 0)
	}
	return t.AddDate(0, 0, n)
}

func numberAt(words []Word, i, low, high int) int {
	if i < 0 || i >= len(words) || !IsNumber(words[i]) {
		return 0
	}
	if n, err := strconv.Atoi(Stem(words[i].Key)); err == nil && n >= low && n <= high {
		return n
	}
	return 0
}

// numericDate reads 2022-06-09, 2022-06 and in 2022.
func numericDate(words []Word, i int, today time.Time) Date {
	if words[i].Is(Numeric) {
		for _, form := range [...][2]string{{time.DateOnly, "day"}, {"2006-01", "month"}} {
			if len(words[i].Key) == len(form[0]) {
				if t, err := time.ParseInLocation(form[0], words[i].Key, today.Location()); err == nil {
					return newDate(i, i+1, t, form[1], false)
				}
			}
		}
		if year := numberAt(words, i, 1900, 2100); year > 0 && datePrepositions.Starts(words, i-1) {
			return newDate(i, i+1, time.Date(year, 1, 1, 0, 0, 0, 0, today.Location()), "year", false)
		}
	}
	return Date{}
}

// calendarDate reads 9 June, June 9th 2022 and in June.
func calendarDate(words []Word, i int, today time.Time, past bool) Date {
	at, day := i, 0
	if words[i].Is(Numeric) {
		day = numberAt(words, i, 1, 31)
		at = dateGlue.Skip(words, i+1)
	}
	if at >= len(words) || Month(words[at]) == 0 || at > i && day == 0 {
		return Date{}
	}
	month, end := Month(words[at]), at+1
	if day == 0 && end < len(words) && words[end].Is(Numeric) {
		if day = numberAt(words, end, 1, 31); day > 0 {
			end++
		}
	}
	yearAt := end
	if key := KeyAt(words, end); key == "," || key == "de" {
		yearAt++
	}
	unit := "day"
	if day == 0 {
		unit = "month"
	}
	if year := numberAt(words, yearAt, 1900, 2100); year > 0 {
		return newDate(i, yearAt+1, time.Date(year, month, max(day, 1), 0, 0, 0, 0, today.Location()), unit, false)
	}
	if day == 0 && !datePrepositions.Starts(words, i-1) {
		return Date{}
	}
	date := newDate(i, end, time.Date(today.Year(), month, max(day, 1), 0, 0, 0, 0, today.Location()), unit, true)
	if direction := directions.At(words, i-1); direction.Found() && direction.Label != "near" {
		past = direction.Label == "back"
	}
	if past = past || KeyAt(words, i-1) == "since"; past && date.Start.After(today) {
		return newDate(i, end, date.Start.AddDate(-1, 0, 0), unit, true)
	} else if !past && !date.End.After(today) {
		return newDate(i, end, date.Start.AddDate(1, 0, 0), unit, true)
	}
	return date
}

// relativeDate reads yesterday, last week, three days ago, in two weeks and next Friday.
func relativeDate(words []Word, i int, today time.Time, past bool) Date {
	if match := namedTimes.At(words, i); match.Found() {
		offset, unit, _ := strings.Cut(match.Label, " ")
		n, _ := strconv.Atoi(offset)
		return newDate(i, match.To, shift(today, unit, n), unit, true)
	}
	if date := countedDate(words, i, today, past); date.Unit != "" {
		return date
	}
	direction := directions.At(words, i)
	weekday := weekdays.At(words, direction.To)
	if !weekday.Found() || KeyAt(words, weekday.To) == "of" {
		return Date{}
	}
	ahead := (int(weekday.Label[0]-'0') - int(today.Weekday()) + 7) % 7
	if direction.Label == "back" || direction.Label != "ahead" && (past || KeyAt(words, i-1) == "since") {
		ahead -= 7
	} else if ahead == 0 && direction.Label == "ahead" {
		ahead = 7
	}
	return newDate(i, weekday.To, today.AddDate(0, 0, ahead), "day", true)
}

func countedDate(words []Word, i int, today time.Time, past bool) Date {
	lead := countLeads.At(words, i)
	n := numberAt(words, lead.To, 1, 99)
	if key := KeyAt(words, lead.To); key == "a" || key == "einer" || key == "einem" || key == "un" || key == "une" || key == "una" {
		n = 1
	}
	if n == 0 {
		return Date{}
	}
	unit := units.At(words, lead.To+1)
	tail := KeyAt(words, unit.To)
	switch {
	case !unit.Found():
	case !lead.Found() && (tail == "ago" || tail == "前"):
		return newDate(i, unit.To+1, shift(today, unit.Label, -n), unit.Label, true)
	case lead.Label == "back":
		return newDate(i, unit.To, shift(today, unit.Label, -n), unit.Label, true)
	case lead.Label == "ahead" && !past:
		return newDate(i, unit.To, shift(today, unit.Label, n), unit.Label, true)
	}
	return Date{}
}
