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
	return a.blockFlag(command("upkeep", "Merge duplicates, find contradictions, expire, and rebuild links and topics.\n\n"+
		"The service also does this once a day, when it is idle.",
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
	cmd := command("strength", "List memories by strength, which fades with time and grows with use.\n\nA weak memory is still found.",
		cobra.NoArgs, shows(a, api.Strengths, &req, func(list wire.StrengthList) {
			a.printStrengths(list, "No memories in this Block.")
		}), "strength --limit 10", "strength --weakest")
	cmd.Flags().BoolVar(&req.Weakest, "weakest", false, "the weakest first")
	cmd.Flags().IntVarP(&req.Limit, "limit", "n", 0, "the most to list (default: all)")
	return a.blockFlag(cmd, &req.Block, activeByDefault)
}

func (a *app) feedback() *cobra.Command {
	return completing(command("feedback ID useful|not-useful", "Say whether a memory was useful, which makes it fade slower or faster.",
		cobra.ExactArgs(2), func(args []string) error {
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
	cmd := command("prune", "Archive weak memories, but never pinned ones or core.\n\n`cairn restore` brings one back.",
		cobra.NoArgs, shows(a, api.Prune, &req, func(list wire.StrengthList) {
			a.printStrengths(list, "Nothing is that weak.")
			if req.DryRun {
				a.say("Would archive %s.", count(len(list.Memories), "memory"))
			} else {
				a.say("Archived %s.", count(len(list.Memories), "memory"))
			}
		}), "prune --dry-run", "prune --below 0.01")
	cmd.Flags().Float64Var(&req.Below, "below", 0, "the `strength` under which a memory goes (default 0.05)")
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "list them, and archive nothing")
	return a.blockFlag(cmd, &req.Block, activeByDefault)
}

func (a *app) tidy() *cobra.Command {
	var req wire.TidyRequest
	var undo, decline bool
	cmd := command("tidy", `Archive what an earlier release's rules drew and nobody touched.

What those memories had replaced comes back, and conversations are read again.`,
		cobra.NoArgs, func([]string) error {
			switch {
			case undo:
				return show(a, api.UndoTidy, wire.Nothing{}, a.describeUntidied)
			case decline:
				return show(a, api.DeclineTidy, wire.Nothing{}, func(wire.Nothing) {
					a.say("Cairn will not offer it again. `cairn curator tidy` still works.")
				})
			}
			return show(a, api.Tidy, req, func(done wire.Tidied) { a.describeTidied(done, req.DryRun) })
		}, "curator tidy --dry-run", "curator tidy", "curator tidy --undo")
	flags := cmd.Flags()
	flags.BoolVar(&req.DryRun, "dry-run", false, "list what would change, and change nothing")
	flags.BoolVar(&undo, "undo", false, "take the tidying back")
	flags.BoolVar(&decline, "decline", false, "keep those memories, and end the offer for good")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "undo", "decline")
	return cmd
}

func (a *app) describeTidied(done wire.Tidied, dryRun bool) {
	archived, restored := count(len(done.Archived), "memory"), count(len(done.Restored), "memory")
	switch {
	case len(done.Archived) == 0:
		a.say("There is nothing to tidy.")
	case dryRun:
		a.listNamed("Would archive "+archived+":", done.Archived)
		a.listNamed("Would bring back "+restored+" that those had replaced:", done.Restored)
	default:
		a.say("Archived %s. Conversations are being read again. To undo: cairn curator tidy --undo", archived)
		a.listNamed("Brought back "+restored+" that those had replaced:", done.Restored)
	}
}

func (a *app) describeUntidied(done wire.Untidied) {
	if done == (wire.Untidied{}) {
		a.say("There is nothing to undo.")
		return
	}
	a.say("Brought back %s%s.", count(done.Restored, "memory"),
		mark(done.Retired > 0, ", and retired "+count(done.Retired, "memory")+" again"))
}

// showTidyExamples follows the warning in `cairn status`, which stands without them.
func (a *app) showTidyExamples() {
	if offer, err := call(a, api.OfferTidy, wire.Nothing{}); err == nil {
		a.listNamed("For example:", offer.Examples)
	}
}

func (a *app) listNamed(heading string, memories []wire.Named) {
	if len(memories) > 0 {
		a.say("%s", heading)
	}
	for _, m := range memories {
		a.say("  %s  %s", m.ID.Short(), shorten(m.Text, cellTokens))
	}
}
