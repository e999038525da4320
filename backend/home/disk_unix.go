//go:build unix

package home

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

var fullErrors = []error{syscall.ENOSPC, syscall.EDQUOT}

func volumeOf(path string) string {
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil {
		return ""
	}
	device := uint64(stat.Dev) //nolint:unconvert // it is narrower on macOS
	return diskUnder(fmt.Sprintf("/sys/dev/block/%d:%d", unix.Major(device), unix.Minor(device)))
}

// diskUnder follows a device of Linux's /sys down through encryption, logical volumes and partitions.
// Where there is no such device, its name is all that tells it from others.
func diskUnder(device string) string {
	device = resolved(device)
	if below, _ := os.ReadDir(filepath.Join(device, "slaves")); len(below) > 0 {
		return diskUnder(filepath.Join(device, "slaves", below[0].Name()))
	}
	if _, err := os.Stat(filepath.Join(device, "partition")); err == nil {
		return filepath.Dir(device)
	}
	return device
}

func checkWritable(folder string) error { return unix.Access(folder, unix.W_OK) }

func freeBytes(folder string) (uint64, error) {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(folder, &stat); err != nil || stat.Blocks == 0 {
		return 0, errors.ErrUnsupported // some network and FUSE drives give no figures
	}
	return stat.Bavail * uint64(max(stat.Bsize, 0)), nil
}
