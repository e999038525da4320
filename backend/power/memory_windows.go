package power

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// Memory returns the bytes of memory that the computer has, or 0 where that cannot be told.
func Memory() int64 {
	// MEMORYSTATUSEX, which must be told its own size.
	var status struct {
		size, _ uint32
		total   uint64
		_       [6]uint64
	}
	status.size = uint32(unsafe.Sizeof(status))
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx").Call(uintptr(unsafe.Pointer(&status)))
	return int64(status.total)
}
