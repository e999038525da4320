package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/sift"
	"cairn/backend/index"
	"cairn/backend/memory"
)

// talkExamples returns the drafts of what talkative people say. Each person's sentences are a group.
func talkExamples(m *sift.Model) (all []example) {
	const junkUpTo = 0.25
	text := strings.ReplaceAll(string(must(os.ReadFile(examplesDir+"talk.txt"))), "\r", "")
	for person, said := range strings.Split(strings.TrimSpace(text), "\n\n") {
		for line := range strings.SplitSeq(said, "\n") {
			e := graded(line)
			e.group, e.source = fmt.Sprint("person ", person), "talk"
			for _, d := range m.Drafts(curate.Passage{Turns: []curate.Turn{{Role: memory.User, Text: e.text}}}) {
				all = append(all, e.withDraft(d, e.label <= junkUpTo)...)
			}
		}
	}
	return all
}

// withDraft returns an example as it is drafted. The clauses of junk are junk, and those of a good sentence may be either.
func (e example) withDraft(d sift.Draft, junk bool) []example {
	e.text, e.features = d.Text, d.Features
	all := []example{e}
	for i := 0; i < len(d.Parts) && junk; i++ {
		e.text, e.features, e.source = d.Parts[i].Text, d.Parts[i].Features, all[0].source+" parts"
		all = append(all, e)
	}
	return all
}

// newsExamples adds the good ones of other examples, so that a terse or technical fact is not taken for small talk.
// Those about life get a low weight, since no junk of their style is set against them.
func newsExamples(talk, said []example) []example {
	all := slices.Clone(talk)
	for _, e := range said {
		if e.source != "work" {
			e.weight = 0.15
		}
		if e.label == 1 {
			all = append(all, e)
		}
	}
	for i, e := range all {
		all[i].features = sift.WithKinds(e.features, e.text)
	}
	return all
}

// neighbourPairs sets each of a person's lasting statements beside the nearest that they made before it, as the curator would.
// None of those outdates another. The statements have their vectors.
func neighbourPairs(talk []example) (pairs []example) {
	const lastingFrom = 0.4
	before, vectors := map[string][]example{}, map[string]memory.Vector{}
	for _, e := range talk {
		if e.label < lastingFrom {
			continue
		}
		vectors[e.text] = index.Quantise(e.vector)
		nearness := func(other example) float32 { return index.Cosine(vectors[e.text], vectors[other.text]) }
		if earlier := before[e.group]; len(earlier) > 0 {
			nearest := slices.MaxFunc(earlier, func(a, b example) int { return cmp.Compare(nearness(a), nearness(b)) })
			pairs = append(pairs, example{
				text: nearest.text, later: e.text, group: e.group, source: "neighbours", weight: 1.5,
				features: sift.PairFeatures(statement(nearest.text), statement(e.text)),
			})
		}
		before[e.group] = append(before[e.group], e)
	}
	return pairs
}
