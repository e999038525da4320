package evaluation

import (
	"cmp"
	"context"
	"slices"
	"time"

	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

// leastLineTokens makes the results as many as the service ranks for a context anyway, so they cover all that it shows.
const leastLineTokens = 20

// thoroughSignals take part only in a thorough recall.
var thoroughSignals = []string{"reranker", "hypothesis"}

// Options say what to measure.
type Options struct {
	// Request is the recall to make. Its query, limit and time are set for each question.
	Request wire.RecallRequest
	// Ablate asks each question again for each signal, without it.
	Ablate bool
	// Limit, if set, takes this many questions, evenly spread.
	Limit int
	// Models is the model cache, Embedder the setting of that name if not the default, and Curator its mode.
	Models, Embedder, Curator string
	// Progress may be nil.
	Progress func(done, total int)
}

// A variant is one way of asking, and how it has done so far.
type variant struct {
	name    string
	request wire.RecallRequest
	marks   []mark
}

func (o *Options) variants() []variant {
	request := o.Request
	request.Limit = min(max(cmp.Or(request.Budget, memory.DefaultBudget)/leastLineTokens, Depth), memory.MaxResults)
	variants := []variant{{name: "all", request: request}}
	if !o.Ablate {
		return variants
	}
	if request.Mode == "" || request.Mode == recall.Modes[0] {
		// A retriever is left out by choosing the other.
		for _, pair := range [][2]string{{"words", "meaning"}, {"meaning", "words"}} {
			other := request
			other.Mode = pair[1]
			variants = append(variants, variant{name: pair[0], request: other})
		}
	}
	for _, signal := range recall.Signals {
		idle := !request.Thorough && slices.Contains(thoroughSignals, signal)
		if !idle && !slices.Contains(request.Without, signal) {
			without := request
			without.Without = append(slices.Clip(request.Without), signal)
			variants = append(variants, variant{name: signal, request: without})
		}
	}
	return variants
}

// A Report is the outcome of a Run.
type Report struct {
	Set    string `json:"set"`
	Format Format `json:"format"`
	// Embedder is empty when search went by words alone.
	Embedder  string `json:"embedder"`
	Curator   string `json:"curator"`
	Histories int    `json:"histories"`
	Messages  int    `json:"messages"`
	// LeftOut counts the messages that ingest did not keep, such as empty ones.
	LeftOut int `json:"left_out"`
	// Skipped counts the set's questions that cannot be scored.
	Skipped    int       `json:"skipped"`
	Overall    Figures   `json:"overall"`
	Categories []Figures `json:"categories"`
	// Ablation has the overall figures without each signal, which is their category.
	Ablation []Figures `json:"ablation,omitempty"`
	Misses   []Miss    `json:"misses,omitempty"`
	// Notes say where a model did not take part, so that the figures are not what it would give.
	Notes   []string `json:"notes,omitempty"`
	Seconds float64  `json:"seconds"`
}

// A Miss is a question that recall did not get wholly right.
type Miss struct {
	History  string `json:"history"`
	Category string `json:"category"`
	Question string `json:"question"`
	Fault    string `json:"fault"`
	// Evidence is the text of what should be found, and First that of the first result.
	Evidence []string `json:"evidence,omitempty"`
	First    string   `json:"first,omitempty"`
}

// A run is a Run in progress.
type run struct {
	Report
	opts     Options
	variants []variant
	// total counts the set's questions, passed those that have been read, and chosen those to ask.
	total, passed, chosen int
}

// Run measures recall on a set. It reads the whole set first, so that a fault in it shows at once.
func Run(ctx context.Context, set Set, opts Options) (Report, error) {
	began := time.Now()
	r := &run{Report: Report{Set: set.Name, Format: set.Format, Curator: opts.Curator}, opts: opts, variants: opts.variants()}
	err := set.Each(func(h History) error {
		r.total, r.Skipped = r.total+len(h.Questions), r.Skipped+h.Skipped
		return ctx.Err()
	})
	if err == nil && r.total == 0 {
		err = malformed("%s has no question that can be scored.", set.Name)
	}
	if err != nil {
		return Report{}, err
	}
	r.chosen = min(cmp.Or(opts.Limit, r.total), r.total)
	err = set.Each(func(h History) error {
		if h.Questions = r.choose(h.Questions); len(h.Questions) == 0 {
			return ctx.Err()
		}
		r.progress()
		return withVault(ctx, &h, &opts, func(v *scratch) error { return r.ask(ctx, v, &h) })
	})
	if err != nil {
		return Report{}, err
	}
	r.Overall, r.Categories = sum("all", r.variants[0].marks), byCategory(r.variants[0].marks)
	for _, without := range r.variants[1:] {
		r.Ablation = append(r.Ablation, sum(without.name, without.marks))
	}
	r.Seconds = rounded(time.Since(began).Seconds())
	return r.Report, nil
}

// choose spreads the questions over the set, because published ones are sorted by category.
func (r *run) choose(questions []Question) (chosen []Question) {
	for _, q := range questions {
		if r.passed++; r.passed*r.chosen/r.total > (r.passed-1)*r.chosen/r.total {
			chosen = append(chosen, q)
		}
	}
	return chosen
}

func (r *run) progress() {
	if r.opts.Progress != nil {
		r.opts.Progress(len(r.variants[0].marks), r.chosen)
	}
}

func (r *run) ask(ctx context.Context, v *scratch, h *History) error {
	r.Embedder = v.status.Embedder.Model
	r.Histories, r.Messages, r.LeftOut = r.Histories+1, r.Messages+v.messages, r.LeftOut+len(h.Messages)-v.messages
	texts, _ := h.texts()
	for _, q := range h.Questions {
		for i := range r.variants {
			way := &r.variants[i]
			way.request.Query, way.request.Now = q.Text, h.Now
			// The published scores are of messages alone.
			got, err := v.ask(ctx, way.request, r.Format != Suite)
			if err != nil {
				return err
			}
			m := score(&q, got)
			if way.marks = append(way.marks, m); i == 0 && m.fault() != "" {
				r.Misses = append(r.Misses, missOf(h.Name, m, got, texts))
			}
		}
		r.progress()
	}
	for _, note := range v.notes {
		if !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
	return nil
}

func missOf(history string, m mark, got reply, texts map[string]string) Miss {
	miss := Miss{History: history, Category: m.question.Category, Question: m.question.Text, Fault: m.fault()}
	for _, e := range m.question.Evidence {
		miss.Evidence = append(miss.Evidence, cmp.Or(texts[e.ID], e.ID+", which is not in the file"))
	}
	if len(got.ranked) > 0 {
		miss.First = got.ranked[0].text
	}
	return miss
}
