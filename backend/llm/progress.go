package llm

import (
	"context"
	"io"
	"time"
)

const reportInterval = 100 * time.Millisecond

// throttled passes on the start and end of each stage, and a few reports a second between them.
func throttled(report func(Progress)) func(Progress) {
	var last Progress
	var lastAt time.Time
	return func(p Progress) {
		due := p.Stage != last.Stage || p.Done == p.Total || time.Since(lastAt) >= reportInterval
		if report != nil && due && p != last {
			last, lastAt = p, time.Now()
			report(p)
		}
	}
}

// A meter reports the bytes written through it, and stops the writer when ctx ends.
type meter struct {
	ctx    context.Context
	to     io.Writer
	done   int64
	report func(done int64)
}

func (m *meter) Write(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.to.Write(p)
	m.done += int64(n)
	m.report(m.done)
	return n, err
}
