package redact

import "strings"

const privateKeyKind = "private-key"

var (
	labelChars = newCharset(upperBytes + digitBytes + " ")
	dashes     = newCharset("-")
	// lineGap is what separates the lines of a key in a file, a JSON string, a
	// quoted reply or concatenated source code.
	lineGap = newCharset(" \t\r\n\"',>#")
)

// findPEM looks at the words "private key" between start and end, and returns
// where the search goes on.
func (s *scan) findPEM(start, end int) int {
	text := s.text
	label := labelChars.skipBack(text, start, 32)
	opening := dashes.skipBack(text, label, 5)
	labelEnd := labelChars.skip(text, end, 8)
	closing := dashes.skip(text, labelEnd, 5)
	if opening == label || closing == labelEnd {
		// Only a phrase; its "key" is a cue of its own.
		return start + 1
	}
	if strings.Contains(text[label:start], "END") {
		s.findKeyTail(opening, closing)
		return closing
	}
	bodyEnd := keyBodyEnd(text, closing)
	if bodyEnd == closing {
		return closing
	}
	bodyEnd = footerEnd(text, bodyEnd)
	s.add(opening, bodyEnd, privateKeyKind, byFormat)
	return bodyEnd
}

// findKeyBody removes the lines of base64 that start at i.
func (s *scan) findKeyBody(i int) int {
	end := keyBodyEnd(s.text, i)
	s.add(min(skipLineGap(s.text, i), end), end, privateKeyKind, byFormat)
	return end
}

// keyBodyEnd returns the end of the key material after i, or i if there is
// none. It needs no footer, so a key that was cut off is found too.
func keyBodyEnd(text string, i int) int {
	const minLine = 16
	header, end := i, i
	for {
		start := skipLineGap(text, i)
		i = base64Std.skip(text, start, len(text))
		line := text[start:i]
		switch {
		case hasKeyHeader(text[start:]):
			i = headerEnd(text, start)
		case len(line) >= minLine && !isMasked(line), strings.HasPrefix(line, "MII") && len(line) > 8:
			end = i
		case end > header && line != "" && isLastLine(text, start, i):
			end = i
		default:
			return end
		}
	}
}

// isLastLine tells the short end of a key from the prose after a cut-off one.
func isLastLine(text string, start, end int) bool {
	checksumNext := at(text, skipLineGap(text, end)) == '=' // PGP
	return footerEnd(text, end) > end || checksumNext || text[end-1] == '=' || endsLine(text, end) && !isWordy(text[start:end])
}

func hasKeyHeader(s string) bool {
	for _, header := range []string{"Proc-Type:", "DEK-Info:", "Version:", "Comment:"} {
		if strings.HasPrefix(s, header) {
			return true
		}
	}
	return false
}

func headerEnd(text string, i int) int {
	line := after(text, i, 128)
	if end := strings.IndexAny(line, "\n\\"); end >= 0 {
		return i + end
	}
	return i + strings.IndexByte(line, ':') + 1
}

func skipLineGap(text string, i int) int {
	for limit := i + 64; i < limit; {
		slashes := i
		for at(text, slashes) == '\\' && slashes < limit {
			slashes++
		}
		switch {
		case slashes > i && oneOf(at(text, slashes), "nr\"\n"):
			i = slashes + 1
		case lineGap[at(text, i)], at(text, i) == '+' && spaces[at(text, i+1)]:
			i++
		default:
			return i
		}
	}
	return i
}

func skipLineGapBack(text string, i int) int {
	for limit := i - 64; i > limit; {
		switch {
		case at(text, i-2) == '\\' && oneOf(text[i-1], "nr"):
			i -= 2
		case lineGap[at(text, i-1)], at(text, i-1) == '\\', at(text, i-1) == '+' && spaces[at(text, i)]:
			i--
		default:
			return i
		}
	}
	return i
}

// footerEnd returns the end of the END line after i, or i if there is none.
func footerEnd(text string, i int) int {
	start := skipLineGap(text, i)
	label := dashes.skip(text, start, 5)
	if label == start || !strings.Contains(after(text, label, 4), "END") {
		return i
	}
	return dashes.skip(text, labelChars.skip(text, label, 48), 5)
}

// findKeyTail removes the end of a key whose beginning was cut off, given the
// bounds of its footer.
func (s *scan) findKeyTail(footer, end int) {
	const fullLine = 40
	start := footer
	for i, last := footer, true; ; last = false {
		lineEnd := skipLineGapBack(s.text, i)
		i = base64Std.skipBack(s.text, lineEnd, lineEnd)
		if at(s.text, i-1) == '\\' && i < lineEnd {
			i++
		}
		if lineEnd-i >= fullLine && !isMasked(s.text[i:lineEnd]) {
			start = i
		} else if !last {
			break
		}
	}
	if start < footer {
		s.add(start, end, privateKeyKind, byFormat)
	}
}
