package settings

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"cairn/backend/memory"
)

// SnapshotTick is how often the schedule looks at the wall clock, which unlike a timer runs on while a laptop sleeps.
const SnapshotTick = 5 * time.Minute

// SnapshotFolderKey is the setting that names the second folder for snapshots.
const SnapshotFolderKey = "snapshot-folder"

// The settings of snapshots.
var (
	SnapshotEvery = &Setting{
		"snapshot-every", "1d", "How often a snapshot is taken if anything has changed, as in 30m, 6h or 1d; or off", parseSnapshotEvery,
	}
	SnapshotKeep = &Setting{
		"snapshot-keep", "7", "How many of the newest scheduled snapshots are kept", numberFrom("number of snapshots", 1, 1000),
	}
	SnapshotWeeks  = &Setting{"snapshot-weeks", "4", "For how many earlier weeks one more is kept", numberFrom("number of weeks", 0, 1000)}
	SnapshotFolder = &Setting{SnapshotFolderKey, "", "A second folder that gets a copy of each snapshot, best on another disk; or off", nil}

	ofSnapshots = []*Setting{SnapshotEvery, SnapshotKeep, SnapshotWeeks, SnapshotFolder}
)

var (
	intervalPattern = regexp.MustCompile(`^(\d{1,4}) ?([mhdw])(?:in|inute|our|ay|eek)?s?$`)
	intervalUnits   = map[string]time.Duration{"m": time.Minute, "h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour}
	intervalWords   = map[string]string{"hourly": "1h", "daily": "1d", "weekly": "1w", "never": Off, Off: Off}
)

// IntervalOf returns 0 for what is not an interval, such as "off".
func IntervalOf(text string) time.Duration {
	parts := intervalPattern.FindStringSubmatch(text)
	if parts == nil {
		return 0
	}
	number, _ := strconv.Atoi(parts[1])
	return time.Duration(number) * intervalUnits[parts[2]]
}

func parseSnapshotEvery(typed string) (string, error) {
	text := strings.ToLower(typed)
	if word, ok := intervalWords[text]; ok {
		return word, nil
	}
	if IntervalOf(text) < SnapshotTick {
		return "", memory.Errorf(memory.Invalid, "%q is not a time between snapshots.", memory.Head(typed, memory.MaxNameRunes)).
			WithHint("Write it as 30m, 6h, 1d or 1w, at least %dm; or off.", int(SnapshotTick.Minutes()))
	}
	return intervalPattern.ReplaceAllString(text, "$1$2"), nil
}
