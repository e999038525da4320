package local

import (
	"os"
	"testing"
	"time"
	_ "time/tzdata"

	"cairn/backend/home"
	"cairn/backend/memory"
)

// livingIn is a command with that TZ, and then a service that has none.
func livingIn(t *testing.T, dir home.Dir, zone string) {
	t.Setenv("TZ", zone)
	Share(dir, true)
	t.Setenv("TZ", "")
	Share(dir, false)
	Follow(dir)
	t.Cleanup(func() { Follow("") })
}

func TestAServiceFollowsTheUsersZone(t *testing.T) {
	dir, evening := home.Dir(t.TempDir()), time.Date(2026, 9, 9, 2, 30, 0, 0, time.UTC)
	for zone, want := range map[string]string{"America/Los_Angeles": "2026-09-08 19:30", ":Asia/Tokyo": "2026-09-09 11:30"} {
		if livingIn(t, dir, zone); Minute(evening) != want {
			t.Errorf("in %s it is %s, want %s", zone, Minute(evening), want)
		}
	}
	Share(dir, true)
	if _, err := os.Stat(noteIn(dir)); err == nil {
		t.Error("a TZ that the user has unset is still in force")
	}
}

func TestTypedTimesAreTheUsers(t *testing.T) {
	livingIn(t, home.Dir(t.TempDir()), "America/Santiago")
	for typed, want := range map[string][2]string{
		"2026-03-02T16:05:00Z":      {"2026-03-02T13:05:00-03:00", "2026-03-02T13:05:00-03:00"},
		"2026-03-02t18:05:00+02:00": {"2026-03-02T13:05:00-03:00", "2026-03-02T13:05:00-03:00"},
		"2026-03-02 16:05":          {"2026-03-02T16:05:00-03:00", "2026-03-02T16:05:00-03:00"},
		" 2026-03-02 ":              {"2026-03-02T00:00:00-03:00", "2026-03-02T23:59:59-03:00"},
		// This day had no midnight.
		"2024-09-08": {"2024-09-08T01:00:00-03:00", "2024-09-08T23:59:59-03:00"},
	} {
		start, _ := ParseStart(typed)
		end, _ := ParseEnd(typed)
		if got := [2]string{Stamp(start), Stamp(end)}; got != want {
			t.Errorf("%q gave %v, want %v", typed, got, want)
		}
	}
	if _, err := ParseEnd("01/02/2026"); memory.CodeOf(err) != memory.Invalid {
		t.Errorf("an ambiguous date gave %v", err)
	}
}

func TestTheLastDayIsWrittenWithFourDigitsEverywhere(t *testing.T) {
	livingIn(t, home.Dir(t.TempDir()), "Asia/Tokyo")
	if got := Stamp(memory.StoredTime(time.Date(10000, 1, 1, 5, 0, 0, 0, time.UTC))); got != "9999-12-31T23:59:59Z" {
		t.Error(got)
	}
}
