package modelled

import (
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

// A small model reads about 50 tokens a second on one core, and loses its way in a long text.
const (
	requestTokens = 80
	reportBytes   = 1400
	saidBytes     = 900
)

// The scores from which a draft is worth a chat model's time.
const readSaid, readLesson = 0.1, 0.2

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
	worked := slices.ContainsFunc(passage.Turns, func(t curate.Turn) bool { return t.Work })
	for _, d := range drafts {
		switch {
		case d.Keep:
		// Amid work, what a user says and the classifier doubts is mostly an order, or a pasted review.
		case !d.Lesson && !worked && d.Score >= readSaid:
			// A clause follows its sentence, which the model has by then.
			if len(said) == 0 || !strings.Contains(said[len(said)-1].Text, d.Text) {
				said = append(said, d)
			}
		case d.Lesson && d.Score >= readLesson:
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
				e.request = recall.Excerpt(rules.OwnWords(passage.Turns[at].Text), nil, requestTokens)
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
	best := rules.Distinct(drafts)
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
		text.WriteString(speaker + recall.Excerpt(d.Text, nil, lineTokens) + "\n")
	}
	return text.String() + "Notes:"
}
