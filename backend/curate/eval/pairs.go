package eval

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"cairn/backend/curate"
	"cairn/backend/memory"
)

// What the later statement of a pair truly means for the earlier.
const (
	labelUpdate     = "update"
	labelCompatible = "compatible"
	labelSame       = "same"
)

type pair struct {
	label, domain, language string
	earlier, later          curate.Statement
}

func (p pair) String() string {
	return fmt.Sprintf("[%s] %q, then [%s] %q", p.earlier.Type, p.earlier.Text, p.later.Type, p.later.Text)
}

func parsePairs(text string) ([]pair, error) {
	var pairs []pair
	var domain string
	for i, line := range strings.Split(text, "\n") {
		if heading, ok := strings.CutPrefix(line, "== "); ok {
			domain = heading
		} else if line != "" {
			p, err := parsePair(line, domain)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", i+1, err)
			}
			pairs = append(pairs, p)
		}
	}
	return pairs, nil
}

func parsePair(line, domain string) (pair, error) {
	f, err := fields(line, 5)
	if err != nil {
		return pair{}, err
	}
	p := pair{domain: domain}
	p.label, p.language, _ = strings.Cut(f[0], " ")
	if p.label != labelUpdate && p.label != labelCompatible && p.label != labelSame {
		return pair{}, fmt.Errorf("unknown label %q", p.label)
	}
	if p.earlier, err = parseStatement(f[1], f[2]); err != nil {
		return pair{}, err
	}
	p.later, err = parseStatement(f[3], f[4])
	return p, err
}

func parseStatement(typeAndDate, text string) (curate.Statement, error) {
	kind, date, _ := strings.Cut(typeAndDate, " ")
	if !slices.Contains(memory.Types, memory.Type(kind)) {
		return curate.Statement{}, fmt.Errorf("unknown type %q", kind)
	}
	since, err := time.Parse(time.DateOnly, date)
	return curate.Statement{Text: text, Type: memory.Type(kind), Since: since}, err
}
