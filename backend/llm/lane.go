package llm

import (
	"context"
	"errors"

	"github.com/hybridgroup/yzma/pkg/llama"
)

// flashFrom is the length at which ggml's flash attention changes kernel. Below it flash attention
// takes up to 2.7 times as long as the plain kind; above, as little as 0.6 times.
const flashFrom = 64

// A lane is a set of threads with their contexts, used by one caller at a time.
type lane struct {
	busy        chan struct{} // a mutex that can be waited for with a context
	pool        threadPool
	short, long *encoder
}

type threadPool struct {
	handle  llama.Threadpool
	threads int32
}

func newThreadPool(threads int) (threadPool, error) {
	params := llama.ThreadpoolParamsDefault(int32(threads))
	params.Poll = 0 // sleep as soon as a text is done; ggml's default is to spin
	library.Lock()  // yzma binds the pool's functions on first use, unguarded
	defer library.Unlock()
	handle, err := llama.ThreadpoolNew(&params)
	return threadPool{handle: handle, threads: int32(threads)}, err
}

func newLane(model llama.Model, t tokeniser, threads int) (*lane, error) {
	pool, err := newThreadPool(threads)
	if err != nil {
		return nil, err
	}
	l := &lane{busy: make(chan struct{}, 1), pool: pool}
	l.short, err = newEncoder(model, pool, t.within(min(t.maxTokens, flashFrom)), llama.FlashAttentionTypeDisabled)
	if err == nil {
		l.long, err = newEncoder(model, pool, t, llama.FlashAttentionTypeEnabled)
	}
	if err != nil {
		return nil, errors.Join(err, l.close())
	}
	return l, nil
}

func (l *lane) acquire(ctx context.Context) error {
	select {
	case l.busy <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *lane) release() { <-l.busy }

// drain works through packs, and lets other callers into the lane between two. The model is used, by the packer
// too, only inside the lane and after stopped has returned nil, so that it cannot be freed meanwhile.
func (l *lane) drain(ctx context.Context, packs *packer, stopped func(context.Context) error, work func(pack) error) error {
	for !packs.done() {
		if err := l.acquire(ctx); err != nil {
			return err
		}
		err := stopped(ctx)
		if err == nil {
			if batch := packs.next(); len(batch.texts) > 0 {
				err = work(batch)
			}
		}
		if l.release(); err != nil {
			return err
		}
	}
	return nil
}

func (l *lane) encoderFor(tokens int) *encoder {
	if tokens < flashFrom {
		return l.short
	}
	return l.long
}

// close waits for the caller in the lane. Later ones must find out for themselves that it is closed.
func (l *lane) close() error {
	if l == nil {
		return nil
	}
	l.busy <- struct{}{}
	defer l.release()
	defer llama.ThreadpoolFree(l.pool.handle)
	return errors.Join(l.short.close(), l.long.close())
}
