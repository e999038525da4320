package loose

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/araddon/dateparse"
	"golang.org/x/text/width"

	"cairn/backend/local"
)

// An Order says how to read a date such as 01/02/2024. The empty Order is unknown.
type Order string

// The orders.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
)

// A Date is what could be made of a written time.
type Date struct {
	// Time is zero if the text is no time, or is ambiguous.
	Time time.Time
	// Shows is the only order in which a numeric date makes sense.
	Shows Order

	dayFirst, monthFirst time.Time
}

// Ambiguous reports whether the date needs an Order.
func (d Date) Ambiguous() bool { return !d.dayFirst.IsZero() }

// In returns the time, reading an ambiguous date in the given order.
func (d Date) In(order Order) time.Time {
	switch {
	case d.Ambiguous() && order == DayFirst:
		return d.dayFirst
	case d.Ambiguous() && order == MonthFirst:
		return d.monthFirst
	}
	return d.Time
}

// Time reads a time that a program wrote, which is in UTC unless it says otherwise. It is zero if there is none.
func Time(text string) time.Time { return ParseIn(text, time.UTC).Time }

var numericDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{1,2})([/.-]) ?(\d{1,2})[/.-] ?(\d{4}|\d{2})(?:[ ,T]+(.*))?$`)
})

// Parse reads a time in any common spelling. One without a zone is the user's.
func Parse(text string) Date { return ParseIn(text, local.Zone()) }

// ParseIn is Parse with another zone for a time that has none.
func ParseIn(text string, zone *time.Location) Date {
	if text == "" || len(text) > 80 {
		return Date{}
	}
	if t, err := local.Parse(isoLayout(text), text, zone); err == nil {
		return Date{Time: plausible(t)}
	}
	text = strings.TrimSpace(width.Fold.String(text))
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return Date{Time: fromNumber(number, zone)}
	}
	text = strings.Join(strings.Fields(text), " ")
	parts := numericDate().FindStringSubmatch(text)
	if parts == nil {
		return Date{Time: spelled(text, zone)}
	}
	first, separator, second, year, clock := parts[1], parts[2], parts[3], parts[4], parts[5]
	if len(year) == 2 {
		short, _ := time.Parse("06", year)
		year = short.Format("2006")
	}
	dayFirst := spelled(fmt.Sprintf("%s-%02s-%02s %s", year, second, first, clock), zone)
	monthFirst := spelled(fmt.Sprintf("%s-%02s-%02s %s", year, first, second, clock), zone)
	switch {
	case dayFirst.Equal(monthFirst):
		return Date{Time: dayFirst}
	case monthFirst.IsZero():
		return Date{Time: dayFirst, Shows: DayFirst}
	case dayFirst.IsZero():
		return Date{Time: monthFirst, Shows: MonthFirst}
	case separator == ".": // no country writes the month first with dots
		return Date{Time: dayFirst}
	}
	return Date{dayFirst: dayFirst, monthFirst: monthFirst}
}

// isoLayout picks the one layout worth trying before the slow ways.
func isoLayout(text string) string {
	switch {
	case len(text) <= len(time.DateOnly):
		return time.DateOnly
	case text[len(time.DateOnly)] == ' ':
		return time.DateTime
	case strings.ContainsAny(text[len(time.DateOnly):], "Z+-"):
		return time.RFC3339Nano
	}
	return "2006-01-02T15:04:05"
}

// fromNumber tells the unit by the size: the ranges of plausible dates do not overlap.
func fromNumber(n float64, zone *time.Location) time.Time {
	switch {
	case n > 20_000 && n < 80_000: // a spreadsheet's count of days
		clock := time.Date(1899, 12, 30, 0, 0, int(math.Round(n*86400)), 0, time.UTC)
		return ParseIn(clock.Format(time.DateTime), zone).Time
	case n > 1900_00_00 && n < 2200_00_00:
		t, _ := local.Parse("20060102", strconv.Itoa(int(n)), zone)
		return t.UTC()
	case n > 1990_00_00_000000 && n < 2200_00_00_000000:
		t, _ := local.Parse("20060102150405", strconv.FormatInt(int64(n), 10), zone)
		return t.UTC()
	}
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if seconds := n / perSecond; seconds >= 1e8 && seconds < 1e10 {
			return plausible(time.UnixMicro(int64(math.Round(seconds * 1e6))))
		}
	}
	return time.Time{}
}

func spelled(text string, zone *time.Location) (t time.Time) {
	// dateparse indexes past the end of some malformed dates.
	defer func() {
		if recover() != nil {
			t = time.Time{}
		}
	}()
	text, named := cutZone(strings.TrimSpace(text))
	zone = cmp.Or(named, zone)
	text = strings.Replace(text, " at ", " ", 1)
	for _, layout := range []string{
		"2006-01-02 3:04 PM", "2006-01-02 3:04:05 PM", "Monday, Jan 2, 2006, 3:04 PM", "Monday, January 2, 2006",
		"2 January 2006 15:04", "2 January 2006 15:04:05", "2-Jan-2006", "2-Jan-06",
		"20060102T150405Z0700", "20060102T150405", "2006-01-02T15:04Z07:00",
	} {
		if t, err := local.Parse(layout, strings.ToUpper(text), zone); err == nil {
			return plausible(t)
		}
	}
	t, err := dateparse.ParseIn(text, zone)
	if err != nil {
		return time.Time{}
	}
	return plausible(t)
}

var namedOffset = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(` \(?(?:UTC|GMT)(?:([+-])(\d{1,2}):?(\d\d)?)?\)?(?: \(.*\))?$`)
})

// cutZone removes a last word such as "(UTC-7)" or "CET", which package time would read as UTC.
func cutZone(text string) (string, *time.Location) {
	if parts := namedOffset().FindStringSubmatch(text); parts != nil && !strings.Contains(text, " +") && !strings.Contains(text, " -") {
		hours, _ := strconv.Atoi(parts[1] + parts[2])
		minutes, _ := strconv.Atoi(parts[1] + parts[3])
		return strings.TrimSuffix(text, parts[0]), time.FixedZone("", hours*3600+minutes*60)
	}
	for _, zone := range []struct {
		name  string
		hours int
	}{
		{" PST", -8},
		{" PDT", -7},
		{" MST", -7},
		{" MDT", -6},
		{" CDT", -5},
		{" EST", -5},
		{" EDT", -4},
		{" BST", 1},
		{" CET", 1},
		{" CEST", 2},
		{" JST", 9},
	} {
		if rest, found := strings.CutSuffix(text, zone.name); found {
			return rest, time.FixedZone("", zone.hours*3600)
		}
	}
	return text, nil
}

// plausible drops placeholders: year 1, the epoch itself, year 9999.
func plausible(t time.Time) time.Time {
	if t.Year() < 1900 || t.Year() > 2200 || t.Unix() == 0 || t.Equal(time.Date(1970, 1, 1, 0, 0, 0, 0, t.Location())) {
		return time.Time{}
	}
	return t.UTC()
}
