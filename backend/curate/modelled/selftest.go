package modelled

import (
	"context"
	"errors"
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/eval"
	"cairn/backend/curate/rules"
	"cairn/backend/curate/rules/sift"
	"cairn/backend/llm"
)

// Fitness is what a model's self-test found.
type Fitness struct {
	// The jobs that it passed.
	Lessons    bool `json:"lessons"`
	Facts      bool `json:"facts"`
	Judges     bool `json:"judges"`
	Summarises bool `json:"summarises"`
	// Models differ widely in how readily they say No, so each has thresholds of its own, taken from its answers
	// on pairs that are both true: the middle one, the one that a twentieth exceed, and the highest.
	CalmUpTo   float64 `json:"calm_up_to"`
	DoubtAbove float64 `json:"doubt_above"`
	SureAbove  float64 `json:"sure_above"`
}

// Any reports whether the model has a job to do.
func (f Fitness) Any() bool { return f.Lessons || f.Facts || f.Judges || f.Summarises }

// String is "passed", or names the jobs that the model failed.
func (f Fitness) String() string {
	var failed []string
	for i, passed := range []bool{f.Lessons, f.Facts, f.Judges, f.Summarises} {
		if !passed {
			failed = append(failed, []string{"writing lessons", "noting facts", "judging pairs", "summarising"}[i])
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
		fit.Lessons, err = c.passes(ctx, true, lessonTrials)
	}
	if err == nil {
		fit.Facts, err = c.passes(ctx, false, factTrials)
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

// A trial is a text, and the words that a note on it must have. With none, there must be no note.
type trial struct {
	request, text string
	wanted        []string
}

// Small models write a note on any report at all, and leave out what it was about. On real conversations, most
// lessons of a model that fails these are of no use.
var lessonTrials = []trial{
	{
		"why are the thumbnails sideways?", "The bug was that `resize` dropped the EXIF orientation. It now rotates first.",
		[]string{"thumbnail", "exif"},
	},
	{"fix the lint errors", "Renamed `tmpDir` to `scratchDir` in `export.go`, since the linter flags the abbreviation.", nil},
	{"answer the review", "The second comment does not apply, because that line is unchanged. The reply says so.", nil},
	{"any other way?", "Another option would be a `Loader` interface, which would make the first approach easier to test.", nil},
}

var factTrials = []trial{
	{text: "something easy please, my daughter Ida is only six", wanted: []string{"ida", "six"}},
	{text: "no walnuts in it please, they give me a rash", wanted: []string{"walnuts", "rash"}},
	{text: "so I cycle to the office in Utrecht every day, rain or not", wanted: []string{"cycle", "utrecht"}},
	{text: "that paragraph is still a bit too long"},
}

// passes forgives a note that is missing, which loses little, but not one that is junk.
func (c curator) passes(ctx context.Context, work bool, trials []trial) (passed bool, err error) {
	for _, t := range trials {
		e := exchange{request: t.request, work: work, drafts: []rules.Draft{{Draft: sift.Draft{Text: t.text, Lesson: work}}}}
		notes, err := c.notesOn(ctx, e, curate.Passage{Turns: make([]curate.Turn, 1)})
		var written string
		for _, note := range notes {
			written += strings.ToLower(note.Text)
		}
		lacks := func(word string) bool { return !strings.Contains(written, word) }
		if err != nil || written != "" && (t.wanted == nil || slices.ContainsFunc(t.wanted, lacks)) {
			return false, err
		}
		passed = passed || written != ""
	}
	return passed, nil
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
