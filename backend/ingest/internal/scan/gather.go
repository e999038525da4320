package scan

import (
	"bytes"
	"unsafe"

	"cairn/backend/memory"
)

// Limits on one JSON record.
const (
	// MaxRecordBytes bounds a record once its oversized strings are left out.
	MaxRecordBytes = 64 << 20
	MaxDepth       = 1000

	// Escapes can triple a message's size in the file; a longer string is of no use to any reader.
	maxStringBytes = 3*memory.MaxMessageBytes + 1024
	// A record that has grown this far is full of images or tool output, and keeps only short strings from there on.
	crowdedBytes = 16 << 20
	largeBytes   = 2 << 20
)

// Elided stands for a string that was too long to keep.
const Elided = "\x00too long\x00"

const elidedJSON = `\u0000too long\u0000`

// A tracker follows brackets and strings across the chunks of a JSON text.
type tracker struct {
	depth, deepest    int
	inString, escaped bool
	// opened is where, in the last chunk, the open string's text starts; -1 if in an earlier chunk.
	opened int
}

// advance consumes p, or with oneValue only as much as ends the outermost value.
func (t *tracker) advance(p []byte, oneValue bool) (n int, ended bool) {
	t.opened = -1
	for n < len(p) {
		if t.inString {
			n += t.skipString(p[n:])
			if oneValue && t.depth == 0 && !t.inString {
				return n, true
			}
			continue
		}
		c := p[n]
		n++
		switch c {
		case '"':
			t.inString, t.opened = true, n
		case '{', '[':
			t.depth++
			t.deepest = max(t.deepest, t.depth)
		case '}', ']':
			if t.depth--; oneValue && t.depth <= 0 {
				return n, true
			}
		}
	}
	return n, false
}

// skipString consumes p up to and including the open string's closing quote, or all of it.
func (t *tracker) skipString(p []byte) int {
	from := 0
	if t.escaped && len(p) > 0 {
		t.escaped, from = false, 1
	}
	for {
		quote := bytes.IndexByte(p[from:], '"')
		if quote < 0 {
			t.escaped = t.escaped || endsInEscape(p[from:])
			return len(p)
		}
		if !endsInEscape(p[from : from+quote]) {
			t.inString = false
			return from + quote + 1
		}
		from += quote + 1
	}
}

func endsInEscape[T string | []byte](p T) bool {
	i := len(p)
	for i > 0 && p[i-1] == '\\' {
		i--
	}
	return (len(p)-i)%2 == 1
}

// A gatherer collects one record from chunks and drops its oversized strings on the way, so that
// a line with 50 MB of images costs little memory and still gives its text.
type gatherer struct {
	tracker
	kept        []byte
	stringStart int
	dropping    bool
	overflowed  bool
}

func (g *gatherer) reset() {
	if cap(g.kept) >= MaxRecordBytes {
		g.kept = nil
	}
	*g = gatherer{kept: g.kept[:0]}
}

func (g *gatherer) add(p []byte, oneValue bool) (n int, ended bool) {
	if g.dropping {
		if n = g.skipString(p); g.inString {
			return n, false
		}
		g.dropping, g.kept = false, append(g.kept, '"')
		if oneValue && g.depth == 0 {
			return n, true
		}
	}
	taken, ended := g.advance(p[n:], oneValue)
	if g.overflowed = g.overflowed || len(g.kept)+taken > MaxRecordBytes; g.overflowed {
		return n + taken, ended
	}
	if g.opened >= 0 {
		g.stringStart = len(g.kept) + g.opened
	}
	g.keep(p[n : n+taken])
	if length := len(g.kept) - g.stringStart; g.inString && (length > maxStringBytes || length > HeadBytes && g.stringStart > crowdedBytes) {
		g.kept, g.dropping = append(g.kept[:g.stringStart], elidedJSON...), true
	}
	return n + taken, ended
}

// keep grows the buffer in a few large steps. Pages that are never written cost no memory.
func (g *gatherer) keep(p []byte) {
	if need := len(g.kept) + len(p); need > cap(g.kept) {
		room := max(4*need, HeadBytes)
		if need > 2*largeBytes {
			room = max(need, MaxRecordBytes)
		}
		g.kept = append(make([]byte, 0, room), g.kept...)
	}
	g.kept = append(g.kept, p...)
}

// take returns the record as a string. A large one takes the buffer with it, in place of a copy.
func (g *gatherer) take(raw []byte) string {
	if cap(g.kept) < MaxRecordBytes || len(raw) < largeBytes {
		return string(raw)
	}
	g.kept = nil
	return unsafe.String(&raw[0], len(raw))
}
