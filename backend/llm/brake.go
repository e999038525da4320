package llm

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/hybridgroup/yzma/pkg/llama"
	"github.com/hybridgroup/yzma/pkg/loader"
	"github.com/jupiterrider/ffi"
)

// statusAborted is llama.cpp's answer when the abort callback stopped it.
const statusAborted = 2

var errInterrupted = errors.New("interrupted")

// A brake pauses or stops a llama.cpp context in the middle of a batch.
type brake struct {
	// interrupt is asked between the steps of the batch in hand. It may block.
	interrupt func() bool
}

// brakes lets the abort callback find its brake by address. There is one callback, since none can be freed.
var brakes sync.Map

var abortCallback = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(address uintptr) uintptr {
		if b, ok := brakes.Load(address); ok && b.(*brake).interrupt() {
			return 1
		}
		return 0
	})
})

// newBrake fits a brake to the context that params will make.
func newBrake(params *llama.ContextParams) *brake {
	b := &brake{interrupt: func() bool { return false }}
	brakes.Store(b.address(), b)
	params.AbortCallback, params.AbortCallbackData = abortCallback(), b.address()
	return b
}

// setAbortCallback is bound here because yzma's wrapper makes a callback on each call, and a process has only 2,000.
var setAbortCallback ffi.Fun

func bindBrake(dir string) error {
	lib, err := loader.LoadLibrary(dir, "llama")
	if err == nil {
		setAbortCallback, err = lib.Prep("llama_set_abort_callback", &ffi.TypeVoid, &ffi.TypePointer, &ffi.TypePointer, &ffi.TypePointer)
	}
	return err
}

// engage turns the brake of its context on or off. It costs a call into Go for each step of a batch.
func (b *brake) engage(on bool, context llama.Context) {
	callback, address := uintptr(0), b.address()
	if on {
		callback = abortCallback()
	}
	setAbortCallback.Call(nil, unsafe.Pointer(&context), unsafe.Pointer(&callback), unsafe.Pointer(&address))
}

func (b *brake) address() uintptr { return uintptr(unsafe.Pointer(b)) }

func (b *brake) close() { brakes.Delete(b.address()) }

// outcome joins the two ways in which Encode and Decode report failure.
func outcome(status int32, err error) error {
	switch {
	case err != nil || status == 0:
		return err
	case status == statusAborted:
		return errInterrupted
	}
	return fmt.Errorf("llama.cpp returned status %d", status)
}

// runningQueries counts the EmbedQuery and Score calls in this process.
var runningQueries atomic.Int32

// letQueriesPass polls, so that a query pays for no more than the counter.
func letQueriesPass(ctx context.Context) {
	for runningQueries.Load() > 0 && ctx.Err() == nil {
		time.Sleep(time.Millisecond)
	}
}
