package index

import (
	"strings"
	"unicode/utf8"

	"cairn/backend/memory"
)

const (
	// passageBytes is about 170 tokens of English: small embedders blur anything longer.
	passageBytes = 750
	// maxPassages bounds the embedding of one item. A longer text gets longer passages, whose starts are embedded.
	maxPassages = 16
)

// Passages cuts a text into the stretches that are indexed and embedded apart. Stored vectors are numbered by them.
func Passages(text string) []memory.Span {
	count := min((len(text)+passageBytes/2)/passageBytes, maxPassages)
	spans := make([]memory.Span, 0, max(count, 1))
	start := 0
	for left := count; left > 1; left-- {
		size := (len(text) - start) / left
		end := start + breakNear(text[start:], size, size/3)
		spans, start = append(spans, memory.Span{Start: start, End: end}), end
	}
	return append(spans, memory.Span{Start: start, End: len(text)})
}

// breakNear returns the best place to cut within reach of at: after a paragraph, a line, a sentence or a word.
func breakNear(text string, at, reach int) int {
	for _, mark := range []string{"\n\n", "\n", ". ", "。", "? ", "! ", " "} {
		if before := strings.LastIndex(text[at-reach:at], mark); before >= 0 {
			return at - reach + before + len(mark)
		}
		if after := strings.Index(text[at:at+reach], mark); after >= 0 {
			return at + after + len(mark)
		}
	}
	for range utf8.UTFMax - 1 {
		if !utf8.RuneStart(text[at]) {
			at++
		}
	}
	return at
}
