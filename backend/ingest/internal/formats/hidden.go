package formats

import "strings"

// hiddenText removes <private> and <cairn-context> elements from a text, line by line. The service
// does this for each note, but could not once an element had been split between two of them.
type hiddenText struct {
	// closer is the tag that ends the open element, if there is one; depth counts its nesting.
	closer string
	depth  int
}

func (h *hiddenText) remove(line string) string {
	if h.closer == "" && strings.IndexByte(line, '<') < 0 {
		return line
	}
	var kept strings.Builder
	for line != "" {
		before, _, found := strings.Cut(line, "<")
		if h.closer == "" {
			kept.WriteString(before)
		}
		if !found {
			break
		}
		line = line[len(before):]
		name, length := hiddenTag(line)
		// A tag in backticks is being talked about, not used.
		quoted := strings.HasSuffix(before, "`") && strings.HasPrefix(line[length:], "`")
		switch {
		case h.closer == "" && (name == "" || name[0] == '/' || quoted):
			kept.WriteString(line[:length])
		case h.closer == "" || h.closer == "</"+name+">":
			h.closer = "</" + name + ">"
			h.depth++
		case h.closer == "<"+name+">":
			if h.depth--; h.depth == 0 {
				h.closer = ""
			}
		}
		line = line[length:]
	}
	return kept.String()
}

// hiddenTag returns the name and length of the tag that text starts with, or "" and 1 for any other "<".
func hiddenTag(text string) (name string, length int) {
	const maxTagBytes = 256
	inside, _, closed := strings.Cut(text[1:min(len(text), maxTagBytes)], ">")
	name, _, _ = strings.Cut(strings.ToLower(inside), " ")
	if bare := strings.TrimPrefix(name, "/"); !closed || bare != "private" && bare != "cairn-context" {
		return "", 1
	}
	return name, len(inside) + len("<>")
}
