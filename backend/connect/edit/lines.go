package edit

import "strings"

const (
	spaces     = " \t"
	lineBreaks = "\r\n"
	whitespace = spaces + lineBreaks
)

// lineEnding returns the ending of the first line.
func lineEnding(text string) string {
	at := strings.IndexAny(text, lineBreaks)
	if at < 0 {
		return "\n"
	}
	return text[at:afterBreak(text, at)]
}

func lineNumber(text string, at int) int {
	before := text[:at]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}

func lineStart(text string, at int) int { return strings.LastIndexAny(text[:at], lineBreaks) + 1 }

// lineEnd returns the place of the next line break, or the end of the text.
func lineEnd(text string, at int) int {
	if n := strings.IndexAny(text[at:], lineBreaks); n >= 0 {
		return at + n
	}
	return len(text)
}

func afterBreak(text string, at int) int {
	if strings.HasPrefix(text[at:], "\r\n") {
		return at + 2
	}
	return min(at+1, len(text))
}

func nextLine(text string, at int) int { return afterBreak(text, lineEnd(text, at)) }

func skip(text string, at int, set string) int {
	return len(text) - len(strings.TrimLeft(text[at:], set))
}

func skipBack(text string, at int, set string) int { return len(strings.TrimRight(text[:at], set)) }

func indentOf(text string, at int) string {
	start := lineStart(text, at)
	return text[start:skip(text, start, spaces)]
}

func opensLine(text string, at int) bool { return skipBack(text, at, spaces) == lineStart(text, at) }

func isBlank(text string) bool { return strings.Trim(text, whitespace) == "" }

// endLine finishes a last line that has no ending, so that more can follow.
func endLine(text string) string {
	if lineStart(text, len(text)) == len(text) {
		return text
	}
	return text + lineEnding(text)
}

func splice(text string, start, end int, with string) string { return text[:start] + with + text[end:] }
