package home

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

func volumeOf(path string) string { return strings.ToLower(filepath.VolumeName(path)) }

func freeBytes(folder string) (free uint64, err error) {
	name, err := windows.UTF16PtrFromString(folder)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	}
	return free, err
}
