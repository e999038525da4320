package cli

import (
	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/wire"
)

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
	a.say("Brought back %s%s.", count(done.Restored, "memory"), mark(done.Retired > 0, ", and retired "+count(done.Retired, "memory")+" again"))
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
