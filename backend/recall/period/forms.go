package period

import (
	"cmp"
	"strings"
	"time"
)

func date(year int, month time.Month, day int, today time.Time) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, today.Location())
}

func after(t time.Time, n int, unit string) time.Time {
	switch unit {
	case "year":
		return t.AddDate(n, 0, 0)
	case "month":
		return t.AddDate(0, n, 0)
	case "week":
		return t.AddDate(0, 0, 7*n)
	default:
		return t.AddDate(0, 0, n)
	}
}

func one(unit string, from time.Time) Period { return Period{From: from, To: after(from, 1, unit)} }

// startOf returns the first day of the year, month or week that holds a day. Weeks start on Monday.
func startOf(unit string, day time.Time) time.Time {
	switch unit {
	case "year":
		return date(day.Year(), time.January, 1, day)
	case "month":
		return date(day.Year(), day.Month(), 1, day)
	case "week":
		return day.AddDate(0, 0, -(int(day.Weekday())+6)%7)
	default:
		return day
	}
}

// calendar reads a year, month or day. One without a year is the latest that has begun.
func calendar(p parts, today time.Time) Period {
	year := cmp.Or(p.number("year"), today.Year())
	if p["month"] == "" {
		return one("year", date(year, time.January, 1, today))
	}
	unit, day := "month", 1
	if p["day"] != "" {
		unit, day = "day", p.number("day")
	}
	from := date(year, p.month(), day, today)
	if from.Month() != p.month() {
		return Period{}
	}
	open := p["year"] == "" && p["which"] == "" && p["lead"] != "this"
	if p["which"] == "last" || open && (from.After(today) || p["lead"] == "last" && from.Month() == today.Month()) {
		from = from.AddDate(-1, 0, 0)
	}
	found := one(unit, from)
	found.Yearly = open && p["lead"] != "last"
	return found
}

// ofSeason goes by the northern hemisphere.
func ofSeason(p parts, today time.Time) Period {
	const months = 3
	first := map[string]time.Month{
		"spring": time.March, "summer": time.June, "autumn": time.September,
		"fall": time.September, "winter": time.December,
	}[p["season"]]
	from := date(cmp.Or(p.number("year"), today.Year()), first, 1, today)
	for p["lead"] == "last" && from.AddDate(0, months, 0).After(today) ||
		p["lead"] == "this" && first == time.December && today.Month() < time.June && from.After(today) {
		from = from.AddDate(-1, 0, 0)
	}
	return Period{From: from, To: from.AddDate(0, months, 0)}
}

// ago gives half a unit either way, since nobody means "two months ago" to the day.
func ago(p parts, today time.Time) Period {
	middle := after(today, -p.count(), p["unit"])
	margin := map[string]int{"day": 0, "week": 3, "month": 15, "year": 182}[p["unit"]]
	if strings.HasSuffix(p["count"], "few") {
		margin = 3*margin + 1
	}
	return Period{From: middle.AddDate(0, 0, -margin), To: middle.AddDate(0, 0, margin+1)}
}

func upToNow(p parts, today time.Time) Period {
	return Period{From: after(today, -p.count(), p["unit"]), To: today.AddDate(0, 0, 1)}
}

func lastOrThis(p parts, today time.Time) Period {
	unit := cmp.Or(p["unit"], "week")
	from := startOf(unit, today)
	if p["lead"] == "last" {
		from = after(from, -1, unit)
	}
	found := one(unit, from)
	if p["weekend"] != "" {
		found.From = found.To.AddDate(0, 0, -2)
	}
	return found
}

func lastWeekday(p parts, today time.Time) Period {
	day := today.AddDate(0, 0, -1)
	for !strings.EqualFold(day.Weekday().String(), p["weekday"]) {
		day = day.AddDate(0, 0, -1)
	}
	return one("day", day)
}

func nearDay(p parts, today time.Time) Period {
	if p["lead"] == "yesterday" || p["lead"] == "last night" {
		return one("day", today.AddDate(0, 0, -1))
	}
	return one("day", today)
}
