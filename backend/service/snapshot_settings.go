package service

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"cairn/backend/memory"
)

// SnapshotFolderKey is the setting that names the second folder for snapshots.
const SnapshotFolderKey = "snapshot-folder"

var (
	snapshotEverySetting  = &setting{"snapshot-every", "1d", "How often a snapshot is taken if anything has changed, as in 30m, 6h or 1d; or off", parseSnapshotEvery}
	snapshotKeepSetting   = &setting{"snapshot-keep", "7", "How many of the newest scheduled snapshots are kept", numberFrom("number of snapshots", 1, 1000)}
	snapshotWeeksSetting  = &setting{"snapshot-weeks", "4", "For how many earlier weeks one more is kept", numberFrom("number of weeks", 0, 1000)}
	snapshotFolderSetting = &setting{SnapshotFolderKey, "", "A second folder that gets a copy of each snapshot, best on another disk; or off", nil}

	snapshotSettings = []*setting{snapshotEverySetting, snapshotKeepSetting, snapshotWeeksSetting, snapshotFolderSetting}
)

var (
	intervalPattern = regexp.MustCompile(`^(\d{1,4}) ?([mhdw])(?:in|inute|our|ay|eek)?s?$`)
	intervalUnits   = map[string]time.Duration{"m": time.Minute, "h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour}
	intervalWords   = map[string]string{"hourly": "1h", "daily": "1d", "weekly": "1w", "never": switchedOff, switchedOff: switchedOff}
)

// intervalOf returns 0 for what is not an interval, such as "off".
func intervalOf(text string) time.Duration {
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
	if intervalOf(text) < snapshotTick {
		return "", memory.Errorf(memory.Invalid, "%q is not a time between snapshots.", memory.Head(typed, memory.MaxNameRunes)).
			WithHint("Write it as 30m, 6h, 1d or 1w, at least %dm; or off.", int(snapshotTick.Minutes()))
	}
	return intervalPattern.ReplaceAllString(text, "$1$2"), nil
}

// parseSnapshotFolder also makes the vault's own folder inside the chosen one.
func parseSnapshotFolder(e *edit, typed string) (string, error) {
	if typed == "" || strings.EqualFold(typed, switchedOff) {
		return "", nil
	}
	chosen := filepath.Clean(typed)
	if info, err := os.Stat(chosen); err != nil || !info.IsDir() || !filepath.IsAbs(chosen) {
		return "", memory.Errorf(memory.Invalid, "There is no folder at %q.", memory.Head(typed, memory.MaxLabelBytes)).
			WithHint("Give the full path of a folder that exists, and connect its disk first.")
	}
	if inside, err := filepath.Rel(string(e.service.opts.Home), chosen); err == nil && filepath.IsLocal(inside) {
		return "", memory.Errorf(memory.Invalid, "That folder is part of Cairn's own.").WithHint("Choose one that would outlast it, best on another disk.")
	}
	folder := e.service.vault.SecondFolder(chosen)
	err := os.Mkdir(folder, 0o700)
	if err == nil || errors.Is(err, fs.ErrExist) {
		var probe *os.File
		if probe, err = os.CreateTemp(folder, ".probe-*"); err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
	}
	if err != nil {
		return "", memory.Errorf(memory.Unavailable, "Cairn cannot write to that folder: %w.", err).WithHint("Choose one that you can write to.")
	}
	return chosen, nil
}
