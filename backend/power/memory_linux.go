package power

import "golang.org/x/sys/unix"

// Memory returns the bytes of memory that the computer has, or 0 where that cannot be told.
func Memory() int64 {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return 0
	}
	return int64(info.Totalram) * int64(info.Unit)
}
