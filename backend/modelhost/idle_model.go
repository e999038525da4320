package modelhost

import (
	"io"
	"sync"
	"time"

	"cairn/backend/wire"
)

// An idleModel loads a model when it is needed, and unloads it when it has not been for a while. One call uses it at a time.
type idleModel[M io.Closer] struct {
	mu sync.Mutex
	// key names the model that is loaded, and is empty when none is.
	key    string
	model  M
	idle   *time.Timer
	closed bool
}

func (m *idleModel[M]) use(key string, keepFor time.Duration, load func() (M, error), call func(M) error) (err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return wire.ErrStopping()
	}
	if m.key != key {
		m.drop()
		if m.model, err = load(); err != nil {
			return err
		}
		m.key = key
	}
	if m.idle == nil {
		m.idle = time.AfterFunc(keepFor, func() { m.unload(false) })
	}
	defer m.idle.Reset(keepFor)
	return call(m.model)
}

func (m *idleModel[M]) unload(forGood bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed = m.closed || forGood; m.closed && m.idle != nil {
		m.idle.Stop()
	}
	m.drop()
}

func (m *idleModel[M]) drop() {
	if m.key != "" {
		_ = m.model.Close()
	}
	m.model, m.key = *new(M), ""
}

func (m *idleModel[M]) loaded() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.key != ""
}
