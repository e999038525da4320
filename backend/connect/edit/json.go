package edit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// JSON is a JSON object that may have comments and trailing commas.
type JSON struct {
	text string
	// strict is text with comments and trailing commas turned to spaces, so offsets hold in both.
	// It is searched in place: a tree of a file of tens of megabytes would take many times that.
	strict string
}

// A node is a value and its place. A member of an object starts at its key.
type node struct {
	gjson.Result
	key   string
	start int
}

func (n node) end() int { return n.Index + len(n.Raw) }

// ParseJSON reads text. Text that is blank, or only comments, is an object yet to be written.
func ParseJSON(text string) (*JSON, error) {
	strict, err := standardize(text)
	if err != nil {
		return nil, err
	}
	doc := &JSON{text: text, strict: strict}
	if root := doc.root(); root.Exists() && !root.IsObject() {
		return nil, &SyntaxError{lineNumber(text, root.start), "does not start a JSON object"}
	}
	return doc, nil
}

func standardize(text string) (string, error) {
	if skipFiller(text, 0) == len(text) {
		return strings.Repeat(" ", len(text)), nil
	}
	source := []byte(text)
	if json.Valid(source) {
		return text, nil
	}
	// Editors accept three things that hujson does not: a comment in a legacy code page, one that ends at
	// a carriage return, and one that ends with the file.
	for at := 0; at < len(source); {
		r, size := utf8.DecodeRune(source[at:])
		if r == utf8.RuneError && size == 1 {
			source[at] = '?'
		} else if r == '\r' && afterBreak(text, at) == at+1 {
			source[at] = '\n'
		}
		at += size
	}
	strict, err := hujson.Standardize(append(source, '\n'))
	if err != nil {
		line := 1
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line)
		last := lineNumber(text, skipBack(text, len(text), whitespace))
		return "", invalid(text, min(line, last), "JSON")
	}
	return string(strict[:len(text)]), nil
}

// skipFiller returns the place of the first thing that is neither space nor comment.
func skipFiller(text string, at int) int {
	for {
		at = skip(text, at, whitespace)
		switch rest := text[at:]; {
		case strings.HasPrefix(rest, "//"):
			at = lineEnd(text, at)
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			at += 2 + strings.Index(rest[2:], "*/") + 2
		default:
			return at
		}
	}
}

func (d *JSON) root() node {
	root := gjson.Parse(strings.TrimRight(d.strict, whitespace))
	return node{Result: root, start: root.Index}
}

func (n node) children() []node {
	if n.Type != gjson.JSON {
		return nil
	}
	var children []node
	isArray := n.IsArray()
	n.ForEach(func(key, value gjson.Result) bool {
		if isArray {
			children = append(children, node{value, strconv.Itoa(len(children)), value.Index})
		} else {
			children = append(children, node{value, key.Str, key.Index})
		}
		return true
	})
	return children
}

// indexOf finds the last of equal keys, which is the one that clients obey.
func indexOf(children []node, key string) int {
	for i, child := range slices.Backward(children) {
		if child.key == key {
			return i
		}
	}
	return -1
}

// descend follows path as far as it exists, and returns the keys that are left.
func (d *JSON) descend(path Path) (node, Path) {
	at := d.root()
	for depth, key := range path {
		children := at.children()
		i := indexOf(children, key)
		if i < 0 {
			return at, path[depth:]
		}
		at = children[i]
	}
	return at, nil
}

// Text returns the document as it is now.
func (d *JSON) Text() string { return d.text }

// Get implements Document.
func (d *JSON) Get(path Path) any {
	found, missing := d.descend(path)
	var value any
	if len(missing) > 0 || json.Unmarshal([]byte(found.Raw), &value) != nil {
		return nil
	}
	return value
}

// Vacant implements Document.
func (d *JSON) Vacant(path Path) bool {
	if len(path) == 0 {
		return strings.Trim(d.text, whitespace+"{}") == ""
	}
	found, missing := d.descend(path)
	return len(missing) == 0 && found.Type == gjson.JSON && isBlank(d.text[found.Index+1:found.end()-1])
}

// Set implements Document.
func (d *JSON) Set(path Path, value any) error {
	found, missing := d.descend(path)
	switch {
	case !found.Exists():
		layout := jsonLayout{eol: lineEnding(d.text), step: defaultStep}
		return d.become(endLine(d.text) + layout.render(nest(path, value)) + layout.eol)
	case len(missing) == 0 && same(d.Get(path), value):
		return nil
	case len(missing) == 0 || found.Type == gjson.Null:
		rendered := d.layoutAt(found.start).render(nest(missing, value))
		return d.become(splice(d.text, found.Index, found.end(), rendered))
	case !found.IsObject():
		return d.wrongType(found, "an object")
	}
	return d.become(d.withItem(found, func(layout jsonLayout) string {
		return layout.member(Field{missing[0], nest(missing[1:], value)})
	}))
}

// Append adds value to the array at path, which it makes if it is missing.
func (d *JSON) Append(path Path, value any) error {
	found, missing := d.descend(path)
	switch {
	case len(missing) > 0 || found.Type == gjson.Null:
		return d.Set(path, []any{value})
	case !found.IsArray():
		return d.wrongType(found, "an array")
	}
	return d.become(d.withItem(found, func(layout jsonLayout) string { return layout.render(value) }))
}

// Delete implements Document.
func (d *JSON) Delete(path Path) error {
	for {
		parent, missing := d.descend(path[:len(path)-1])
		children := parent.children()
		i := indexOf(children, path[len(path)-1])
		if len(missing) > 0 || i < 0 {
			return nil
		}
		// An object is searched again, because a key that was written twice would take over.
		if err := d.become(d.withoutItem(parent, children, i)); err != nil || parent.IsArray() {
			return err
		}
	}
}

func (d *JSON) wrongType(found node, want string) error {
	return &SyntaxError{lineNumber(d.text, found.start), fmt.Sprintf("must give %q %s", found.key, want)}
}

func (d *JSON) become(text string) error {
	next, err := ParseJSON(text)
	if err != nil {
		return ErrUnsafe
	}
	*d = *next
	return nil
}
