// Package local reads and writes times as the user's own days.
package local

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"cairn/backend/home"
)

// recheck keeps an export from looking at the disk for each of its rows.
const recheck = time.Millisecond

var followed struct {
	sync.Mutex
	dir     home.Dir
	checked time.Time
	zone    *time.Location
}

// Follow makes Zone keep up with the user, for a process that runs for days and may have been started without their
// environment. Package time reads the zone only once. An empty dir ends that.
func Follow(dir home.Dir) {
	followed.Lock()
	defer followed.Unlock()
	followed.dir, followed.checked, followed.zone = dir, time.Time{}, nil
}

// Zone returns the user's time zone.
func Zone() *time.Location {
	followed.Lock()
	defer followed.Unlock()
	if followed.dir == "" {
		return time.Local
	}
	// Round drops the monotonic clock, which stands still while a laptop sleeps through its flight.
	if now := time.Now().Round(0); now.Sub(followed.checked).Abs() >= recheck {
		followed.checked, followed.zone = now, load(followed.dir)
	}
	return followed.zone
}

func noteIn(dir home.Dir) string { return dir.Join("time-zone") }

// Share leaves this process's TZ in dir for those that follow it. Only a process that has the user's whole
// environment can tell that they have set none.
func Share(dir home.Dir, wholeEnvironment bool) {
	name := os.Getenv("TZ")
	noted, _ := os.ReadFile(noteIn(dir))
	switch {
	case name == string(noted):
	case name != "":
		_ = home.WriteFile(noteIn(dir), []byte(name), 0o600) // before the folder is made, the service that makes it does this
	case wholeEnvironment:
		_ = os.Remove(noteIn(dir))
	}
}

func load(dir home.Dir) *time.Location {
	noted, _ := os.ReadFile(noteIn(dir))
	name := strings.TrimPrefix(string(noted), ":")
	if name == "" {
		return systemZone()
	}
	if filepath.IsAbs(name) {
		return zoneFile(name)
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return systemZone()
	}
	return zone
}

func zoneFile(path string) *time.Location {
	data, _ := os.ReadFile(path)
	zone, err := time.LoadLocationFromTZData("Local", data)
	if err != nil {
		return time.Local
	}
	return zone
}
