package home

import (
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/dustin/go-humanize"
)

// syncedFolder matches the folders that well-known programs copy to other machines.
var syncedFolder = regexp.MustCompile(
	`(?i)/(Dropbox|OneDrive|Google ?Drive|iCloud ?Drive|Mobile Documents|CloudStorage|Nextcloud|ownCloud|Syncthing|Sync|Seafile|MEGA|pCloudDrive)( [^/]*)?/`)

// LeavesDisk reports whether what is put in folder would outlast the disk that holds dir: it is on
// another volume, or a well-known program syncs it.
func LeavesDisk(dir, folder string) bool {
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	here, there := volumeOf(dir), volumeOf(folder)
	return here != there && here != "" && there != "" || syncedFolder.MatchString(filepath.ToSlash(folder)+"/")
}

// CheckRoom fails if writing so many bytes to folder would leave its disk all but full.
func CheckRoom(folder string, bytes int64) error {
	const spare = 1 << 20
	if free, err := freeBytes(folder); err == nil && free < uint64(max(bytes, 0))+spare {
		return fmt.Errorf("it needs %s, and the disk has %s free", humanize.Bytes(uint64(max(bytes, 0))+spare), humanize.Bytes(free))
	}
	return nil
}
