package recall

import "slices"

// A Signal is one kind of evidence, or one step of recall, that can be left out to see what it is worth.
type Signal uint8

// The signals. Words and Meaning are chosen by a Mode instead.
const (
	Words Signal = iota
	Meaning
	Neighbours
	Speaker
	Dates
	Changes
	Length
	Expansion
	Graph
	Standing
	Diversity
	Reranker
	Floor
	Topics
	Hypothesis
	Episodes
	Kinds
	signalCount
)

var signalNames = [signalCount]string{
	"words", "meaning", "neighbours", "speaker", "dates", "changes", "length", "expansion", "graph", "standing", "diversity", "reranker",
	"floor", "topics", "hypothesis", "episodes", "kinds",
}

// Signals names those that a request may leave out.
var Signals = signalNames[Neighbours:]

// Modes names the retrievers that a request may choose from. The first is all of them.
var Modes = []string{"hybrid", "words", "meaning", "graph"}

// A Set holds signals.
type Set uint32

// SetOf returns the set of these signals.
func SetOf(signals ...Signal) (set Set) {
	for _, signal := range signals {
		set |= 1 << signal
	}
	return set
}

// Has reports whether the signal is in the set.
func (s Set) Has(signal Signal) bool { return s&(1<<signal) != 0 }

// LeftOut returns the signals that are named, and those that a mode has no use for.
func LeftOut(mode string, names []string) (set Set) {
	for _, name := range names {
		if at := slices.Index(signalNames[:], name); at >= 0 {
			set |= SetOf(Signal(at))
		}
	}
	if chosen := slices.Index(signalNames[:], mode); chosen >= 0 {
		set |= SetOf(Words, Meaning, Graph, Neighbours, Expansion) &^ SetOf(Signal(chosen))
	}
	return set
}

// A Share is the part of a score that came from one signal. It is negative for one that lowered it.
type Share struct {
	Name  string  `json:"name"`
	Share float32 `json:"share"`
}

// Shares returns what a hit's score is made of. They add up to 1.
func (h *Hit) Shares() (shares []Share) {
	for signal, part := range h.parts {
		if part != 0 && h.Score > 0 {
			shares = append(shares, Share{signalNames[signal], part / h.Score})
		}
	}
	return shares
}

func (h *Hit) add(signal Signal, part float32) {
	h.parts[signal] += part
	h.Score += part
}
