package power

import "golang.org/x/sys/unix"

// Memory returns the bytes of memory that the computer has, or 0 where that cannot be told.
func Memory() int64 {
	bytes, _ := unix.SysctlUint64("hw.memsize")
	return int64(bytes)
}
