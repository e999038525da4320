package phrase

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cairn/backend/memory"
)

// Mark stands where words were erased.
const Mark = "[erased]"

// merged returns spans in order, with those that only space keeps apart made one.
func merged(text string, spans []memory.Span) (joined []memory.Span) {
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b memory.Span) int { return cmp.Compare(a.Start, b.Start) }) {
		span = span.Within(text)
		if last := len(joined) - 1; last >= 0 && (span.Start <= joined[last].End || strings.Trim(text[joined[last].End:span.Start], " ") == "") {
			joined[last].End = max(joined[last].End, span.End)
		} else if span.Start < span.End {
			joined = append(joined, span)
		}
	}
	return joined
}

// Cut puts the Mark in place of spans. A span with no end covers all the rest.
func Cut(text string, spans []memory.Span) string {
	if len(spans) == 0 {
		return text
	}
	var left strings.Builder
	done := 0
	for _, span := range merged(text, spans) {
		left.WriteString(text[done:span.Start])
		left.WriteString(Mark)
		done = span.End
	}
	return left.String() + text[done:]
}

// Moved returns where a span of text lies once Cut has been through it. An end that was cut takes in the Mark.
func Moved(text string, cuts []memory.Span, span memory.Span) memory.Span {
	moved, grown := span, 0
	for _, cut := range merged(text, cuts) {
		after := grown + len(Mark) - (cut.End - cut.Start)
		if span.Start >= cut.End {
			moved.Start = span.Start + after
		} else if span.Start >= cut.Start {
			moved.Start = cut.Start + grown
		}
		if span.End > cut.Start {
			moved.End = max(span.End, cut.End) + after
		}
		grown = after
	}
	return moved
}

// Empty reports whether a text that was cut has no words left.
func Empty(text string) bool {
	return !strings.ContainsFunc(strings.ReplaceAll(text, Mark, ""), func(r rune) bool { return unicode.In(r, unicode.L, unicode.N) })
}

// Sentences widens spans, which come in order, to the sentences or lines that they are in.
func Sentences(text string, spans []memory.Span) (wide []memory.Span) {
	for _, span := range spans {
		if len(wide) > 0 && span.End <= wide[len(wide)-1].End {
			continue
		}
		start := span.Start
		for start > 0 && !endsSentence(text, start) {
			start--
		}
		start = span.Start - len(strings.TrimLeftFunc(text[start:span.Start], unicode.IsSpace))
		wide = append(wide, memory.Span{Start: start, End: sentenceEnd(text, span.End)})
	}
	return wide
}

// Split returns the sentences and lines of a text, without the space between them.
func Split(text string) (all []memory.Span) {
	for at := 0; ; {
		at = len(text) - len(strings.TrimLeftFunc(text[at:], unicode.IsSpace))
		if at == len(text) {
			return all
		}
		end := sentenceEnd(text, at+1)
		all, at = append(all, memory.Span{Start: at, End: end}), end
	}
}

func sentenceEnd(text string, at int) int {
	for at < len(text) && text[at] != '\n' && text[at] != '\r' && !endsSentence(text, at) {
		at++
	}
	return at
}

// titles end in a full stop that ends no sentence.
var titles = []string{"Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "St.", "e.g.", "i.e."}

func endsSentence(text string, at int) bool {
	switch last, _ := utf8.DecodeLastRuneInString(text[:at]); last {
	case '\n', '。', '！', '？':
		return true
	case '.', '!', '?':
		next, _ := utf8.DecodeRuneInString(text[at:])
		return unicode.IsSpace(next) && !slices.ContainsFunc(titles, func(title string) bool { return strings.HasSuffix(text[:at], title) })
	default:
		return false
	}
}
