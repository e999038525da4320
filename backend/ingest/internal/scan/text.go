// Package scan turns bytes, however an editor saved them, into UTF-8 lines and JSON records of bounded size.
package scan

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"cairn/backend/charset"
)

// HeadBytes is how much of a file is looked at to tell what it is.
const HeadBytes = 64 << 10

// A Position is a place in a Text: the bytes and the line ends before it.
type Position struct {
	Offset int64 `json:"offset"`
	Lines  int   `json:"lines"`
}

// A Text is a file being read as UTF-8.
type Text struct {
	in *bufio.Reader
	at Position
	// verbatim is set when no byte was converted, so that an Offset is also a place in the file.
	verbatim bool
}

// Decode reads r from its start, undoing byte order marks, UTF-16, UTF-32 and bare CR line ends.
// Windows-1252 cannot be told from a file's head, so Repair handles it record by record.
func Decode(r io.Reader) *Text {
	t := Continue(r, Position{})
	if saved := charset.Of(t.Head()); saved != encoding.Nop {
		t.convert(saved.NewDecoder().Reader(t.in))
	}
	if endsLinesWithCR(t.Head()) {
		t.convert(returnsToNewlines{t.in})
	}
	for bytes.HasPrefix(t.Head(), []byte(charset.Mark)) {
		t.discard(len(charset.Mark))
	}
	return t
}

// Continue reads r, which is the rest of a verbatim Text from the given place.
func Continue(r io.Reader, at Position) *Text {
	return &Text{in: bufio.NewReaderSize(&stickyReader{r: r}, HeadBytes), at: at, verbatim: true}
}

// Head returns the next HeadBytes without consuming them. A read error shows on the next read.
func (t *Text) Head() []byte {
	head, _ := t.in.Peek(HeadBytes)
	return head
}

// Verbatim reports whether positions are also places in the file.
func (t *Text) Verbatim() bool { return t.verbatim }

// Binary reports whether the head holds more control bytes than any text does.
func (t *Text) Binary() bool {
	head, controls := t.Head(), 0
	head = head[:min(len(head), 4096)]
	for _, c := range head {
		if c < '\t' || c > '\r' && c < 0x1a {
			controls++
		}
	}
	return controls > 1 && controls*50 > len(head) || bytes.HasPrefix(head, []byte("%PDF-"))
}

func (t *Text) Read(p []byte) (int, error) { return t.in.Read(p) }

func (t *Text) convert(r io.Reader) {
	t.in, t.verbatim = bufio.NewReaderSize(&stickyReader{r: r}, HeadBytes), false
}

// window returns what is buffered, reading more if nothing is.
func (t *Text) window() ([]byte, error) {
	if _, err := t.in.Peek(1); err != nil {
		return nil, err
	}
	return t.in.Peek(t.in.Buffered())
}

// discard consumes n buffered bytes.
func (t *Text) discard(n int) {
	passed, _ := t.in.Peek(n)
	t.at.Offset += int64(n)
	t.at.Lines += bytes.Count(passed, []byte{'\n'})
	_, _ = t.in.Discard(n)
}

// endsLinesWithCR allows for some LF: spreadsheets on old Macs keep it inside cells.
func endsLinesWithCR(head []byte) bool {
	if len(head) == HeadBytes {
		head = bytes.TrimSuffix(head, []byte{'\r'}) // it could be half of a CRLF
	}
	return bytes.Count(head, []byte{'\r'}) > bytes.Count(head, []byte{'\n'}) && !bytes.Contains(head, []byte("\r\n"))
}

// Repair returns s as valid UTF-8, reading bytes that are not as Windows-1252.
func Repair(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var repaired strings.Builder
	repaired.Grow(len(s) + len(s)/8)
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(s[0])
		}
		repaired.WriteRune(r)
		s = s[size:]
	}
	return repaired.String()
}

type returnsToNewlines struct{ r io.Reader }

func (c returnsToNewlines) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	for i, b := range p[:n] {
		if b == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}

// A stickyReader repeats its first error, which bufio would report only once, perhaps to a Peek.
type stickyReader struct {
	r   io.Reader
	err error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}
