package cli

import (
	"fmt"
	"io"
	"time"
)

// A progress is one line on standard error: redrawn on a terminal, and repeated now and then in a log.
type progress struct {
	w        io.Writer
	terminal bool
	shown    time.Time
}

func (a *app) progress() *progress { return &progress{w: a.err, terminal: isTerminal(a.err)} }

func (p *progress) update(doing string, done, total int64, unit func(int64) string) {
	every := 2 * time.Second
	if p.terminal {
		every = 100 * time.Millisecond
	}
	if time.Since(p.shown) < every {
		return
	}
	p.shown = time.Now()
	line := doing + ": " + unit(done)
	if total >= done && total > 0 {
		line += fmt.Sprintf(" of %s (%d%%)", unit(total), 100*done/total)
	}
	if p.terminal {
		fmt.Fprint(p.w, "\r\x1b[K"+line)
	} else {
		fmt.Fprintln(p.w, line)
	}
}

func (p *progress) clear() {
	if p.terminal && !p.shown.IsZero() {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
}
