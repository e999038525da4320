package modelled

import (
	"context"
	"errors"
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/eval"
	"cairn/backend/curate/rules"
	"cairn/backend/llm"
	"cairn/backend/memory"
)

// Fitness is what a model's self-test found.
type Fitness struct {
	// The jobs that it passed.
	Notes      bool `json:"notes"`
	Judges     bool `json:"judges"`
	Summarises bool `json:"summarises"`
	// Models differ widely in how readily they say No, so each has thresholds of its own, taken from its answers
	// on pairs that are both true: the middle one, the one that a twentieth exceed, and the highest.
	CalmUpTo   float64 `json:"calm_up_to"`
	DoubtAbove float64 `json:"doubt_above"`
	SureAbove  float64 `json:"sure_above"`
}

// Any reports whether the model has a job to do.
func (f Fitness) Any() bool { return f.Notes || f.Judges || f.Summarises }

// String is "passed", or names the jobs that the model failed.
func (f Fitness) String() string {
	var failed []string
	for i, passed := range []bool{f.Notes, f.Judges, f.Summarises} {
		if !passed {
			failed = append(failed, []string{"writing notes", "judging pairs", "summarising"}[i])
		}
	}
	if len(failed) == 0 {
		return "passed"
	}
	return "failed: " + strings.Join(failed, ", ")
}

// SelfTest tries a model at each job. An error means that it could not be asked.
func SelfTest(ctx context.Context, model llm.Completer) (Fitness, error) {
	c := curator{model: model}
	fit, err := calibrate(ctx, model)
	if err == nil {
		fit.Notes, err = c.takesNotes(ctx)
	}
	if err == nil {
		fit.Summarises, err = c.summarises(ctx)
	}
	return fit, err
}

// calibrate passes a model that puts at least half of the real updates above nearly all of the compatible pairs.
func calibrate(ctx context.Context, model llm.Completer) (Fitness, error) {
	pairs, err := eval.CalibrationPairs()
	if err != nil {
		return Fitness{}, err
	}
	odds := map[bool][]float64{}
	for _, p := range pairs {
		answer, err := outdated(ctx, model, p.Earlier.Text, p.Later.Text)
		if errors.Is(err, llm.ErrNoAnswer) {
			return Fitness{}, nil
		} else if err != nil {
			return Fitness{}, err
		}
		odds[p.Update] = append(odds[p.Update], answer)
	}
	at := func(update bool, percentile int) float64 {
		slices.Sort(odds[update])
		return odds[update][(len(odds[update])-1)*percentile/100]
	}
	fit := Fitness{CalmUpTo: at(false, 50), DoubtAbove: at(false, 95), SureAbove: at(false, 100)}
	fit.Judges = at(true, 50) > fit.DoubtAbove
	return fit, nil
}

// takesNotes wants a cause with its fix from a report, and none of the talk around it.
func (c curator) takesNotes(ctx context.Context) (bool, error) {
	report := exchange{request: "why are the thumbnails sideways?", work: true, drafts: []rules.Draft{
		{Author: memory.Assistant, Text: "Thumbnails were sideways because `resize` dropped the EXIF orientation. It now rotates the image first."},
		{Author: memory.Assistant, Text: "All 40 tests pass and the branch is pushed."},
	}}
	notes, err := c.notesOn(ctx, report, curate.Passage{Turns: make([]curate.Turn, 1)})
	mentions := func(word string) bool {
		return slices.ContainsFunc(notes, func(note curate.Candidate) bool { return strings.Contains(note.Text, word) })
	}
	return mentions("EXIF") && !mentions("pushed"), err
}

// summarises wants both subjects, in fewer words than it was given.
func (c curator) summarises(ctx context.Context) (bool, error) {
	digest, given := curate.Digest{Tokens: 100}, 0
	for _, text := range []string{
		"The ferry timetable is built from a spreadsheet that the harbour office sends every Monday.",
		"The ferry timetable was an hour off in summer because the spreadsheet gives local times and they were read as UTC.",
		"Ferry tickets are paid through Mollie, since it takes the local bank cards that most passengers have.",
		"Refunds for ferry tickets also go through Mollie, and take up to five working days to arrive.",
	} {
		digest.Statements, given = append(digest.Statements, curate.Statement{Text: text}), given+len(text)
	}
	text, err := c.writeSummary(ctx, digest)
	return strings.Contains(text, "timetable") && strings.Contains(text, "Mollie") && len(text) < given, err
}
