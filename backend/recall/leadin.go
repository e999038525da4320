package recall

import (
	"slices"
	"strings"

	"cairn/backend/memory"
)

// leastTelling is the fewest bytes in which what comes before a lead-in is more than "Good, the tests pass."
const leastTelling = 48

var (
	fillers = []string{"now", "first", "next", "then", "so", "also", "finally", "ok", "okay", "and", "but", "great", "good"}
	// announcements say what is about to be done wherever they stand, and intentions do when work follows them.
	announcements = []string{"let me "}
	intentions    = []string{"let's ", "i'll ", "i will ", "i need to ", "i'm going to ", "i should ", "i also need to ", "we need to "}
)

// withoutLeadIn returns an assistant's text less a last sentence that only says what it is about to do, such as "Now
// let me run the tests:".
func withoutLeadIn(text string, beforeWork bool) string {
	const longest = 200
	text = strings.TrimSpace(text)
	start := strings.LastIndexByte(text, '\n') + 1
	for _, end := range []string{". ", "! "} {
		if at := strings.LastIndex(text, end); at >= start {
			start = at + len(end)
		}
	}
	sentence := text[start:]
	if len(sentence) > longest {
		return text
	}
	lower, opened := memory.LowerASCII(sentence), false
	for {
		word, rest, _ := strings.Cut(lower, " ")
		if !slices.Contains(fillers, strings.TrimSuffix(word, ",")) {
			break
		}
		lower, opened = rest, true
	}
	opens := func(prefix string) bool { return strings.HasPrefix(lower, prefix) }
	pointsOn := strings.HasSuffix(sentence, ":") || strings.HasSuffix(sentence, "...")
	// A reason makes it worth keeping.
	if !strings.Contains(lower, " because ") && (slices.ContainsFunc(announcements, opens) || opened && pointsOn ||
		(beforeWork || pointsOn || opened) && slices.ContainsFunc(intentions, opens)) {
		return strings.TrimSpace(text[:start])
	}
	return text
}

// isLeadIn reports whether an assistant's text has nothing to tell but that.
func isLeadIn(text string, beforeWork bool) bool {
	rest := withoutLeadIn(text, beforeWork)
	if len(rest) < len(strings.TrimSpace(text)) {
		return len(rest) < leastTelling
	}
	return beforeWork && (len(rest) < leastTelling/2 || len(rest) < leastTelling && strings.HasSuffix(rest, ":"))
}
