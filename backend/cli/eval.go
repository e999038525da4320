package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"cairn/backend/evaluation"
	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

func (a *app) eval() *cobra.Command {
	parent := a.evalRecall("", "eval [FILE]", `Measure recall, or the curator.

A file's format is told by its content. Each history in it is stored and searched in a temporary
vault, so yours is not touched.`, cobra.MaximumNArgs(1), "eval suite", "eval locomo10.json", "eval curator")
	measure := parent.RunE
	parent.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		return measure(cmd, args)
	}
	return with(parent,
		a.evalRecall(evaluation.Suite, "suite [FILE]", "Score recall on Cairn's model-labelled suite, or on one of your own.",
			cobra.MaximumNArgs(1),
			"eval suite", "eval suite --ablate", "eval suite --misses my-suite.txt"),
		a.evalRecall(evaluation.LoCoMo, "locomo FILE", "Score recall on LoCoMo, whose file you supply.", cobra.ExactArgs(1),
			"eval locomo locomo10.json", "eval locomo --thorough --limit 200 locomo10.json"),
		a.evalRecall(evaluation.LongMemEval, "longmemeval FILE", "Score recall on LongMemEval, whose file you supply.\n\n"+
			"Each question has a long history of its own to embed, so start with --limit.",
			cobra.ExactArgs(1), "eval longmemeval --limit 50 longmemeval_s.json"),
		a.evalCurator(),
	)
}

func (a *app) evalRecall(format evaluation.Format, use, help string, args cobra.PositionalArgs, examples ...string) *cobra.Command {
	opts := evaluation.Options{Curator: "rules"}
	var misses bool
	cmd := command(use, help, args, func(files []string) (err error) {
		set := evaluation.BuiltIn()
		if len(files) > 0 {
			if set, err = evaluation.Open(files[0], format); err != nil {
				return err
			}
		}
		report, err := a.scoreRecall(set, opts)
		if err != nil {
			return err
		}
		if !misses {
			report.Misses = nil
		}
		return a.print(report, func() { a.describeReport(report) })
	}, examples...)
	flags := cmd.Flags()
	flags.IntVar(&opts.Limit, "limit", 0, "only this many questions, evenly spread")
	flags.BoolVar(&opts.Request.Thorough, "thorough", false, "recall as cairn recall --thorough does")
	choiceFlag(cmd, &opts.Request.Mode, "mode", "the retriever: ", recall.Modes...)
	flags.StringSliceVar(&opts.Request.Without, "without", nil, "a `signal` to leave out: "+strings.Join(recall.Signals, ", "))
	flags.BoolVar(&opts.Ablate, "ablate", false, "add a row for each signal left out")
	choiceFlag(cmd, &opts.Request.Only, "only", "what to search: ", "memories", "messages")
	flags.IntVar(&opts.Request.Budget, "budget", 0, "the most `tokens` of context (default 800)")
	flags.StringVar(&opts.Embedder, "embedder", "", "a `name` from cairn model list, a GGUF file, or off (default: Cairn's own)")
	choiceFlag(cmd, &opts.Curator, "curator", "who curates, where auto is the model if one is installed: ", "rules", "off", "auto")
	flags.BoolVar(&misses, "misses", false, "list each question that went wrong")
	return takingPaths(cmd)
}

func (a *app) scoreRecall(set evaluation.Set, opts evaluation.Options) (report evaluation.Report, err error) {
	if opts.Limit < 0 {
		return report, memory.Errorf(memory.Invalid, "There cannot be %d questions.", opts.Limit).
			WithHint("Use a --limit above 0, or leave it out.")
	}
	if opts.Models, err = home.Models(); err != nil {
		return report, err
	}
	if file, err := os.Stat(opts.Embedder); err == nil && file.Mode().IsRegular() {
		opts.Embedder, _ = filepath.Abs(opts.Embedder) // the setting's check reports a failure
	}
	bar := a.progress()
	defer bar.clear()
	opts.Progress = func(done, total int) { bar.update("Questions", int64(done), int64(total), humanize.Comma) }
	return evaluation.Run(a.ctx, set, opts)
}

func (a *app) describeReport(r evaluation.Report) {
	a.say("%s: %s on %s in %s, in %.0f s.%s", r.Set, count(r.Overall.Questions, "question"),
		count(r.Messages, "message"), count(r.Histories, "Block"),
		r.Seconds, mark(r.Skipped > 0, " The file has "+count(r.Skipped, "more question")+" without evidence to find."))
	if r.LeftOut > 0 {
		a.say("Ingest left out %s: empty, private, or from neither a user nor an assistant.", count(r.LeftOut, "message"))
	}
	a.say("Embedder %s, curator %s.\n", cmp.Or(r.Embedder, "off"), r.Curator)
	a.figures("CATEGORY", append(r.Categories, r.Overall), r.Overall)
	if len(r.Ablation) > 0 {
		a.say("")
		a.figures("WITHOUT", r.Ablation, r.Overall)
	}
	a.sayEach("\n%s", r.Notes)
	for _, miss := range r.Misses {
		a.say("\n%s, %s: %s\n  asked   %s", miss.History, miss.Category, miss.Fault, shorten(miss.Question, 2*cellTokens))
		for _, text := range miss.Evidence {
			a.say("  wanted  %s", excerpt(text, miss.Question))
		}
		a.say("  first   %s", cmp.Or(excerpt(miss.First, miss.Question), "nothing"))
	}
}

// figures prints a table. Updates and questions without an answer get a column if the set has any.
func (a *app) figures(title string, rows []evaluation.Figures, overall evaluation.Figures) {
	header := []string{title, "N", "R@10", "MRR", "HIT@1", "HIT@5", "HIT@10", "CONTEXT", "WHOLE", "TOKENS", "P50 MS", "P95 MS"}
	tallies := overall.Current.Of+overall.Quiet.Of > 0
	table(a, rows, "", strings.Join(header, "\t")+mark(tallies, "\tCURRENT\tQUIET"), func(f evaluation.Figures) []any {
		cells := []any{f.Category, f.Questions}
		for _, share := range []float64{f.Recall, f.MRR, f.Hit1, f.Hit5, f.Hit10, f.InContext, f.Whole} {
			cells = append(cells, cmp.Or(mark(f.Answerable > 0, fmt.Sprintf("%.3f", share)), "-"))
		}
		cells = append(cells, fmt.Sprintf("%.0f", f.Tokens), fmt.Sprintf("%.1f", f.P50), fmt.Sprintf("%.1f", f.P95))
		for _, t := range []evaluation.Tally{f.Current, f.Quiet} {
			if tallies {
				cells = append(cells, cmp.Or(mark(t.Of > 0, fmt.Sprintf("%d/%d", t.Right, t.Of)), "-"))
			}
		}
		return cells
	})
}
