// Package scrub overwrites the memory that this process has freed, where keys and text would otherwise linger.
package scrub

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"unsafe"
)

const (
	batchBytes = 16 << 10
	// The allocator puts a header before an object with pointers that is larger than this.
	headerAbove = 512
	wordSize    = int(unsafe.Sizeof(uintptr(0)))
)

// FreedMemory gives whole free pages back to the system, and zeroes the gaps in the others. It does
// what it can: Go has no way to clear a register, a thread's stack or an object that is still in use.
func FreedMemory() {
	// The second collection takes what pools and clean-ups kept through the first.
	runtime.GC()
	debug.FreeOSMemory()
	var held []unsafe.Pointer
	for _, size := range sizeClasses() {
		held = fillGaps(held, size, func() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(make([]byte, size))) })
		words := size / wordSize
		if size > headerAbove {
			words--
		}
		held = fillGaps(held, size, func() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(make([]*byte, words))) })
	}
	runtime.KeepAlive(held)
	debug.FreeOSMemory()
	trimC()
}

// fillGaps allocates until that takes fresh pages. The allocator zeroes each gap as it hands it out.
func fillGaps(held []unsafe.Pointer, size int, allocate func() unsafe.Pointer) []unsafe.Pointer {
	var stats runtime.MemStats
	for grown := 0; grown < 2; {
		batch := batchBytes/size + 1
		if cap(held)-len(held) < batch {
			held = append(make([]unsafe.Pointer, 0, 2*cap(held)+batchBytes), held...)
		}
		runtime.ReadMemStats(&stats) // it also frees the pages that other processors have reserved
		before := stats.HeapInuse
		for range batch {
			held = append(held, allocate())
		}
		if runtime.ReadMemStats(&stats); stats.HeapInuse > before {
			grown++
		}
	}
	return held
}

func sizeClasses() (sizes []int) {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs-by-size:bytes"}}
	metrics.Read(sample)
	for _, above := range sample[0].Value.Float64Histogram().Buckets[1:] {
		if !math.IsInf(above, 0) {
			sizes = append(sizes, int(above)-1)
		}
	}
	return sizes
}
