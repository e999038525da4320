// Package phrase finds phrases in text by their keyed digests, so that what was erased can be known
// again without being kept. Case, accents, spacing and punctuation do not count.
//
// Stored digests depend on how text is folded, so that must not change.
package phrase

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"cairn/backend/memory"
)

// The longer a phrase, the less likely it is to be somewhere by chance. These are lengths when folded.
const (
	softEdgeBytes   = 6
	pluralBytes     = 8
	anySpacingBytes = 10
)

// digestFormat has the phrase's length, a rolling hash to spot it by, the digest that confirms it, and whether it counts inside words.
const digestFormat = "%d %x %s %t"

// A Key returns a keyed digest of parts, of at least four bytes.
type Key func(parts ...string) []byte

func (k Key) multiplier() uint32 { return binary.BigEndian.Uint32(k("phrase hash")) | 1 }

func (k Key) confirm(spelling string) string { return hex.EncodeToString(k("phrase", spelling)) }

// Digests returns what a Finder needs to find a phrase as whole words or, with insideWords, anywhere.
func (k Key) Digests(phrase string, insideWords bool) (digests []string) {
	var f folded
	if f.fold(phrase); len(f.bytes) == 0 {
		return nil
	}
	hash, multiplier := uint32(0), k.multiplier()
	for _, b := range f.bytes {
		hash = hash*multiplier + uint32(b)
	}
	for _, spelling := range slices.Compact([]string{f.spelling(0, len(f.bytes)), string(f.bytes)}) {
		digests = append(digests, fmt.Sprintf(digestFormat, len(f.bytes), hash, k.confirm(spelling), insideWords))
	}
	return digests
}

// A window holds the phrases of one length.
type window struct {
	length int
	// power is the multiplier to the power of length.
	power  uint32
	hashes map[uint32]bool
	// sieve has a bit for the top of each hash, which spares most look-ups.
	sieve uint64
	// insideWords has an entry for each confirming digest.
	insideWords map[string]bool
}

// A Finder finds phrases. A nil Finder finds none. It is not safe for concurrent use.
type Finder struct {
	key        Key
	multiplier uint32
	windows    []*window
	// leastSeam is what a match must start at.
	leastSeam seam
	text      folded
	sums      []uint32
}

// Finder returns a Finder of the phrases that have these digests, or nil if there are none.
func (k Key) Finder(digests ...string) *Finder {
	if len(digests) == 0 {
		return nil
	}
	f := &Finder{key: k, multiplier: k.multiplier(), leastSeam: softEdge}
	for _, digest := range digests {
		var length int
		var hash uint32
		var confirming string
		var inside bool
		if _, err := fmt.Sscanf(digest, digestFormat, &length, &hash, &confirming, &inside); err != nil || length <= 0 {
			continue
		}
		w := f.window(length)
		w.hashes[hash], w.sieve = true, w.sieve|sieveBit(hash)
		if w.insideWords[confirming] = w.insideWords[confirming] || inside; inside {
			f.leastSeam = inWord
		}
	}
	return f
}

// FinderOf returns a Finder of phrases that are at hand, as whole words.
func FinderOf(phrases ...string) *Finder {
	key := Key(func(parts ...string) []byte {
		sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
		return sum[:]
	})
	var digests []string
	for _, phrase := range phrases {
		digests = append(digests, key.Digests(phrase, false)...)
	}
	return key.Finder(digests...)
}

func sieveBit(hash uint32) uint64 { return 1 << (hash >> 26) }

func (f *Finder) window(length int) *window {
	at, found := slices.BinarySearchFunc(f.windows, length, func(w *window, length int) int { return w.length - length })
	if !found {
		w := &window{length: length, power: 1, hashes: map[uint32]bool{}, insideWords: map[string]bool{}}
		for range length {
			w.power *= f.multiplier
		}
		f.windows = slices.Insert(f.windows, at, w)
	}
	return f.windows[at]
}

// In reports whether text holds one of the phrases.
func (f *Finder) In(text string) bool { return len(f.Find(text)) > 0 }

// Find returns where text holds the phrases. The spans may overlap.
func (f *Finder) Find(text string) (spans []memory.Span) {
	if f == nil || text == "" {
		return nil
	}
	t := &f.text
	t.fold(text)
	f.sums = append(f.sums[:0], 0)
	for i, b := range t.bytes {
		f.sums = append(f.sums, f.sums[i]*f.multiplier+uint32(b))
	}
	for start := range t.bytes {
		if t.seams[start] < f.leastSeam {
			continue
		}
		for _, w := range f.windows {
			end := start + w.length
			if end > len(t.bytes) {
				break
			}
			hash := f.sums[end] - f.sums[start]*w.power
			if w.sieve&sieveBit(hash) == 0 || !w.hashes[hash] {
				continue
			}
			if end = f.confirmed(w, start); end > 0 {
				spans = append(spans, memory.Span{Start: int(t.starts[start]), End: int(t.ends[end-1])})
			}
		}
	}
	return spans
}

// confirmed returns the end of the match that starts here, or 0 if there is none.
func (f *Finder) confirmed(w *window, start int) int {
	t, end := &f.text, start+w.length
	inside, known := w.insideWords[f.key.confirm(t.spelling(start, end))]
	edge := wordEdge
	if inside {
		edge = inWord
	} else if w.length >= softEdgeBytes {
		edge = softEdge
	}
	switch {
	case !known || t.seams[start] < edge:
		return 0
	case t.seams[end] >= edge:
		return end
	case w.length >= pluralBytes && t.bytes[end] == 's' && t.seams[end+1] >= edge:
		return end + 1
	default:
		return 0
	}
}
