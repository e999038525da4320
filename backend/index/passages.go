package index

import (
	"strings"
	"unicode/utf8"

	"cairn/backend/episode"
	"cairn/backend/memory"
)

const (
	// wholeBytes is the longest text that is one passage. A longer one is cut into passages of about passageBytes,
	// so that a context has room for the lines that answer, and not for what stands around them.
	wholeBytes   = 480
	passageBytes = 360
	// maxPassages bounds the embedding of one item. A longer text gets longer passages, whose starts are embedded.
	maxPassages = 64
)

// Passages cuts an item into the stretches that are indexed and embedded apart. Stored vectors are numbered by them.
func (it *Item) Passages() []memory.Span {
	text := it.Text
	if len(text) <= wholeBytes && !it.Work {
		return []memory.Span{{End: len(text)}}
	}
	size := max(passageBytes, 2*len(text)/maxPassages)
	ends := paragraphEnds(text, size)
	if it.Work {
		ends = stepEnds(text, size)
	}
	var spans []memory.Span
	start := 0
	for _, end := range ends {
		// An error means little apart from its command.
		whole := it.Work && episode.VerbOf(text[start:]).Runs()
		for left := (end - start + size/3) / size; left > 1 && !whole; left-- {
			length := (end - start) / left
			cut := start + breakNear(text[start:], length, length/3)
			spans, start = append(spans, memory.Span{Start: start, End: cut}), cut
		}
		spans, start = append(spans, memory.Span{Start: start, End: end}), end
	}
	spans = spans[:min(len(spans), maxPassages)]
	spans[len(spans)-1].End = len(text)
	return spans
}

// paragraphEnds joins short paragraphs, and keeps a heading or a line that ends in a colon with what it introduces.
func paragraphEnds(text string, size int) (ends []int) {
	start, at := 0, 0
	for paragraph := range strings.SplitAfterSeq(text, "\n\n") {
		at += len(paragraph)
		bare := strings.TrimRight(paragraph, "\n *")
		introduces := strings.HasSuffix(bare, ":") || strings.HasPrefix(bare[strings.LastIndexByte(bare, '\n')+1:], "#")
		if at-start >= size*3/5 && len(text)-at >= size/4 && !introduces {
			ends, start = append(ends, at), at
		}
	}
	return append(ends, len(text))
}

// stepEnds gives each step a passage, but for files that were changed one after another.
func stepEnds(text string, size int) (ends []int) {
	start, at := 0, 0
	for line := range strings.Lines(text) {
		at += len(line)
		listing := episode.VerbOf(line).Edits() && episode.VerbOf(text[at:]).Edits() && at-start < size/2
		if !listing && at < len(text) {
			ends, start = append(ends, at), at
		}
	}
	return append(ends, len(text))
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
