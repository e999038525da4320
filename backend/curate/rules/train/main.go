// Train fits the weights of package sift. Run it from the repository's root: ../README.md says how.
package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"log"
	"os"

	"cairn/backend/curate/rules/sift"
)

const (
	examplesDir = "backend/curate/rules/train/examples/"
	setsDir     = "backend/curate/eval/sets"
	weightsPath = "backend/curate/rules/sift/weights.bin"
)

func must[T any](result T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return result
}

func main() {
	model := flag.String("embedder", "build/cache/models/"+sift.Embedder+".cairn.gguf", "the default embedder's `file`")
	unlabelled := flag.Bool("unlabelled", false, "list the drafts of the histories that have no label, and train nothing")
	flag.Parse()
	ctx, m := context.Background(), new(sift.Model)
	histories := readHistories(ctx, flag.Args())

	// These two come first, because they decide which drafts there are.
	train("handover", &m.Handover, sentenceExamples("handover.txt"), 0.1)
	train("play", &m.Play, sentenceExamples("play.txt"), 0.1)
	said, lessons, missing := historyExamples(m, histories)
	if *unlabelled {
		for _, text := range missing {
			fmt.Println("?", digest(text), text)
		}
		return
	}
	if len(lessons) == 0 {
		log.Fatal("no labelled draft was found: name the folders of the work log and the samples")
	}
	said, lessons = append(said, saidExamples(m)...), append(lessons, lessonExamples()...)
	talk := talkExamples(m)
	train("lesson", &m.Lesson, lessons, 1)
	train("said, plain", &m.Said.Plain, said, 0.3)
	train("news, plain", &m.News.Plain, newsExamples(talk, said), 1)
	embed(ctx, *model, said)
	embed(ctx, *model, talk)
	train("said, embedded", &m.Said.Embedded, said, 0.3)
	train("news, embedded", &m.News.Embedded, newsExamples(talk, said), 1)
	pairs := append(pairExamples(), neighbourPairs(talk)...)
	train("update, plain", &m.Update.Plain, pairs, 1)
	embed(ctx, *model, pairs)
	train("update, embedded", &m.Update.Embedded, pairs, 1)

	var out bytes.Buffer
	must(0, binary.Write(&out, binary.LittleEndian, m))
	must(0, os.WriteFile(weightsPath, out.Bytes(), 0o600))
}
