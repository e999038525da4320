package cli

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/ingest"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// skipsShown keeps the report of a large folder to a screen. The JSON has more.
const skipsShown = 12

// ingestResult is the JSON of `cairn ingest`.
type ingestResult struct {
	wire.Tally
	// Skipped counts what the readers and the service left out.
	Skipped   int            `json:"skipped"`
	Skips     []ingest.Skip  `json:"skips"`
	Files     int            `json:"files"`
	Unchanged int            `json:"unchanged"`
	Formats   map[string]int `json:"formats"`
	DryRun    bool           `json:"dry_run"`
	// Interrupted says that the counts are of a run that did not finish.
	Interrupted bool `json:"interrupted,omitempty"`
}

func (a *app) ingest() *cobra.Command {
	var opts wire.IngestOptions
	var reading ingest.Options
	var undo string
	var again bool
	cmd := command("ingest PATH|URL|-...", `Bring in chat histories, notes and other tools' exports.

The format is told by content. Without --block, a conversation follows its project's rule, and
otherwise waits in the inbox. Nothing is stored twice, so after an interruption run it again.`,
		func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("undo") {
				return cobra.NoArgs(cmd, args)
			}
			return cobra.MinimumNArgs(1)(cmd, args)
		},
		func(inputs []string) error {
			if len(inputs) == 0 {
				return a.undoIngest(undo)
			}
			return a.runIngest(inputs, opts, reading, again)
		},
		"ingest ~/Downloads/chatgpt-export.zip", "ingest --block work ~/.claude/projects", "ingest --dry-run notes/", "ingest --undo last")
	flags := cmd.Flags()
	flags.BoolVar(&opts.DryRun, "dry-run", false, "say what would be stored, and store nothing")
	flags.StringVar(&undo, "undo", "", "remove what the ingest with this `id`, or the last one, stored")
	flags.BoolVar(&again, "again", false, "read files whole even if they have not changed")
	flags.StringVar((*string)(&reading.DateOrder), "date-order", "", "dmy or mdy, for dates such as 01/02/2024")
	flags.StringVar(&reading.StdinName, "name", "", "read standard input as a file of this `name`")
	cmd.MarkFlagsMutuallyExclusive("undo", "dry-run")
	a.askingFirst(cmd, "undo", "Remove all that this ingest stored?")
	return takingPaths(a.blockFlag(cmd, &opts.Block, "put everything in the Block of this `name`"))
}

func (a *app) runIngest(inputs []string, opts wire.IngestOptions, reading ingest.Options, again bool) error {
	if !slices.Contains([]ingest.DateOrder{"", ingest.DayFirst, ingest.MonthFirst}, reading.DateOrder) {
		return memory.Errorf(memory.Invalid, "%q is not an order of dates.", reading.DateOrder).WithHint("Use dmy or mdy.")
	}
	// Also what checks the Block before anything is read.
	known, err := call(a, api.FileMarks, wire.MarksRequest{Block: opts.Block})
	if err != nil {
		return err
	}
	if !again && reading.DateOrder == "" {
		reading.Marks = known.Marks
	}
	bar := a.progress()
	if slices.Contains(inputs, "-") {
		reading.Stdin = a.stdin()
	}
	reading.Progress = func(p ingest.Progress) { bar.update("Reading "+count(p.Files, "file"), p.BytesDone, p.Bytes, size) }
	opts.Label = labelOf(inputs, reading.StdinName)
	done, err := a.service.Ingest(a.ctx, inputs, opts, reading)
	bar.clear()
	if err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	result := resultOf(done, opts)
	result.Interrupted = err != nil
	return errors.Join(a.print(result, func() { a.describeIngest(result) }), err)
}

// labelOf names a run by its inputs, without the part of a URL that may be a credential.
func labelOf(inputs []string, stdinName string) string {
	labels := make([]string, len(inputs))
	for i, input := range inputs {
		if address, err := url.Parse(input); err == nil && address.Host != "" {
			labels[i] = address.Host + address.Path
		} else if labels[i], err = filepath.Abs(input); err != nil || input == "-" {
			labels[i] = cmp.Or(stdinName, "standard input")
		}
	}
	return strings.Join(labels, ", ")
}

func resultOf(done client.Ingested, opts wire.IngestOptions) ingestResult {
	report := done.Report
	result := ingestResult{
		Tally: done.Tally, Skipped: report.Skipped, Skips: append([]ingest.Skip{}, report.Skips...),
		Files: report.Files, Unchanged: report.Unchanged, Formats: report.Formats, DryRun: opts.DryRun,
	}
	for _, n := range done.Tally.LeftOut {
		result.Skipped += n
	}
	return result
}

func (a *app) describeIngest(r ingestResult) {
	verb := "Stored"
	if r.DryRun {
		verb = "Would store"
	}
	a.say("%s %s in %s%s.", verb, count(r.Messages, "new message"), count(r.Conversations, "new conversation"),
		mark(r.Memories > 0, ", and "+count(r.Memories, "new memory")))
	a.fields(
		[2]string{"Work", mark(r.Steps > 0, count(r.Steps, "step")+": commands, changed files and commits")},
		[2]string{"Read", mark(r.Files > 0, count(r.Files, "file")+mark(len(r.Formats) > 0, " ("+counts(r.Formats)+")"))},
		[2]string{"Unchanged", mark(r.Unchanged > 0, count(r.Unchanged, "file"))},
		[2]string{"Blocks", counts(r.Blocks)},
		[2]string{"Already known", mark(r.Known > 0, count(r.Known, "item"))},
		[2]string{"Completed", mark(r.Extended > 0, count(r.Extended, "message")+" that had grown")},
		[2]string{"Retired", mark(r.Retired > 0, count(r.Retired, "memory")+" that the files no longer have")},
		[2]string{"Redacted", counts(r.Redacted)},
	)
	for _, reason := range slices.Sorted(maps.Keys(r.LeftOut)) {
		a.say("Skipped %d: %s", r.LeftOut[reason], reason)
	}
	for _, skip := range r.Skips[:min(len(r.Skips), skipsShown)] {
		a.say("Skipped %d in %s%s: %s", skip.Count, skip.Path, mark(skip.Line > 0, ", from line "+strconv.Itoa(skip.Line)), skip.Reason)
	}
	if more := len(r.Skips) - skipsShown; more > 0 {
		a.say("And %d more; --json lists them.", more)
	}
	if r.Blocks[memory.InboxBlock] > 0 && !r.DryRun {
		a.say("No client can read the inbox. Sort it with: cairn inbox")
	}
	if r.Ingest != "" {
		a.say("To undo: cairn ingest --undo %s", r.Ingest.Short())
	}
}

func (a *app) undoIngest(ref string) error {
	if ref == wire.LastIngest {
		// By id, because a call is repeated when the service ends under it, and "last" would then be the one before.
		list, err := call(a, api.Ingests, wire.Nothing{})
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(list.Ingests, func(run memory.Ingest) bool { return run.UndoneAt.IsZero() && !run.Automatic }); i >= 0 {
			ref = string(list.Ingests[i].ID)
		}
	}
	return show(a, api.UndoIngest, target(ref), func(done wire.Undone) {
		a.say("Removed %s, %s and %s.", count(done.Conversations, "conversation"),
			count(done.Messages, "message"), count(done.Memories, "memory"))
		if done.Kept > 0 {
			a.say("Kept %s that you have changed since.", count(done.Kept, "memory"))
		}
	})
}

func (a *app) ingests() *cobra.Command {
	return command("ingests", "List past ingests, which `cairn ingest --undo ID` undoes.",
		cobra.NoArgs, shows(a, api.Ingests, &wire.Nothing{}, func(list wire.IngestList) {
			table(a, list.Ingests, "Nothing has been ingested.",
				"ID\tSTARTED\tMESSAGES\tMEMORIES\tUNDONE\tFROM", func(run memory.Ingest) []any {
					return []any{run.ID.Short(), minute(run.StartedAt), run.Messages, run.Memories, day(run.UndoneAt), run.Label}
				})
		}), "ingests")
}
