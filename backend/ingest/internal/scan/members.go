package scan

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Members calls visit for each member of a valid JSON object until it returns false. It does the
// work of gjson's ForEach, but leaps over strings, which are most of any transcript.
func Members(object gjson.Result, visit func(name string, value gjson.Result) bool) {
	if !object.IsObject() {
		return
	}
	for rest := object.Raw; ; {
		start := strings.IndexByte(rest, '"')
		if start < 0 {
			return
		}
		rest = rest[start:]
		name := rest[:stringLength(rest)]
		rest = rest[len(name):]
		for rest != "" && (rest[0] == ':' || rest[0] <= ' ') {
			rest = rest[1:]
		}
		value := firstValue(rest)
		if rest = rest[len(value.Raw):]; !visit(stringOf(name).Str, value) {
			return
		}
	}
}

// Elements is Members for an array.
func Elements(array gjson.Result, visit func(value gjson.Result) bool) {
	if !array.IsArray() {
		return
	}
	for rest := array.Raw[1:]; ; {
		for rest != "" && (rest[0] == ',' || rest[0] <= ' ') {
			rest = rest[1:]
		}
		if rest == "" || rest[0] == ']' {
			return
		}
		value := firstValue(rest)
		if rest = rest[len(value.Raw):]; value.Raw == "" || !visit(value) {
			return
		}
	}
}

func firstValue(s string) gjson.Result {
	if strings.HasPrefix(s, `"`) {
		return stringOf(s[:stringLength(s)])
	}
	if s == "" || s[0] != '{' && s[0] != '[' {
		return gjson.Parse(s)
	}
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			i += stringLength(s[i:]) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return gjson.Result{Type: gjson.JSON, Raw: s[:i+1]}
			}
		}
	}
	return gjson.Result{Type: gjson.JSON, Raw: s}
}

func stringOf(quoted string) gjson.Result {
	if len(quoted) < len(`""`) {
		return gjson.Result{Raw: quoted}
	}
	return gjson.Result{Type: gjson.String, Raw: quoted, Str: unescape(quoted[1 : len(quoted)-1])}
}

// stringLength returns the length, with both quotes, of the string that s starts with.
func stringLength(s string) int {
	for from := 1; ; {
		quote := strings.IndexByte(s[from:], '"')
		if quote < 0 {
			return len(s)
		}
		if from += quote + 1; !endsInEscape(s[:from-1]) {
			return from
		}
	}
}
