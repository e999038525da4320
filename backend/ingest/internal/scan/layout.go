package scan

import (
	"bytes"

	"github.com/tidwall/gjson"
)

// A Layout says how a file arranges its JSON records.
type Layout int

// The layouts.
const (
	NotJSON Layout = iota
	// Lines is one record a line.
	Lines
	// Values is one or more records spread over lines.
	Values
	// Array is records in a top-level array.
	Array
	// Wrapped is records in the array "conversations" of a top-level object.
	Wrapped
)

const (
	space = " \t\r\n"
	fence = "```"
)

// SkipPreamble passes the comments or the Markdown fence above JSON that was edited or pasted from a chat.
func (t *Text) SkipPreamble() {
	rest := t.Head()
	for bytes.HasPrefix(rest, []byte("//")) || bytes.HasPrefix(rest, []byte(fence)) || bytes.HasPrefix(rest, []byte("# ")) {
		_, rest, _ = bytes.Cut(rest, []byte{'\n'})
	}
	if len(rest) > 0 && startsWithAny(rest, "{[") {
		t.discard(len(t.Head()) - len(rest))
	}
}

// Layout tells from the head how records are arranged.
func (t *Text) Layout() Layout {
	head := bytes.TrimLeft(t.Head(), space)
	switch {
	case len(head) == 0:
		return NotJSON
	case head[0] == '[' && startsArray(head):
		return Array
	case head[0] == '{' && wrappedStart(head) > 0:
		return Wrapped
	case head[0] == '{' && startsWithAny(head[1:], `"}`):
		if spansLines(head) {
			return Values
		}
		return Lines
	case mostlyObjects(head):
		return Lines
	}
	return NotJSON
}

func startsWithAny(p []byte, chars string) bool {
	p = bytes.TrimLeft(p, space)
	return len(p) == 0 || bytes.ContainsAny(p[:1], chars)
}

// startsArray tells JSON from notes that open with a link, a footnote or a check box.
func startsArray(head []byte) bool {
	return startsWithAny(head[1:], `{"`) || Valid(head) ||
		len(head) > HeadBytes/2 && len(bytes.Trim(head, space+"[],.-0123456789")) == 0
}

// wrappedStart returns the place after the bracket of a Wrapped file's array, or 0. A record with a
// short list of that name (a chat in the ShareGPT style) fits on its line and holds no whole chats.
func wrappedStart(head []byte) int {
	if !bytes.Contains(head, []byte(`"conversations"`)) {
		return 0
	}
	list := gjson.GetBytes(head, "conversations")
	if !list.IsArray() || list.Index == 0 || list.Get("0.from").Exists() || list.Get("0.role").Exists() {
		return 0
	}
	return list.Index + 1
}

// spansLines tells an indented record from JSON Lines whose first line is cut short.
func spansLines(head []byte) bool {
	first, rest, found := bytes.Cut(head, []byte{'\n'})
	var t tracker
	t.advance(first, false)
	if !found || t.depth <= 0 || t.inString {
		return false
	}
	first = bytes.TrimRight(first, space)
	return bytes.ContainsAny(first[len(first)-1:], "{[") || !startsWithAny(rest, "{")
}

// mostlyObjects recognises JSON Lines under a title, a comment or a damaged first line.
func mostlyObjects(head []byte) bool {
	objects, others := 0, 0
	for line := range bytes.Lines(head) {
		switch line = bytes.Trim(line, space+","); {
		case bytes.HasPrefix(line, []byte(fence)):
			return false
		case bytes.HasPrefix(line, []byte(`{"`)):
			objects++
		case len(line) > 0:
			others++
		}
	}
	return objects > 0 && objects >= others
}

// Valid reports whether p is JSON that nests no deeper than MaxDepth.
func Valid(p []byte) bool { return !tooDeep(p) && gjson.ValidBytes(p) }

func brackets(p []byte) int { return bytes.Count(p, []byte{'{'}) + bytes.Count(p, []byte{'['}) }

func tooDeep(p []byte) bool {
	if brackets(p) <= MaxDepth {
		return false
	}
	var t tracker
	t.advance(p, false)
	return t.deepest > MaxDepth
}
