// Package sift cuts conversations into drafts of memories, and scores them with small linear classifiers.
// The curator and the program that trains it share this package, so that both see a text in the same way.
package sift

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"hash/fnv"
	"math"
	"sync"
)

const (
	// Embedder names the model whose vectors the weights were trained on.
	Embedder = "all-MiniLM-L6-v2"
	// Width is the length of its vectors.
	Width = 384
	// Buckets is how many weights the features are hashed into.
	Buckets = 1 << 15
	// Unit is the stored value of a weight of 1.
	Unit = 512
)

// A Head is one logistic regression.
type Head struct {
	Bias    int16
	Words   [Buckets]int16
	Meaning [Width]int16
}

// A Judge answers one question twice: from the features alone, and from those and a vector.
type Judge struct{ Plain, Embedded Head }

// Score goes by the features alone if the vector is nil.
func (j *Judge) Score(features Features, vector []float32) float64 {
	if vector == nil {
		return j.Plain.Score(features, nil)
	}
	return j.Embedded.Score(features, vector)
}

// A Model is all that is learnt. Its fields, in order, are the format of weights.bin.
type Model struct {
	// Handover finds a sentence that presents someone else's text, and Play one that starts make-believe.
	Handover, Play Head
	// Lesson weighs what the assistant wrote. A vector tells its topic, and adds nothing about its worth.
	Lesson Head
	// Said weighs the user's statements.
	Said Judge
	// News tells a statement that says something from small talk. It is apart from Said, since one sum cannot learn both.
	News Judge
	// Update tells whether a later statement may take the place of an earlier one.
	Update Judge
}

//go:embed weights.bin
var weights []byte

// Shipped returns the built-in model, which must not be changed.
var Shipped = sync.OnceValue(func() *Model {
	m := new(Model)
	if err := binary.Read(bytes.NewReader(weights), binary.LittleEndian, m); err != nil {
		panic("weights.bin does not fit sift.Model: train it again")
	}
	return m
})

// Features are the buckets that a text falls in, each with its value.
type Features []Feature

// A Feature is one term of a Head's sum.
type Feature struct {
	Bucket int
	Value  float64
}

func (f *Features) add(value float64, names ...string) {
	for _, name := range names {
		hash := fnv.New32a()
		hash.Write([]byte(name))
		*f = append(*f, Feature{int(hash.Sum32() % Buckets), value})
	}
}

// apart moves features to other buckets, so that a word has a weight of its own in this part of a text.
func (f Features) apart() Features {
	for i := range f {
		f[i].Bucket = (f[i].Bucket + Buckets/2) % Buckets
	}
	return f
}

// Score returns the probability of a yes. The vector may be nil.
func (h *Head) Score(features Features, vector []float32) float64 {
	sum := float64(h.Bias)
	for _, f := range features {
		sum += f.Value * float64(h.Words[f.Bucket])
	}
	for i, value := range vector[:min(len(vector), Width)] {
		sum += float64(value) * float64(h.Meaning[i])
	}
	return 1 / (1 + math.Exp(-sum/Unit))
}
