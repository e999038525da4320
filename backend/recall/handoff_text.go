package recall

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"cairn/backend/local"
	"cairn/backend/memory"
)

// handoff writes h in what room there is. Each part has a share of it, and the reply gets what the others leave.
func (b *builder) handoff(h *Handoff, now time.Time) (items []memory.ID) {
	heading := "Last work in " + h.Project
	if h.Branch != "" {
		heading += ", on branch " + h.Branch
	}
	heading += " (" + h.Tool + ", " + local.Minute(h.Time) + ", " + humanize.RelTime(h.Time, now, "ago", "from now") + "):"
	const headingTokens = 60
	if !b.add(Excerpt(heading, nil, headingTokens)) {
		return nil
	}
	room := b.limit - b.spent
	percent := func(share int) int { return max(room*share/100, minExcerptTokens) }
	quote := func(q *Quote, label string, tokens int) string {
		items = append(items, q.ID)
		return "- [" + q.ID.Short() + "] " + label + bothEnds(q.Text, tokens)
	}
	label := "Asked: "
	if h.unasked {
		label = "Began: "
	}
	before, after := []string{quote(&h.Request, label, percent(14))}, []string{}
	if h.FollowUp != nil {
		before = append(before, quote(h.FollowUp, "And last: ", percent(5)))
	}
	for _, list := range []struct {
		label, between string
		entries        []string
		share          int
	}{{"Unfinished", " ", h.Unfinished, 16}, {"Files", ", ", h.Files, 14}, {"Commits", "; ", h.Commits, 8}} {
		if len(list.entries) > 0 {
			after = append(after, "- "+list.label+": "+listWithin(list.entries, list.between, percent(list.share)))
		}
	}
	if h.Reply != nil {
		const labelTokens = 14
		left := room - Tokens(strings.Join(slices.Concat(before, after), "\n")) - labelTokens
		before = append(before, quote(h.Reply, "Ended: ", min(left, max(percent(30), left-percent(8)*len(h.Others)))))
	}
	for _, line := range slices.Concat(before, after) {
		b.add(line)
	}
	b.heading = "Other conversations:\n"
	for _, other := range h.Others {
		prefix := "- [" + other.ID.Short() + " " + local.Day(other.Time)
		if other.Branch != "" && other.Branch != h.Branch {
			prefix += ", on " + other.Branch
		}
		const otherTokens = 24
		if tokens := min(b.room(prefix+"] "), otherTokens); tokens >= minExcerptTokens && b.add(prefix+"] "+Excerpt(other.Text, nil, tokens)) {
			items = append(items, other.ID)
		}
	}
	return append(items, h.work...)
}

// bothEnds shortens a text in the middle: a reply ends with what is left to do, and a request with its question.
func bothEnds(text string, tokens int) string {
	text = oneLine(plain(text))
	if tokens < 3*minExcerptTokens || Tokens(text) <= tokens {
		return Excerpt(text, nil, max(tokens, minExcerptTokens))
	}
	words := strings.Fields(text)
	from := len(words)
	for from > 1 && Tokens(strings.Join(words[from-1:], " ")) < tokens/3 {
		from--
	}
	end := strings.Join(words[from:], " ")
	return Excerpt(strings.Join(words[:from], " "), nil, tokens-Tokens(end)-1) + " " + end
}

// listWithin joins as many entries as fit, and counts the rest.
func listWithin(entries []string, between string, tokens int) string {
	list := Excerpt(entries[0], nil, tokens)
	for i, entry := range entries[1:] {
		longer := list + between + oneLine(entry)
		if Tokens(longer) > tokens {
			return list + " (and " + strconv.Itoa(len(entries)-1-i) + " more)"
		}
		list = longer
	}
	return list
}
