//go:build unix

package home

import (
	"errors"
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"
)

func volumeOf(path string) string {
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil {
		return ""
	}
	return fmt.Sprint(stat.Dev)
}

func checkWritable(folder string) error { return unix.Access(folder, unix.W_OK) }

func freeBytes(folder string) (uint64, error) {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(folder, &stat); err != nil || stat.Blocks == 0 {
		return 0, errors.ErrUnsupported // some network and FUSE drives give no figures
	}
	return stat.Bavail * uint64(max(stat.Bsize, 0)), nil
}
