package modelled

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A shape describes part of a reply once, so that the grammar, the schema and the check cannot drift apart.
type shape interface {
	// rule returns a GBNF expression, adding to g the rules that it refers to.
	rule(g *grammar) string
	schema() string
	// maxBytes is the length of the longest text that rule allows.
	maxBytes() int
	// check says what is wrong with a decoded value, without quoting it. Lengths are not held against a reply.
	check(value any) error
}

type grammar struct{ rules []string }

func (g *grammar) add(expression string) string {
	name := fmt.Sprintf("r%d", len(g.rules))
	g.rules = append(g.rules, name+" ::= "+expression)
	return name
}

// grammarOf fixes the order of keys and all white space, so a model has nowhere to stall.
func grammarOf(root shape) string {
	g := &grammar{rules: []string{`char ::= [^"\\\x00-\x1F\x7F] | "\\" ["\\nt]`}}
	start := root.rule(g)
	return "root ::= " + start + "\n" + strings.Join(g.rules, "\n") + "\n"
}

func expect[T any](value any, what string) error {
	if _, ok := value.(T); !ok {
		return errors.New("is not " + what)
	}
	return nil
}

// words is a string of at most so many characters.
type words int

func (w words) rule(g *grammar) string { return g.add(fmt.Sprintf(`"\"" char{0,%d} "\""`, w)) }
func (w words) schema() string         { return fmt.Sprintf(`{"type":"string","maxLength":%d}`, w) }
func (w words) maxBytes() int          { return int(w)*utf8.UTFMax + len(`""`) }
func (words) check(value any) error    { return expect[string](value, "a string") }

// cutOff reports whether text ran into the bound. Its missing end could change its meaning.
func (w words) cutOff(text string) bool { return utf8.RuneCountInString(text) == int(w) }

// A scalar is a value with a short fixed form.
type scalar struct {
	expression, jsonSchema string
	longest                int
	test                   func(value any) error
}

func (s scalar) rule(*grammar) string  { return "(" + s.expression + ")" }
func (s scalar) schema() string        { return s.jsonSchema }
func (s scalar) maxBytes() int         { return s.longest }
func (s scalar) check(value any) error { return s.test(value) }

var (
	flag = scalar{`"true" | "false"`, `{"type":"boolean"}`, len("false"), func(value any) error {
		return expect[bool](value, "true or false")
	}}
	day = scalar{
		`"\"" ([12] [0-9]{3} "-" [01] [0-9] "-" [0-3] [0-9])? "\""`, `{"type":"string","maxLength":10}`, len(`"2006-01-02"`),
		func(value any) error { return expect[string](value, "a string") },
	}
	index = scalar{`"0" | [1-9] [0-9]{0,4}`, `{"type":"integer","minimum":0}`, len("99999"), func(value any) error {
		return expect[float64](value, "a number")
	}}
	fraction = scalar{`"0." [0-9] | "1.0"`, `{"type":"number","minimum":0,"maximum":1}`, len("1.0"), func(value any) error {
		if number, ok := value.(float64); !ok || number < 0 || number > 1 {
			return errors.New("is not a number from 0 to 1")
		}
		return nil
	}}
)

func oneOf[T ~string](choices ...T) scalar {
	var inJSON, inGrammar []string
	longest := 0
	for _, choice := range choices {
		literal := quoted(string(choice))
		inJSON, inGrammar = append(inJSON, literal), append(inGrammar, strconv.Quote(literal))
		longest = max(longest, len(literal))
	}
	schema := `{"type":"string","enum":[` + strings.Join(inJSON, ",") + `]}`
	return scalar{strings.Join(inGrammar, " | "), schema, longest, func(value any) error {
		if text, _ := value.(string); !slices.Contains(choices, T(text)) {
			return errors.New("is not one of the choices")
		}
		return nil
	}}
}

type list struct {
	of   shape
	most int
	// filled lists have at least one item.
	filled bool
}

func (l list) rule(g *grammar) string {
	item := g.add(l.of.rule(g))
	items := fmt.Sprintf(`(%s (", " %s){0,%d})`, item, item, l.most-1)
	if !l.filled {
		items += "?"
	}
	return g.add(`"[" ` + items + ` "]"`)
}

func (l list) schema() string {
	return fmt.Sprintf(`{"type":"array","items":%s,"maxItems":%d}`, l.of.schema(), l.most)
}

func (l list) maxBytes() int { return l.most * (l.of.maxBytes() + len(", ")) }

func (l list) check(value any) error {
	items, ok := value.([]any)
	if !ok {
		return errors.New("is not a list")
	}
	for _, item := range items {
		if err := l.of.check(item); err != nil {
			return fmt.Errorf("has an item that %w", err)
		}
	}
	return nil
}

// An object's fields are in the order in which the model must write them.
type object []field

type field struct {
	key   string
	value shape
}

func (o object) rule(g *grammar) string {
	fields := make([]string, len(o))
	for i, f := range o {
		fields[i] = strconv.Quote(quoted(f.key)+": ") + " " + f.value.rule(g)
	}
	return `"{" ` + strings.Join(fields, ` ", " `) + ` "}"`
}

func (o object) schema() string {
	keys, properties := make([]string, len(o)), make([]string, len(o))
	for i, f := range o {
		keys[i], properties[i] = quoted(f.key), quoted(f.key)+":"+f.value.schema()
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(properties, ","), strings.Join(keys, ","))
}

func (o object) maxBytes() int {
	total := 0
	for _, f := range o {
		total += len(f.key) + len(`"": , `) + f.value.maxBytes()
	}
	return total
}

func (o object) check(value any) error {
	fields, ok := value.(map[string]any)
	if !ok {
		return errors.New("is not an object")
	}
	for _, f := range o {
		inner, ok := fields[f.key]
		if !ok {
			return fmt.Errorf("lacks %q", f.key)
		}
		if err := f.value.check(inner); err != nil {
			return fmt.Errorf("has %q that %w", f.key, err)
		}
	}
	return nil
}
