package evaluation

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"cairn/backend/ingest"
)

var errEnough = errors.New("enough has been read")

// detect tells a file's format by its first record.
func detect(r io.Reader) (format Format, err error) {
	in := bufio.NewReader(ingest.Decode(r))
	switch first := firstByte(in); {
	case first == 0:
		return "", malformed("The file is empty.")
	case first != '[' && first != '{':
		return Suite, nil
	}
	err = eachRecord(in, func(_ int, members map[string]json.RawMessage) error {
		if members["haystack_sessions"] != nil {
			format = LongMemEval
		} else if members["conversation"] != nil && members["qa"] != nil {
			format = LoCoMo
		}
		return errEnough
	})
	switch {
	case format != "":
		return format, nil
	case err == nil || errors.Is(err, errEnough):
		return "", malformed(`The file has no first item with "conversation" and "qa", or with "haystack_sessions".`)
	default:
		return "", err
	}
}

// firstByte skips white space, and returns what follows it without consuming that, or else 0.
func firstByte(in *bufio.Reader) byte {
	for {
		next, err := in.Peek(1)
		if err != nil {
			return 0
		}
		if !unicode.IsSpace(rune(next[0])) {
			return next[0]
		}
		_, _ = in.Discard(1)
	}
}

// eachRecord streams the objects of a JSON array, or of JSON Lines. They are numbered from 1.
func eachRecord[T any](r io.Reader, visit func(number int, record T) error) error {
	in := bufio.NewReader(ingest.Decode(r))
	isArray, decoder := firstByte(in) == '[', json.NewDecoder(in)
	if isArray {
		_, _ = decoder.Token() // the bracket
	}
	number := 1
	for ; decoder.More(); number++ {
		var record T
		if err := decodeRecord(decoder, &record); err != nil {
			return malformed("Item %d cannot be read: %s.", number, explain(err))
		}
		if err := visit(number, record); err != nil {
			return err
		}
	}
	if isArray {
		if _, err := decoder.Token(); err != nil {
			return malformed("Item %d cannot be read: %s.", number, explain(err))
		}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return malformed("Something follows the last item, which is item %d.", number-1)
	}
	return nil
}

func decodeRecord(decoder *json.Decoder, into any) error {
	var raw json.RawMessage
	if err := decoder.Decode(&raw); err != nil {
		return err
	}
	if !utf8.Valid(raw) {
		repaired, _ := ingest.ReadText(bytes.NewReader(raw), int64(len(raw))) // memory cannot fail
		raw = []byte(repaired)
	}
	return json.Unmarshal(raw, into)
}

// explain words a JSON error without Go's type names.
func explain(err error) string {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return strings.TrimSpace("it has an unexpected " + wrong.Value + " " + wrong.Field)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return "the file is cut short"
	}
	return err.Error()
}

// timeLayouts are those of LoCoMo, LongMemEval and the suite. None can be read in two ways.
var timeLayouts = []string{
	"3:04 pm on 2 January, 2006", "3:04 PM on 2 January, 2006", "2006/01/02 (Mon) 15:04", "2006/01/02 15:04", "2006/01/02",
	time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04", time.DateOnly,
}

// parseTime takes a time without a zone for UTC, so that a score does not depend on where it is measured.
func parseTime(text string) (time.Time, bool) {
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, strings.TrimSpace(text)); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
