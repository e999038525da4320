package redact

import (
	"cmp"
	"slices"
	"strings"
)

const (
	privateElement = "private"
	contextElement = "cairn-context"
	unclosedKind   = "unclosed-private"
	maxTag         = 2048
)

// DropElements removes <private>…</private> and Cairn's own
// <cairn-context>…</cairn-context>, and reports whether it removed any. Tags
// may be in any case, have attributes and nest. An unclosed <private> hides the
// rest of the text and leaves a marker, unless it is only mentioned, as in `<private>`.
func DropElements(text string) (string, bool) {
	drops := append(findElements(text, privateElement), findElements(text, contextElement)...)
	if len(drops) == 0 {
		return text, false
	}
	slices.SortFunc(drops, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	copied := 0
	for _, drop := range drops {
		if drop.start > copied {
			out.WriteString(text[copied:drop.start])
			if drop.kind != "" && strings.TrimSpace(out.String()) != "" {
				out.WriteString(marker(drop.kind))
			}
		}
		copied = max(copied, drop.end)
	}
	out.WriteString(text[copied:])
	return out.String(), true
}

// InDoubt reports whether text has an unclosed <private> that may be only a word of its sentence.
func InDoubt(text string) bool {
	return slices.ContainsFunc(findElements(text, privateElement), func(drop span) bool {
		return drop.kind == unclosedKind && !alnums[at(text, drop.start+strings.IndexByte(text[drop.start:], '>')+1)]
	})
}

type tag struct {
	start, end int
	closing    bool
	quoted     bool // alone between backticks or quotes
	mentioned  bool // reads as talk about the tag, should nothing close it
}

func findElements(text, element string) []span {
	var (
		found []span
		open  []tag
		code  codeSpans
	)
	for t, ok := nextTag(text, element, 0); ok; t, ok = nextTag(text, element, t.end) {
		t.quoted = isQuoted(text, t, &code)
		switch {
		case t.quoted && (t.closing || len(open) > 0):
		case !t.closing:
			open = append(open, t)
		case len(open) > 0:
			found = append(found, span{start: open[len(open)-1].start, end: t.end})
			open = open[:len(open)-1]
		}
	}
	for _, t := range open {
		if element == privateElement && !t.quoted && !t.mentioned {
			return append(found, span{start: t.start, end: len(text), kind: unclosedKind})
		}
	}
	return found
}

var tagNouns = newWordSet(`tag tags element elements section sections block blocks marker markers keyword keywords
	member members field fields method methods modifier modifiers annotation annotations attribute attributes placeholder`)

func nextTag(text, element string, from int) (tag, bool) {
	for {
		offset := strings.IndexByte(text[from:], '<')
		if offset < 0 {
			return tag{}, false
		}
		t := tag{start: from + offset}
		from = t.start + 1
		if t.closing = at(text, from) == '/'; t.closing {
			from++
		}
		nameEnd := from + len(element)
		if !hasPrefixFold(text[from:], element) || at(text, nameEnd) != '>' && !spaces[at(text, nameEnd)] {
			continue
		}
		rest := after(text, nameEnd, maxTag)
		length := strings.IndexAny(rest, "<>")
		if length < 0 || rest[length] == '<' || at(rest, length-1) == '/' {
			continue
		}
		t.end = nameEnd + length + 1
		attributes := strings.TrimSpace(rest[:length])
		t.mentioned = attributes != "" && !strings.Contains(attributes, "=") || // <private key>
			alnums[at(text, t.start-1)] && text[from:nameEnd] == "Private" || // Key<Private>
			at(text, t.end) == ' ' && tagNouns.has(text[t.end+1:letters.skip(text, t.end+1, 12)]) && at(text, t.start-1) == ' '
		return t, true
	}
}

func isQuoted(text string, t tag, code *codeSpans) bool {
	quote := at(text, t.start-1)
	if quote != at(text, t.end) {
		return false
	}
	if quote == '`' {
		return code.contains(text, t.start)
	}
	return oneOf(quote, `"'`) && (t.start < 2 || oneOf(text[t.start-2], " \n(["))
}

// codeSpans follows Markdown's inline code, so that the tag in
// `a`<private>`b` does not pass for a mention.
type codeSpans struct {
	read   int
	inside bool
}

// contains must be called with rising positions.
func (c *codeSpans) contains(text string, i int) bool {
	for ; c.read < i; c.read++ {
		switch {
		case text[c.read] == '\n':
			c.inside = false
		case text[c.read] == '`' && at(text, c.read-1) != '`':
			c.inside = !c.inside
		}
	}
	return c.inside
}
