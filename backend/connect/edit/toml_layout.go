package edit

import (
	"slices"
	"strings"
)

const (
	bareKeyCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	// sectionDepth is how deep a new table still gets a header. Deeper ones are inline, so they stay with their parent.
	sectionDepth = 2
)

func tomlKey(path Path) string {
	parts := slices.Clone(path)
	for i, part := range parts {
		if part == "" || strings.Trim(part, bareKeyCharacters) != "" {
			parts[i] = quote(part)
		}
	}
	return strings.Join(parts, ".")
}

func tomlPair(key Path, value any) string { return tomlKey(key) + " = " + tomlValue(value) }

func tomlValue(value any) string {
	var items []string
	switch value := value.(type) {
	case Object:
		for _, field := range value {
			items = append(items, tomlPair(Path{field.Key}, field.Value))
		}
		return "{ " + strings.Join(items, ", ") + " }"
	case []any:
		for _, item := range value {
			items = append(items, tomlValue(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return jsonLayout{}.render(value)
}

// with returns the text with value at path, written in the way that its parent is.
func (d *TOML) with(path Path, value any) string {
	if holder := d.holder(path); holder != nil {
		key := path[len(holder.path):]
		switch {
		case len(key) == 0:
			return splice(d.text, holder.value, holder.end, tomlValue(value))
		case len(holder.members) == 0:
			return splice(d.text, holder.value+1, holder.value+1, tomlPair(key, value))
		}
		end := holder.members[len(holder.members)-1].end
		return splice(d.text, end, end, ", "+tomlPair(key, value))
	}
	if fields, ok := value.(Object); ok && len(path) <= sectionDepth {
		return d.withSection(path, fields)
	}

	parent := path[:len(path)-1]
	for _, s := range slices.Backward(d.statements) {
		table := s.table
		if s.header {
			table = s.path
		}
		if s.path.startsWith(parent) && parent.startsWith(table) {
			end := lineEnd(d.text, s.end)
			return splice(d.text, end, end, lineEnding(d.text)+indentOf(d.text, s.start)+tomlPair(path[len(table):], value))
		}
	}
	if len(parent) == 0 {
		return tomlPair(path, value) + lineEnding(d.text) + d.text
	}
	return d.withSection(parent, Object{{path[len(parent)], value}})
}

func (d *TOML) withSection(path Path, fields Object) string {
	lines := []string{"[" + tomlKey(path) + "]"}
	for _, field := range fields {
		lines = append(lines, tomlPair(Path{field.Key}, field.Value))
	}
	eol := lineEnding(d.text)
	section := strings.Join(lines, eol) + eol
	if d.text == "" {
		return section
	}
	return endLine(d.text) + eol + section
}

// withoutOne returns the text without the first of the sections or keys that define path.
func (d *TOML) withoutOne(path Path) string {
	defines := func(s statement) bool { return s.path.startsWith(path) }
	i := slices.IndexFunc(d.statements, defines)
	if i < 0 {
		return d.withoutMember(d.statements, path)
	}
	first, last := d.statements[i], i
	start := lineStart(d.text, first.start)
	if first.header {
		for last+1 < len(d.statements) && !d.statements[last+1].header {
			last++
		}
		// The blank line above a section goes with it.
		if start > 0 {
			if above := strings.LastIndexByte(d.text[:start-1], '\n') + 1; isBlank(d.text[above:start]) {
				start = above
			}
		}
	}
	return splice(d.text, start, nextLine(d.text, d.statements[last].end), "")
}

// withoutMember is withoutOne for a key inside an inline table.
func (d *TOML) withoutMember(level []statement, path Path) string {
	for i, s := range level {
		switch {
		case !s.path.startsWith(path):
			if s.inline && path.startsWith(s.path) {
				return d.withoutMember(s.members, path)
			}
		case d.text[d.afterFiller(s.end)] == ',':
			comma := d.afterFiller(s.end)
			return d.text[:s.start] + d.text[s.end:comma] + d.text[skip(d.text, comma+1, spaces):]
		case i > 0:
			comma := d.afterFiller(level[i-1].end)
			return d.text[:comma] + d.text[comma+1:skipBack(d.text, s.start, spaces)] + d.text[s.end:]
		default:
			return splice(d.text, s.start, s.end, "")
		}
	}
	return d.text
}

// afterFiller skips space and comments, which an inline table may hold since TOML 1.1.
func (d *TOML) afterFiller(at int) int {
	for at = skip(d.text, at, whitespace); d.text[at] == '#'; {
		at = skip(d.text, lineEnd(d.text, at), whitespace)
	}
	return at
}
