package echo

import (
	"slices"

	"cairn/backend/index"
)

// A Sieve tells quickly which of many things a text may be about. Its zero value is empty.
type Sieve[T comparable] struct {
	byStart map[string][]T
	starts  map[T][]string
}

// start stands in for a word's stem, which takes far longer to find.
func start(word string) string {
	const letters = 4
	return word[:min(len(word), letters)]
}

// Add has the sieve give thing for a text with any of the clues.
func (s *Sieve[T]) Add(thing T, clues []index.Term) {
	if s.byStart == nil {
		s.byStart, s.starts = map[string][]T{}, map[T][]string{}
	}
	for _, clue := range clues {
		for _, key := range []string{start(clue.Word), start(clue.Stem)} {
			if !slices.Contains(s.starts[thing], key) {
				s.byStart[key], s.starts[thing] = append(s.byStart[key], thing), append(s.starts[thing], key)
			}
		}
	}
}

// Remove has the sieve let go of a thing.
func (s *Sieve[T]) Remove(thing T) {
	for _, key := range s.starts[thing] {
		if s.byStart[key] = slices.DeleteFunc(s.byStart[key], func(held T) bool { return held == thing }); len(s.byStart[key]) == 0 {
			delete(s.byStart, key)
		}
	}
	delete(s.starts, thing)
}

// Sift returns each thing once, in the order in which the text gives cause.
func (s *Sieve[T]) Sift(text string) (things []T) {
	if len(s.byStart) == 0 {
		return nil
	}
	seen := map[T]bool{}
	for _, word := range index.Words(text) {
		for _, thing := range s.byStart[start(word)] {
			if !seen[thing] {
				seen[thing], things = true, append(things, thing)
			}
		}
	}
	return things
}
