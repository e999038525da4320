package llm

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// discardPages tells the system that the content of pages is not needed. Failure costs only memory.
func discardPages(pages []byte) {
	start, size := uintptr(unsafe.Pointer(unsafe.SliceData(pages))), uintptr(len(pages))
	_, _ = windows.VirtualAlloc(start, size, windows.MEM_RESET, windows.PAGE_READWRITE)
	// Unlocking pages that were never locked takes them out of the working set.
	_ = windows.VirtualUnlock(start, size)
}
