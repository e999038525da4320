package scan

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"cairn/backend/charset"
)

// A Fault says why a record cannot be used.
type Fault int

// The faults.
const (
	Sound Fault = iota
	Malformed
	// Unfinished is a last record that stops short: its writer may still be at work.
	Unfinished
	TooLarge
	TooDeep
)

func (f Fault) String() string {
	switch f {
	case Unfinished:
		return "the file ends in the middle of a record"
	case TooLarge:
		return fmt.Sprintf("the record is larger than %d MB", MaxRecordBytes>>20)
	case TooDeep:
		return fmt.Sprintf("the record nests deeper than %d levels", MaxDepth)
	default:
		return "not a valid JSON object"
	}
}

// A Record is one JSON object of a file, or a Fault in its place.
type Record struct {
	gjson.Result
	Start, End Position
	Fault      Fault
}

// Line returns the number of the record's first line.
func (r *Record) Line() int { return r.Start.Lines + 1 }

// Records reads the records of a Text one at a time.
type Records struct {
	text   *Text
	layout Layout
	gather gatherer
	// inArray is set between the brackets of the array that holds the records.
	inArray, done bool
}

// Records starts reading t in the given layout.
func (t *Text) Records(layout Layout) *Records {
	if layout == Wrapped {
		t.discard(wrappedStart(t.Head()))
	}
	return &Records{text: t, layout: layout, inArray: layout == Wrapped}
}

// Next returns the next record, or io.EOF after the last.
func (r *Records) Next() (Record, error) {
	if r.layout == Lines {
		return r.nextLine()
	}
	return r.nextValue()
}

func (r *Records) nextLine() (Record, error) {
	for {
		record := Record{Start: r.text.at}
		line, terminated, err := r.readLine()
		if err != nil {
			return record, err
		}
		// Joined files leave byte order marks in the middle, crashes leave zero bytes, and DOS a last ^Z.
		line = bytes.Trim(bytes.TrimPrefix(line, []byte(charset.Mark)), space+",\x00\x1a")
		if (len(line) == 0 || bytes.HasPrefix(line, []byte(fence))) && !r.gather.overflowed {
			continue
		}
		r.finish(&record, line, tooDeep(line))
		if record.Fault == Malformed && !terminated && line[0] == '{' {
			record.Fault = Unfinished
		}
		return record, nil
	}
}

func (r *Records) readLine() (line []byte, terminated bool, err error) {
	r.gather.reset()
	for long := false; ; long = true {
		chunk, err := r.text.in.ReadSlice('\n')
		r.text.at.Offset += int64(len(chunk))
		more := errors.Is(err, bufio.ErrBufferFull)
		if long || more {
			r.gather.add(chunk, false)
			chunk = r.gather.kept
		}
		switch {
		case err == nil:
			r.text.at.Lines++
			return chunk, true, nil
		case errors.Is(err, io.EOF) && len(chunk) > 0:
			return chunk, false, nil
		case !more:
			return nil, false, err
		}
	}
}

func (r *Records) nextValue() (Record, error) {
	first, err := r.seekValue()
	record := Record{Start: r.text.at}
	r.gather.reset()
	if err == nil {
		err = r.readValue(first)
	}
	if errors.Is(err, io.EOF) && (first != 0 || r.inArray) {
		r.done, r.inArray, record.Fault = true, false, Unfinished
		return record, nil
	}
	if err == nil {
		r.finish(&record, r.gather.kept, r.gather.deepest > MaxDepth)
	}
	return record, err
}

// readValue gathers the value that starts with first. What is no object, array or string is only passed.
func (r *Records) readValue(first byte) error {
	for ended := false; !ended; {
		window, err := r.text.window()
		if err != nil {
			return err
		}
		var n int
		if strings.IndexByte(`{["`, first) >= 0 {
			n, ended = r.gather.add(window, true)
		} else if n = bytes.IndexAny(window[1:], ",]{") + 1; n > 0 {
			ended = true
		} else {
			n, ended = len(window), true
		}
		r.text.discard(n)
	}
	return nil
}

// seekValue passes the punctuation between records and returns the next record's first byte.
func (r *Records) seekValue() (byte, error) {
	for !r.done {
		window, err := r.text.window()
		if err != nil {
			return 0, err
		}
		rest := bytes.TrimLeft(window, space+",\x00\x1a`")
		passed := len(window) - len(rest)
		switch {
		case len(rest) == 0:
		case rest[0] == '[' && r.layout == Array && !r.inArray:
			r.inArray = true
			passed++
		case rest[0] == ']' && r.inArray:
			r.inArray, r.done = false, r.layout == Wrapped
			passed++
		default:
			r.text.discard(passed)
			return rest[0], nil
		}
		r.text.discard(passed)
	}
	return 0, io.EOF
}

func (r *Records) finish(record *Record, raw []byte, deep bool) {
	record.End = r.text.at
	switch {
	case r.gather.overflowed:
		record.Fault = TooLarge
	case deep:
		record.Fault = TooDeep
	case len(raw) == 0 || raw[0] != '{':
		record.Fault = Malformed
	case gjson.ValidBytes(raw):
		record.Result = gjson.Result{Type: gjson.JSON, Raw: Repair(r.gather.take(raw))}
	default:
		record.Result, record.Fault = handWritten(raw)
	}
}

// handWritten reads a small record with trailing commas or comments.
func handWritten(raw []byte) (gjson.Result, Fault) {
	// Comments can hide brackets from the count of depth, so bound the brackets themselves.
	if len(raw) <= HeadBytes && brackets(raw) <= MaxDepth {
		if standard, err := hujson.Standardize([]byte(Repair(string(raw)) + "\n")); err == nil {
			return gjson.ParseBytes(standard), Sound
		}
	}
	return gjson.Result{}, Malformed
}
