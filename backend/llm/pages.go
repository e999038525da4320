package llm

import (
	"os"
	"unsafe"
)

// wholePages returns the part of region that shares no page with its neighbours.
func wholePages(region []byte) []byte {
	page := os.Getpagesize()
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(region))) % uintptr(page))
	region = region[min(skip, len(region)):]
	return region[:len(region)/page*page]
}
