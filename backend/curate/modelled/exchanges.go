package modelled

import (
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules"
	"cairn/backend/memory"
)

// A small model reads about 50 tokens a second on one core, and loses its way in a long text.
const (
	requestBytes = 300
	reportBytes  = 1400
	saidBytes    = 900
)

// An exchange is what a model reads at one time: a request with the report on it, or what a user said in a chat.
type exchange struct {
	// request is only context.
	request string
	// drafts are all that a note may rest on.
	drafts []rules.Draft
	work   bool
}

// exchangesOf condenses a passage to the words that the classifier gives some chance of lasting. What was pasted,
// quoted, guessed at or printed by a tool is not among them, so the model never sees it.
func exchangesOf(passage curate.Passage, drafts []rules.Draft) (all []exchange) {
	byRequest := map[int][]rules.Draft{}
	var said []rules.Draft
	for _, d := range drafts {
		if d.Author == memory.User {
			said = append(said, d)
		} else {
			at := requestBefore(passage.Turns, d.Turn)
			byRequest[at] = append(byRequest[at], d)
		}
	}
	for len(said) > 0 {
		n := fitting(said, saidBytes)
		all, said = append(all, exchange{drafts: said[:n]}), said[n:]
	}
	for at := -1; at < len(passage.Turns); at++ {
		if report := likeliest(byRequest[at]); len(report) > 0 {
			e := exchange{drafts: report, work: true}
			if at >= 0 {
				e.request = shortened(oneLine(rules.OwnWords(passage.Turns[at].Text)), requestBytes)
			}
			all = append(all, e)
		}
	}
	return all
}

// requestBefore returns the user's turn that led to another, or -1.
func requestBefore(turns []curate.Turn, turn int) int {
	for turn >= 0 && (turns[turn].Role != memory.User || turns[turn].Work) {
		turn--
	}
	return turn
}

// likeliest returns the best drafts that there is room for, in their own order.
func likeliest(drafts []rules.Draft) []rules.Draft {
	best := slices.Clone(drafts)
	slices.SortStableFunc(best, func(a, b rules.Draft) int { return int(1000 * (b.Score - a.Score)) })
	best = best[:fitting(best, reportBytes)]
	return slices.DeleteFunc(drafts, func(d rules.Draft) bool {
		return !slices.ContainsFunc(best, func(kept rules.Draft) bool { return kept.Text == d.Text })
	})
}

// fitting counts the drafts that fit, and at least one.
func fitting(drafts []rules.Draft, room int) int {
	for n, d := range drafts {
		if room -= len(d.Text); room < 0 && n > 0 {
			return n
		}
	}
	return len(drafts)
}

func (e exchange) question() string {
	var text strings.Builder
	speaker := "User: "
	if e.work {
		text.WriteString(speaker + e.request + "\n")
		speaker = "Assistant: "
	}
	for _, d := range e.drafts {
		text.WriteString(speaker + oneLine(d.Text) + "\n")
	}
	return text.String() + "Notes:"
}
