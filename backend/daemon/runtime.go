package daemon

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// heapHeadroom is how much garbage may gather between collections, however large the indexes are.
	heapHeadroom = 32 << 20
	// busyHeadroom is for collections less than busyGap apart, as in an ingest: each one slows the recalls beside it.
	busyHeadroom = 64 << 20
	busyGap      = time.Second
	minGCPercent = 10
	// minProcs leaves a recall a scheduler slot of its own while an ingest decodes, stores and collects.
	minProcs = 4
)

// tuneRuntime fits Go's defaults to a process whose heap is mostly indexes that never become garbage.
// Left alone, the collector would let it grow to twice their size.
var tuneRuntime = sync.OnceFunc(func() {
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), minProcs))
	paceCollector(time.Time{})
})

// paceCollector runs again after each collection.
func paceCollector(last time.Time) {
	headroom := uint64(heapHeadroom)
	if time.Since(last) < busyGap {
		headroom = busyHeadroom
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(minGCPercent, min(100, 100*headroom/(live[0].Value.Uint64()+1)))))
	runtime.AddCleanup(new([32]byte), paceCollector, time.Now())
}
