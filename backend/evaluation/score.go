package evaluation

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

// Depth is how many results are scored.
const Depth = 10

// A found is one result of a recall.
type found struct {
	// id is its id in the history, and sources are those of what the curator drew it from.
	id        string
	sources   []string
	text      string
	inContext bool
}

func (f found) is(e Evidence) bool {
	return f.id == e.ID || e.Key != "" && slices.Contains(f.sources, e.ID) && holds(f.text, e.Key)
}

// holds ignores case and line breaks, which a memory or an excerpt may have changed.
func holds(text, part string) bool { return strings.Contains(folded(text), folded(part)) }

func folded(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

func wording(text string) string { return strings.TrimRight(folded(text), ".!。") }

// A reply is what recall gave for a question.
type reply struct {
	// ranked is the ranking to score, and offered is all that the context was built from.
	ranked, offered []found
	context         string
	tokens          int
	took            time.Duration
}

// A mark is the score of one question.
type mark struct {
	question *Question
	// rank is that of the first evidence, or 0 if there is none within Depth.
	rank                     int
	recall, inContext, whole float64
	staleLeads, quiet        bool
	tokens                   int
	took                     time.Duration
}

func score(q *Question, r reply) mark {
	m := mark{question: q, quiet: len(r.ranked) == 0, tokens: r.tokens, took: r.took}
	top, context := r.ranked[:min(len(r.ranked), Depth)], folded(r.context)
	m.rank = 1 + slices.IndexFunc(top, func(f found) bool { return slices.ContainsFunc(q.Evidence, f.is) })
	share := func(among []found, counts func(found, Evidence) bool) float64 {
		n := 0
		for _, e := range q.Evidence {
			if slices.ContainsFunc(among, func(f found) bool { return f.is(e) && counts(f, e) }) {
				n++
			}
		}
		return float64(n) / float64(max(len(q.Evidence), 1))
	}
	m.recall = share(top, func(found, Evidence) bool { return true })
	// A context says a thing once, so a message is also shown by a memory with the very same words.
	shown := func(f found) bool {
		return slices.ContainsFunc(r.offered, func(other found) bool { return other.inContext && wording(other.text) == wording(f.text) })
	}
	m.inContext = share(r.offered, func(f found, e Evidence) bool { return shown(f) && strings.Contains(context, folded(e.Key)) })
	m.whole = share(r.offered, func(f found, _ Evidence) bool { return shown(f) && strings.Contains(context, wording(f.text)) })
	m.staleLeads = slices.ContainsFunc(top[:max(m.rank-1, 0)], func(f found) bool {
		return slices.ContainsFunc(q.Stale, func(id string) bool { return f.id == id || slices.Contains(f.sources, id) })
	})
	return m
}

// fault says what is wrong with a reply, if anything is.
func (m *mark) fault() string {
	switch {
	case len(m.question.Evidence) == 0 && m.quiet:
		return ""
	case len(m.question.Evidence) == 0:
		return "has no answer, and got results"
	case m.rank == 0:
		return "no evidence found"
	case m.staleLeads:
		return "the stale answer leads"
	case m.recall < 1:
		return "some evidence not found"
	case m.inContext < 1:
		return "some evidence not in the context"
	default:
		return ""
	}
}

// Figures sum up some questions. The shares are means over those that have an answer.
type Figures struct {
	Category   string  `json:"category"`
	Questions  int     `json:"questions"`
	Answerable int     `json:"answerable"`
	Recall     float64 `json:"recall_at_10"`
	MRR        float64 `json:"mrr"`
	Hit1       float64 `json:"hit_at_1"`
	Hit5       float64 `json:"hit_at_5"`
	Hit10      float64 `json:"hit_at_10"`
	// InContext is the share of evidence that the context shows, and Whole the share that it shows uncut.
	InContext float64 `json:"in_context"`
	Whole     float64 `json:"whole_in_context"`
	// Current counts the updates whose new answer is found ahead of the stale one.
	Current Tally `json:"current_first"`
	// Quiet counts the questions without an answer that got no results.
	Quiet  Tally   `json:"quiet"`
	Tokens float64 `json:"tokens"`
	P50    float64 `json:"p50_ms"`
	P95    float64 `json:"p95_ms"`
}

// A Tally counts the cases that went right.
type Tally struct {
	Right int `json:"right"`
	Of    int `json:"of"`
}

func (t *Tally) add(right bool) {
	t.Of++
	t.Right += int(oneIf(right))
}

func oneIf(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

func sum(category string, marks []mark) Figures {
	f := Figures{Category: category, Questions: len(marks)}
	times := make([]time.Duration, len(marks))
	for i, m := range marks {
		times[i], f.Tokens = m.took, f.Tokens+float64(m.tokens)
		if len(m.question.Evidence) == 0 {
			f.Quiet.add(m.quiet)
			continue
		}
		f.Answerable++
		f.Recall, f.InContext, f.Whole = f.Recall+m.recall, f.InContext+m.inContext, f.Whole+m.whole
		if m.rank > 0 {
			f.MRR += 1 / float64(m.rank)
			f.Hit1, f.Hit5, f.Hit10 = f.Hit1+oneIf(m.rank == 1), f.Hit5+oneIf(m.rank <= 5), f.Hit10+1
		}
		if len(m.question.Stale) > 0 {
			f.Current.add(m.rank > 0 && !m.staleLeads)
		}
	}
	for _, total := range []*float64{&f.Recall, &f.MRR, &f.Hit1, &f.Hit5, &f.Hit10, &f.InContext, &f.Whole} {
		*total = rounded(*total / float64(max(f.Answerable, 1)))
	}
	slices.Sort(times)
	f.Tokens, f.P50, f.P95 = rounded(f.Tokens/float64(len(marks))), percentile(times, 0.5), percentile(times, 0.95)
	return f
}

// percentile goes by nearest rank, and is in milliseconds.
func percentile(sorted []time.Duration, share float64) float64 {
	return rounded(sorted[int(math.Ceil(share*float64(len(sorted))))-1].Seconds() * 1000)
}

func rounded(x float64) float64 { return math.Round(x*1e4) / 1e4 }

func byCategory(marks []mark) (figures []Figures) {
	groups := map[string][]mark{}
	for _, m := range marks {
		groups[m.question.Category] = append(groups[m.question.Category], m)
	}
	for _, category := range slices.SortedFunc(maps.Keys(groups), cmp.Compare) {
		figures = append(figures, sum(category, groups[category]))
	}
	return figures
}
