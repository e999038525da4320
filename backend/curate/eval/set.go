// Package eval scores a curator on a model-labelled set of statement pairs and conversations.
//
// The set has two halves of the same size and mix. Tune against Tuning only: a figure from HeldOut means something
// just as long as nobody has shaped a rule or a prompt to its cases. sets/README.md describes the files.
package eval

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

//go:embed sets/tuning sets/heldout sets/further/pairs-*.txt
var sets embed.FS

// A Half is one of the two parts of the set.
type Half string

// The halves.
const (
	Tuning  Half = "tuning"
	HeldOut Half = "heldout"
)

// PairsPerHalf is the size of each half.
const PairsPerHalf = 120

// pairsPerConversation is the set's own proportion, which a limited run keeps.
const pairsPerConversation = 5

type set struct {
	pairs         []pair
	conversations []conversation
}

// load returns a half in an order whose every prefix has about the mix of the whole.
func load(half Half) (set, error) {
	if half != Tuning && half != HeldOut {
		return set{}, fmt.Errorf("no half of the set is called %q: choose %q or %q", half, Tuning, HeldOut)
	}
	pairs, err := parseFile(half, "pairs.txt", parsePairs)
	if err != nil {
		return set{}, err
	}
	conversations, err := parseFile(half, "conversations.txt", parseConversations)
	if err != nil {
		return set{}, err
	}
	return set{
		pairs:         interleave(pairs, func(p pair) string { return p.label + p.domain }),
		conversations: interleave(conversations, func(c conversation) string { return c.domain }),
	}, nil
}

// misleading returns the pairs that were written to look like updates, and are not.
func misleading() ([]pair, error) {
	var all []pair
	names, err := fs.Glob(sets, "sets/further/pairs-*.txt")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		batch, err := readBatch(sets, name)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(batch.pairs, func(p pair) bool { return p.label != labelCompatible })...)
	}
	return interleave(all, func(p pair) string { return p.domain }), nil
}

func parseFile[T any](half Half, name string, parse func(string) ([]T, error)) ([]T, error) {
	path := "sets/" + string(half) + "/" + name
	data, err := sets.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// Git may have checked the files out with Windows line endings.
	cases, err := parse(strings.ReplaceAll(string(data), "\r\n", "\n"))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return cases, nil
}

// after returns what is left once first(n) is taken away.
func (s set) after(n int) set {
	if n <= 0 {
		return s
	}
	taken := s.first(n)
	return set{pairs: s.pairs[len(taken.pairs):], conversations: s.conversations[len(taken.conversations):]}
}

// first returns a sample of n pairs, with at least one conversation. Zero is all.
func (s set) first(n int) set {
	if n <= 0 {
		return s
	}
	return set{
		pairs:         s.pairs[:min(n, len(s.pairs))],
		conversations: s.conversations[:min(max(n/pairsPerConversation, 1), len(s.conversations))],
	}
}

// interleave spreads the members of each kind evenly over the whole.
func interleave[T any](items []T, kind func(T) string) []T {
	size := map[string]float64{}
	for _, item := range items {
		size[kind(item)]++
	}
	type placed struct {
		item T
		at   float64
	}
	seen := map[string]float64{}
	order := make([]placed, len(items))
	for i, item := range items {
		k := kind(item)
		order[i] = placed{item, (seen[k] + 0.5) / size[k]}
		seen[k]++
	}
	slices.SortStableFunc(order, func(a, b placed) int { return cmp.Compare(a.at, b.at) })
	mixed := make([]T, len(items))
	for i, p := range order {
		mixed[i] = p.item
	}
	return mixed
}

// fields splits a line at its bars, and insists on their number.
func fields(line string, want int) ([]string, error) {
	parts := strings.Split(line, "|")
	if len(parts) != want {
		return nil, fmt.Errorf("%d fields, want %d", len(parts), want)
	}
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return parts, nil
}
