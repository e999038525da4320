package edit

import (
	"fmt"
	"strings"
)

const defaultStep = "  "

// A jsonLayout is how the text around a new value is laid out. Without eol, the value takes one line.
type jsonLayout struct {
	eol, indent, step string
}

func (l jsonLayout) deeper() jsonLayout {
	l.indent += l.step
	return l
}

func (l jsonLayout) newline() string {
	if l.eol == "" {
		return ""
	}
	return l.eol + l.indent
}

func (l jsonLayout) member(field Field) string {
	return quote(field.Key) + ": " + l.render(field.Value)
}

func (l jsonLayout) render(value any) string {
	var items []string
	switch value := value.(type) {
	case string:
		return quote(value)
	case []string:
		for _, item := range value {
			items = append(items, quote(item))
		}
		return jsonLayout{}.enclose("[", items, "]")
	case []any:
		for _, item := range value {
			items = append(items, l.deeper().render(item))
		}
		return l.enclose("[", items, "]")
	case Object:
		for _, field := range value {
			items = append(items, l.deeper().member(field))
		}
		return l.enclose("{", items, "}")
	}
	return fmt.Sprint(value)
}

func (l jsonLayout) enclose(opener string, items []string, closer string) string {
	if l.eol == "" || len(items) == 0 {
		return opener + strings.Join(items, ", ") + closer
	}
	inner := l.deeper().newline()
	return opener + inner + strings.Join(items, ","+inner) + l.newline() + closer
}

// layoutAt returns the layout of the item that starts at the given place.
func (d *JSON) layoutAt(start int) jsonLayout {
	if !opensLine(d.text, start) {
		return jsonLayout{}
	}
	layout := jsonLayout{eol: lineEnding(d.text), indent: indentOf(d.text, start), step: defaultStep}
	root := d.root()
	if first := skip(d.strict, root.start+1, whitespace); first < root.end()-1 && opensLine(d.text, first) {
		layout.step = strings.TrimPrefix(indentOf(d.text, first), indentOf(d.text, root.start))
	}
	return layout
}

// commaAfter returns the place of the comma that follows an item, or -1.
func (d *JSON) commaAfter(item node) int {
	if at := skipFiller(d.text, item.end()); d.text[at] == ',' {
		return at
	}
	return -1
}

// withItem returns the text with one more item at the end of a container.
func (d *JSON) withItem(container node, item func(jsonLayout) string) string {
	closer := container.end() - 1
	// A new line goes below any comments, which belong to what was there before.
	below := min(lineEnd(d.text, skipBack(d.text, closer, whitespace)), closer)

	children := container.children()
	if len(children) == 0 {
		outer := d.layoutAt(container.start)
		switch {
		case outer.eol == "":
			return splice(d.text, container.Index+1, container.Index+1, item(outer))
		case below == closer:
			return splice(d.text, below, below, outer.deeper().newline()+item(outer.deeper())+outer.newline())
		}
		return splice(d.text, below, below, outer.deeper().newline()+item(outer.deeper()))
	}

	last := children[len(children)-1]
	layout := d.layoutAt(last.start)
	switch {
	case layout.eol == "":
		return splice(d.text, last.end(), last.end(), ", "+item(layout))
	case d.commaAfter(last) >= 0:
		return splice(d.text, below, below, layout.newline()+item(layout)+",")
	}
	return d.text[:last.end()] + "," + d.text[last.end():below] + layout.newline() + item(layout) + d.text[below:]
}

// withoutItem returns the text without one item of a container. Comments outside the item stay.
func (d *JSON) withoutItem(container node, children []node, i int) string {
	text, start, end := d.text, children[i].start, children[i].end()
	comma := d.commaAfter(children[i])
	if comma >= 0 {
		text = splice(text, comma, comma+1, "")
	}
	switch after := skip(text, end, spaces); {
	case opensLine(text, start) && after == lineEnd(text, end):
		start, end = lineStart(text, start), nextLine(text, end)
	case i < len(children)-1:
		end = after
	default:
		start = skipBack(text, start, spaces)
	}
	text = splice(text, start, end, "")

	if comma < 0 && i > 0 {
		previous := d.commaAfter(children[i-1])
		return splice(text, previous, previous+1, "")
	}
	if closer := container.end() - 1 - (len(d.text) - len(text)); isBlank(text[container.Index+1 : closer]) {
		return splice(text, container.Index+1, closer, "")
	}
	return text
}
