package redact

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"
)

// A Trail is what the next turn of a conversation must know of the earlier ones: a secret that only the words around it gave
// away may come again without them. It holds no text, so that it can be stored.
type Trail struct {
	Salt   [16]byte `json:"-"`
	Prints []Print  `json:"prints,omitempty"`
	// Asked is what the next text answers. It is for the caller to set, from Asks.
	Asked Question `json:"-"`
}

// A Print is enough to know a secret again.
type Print struct {
	Length int    `json:"length"`
	Sum    uint32 `json:"sum"`
	Kind   string `json:"kind"`
}

const (
	// maxPrints and maxEcho bound the work for each word of a later turn.
	maxPrints = 32
	maxEcho   = 128
)

// sum is short, so that many guesses at a strong secret fit it.
func (t *Trail) sum(secret string) uint32 {
	salted := append(make([]byte, 0, len(t.Salt)+maxEcho), t.Salt[:]...)
	digest := sha256.Sum256(append(salted, secret...))
	return binary.BigEndian.Uint32(digest[:])
}

func (t *Trail) learn(s *scan) {
	for _, found := range s.spans {
		secret := s.text[found.start:found.end]
		if found.rank == personal || len(secret) > maxEcho || !isDistinctive(secret, found.kind) && !slices.Contains(s.spoken, secret) {
			continue
		}
		if known := (Print{len(secret), t.sum(secret), found.kind}); !t.has(known) {
			t.Prints = append(t.Prints[max(0, len(t.Prints)+1-maxPrints):], known)
		}
	}
}

func (t *Trail) has(p Print) bool {
	return slices.ContainsFunc(t.Prints, func(known Print) bool { return known.Length == p.Length && known.Sum == p.Sum })
}

// isDistinctive reports whether a secret is unlikely to be anything else where it comes again.
func isDistinctive(secret, kind string) bool {
	const minEcho = 6
	if kind == pinName.kind() {
		return true
	}
	return len(secret) >= minEcho && (isMixed(secret) || looksRandom(secret) || strings.Count(secret, " ") >= 2)
}

// findEchoes looks at each stretch that is as long as a known secret, and is not part of a longer word.
func (s *scan) findEchoes(t *Trail) {
	var lengths []int
	for _, p := range t.Prints {
		if !slices.Contains(lengths, p.Length) {
			lengths = append(lengths, p.Length)
		}
	}
	text := s.text
	for start := 0; start < len(text) && len(lengths) > 0; start++ {
		if spaces[text[start]] || alnums[at(text, start-1)] && !isShortOption(text, start) {
			continue
		}
		for _, length := range lengths {
			end := start + length
			if end > len(text) || alnums[at(text, end)] || spaces[text[end-1]] {
				continue
			}
			sum := t.sum(text[start:end])
			if i := slices.IndexFunc(t.Prints, func(p Print) bool { return p.Length == length && p.Sum == sum }); i >= 0 {
				s.add(start, end, t.Prints[i].Kind, byContext)
			}
		}
	}
}

// isShortOption reports whether what starts at i is glued to an option such as -p, or to an escape such as \n.
func isShortOption(text string, i int) bool {
	return at(text, i-2) == '\\' || at(text, i-2) == '-' && at(text, i-3) == ' '
}
