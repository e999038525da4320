package cli

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"cairn/backend/curate"
	"cairn/backend/curate/eval"
	"cairn/backend/curate/modelled"
	"cairn/backend/curate/rules"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/models"
)

// curatorScore is the JSON of `cairn eval curator`.
type curatorScore struct {
	Curator  string        `json:"curator"`
	Embedder string        `json:"embedder,omitempty"`
	SelfTest string        `json:"self_test,omitempty"`
	Figures  []eval.Figure `json:"figures"`
	Score    eval.Score    `json:"score"`
	Seconds  float64       `json:"seconds"`
}

func (a *app) evalCurator() *cobra.Command {
	opts := eval.Options{Half: eval.HeldOut, Misleading: true}
	var model string
	var misses bool
	curator := command("curator", "Score the rules, or a model, on Cairn's model-labelled set.\n\nIt does not touch your vault.",
		cobra.NoArgs, func([]string) error {
			if opts.Half != eval.HeldOut && opts.Half != eval.Tuning || opts.Limit < 0 || opts.Skip < 0 || opts.Skip >= eval.PairsPerHalf {
				return memory.Errorf(memory.Invalid, "There is no such part of the set.").
					WithHint("Use --half heldout or tuning, a --limit above 0, and a --skip below %d.", eval.PairsPerHalf)
			}
			result, err := a.scoreCurator(model, opts)
			if err != nil {
				return err
			}
			if !misses {
				result.Score.Misses = nil
			}
			return a.print(result, func() { a.describeScore(result) })
		}, "eval curator", "eval curator --model smollm3-3b", "eval curator --half tuning --misses")
	flags := curator.Flags()
	flags.StringVar(&model, "model", "", "a `name` from cairn model list, or a GGUF file (default: the rules)")
	flags.StringVar((*string)(&opts.Half), "half", string(opts.Half), "heldout or tuning")
	flags.IntVar(&opts.Limit, "limit", 0, "only this many pairs, and a fifth as many conversations")
	flags.IntVar(&opts.Skip, "skip", 0, "leave out the cases that this --limit would score")
	flags.BoolVar(&misses, "misses", false, "list each wrong answer")
	return curator
}

func (a *app) scoreCurator(model string, opts eval.Options) (result curatorScore, err error) {
	subject, capable := rules.New(), false
	if model != "" {
		choice, err := findChatModel(model)
		if err != nil {
			return result, err
		}
		chat, err := llm.LoadChat(choice.Path)
		if err != nil {
			return result, err
		}
		defer chat.Close()
		fit, err := modelled.SelfTest(a.ctx, chat)
		if err != nil {
			return result, err
		}
		subject, capable, result.SelfTest = modelled.New(chat, fit), fit.Any(), fit.String()
	}
	var embedder curate.Embedder
	if loaded, err := loadDefaultEmbedder(); err != nil {
		return result, err
	} else if loaded != nil {
		defer loaded.Close()
		embedder, result.Embedder = loaded, models.DefaultEmbedder().Name
	}
	bar, began := a.progress(), time.Now()
	defer bar.clear()
	opts.Progress = func(done, total int) { bar.update("Cases", int64(done), int64(total), humanize.Comma) }
	result.Score, err = eval.Run(a.ctx, eval.SubjectOf(subject, embedder), opts)
	result.Curator, result.Figures, result.Seconds = subject.Name(), result.Score.Figures(capable), time.Since(began).Seconds()
	return result, err
}

// loadDefaultEmbedder returns nil if it is not installed.
func loadDefaultEmbedder() (*llm.Embedder, error) {
	store, err := modelStore()
	if err != nil || !store.Installed(models.DefaultEmbedder()) {
		return nil, err
	}
	return llm.LoadEmbedder(store.Path(models.DefaultEmbedder()))
}

func (a *app) describeScore(result curatorScore) {
	score := result.Score
	a.say("%s, on %s and %s of the %s half, in %.1f s%s", result.Curator,
		count(score.Pairs, "pair"), count(score.Conversations, "conversation"),
		score.Half, result.Seconds, mark(result.SelfTest != "", "\nSelf-test "+result.SelfTest))
	if result.Embedder == "" {
		a.say("The embedder is not installed, so the rules went by words alone. `cairn model pull` fetches it.")
	}
	table(a, result.Figures, "", "FIGURE\tRATE\tCOUNT\tTARGET\t", func(f eval.Figure) []any {
		target := fmt.Sprintf("%s%s %.0f%%", mark(f.AtLeast, "at least"), mark(!f.AtLeast, "at most"), 100*f.Target)
		return []any{f.Name, fmt.Sprintf("%.1f%%", 100*f.Value), fmt.Sprintf("%d of %d",
			f.Count, f.Of), mark(f.HasTarget(), target), mark(!f.Met, "missed")}
	})
	for _, miss := range score.Misses {
		a.say("%s", miss)
	}
}
