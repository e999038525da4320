package main

import (
	"fmt"
	"hash/crc32"
	"math"

	"cairn/backend/curate/rules/sift"
)

const (
	folds  = 5
	rounds = 300
	bias   = sift.Buckets + sift.Width
)

// An example is a labelled text. Its label is from 0 to 1, and near 0.5 for one that a reader could keep or drop.
type example struct {
	// later is the second statement of a pair.
	text, later string
	// Examples of one group, such as a conversation, are held out together. Figures are given by source.
	group, source string
	label, weight float64
	features      sift.Features
	vector        []float32
}

// train fits a head, and prints how it does on examples that it was not fitted to.
func train(name string, head *sift.Head, examples []example, penalty float64) {
	scores := make([]float64, len(examples))
	for fold := range uint32(folds) {
		held := func(e example) bool { return crc32.ChecksumIEEE([]byte(e.group))%folds == fold }
		fit(head, examples, penalty, held)
		for i, e := range examples {
			if held(e) {
				scores[i] = head.Score(e.features, e.vector)
			}
		}
	}
	report(name, examples, scores)
	fit(head, examples, penalty, func(example) bool { return false })
}

// fit is logistic regression with a penalty on squared weights, by Adam on all examples at once. It uses no chance.
func fit(head *sift.Head, examples []example, penalty float64, held func(example) bool) {
	var w, slope, mean, square [bias + 1]float64
	for round := range rounds {
		for i := range bias {
			slope[i] = penalty * w[i]
		}
		slope[bias] = 0
		for _, e := range examples {
			if !held(e) {
				e.addSlope(w[:], slope[:])
			}
		}
		for i, g := range slope {
			mean[i], square[i] = 0.9*mean[i]+0.1*g, 0.99*square[i]+0.01*g*g
			w[i] -= 0.1 * (1 - float64(round)/rounds) * mean[i] / (math.Sqrt(square[i]) + 1e-8)
		}
	}
	stored := func(i int) int16 { return int16(math.Round(max(-60, min(w[i], 60)) * sift.Unit)) }
	for i := range head.Words {
		head.Words[i] = stored(i)
	}
	for i := range head.Meaning {
		head.Meaning[i] = stored(sift.Buckets + i)
	}
	head.Bias = stored(bias)
}

func (e example) addSlope(w, slope []float64) {
	sum := w[bias]
	for _, f := range e.features {
		sum += f.Value * w[f.Bucket]
	}
	for i, value := range e.vector {
		sum += float64(value) * w[sift.Buckets+i]
	}
	miss := e.weight * (1/(1+math.Exp(-sum)) - e.label)
	for _, f := range e.features {
		slope[f.Bucket] += miss * f.Value
	}
	for i, value := range e.vector {
		slope[sift.Buckets+i] += miss * float64(value)
	}
	slope[bias] += miss
}

// report prints, for each source and label, how many examples reach each score.
func report(name string, examples []example, scores []float64) {
	var sources []string
	reached := map[string]*[3][10]int{}
	for i, e := range examples {
		if reached[e.source] == nil {
			sources, reached[e.source] = append(sources, e.source), new([3][10]int)
		}
		for tenth := 0; tenth < 10 && scores[i] >= float64(tenth)/10; tenth++ {
			reached[e.source][int(math.Round(2*e.label))][tenth]++
		}
	}
	fmt.Printf("%s: held-out examples that reach 0, 0.1 and so on to 0.9\n", name)
	for _, source := range sources {
		for label, counts := range reached[source] {
			if counts[0] > 0 {
				fmt.Printf("  %-14s %c %4d\n", source, "-?+"[label], counts)
			}
		}
	}
}
