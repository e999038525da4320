package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

func (a *app) recall() *cobra.Command {
	var req wire.RecallRequest
	var types []string
	cmd := command("recall QUERY",
		"Search memories and messages, by words and by meaning.\n\nIt searches every Block unless you name some.",
		cobra.MinimumNArgs(1), func(args []string) (err error) {
			if req.Query, err = a.text(args); err != nil {
				return err
			}
			for _, name := range types {
				req.Types = append(req.Types, memory.Type(name))
			}
			asContext := req.ContextOnly || req.Strategy != "" || req.Last > 0 || recall.AsksForHandoff(req.Query)
			if req.AsClient == "" {
				req.Folder = workingFolder()
			}
			req.ContextOnly = asContext && !a.json
			return show(a, api.Recall, req, func(found wire.Recalled) {
				if asContext {
					a.say("%s", found.Context)
				} else {
					a.listResults(found, &req)
				}
				if asContext && found.CoreLeftOut > 0 {
					a.note("The budget is too small for core: %s left out.", english.Plural(found.CoreLeftOut, "entry", ""))
				}
				for _, note := range found.Notes {
					a.note("%s", note)
				}
			})
		},
		`recall "what stores our invoices?"`, `recall --block work --type decision --since 2026-01-01 deploy`,
		`recall --as-of 2025-06-01 --context "where do I live?"`, `recall --thorough --explain "who runs the service that billing needs?"`)
	flags := cmd.Flags()
	flags.IntVarP(&req.Limit, "limit", "n", 0, "the most results (default 10)")
	flags.IntVar(&req.Budget, "budget", 0, "the most `tokens` of context (default 800, or more for a large core)")
	flags.StringVar(&req.Project, "project", "",
		"only the project of this `name` or folder, and what is general; . is the one that you are in")
	flags.Var(timeFlag{&req.AsOf}, "as-of", "answer as things stood then, superseded memories included")
	flags.Var(timeFlag{&req.KnownAt}, "known-at", "answer from what the vault knew then, in the wording that it had")
	choiceFlag(cmd, &req.Only, "only", "", "memories", "messages")
	flags.StringSliceVar(&types, "type", nil, "only memories of this `type`; repeat it for more")
	filterFlags(cmd, &req.RecallFilters)
	flags.BoolVar(&req.Thorough, "thorough", false, "have the reranker read the best results, and the curator's model widen the query")
	choiceFlag(cmd, &req.Mode, "mode", "the retriever: ", recall.Modes...)
	flags.StringSliceVar(&req.Without, "without", nil, "a `signal` to leave out: "+strings.Join(recall.Signals, ", "))
	flags.BoolVar(&req.Explain, "explain", false, "give each signal's share of each score")
	flags.BoolVar(&req.ContextOnly, "context", false, "print the context as an AI tool would get it")
	choiceFlag(cmd, &req.Strategy, "strategy", "print the context, laid out by ", recall.Strategies...)
	flags.IntVar(&req.Last, "last", 0, "print the context, with the last `N` messages of the latest conversation")
	flags.StringVar(&req.AsClient, "as-client", "", "answer as for the client of this `name`")
	return a.blocksFlag(cmd, &req.Blocks, "search the Block of this `name`; repeat it for more")
}

func filterFlags(cmd *cobra.Command, into *wire.RecallFilters) {
	flags := cmd.Flags()
	flags.StringSliceVar(&into.Tags, "tag", nil, "only memories with this `tag`; repeat it for more")
	flags.StringToStringVar(&into.Metadata, "meta", nil, "only memories with this metadata, as `key=value`")
	flags.Var(scopeFlag{&into.Scope}, "scope", "only what has this scope: "+scopeHelp)
	flags.Float64Var(&into.MinConfidence, "min-confidence", 0, "only memories with this confidence or more, from 0 to 1")
	flags.StringVar(&into.Client, "client", "", "only what this client, the owner or the curator stored")
	flags.Var(startFlag{timeFlag{&into.Since}}, "since", "only what dates from this time or later")
	flags.Var(timeFlag{&into.Until}, "until", "only what dates from this time or earlier")
}

func (a *app) listResults(found wire.Recalled, req *wire.RecallRequest) {
	inProjects := slices.ContainsFunc(found.Results, func(r wire.Result) bool { return r.Project != "" })
	columns := "ID\tDATE\t" + mark(inProjects, "PROJECT\t") + "BLOCK\tKIND\tTEXT" + mark(req.Explain, "\tSCORE\tSIGNALS")
	table(a, found.Results, "Nothing matches.", columns, func(r wire.Result) []any {
		kind := cmp.Or(mark(r.Work, "work"), r.Speaker, string(r.Role), string(r.Type)) +
			mark(r.State == memory.Superseded, ", superseded") + mark(r.Outdated, ", outdated") +
			mark(r.Disputed, ", disputed") + mark(r.Author != "", ", from "+r.Author)
		row := []any{r.ID.Short(), day(r.Time), r.Block, kind, excerpt(r.Text, req.Query) + r.Files.Note()}
		if inProjects {
			row = slices.Insert(row, 2, any(r.Project))
		}
		if req.Explain {
			row = append(row, fmt.Sprintf("%.2f", r.Score), describeShares(r.Signals))
		}
		return row
	})
	if found.WordsOnly {
		a.note("Searched by words only. `cairn status` says why.")
	}
}

func describeShares(shares []recall.Share) string {
	slices.SortStableFunc(shares, func(x, y recall.Share) int { return cmp.Compare(y.Share, x.Share) })
	parts := make([]string, len(shares))
	for i, share := range shares {
		parts[i] = fmt.Sprintf("%s %.0f%%", share.Name, 100*share.Share)
	}
	return strings.Join(parts, ", ")
}
