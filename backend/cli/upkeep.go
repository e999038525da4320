package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (a *app) upkeep() *cobra.Command {
	var req wire.BlocksScope
	return a.blockFlag(command("upkeep", "Merge duplicates, find contradictions, expire, and rebuild links and topics.\n\nThe service also does this once a day, when it is idle.",
		cobra.NoArgs, func([]string) error {
			defer a.watchIndexing()()
			return show(a, api.Upkeep, req, func(done wire.Upkept) {
				a.say("Decisions: %s. %s.", cmp.Or(counts(done.Decisions), "none"), count(done.Topics, "topic"))
			})
		}, "upkeep"), &req.Block, everyBlockByDefault)
}

func (a *app) printStrengths(list wire.StrengthList, none string) {
	table(a, list.Memories, none, "ID\tSTRENGTH\tUSES\tLAST USED\tTEXT", func(m wire.Strength) []any {
		return []any{m.ID.Short(), fmt.Sprintf("%.2f", m.Strength), m.Uses, day(m.LastUsed), shorten(m.Text, cellTokens)}
	})
}

func (a *app) strength() *cobra.Command {
	var req wire.StrengthsRequest
	cmd := command("strength", "List memories by strength, which fades with time and grows with use.\n\nA weak memory is still found.", cobra.NoArgs, func([]string) error {
		return show(a, api.Strengths, req, func(list wire.StrengthList) { a.printStrengths(list, "No memories in this Block.") })
	}, "strength --limit 10", "strength --weakest")
	cmd.Flags().BoolVar(&req.Weakest, "weakest", false, "the weakest first")
	cmd.Flags().IntVarP(&req.Limit, "limit", "n", 0, "the most to list (default: all)")
	return a.blockFlag(cmd, &req.Block, activeByDefault)
}

func (a *app) feedback() *cobra.Command {
	return completing(command("feedback ID useful|not-useful", "Say whether a memory was useful, which makes it fade slower or faster.", cobra.ExactArgs(2), func(args []string) error {
		if args[1] != "useful" && args[1] != "not-useful" {
			return memory.Errorf(memory.Invalid, "%q is not a kind of feedback.", args[1]).WithHint("Use useful or not-useful.")
		}
		return show(a, api.Feedback, wire.FeedbackRequest{Target: target(args[0]), Useful: args[1] == "useful"}, func(m wire.Strength) {
			a.say("%s now fades to a third in about %.0f days.", m.ID.Short(), m.StabilityDays)
		})
	}, "feedback 3f9c21ab useful"), nil, words("useful", "not-useful"))
}

func (a *app) prune() *cobra.Command {
	var req wire.PruneRequest
	cmd := command("prune", "Archive weak memories, but never pinned ones or core.\n\n`cairn restore` brings one back.", cobra.NoArgs, func([]string) error {
		return show(a, api.Prune, req, func(list wire.StrengthList) {
			a.printStrengths(list, "Nothing is that weak.")
			if req.DryRun {
				a.say("Would archive %s.", count(len(list.Memories), "memory"))
			} else {
				a.say("Archived %s.", count(len(list.Memories), "memory"))
			}
		})
	}, "prune --dry-run", "prune --below 0.01")
	cmd.Flags().Float64Var(&req.Below, "below", 0, "the `strength` under which a memory goes (default 0.05)")
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "list them, and archive nothing")
	return a.blockFlag(cmd, &req.Block, activeByDefault)
}
