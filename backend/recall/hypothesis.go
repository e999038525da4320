package recall

import (
	"cairn/backend/index"
	"cairn/backend/memory"
)

const (
	// guessShare is how much a guessed answer counts beside the question: it is made up, and only its kind of wording is right.
	guessShare      = 0.3
	guessedWeight   = 0.2
	maxGuessedWords = 8
)

// Suppose widens a query by the words and the vector, which may be empty, of a guessed answer.
func (q *Query) Suppose(terms []index.Term, vector memory.Vector) {
	asked := len(q.Terms)
	for _, term := range terms {
		if len(q.Terms) < asked+maxGuessedWords && !hasTerm(q.Terms, term) {
			term.Weight *= guessedWeight
			q.Terms = append(q.Terms, term)
		}
	}
	if len(vector.Values) > 0 && len(vector.Values) == len(q.Vector.Values) {
		q.Vector = index.Blend(q.Vector, vector, guessShare)
	}
}
