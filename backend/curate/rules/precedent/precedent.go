// Package precedent says how much a case is like the examples that were answered yes. It is logistic regression
// over named features, learnt in a moment and always to the same weights.
package precedent

import (
	"math"
	"math/rand/v2"
)

const (
	rounds = 12
	pace   = 0.06
	// decay keeps a feature that few examples have from deciding alone.
	decay = 0.02
)

// An Example is the features of a case, and its answer.
type Example struct {
	Features []string
	Yes      bool
}

// Weights are what each feature counts for.
type Weights struct {
	index  map[string]int
	values []float64
}

// Learn returns the weights that fit the examples.
func Learn(examples []Example) Weights {
	w := Weights{index: map[string]int{}}
	rows := make([][]int, len(examples))
	for i, example := range examples {
		for _, feature := range example.Features {
			if _, known := w.index[feature]; !known {
				w.index[feature] = len(w.index)
			}
			rows[i] = append(rows[i], w.index[feature])
		}
	}
	w.values = make([]float64, len(w.index))
	// The average over the rounds depends less on the order of the examples than the last round does.
	current, order := make([]float64, len(w.index)), rand.New(rand.NewPCG(1, 1))
	for range rounds {
		for _, i := range order.Perm(len(rows)) {
			nudge(current, rows[i], examples[i].Yes)
		}
		for j, value := range current {
			w.values[j] += value / rounds
		}
	}
	return w
}

func nudge(values []float64, row []int, yes bool) {
	sum := 0.0
	for _, j := range row {
		sum += values[j]
	}
	miss := -chance(sum)
	if yes {
		miss++
	}
	for _, j := range row {
		values[j] += pace * (miss - decay*values[j])
	}
}

// Chance returns how likely the answer is yes, from 0 to 1. Unknown features count for nothing.
func (w Weights) Chance(features []string) float64 {
	sum := 0.0
	for _, feature := range features {
		if j, known := w.index[feature]; known {
			sum += w.values[j]
		}
	}
	return chance(sum)
}

func chance(sum float64) float64 { return 1 / (1 + math.Exp(-sum)) }
