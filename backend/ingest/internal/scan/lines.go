package scan

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"
)

// ReadLine returns the next line of plain text without its ending, or io.EOF after the last.
// A line longer than HeadBytes comes in pieces, cut between words where it has any;
// more is set on all but the last.
func (t *Text) ReadLine() (line string, more bool, err error) {
	window, err := t.window()
	if err != nil {
		return "", false, err
	}
	if bytes.IndexByte(window, '\n') < 0 {
		window, err = t.in.Peek(HeadBytes)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
			return "", false, err
		}
	}
	end := bytes.IndexByte(window, '\n') + 1
	if end == 0 {
		if end = len(window); end == HeadBytes {
			end, more = CutPoint(string(window), end-utf8.UTFMax), true
		}
	}
	line = string(window[:end])
	t.discard(end)
	return Repair(strings.TrimRight(line, "\r\n\x1a")), more, nil
}

// CutPoint returns where to cut s, which is longer than limit: after the last paragraph, line,
// sentence or word in the second half of that length, or failing those between two characters.
func CutPoint(s string, limit int) int {
	for _, gap := range []string{"\n\n", "\n", ". ", " "} {
		if i := strings.LastIndex(s[limit/2:limit], gap); i >= 0 {
			return limit/2 + i + len(gap)
		}
	}
	cut := limit
	for cut > limit-utf8.UTFMax+1 && !utf8.RuneStart(s[cut]) {
		cut--
	}
	return cut
}
