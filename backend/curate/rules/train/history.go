package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/sift"
	"cairn/backend/index"
	"cairn/backend/ingest"
	"cairn/backend/llm"
	"cairn/backend/memory"
)

// histories are real conversations, by their key. Only digests of their drafts are in the repository.
type histories map[string]curate.Passage

func (h histories) Put(_ context.Context, batch memory.Batch) error {
	for _, transcript := range batch.Transcripts {
		passage := h[transcript.Key]
		passage.Project = transcript.Folder
		for _, turn := range transcript.Turns {
			passage.Turns = append(passage.Turns, curate.Turn{Role: turn.Role, Text: turn.Text, Work: turn.Work})
		}
		h[transcript.Key] = passage
	}
	return nil
}

// readHistories leaves out the conversations that lessons_kept is scored on.
func readHistories(ctx context.Context, paths []string) histories {
	h := histories{}
	must(ingest.Run(ctx, paths, h, ingest.Options{}))
	for _, key := range lines("held-out.txt") {
		delete(h, key)
	}
	return h
}

func digest(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }

func historyExamples(m *sift.Model, h histories) (said, lessons []example, unlabelled []string) {
	labels, seen := map[string]float64{}, map[string]bool{}
	for _, e := range labelled("history.txt") {
		labels[e.text] = e.label
	}
	for _, key := range slices.Sorted(maps.Keys(h)) {
		for _, d := range m.Drafts(h[key]) {
			label, known := labels[digest(d.Text)]
			e := example{text: d.Text, group: key, source: "history", label: label, weight: 1, features: d.Features}
			switch {
			case seen[d.Text]:
			case !known:
				unlabelled = append(unlabelled, d.Text)
			case d.Lesson:
				lessons = append(lessons, e)
			default:
				said = append(said, e.withDraft(d, label == 0)...)
			}
			seen[d.Text] = true
		}
	}
	return said, lessons, unlabelled
}

// embed gives each example its vector.
func embed(ctx context.Context, model string, set []example) {
	embedder := must(llm.LoadEmbedder(model))
	defer embedder.Close()
	vectorOf := func(text string) []float32 { return must(embedder.Embed(ctx, []string{text}))[0] }
	for i, e := range set {
		if e.later == "" {
			set[i].vector = vectorOf(e.text)
			continue
		}
		// What is drawn from a talk among people is stored with its speaker's name, which brings two vectors nearer.
		speaker := []string{"Noor: ", "Paul: ", "Grace: ", "", "", "", "", "", "", ""}[len(e.text+e.later)%10]
		set[i].features, set[i].vector = sift.WithMeaning(e.features,
			index.Quantise(vectorOf(speaker+e.text)), index.Quantise(vectorOf(speaker+e.later)))
	}
}
