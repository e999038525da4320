package daemon

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// heapHeadroom is how much garbage may gather between collections, however large the indexes are.
	heapHeadroom = 32 << 20
	minGCPercent = 10
	// minProcs leaves a recall a scheduler slot of its own while an ingest decodes, stores and collects.
	minProcs = 4
)

// tuneRuntime fits Go's defaults to a process whose heap is mostly indexes that never become garbage.
// Left alone, the collector would let it grow to twice their size.
var tuneRuntime = sync.OnceFunc(func() {
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), minProcs))
	paceCollector()
})

// paceCollector runs again after each collection.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(minGCPercent, min(100, 100*heapHeadroom/(live[0].Value.Uint64()+1)))))
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollector() }, struct{}{})
}
