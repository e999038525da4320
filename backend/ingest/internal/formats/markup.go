package formats

import (
	"slices"
	"strings"
)

const paragraphBreak = "\n\n"

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// opensWith reports whether text, after any space, starts with one of the prefixes.
func opensWith(text string, prefixes ...string) bool {
	text = strings.TrimSpace(text)
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// cutElement splits text around the first whole element of that name, which may have attributes.
func cutElement(text, name string) (before, inside, after string, found bool) {
	if strings.IndexByte(text, '<') < 0 {
		return text, "", "", false
	}
	open := "<" + name
	for from := 0; ; {
		i := strings.Index(text[from:], open)
		if i < 0 {
			return text, "", "", false
		}
		start := from + i
		from = start + len(open)
		if rest := text[from:]; rest != "" && (rest[0] == '>' || rest[0] == ' ') {
			_, body, _ := strings.Cut(rest, ">")
			if inside, after, found = strings.Cut(body, "</"+name+">"); !found {
				return text, "", "", false
			}
			return text[:start], inside, after, true
		}
	}
}

// withoutElements removes the named elements. Text that has none is returned as it is.
func withoutElements(text string, names ...string) string {
	for _, name := range names {
		before, _, after, found := cutElement(text, name)
		if !found {
			continue
		}
		var kept strings.Builder
		for found {
			kept.WriteString(before)
			before, _, after, found = cutElement(after, name)
		}
		text = strings.TrimSpace(kept.String() + before)
	}
	return text
}

// insideElements joins the contents of the named elements, and reports whether there were any.
func insideElements(text string, names ...string) (string, bool) {
	var contents []string
	for _, name := range names {
		for _, inside, rest, found := cutElement(text, name); found; _, inside, rest, found = cutElement(rest, name) {
			contents = append(contents, strings.TrimSpace(inside))
		}
	}
	return strings.Join(contents, paragraphBreak), len(contents) > 0
}

// replaceSpans replaces each stretch from start to end, both included, with what swap makes of its inside.
func replaceSpans(text, start, end string, swap func(inside string) string) string {
	if !strings.Contains(text, start) {
		return text
	}
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(text, start)
		inside, after, closed := strings.Cut(rest, end)
		if !closed {
			return kept.String() + text
		}
		kept.WriteString(before)
		kept.WriteString(swap(inside))
		text = after
	}
}
