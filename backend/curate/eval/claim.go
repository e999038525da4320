package eval

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"cairn/backend/curate"
)

// A claim is a true statement of a conversation, with the keys by which any wording of it is known.
type claim struct {
	wording string
	// A memory must hold one alternative of every required group, and nothing that is forbidden.
	required  [][]string
	forbidden []string
	// day is what a relative date came to. A memory must carry it in its text or in Since.
	day time.Time
}

func parseClaim(line string) (claim, error) {
	wording, keys, _ := strings.Cut(line, " => ")
	c := claim{wording: wording}
	for group := range strings.SplitSeq(keys, " & ") {
		if slices.Contains(strings.Split(strings.TrimPrefix(group, "!"), "|"), "") {
			return claim{}, fmt.Errorf("%q has an empty key", wording)
		}
		switch group[0] {
		case '@':
			day, err := time.Parse(time.DateOnly, group[1:])
			if err != nil {
				return claim{}, err
			}
			c.day = day
		case '!':
			c.forbidden = append(c.forbidden, strings.Split(group[1:], "|")...)
		default:
			c.required = append(c.required, strings.Split(group, "|"))
		}
	}
	return c, nil
}

func (c claim) matches(m curate.Candidate) bool {
	text := strings.ReplaceAll(strings.ToLower(m.Text), "’", "'")
	for _, group := range c.required {
		if !holdsAny(text, group) {
			return false
		}
	}
	if holdsAny(text, c.forbidden) {
		return false
	}
	return c.day.IsZero() || m.Since.Format(time.DateOnly) == c.day.Format(time.DateOnly) || holdsAny(text, spellings(c.day))
}

func anyMatches(claims []claim, m curate.Candidate) bool {
	return slices.ContainsFunc(claims, func(c claim) bool { return c.matches(m) })
}

// spellings are the usual ways to write a day in full.
func spellings(day time.Time) []string {
	layouts := []string{time.DateOnly, "2 January 2006", "02 January 2006", "January 2, 2006", "January 2 2006", "2 Jan 2006", "Jan 2, 2006"}
	for i, layout := range layouts {
		layouts[i] = strings.ToLower(day.Format(layout))
	}
	return layouts
}

func holdsAny(text string, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return holds(text, key) })
}

// holds reports whether key begins a word of text, so that "allerg" finds "allergy" but "son" does not find
// "person". A number must be whole: "17" is in "v17", but not in "170".
func holds(text, key string) bool {
	first, _ := utf8.DecodeRuneInString(key)
	last, _ := utf8.DecodeLastRuneInString(key)
	for from := 0; ; {
		i := strings.Index(text[from:], key)
		if i < 0 {
			return false
		}
		start := from + i
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[start+len(key):])
		midWord := unicode.Is(unicode.Latin, before) && unicode.Is(unicode.Latin, first)
		midNumber := unicode.IsDigit(before) && unicode.IsDigit(first) || unicode.IsDigit(last) && unicode.IsDigit(after)
		if !midWord && !midNumber {
			return true
		}
		from = start + 1
	}
}
