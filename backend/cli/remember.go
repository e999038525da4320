package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (a *app) remember() *cobra.Command {
	var req wire.RememberRequest
	var access func() wire.MemoryAccess
	var sealed bool
	cmd := command("remember TEXT", "Store a memory.\n\nSecrets are removed first. A TEXT of - is read from standard input.",
		cobra.MinimumNArgs(1), func(args []string) (err error) {
			if req.Text, err = a.text(args); err != nil {
				return err
			}
			if req.Access = access(); sealed {
				req.Access.Sealed = &sealed
			}
			req.Folder = workingFolder()
			return show(a, api.Remember, req, a.describeRemembered)
		},
		`remember "We chose Postgres for billing" --block work --type decision`,
		`remember "Answer in British English" --core --label style`,
		`remember "Rent is 950" --replaces 3f9c21ab`)
	flags := cmd.Flags()
	typeFlag(cmd, &req.Type)
	flags.StringSliceVar(&req.Tags, "tag", nil, "a `tag`; repeat it for more")
	flags.StringToStringVar(&req.Metadata, "meta", nil, "metadata, as `key=value`")
	flags.Var(scopeFlag{&req.Scope}, "scope", "a scope to filter by: "+scopeHelp)
	flags.BoolVar(&req.General, "general", false, "it holds in every project, not only in the repository that you are in")
	flags.BoolVar(&req.Pinned, "pin", false, "pin it")
	flags.BoolVar(&req.Core, "core", false, "put it in every context of its Block")
	flags.StringVar(&req.Label, "label", "", "a core entry's short `name`")
	flags.IntVar(&req.Priority, "priority", 0, "when core is full, the lowest priority leaves first")
	flags.StringVar(&req.Replaces, "replaces", "", "the `id` of the memory that this supersedes")
	flags.StringSliceVar(&req.Sources, "source", nil, "the `id` of a message or memory that it is drawn from")
	flags.Var(startFlag{timeFlag{&req.ValidFrom}}, "since", "since when it has held (default: now)")
	flags.Var(timeFlag{&req.ExpiresAt}, "expires", "when it stops being recalled")
	flags.BoolVar(&sealed, "seal", false, "keep it from every AI tool, the curator and search")
	access = a.accessFlags(cmd)
	return a.blockFlag(cmd, &req.Block, activeByDefault)
}

func (a *app) describeRemembered(done wire.Remembered) {
	if done.Action == wire.ActionDuplicate {
		a.say("Already known as %s in %s.", done.ID.Short(), done.Block)
	} else {
		a.say("Remembered %s in %s.", done.ID.Short(), done.Place())
	}
	if done.Replaced != "" {
		a.say("It replaces %s.", done.Replaced.Short())
	}
	a.warnOfUnknown(done.UnknownClients, done.UnknownMembers)
	a.describeEffects(done.Effects)
	for _, similar := range done.Similar {
		a.say("Similar to %s: %s", similar.ID.Short(), similar.Text)
	}
}

func (a *app) describeEffects(effects wire.Effects) {
	if len(effects.Redacted) > 0 {
		a.say("Redacted before storing: %s.", strings.Join(effects.Redacted, ", "))
	}
	for _, id := range effects.Demoted {
		a.say("Core is full, so %s is an ordinary memory.", id.Short())
	}
}

// described returns the words for a change to a memory, such as "Pinned %s in %s."
func (a *app) described(format string) func(wire.Updated) {
	return func(done wire.Updated) {
		a.say(format, done.ID.Short(), done.Block)
		a.describeEffects(done.Effects)
	}
}

func (a *app) update() *cobra.Command {
	var given memory.Memory
	var cmd *cobra.Command
	cmd = command("update ID [TEXT]", "Change a memory.\n\nWhat you do not name stays as it is, and the earlier version is kept.",
		cobra.MinimumNArgs(1), func(args []string) error {
			req := wire.UpdateRequest{
				Target: target(args[0]), Type: ifSet(cmd, "type", given.Type), Tags: ifSet(cmd, "tag", append([]string{}, given.Tags...)),
				Metadata: ifSet(cmd, "meta", given.Metadata), Importance: ifSet(cmd, "importance", given.Importance),
				Confidence: ifSet(cmd, "confidence", given.Confidence), Core: ifSet(cmd, "core", given.Core),
				Label: ifSet(cmd, "label", given.Label), Priority: ifSet(cmd, "priority", given.Priority),
				Scope: ifSet(cmd, "scope", given.Scope), ExpiresAt: ifSet(cmd, "expires", given.ExpiresAt),
			}
			if len(args) > 1 {
				text, err := a.text(args[1:])
				if err != nil {
					return err
				}
				req.Text = &text
			}
			if req == (wire.UpdateRequest{Target: req.Target}) {
				return memory.Errorf(memory.Invalid, "Nothing to change was given.").
					WithHint("Give new text or a flag; see `cairn update --help`.")
			}
			return show(a, api.Update, req, a.described("Updated %s in %s."))
		},
		`update 3f9c21ab "Rent is 950"`, `update 3f9c21ab --tag home --tag money`, `update 3f9c21ab --core=false`)
	flags := cmd.Flags()
	typeFlag(cmd, &given.Type)
	flags.StringSliceVar(&given.Tags, "tag", nil, "replace the tags with this `tag`; repeat it for more")
	flags.StringToStringVar(&given.Metadata, "meta", nil, "replace the metadata with `key=value`")
	flags.Var(scopeFlag{&given.Scope}, "scope", "replace the scope: "+scopeHelp)
	flags.Var(expiryFlag{timeFlag{&given.ExpiresAt}}, "expires", "when it stops being recalled, or never")
	flags.Float64Var(&given.Importance, "importance", 0, "from 0 to 1")
	flags.Float64Var(&given.Confidence, "confidence", 0, "from 0 to 1")
	flags.BoolVar(&given.Core, "core", false, "put it in core, or with =false take it out")
	flags.StringVar(&given.Label, "label", "", "a core entry's short `name`")
	flags.IntVar(&given.Priority, "priority", 0, "when core is full, the lowest priority leaves first")
	return cmd
}

func (a *app) pin(pinned bool) *cobra.Command {
	name, help, done := "pin", "Pin a memory: it wins ties in recall and for a place in core.", "Pinned %s in %s."
	if !pinned {
		name, help, done = "unpin", "Unpin a memory.", "Unpinned %s in %s."
	}
	return command(name+" ID", help, cobra.ExactArgs(1), func(args []string) error {
		return show(a, api.Update, wire.UpdateRequest{Target: target(args[0]), Pinned: &pinned}, a.described(done))
	}, name+" 3f9c21ab")
}

func (a *app) move() *cobra.Command {
	return completing(command("move ID BLOCK", "Move a memory to another Block.", cobra.ExactArgs(2), func(args []string) error {
		return show(a, api.Move, wire.MoveRequest{Target: target(args[0]), Block: args[1]}, func(done wire.Updated) {
			a.described("Moved %s to %s.")(done)
			a.describeEchoes(done.Echoes)
		})
	}, "move 3f9c21ab work"), nil, a.blockNames)
}

func (a *app) forget() *cobra.Command {
	var erase bool
	help := "Forget memories or messages.\n\nWhat said or repeated one is withheld too, and `cairn echoes` lists that. " +
		"`cairn restore` undoes it."
	cmd := command("forget ID...", help, cobra.MinimumNArgs(1), func(args []string) error {
		if a.json && len(args) > 1 {
			return memory.Errorf(memory.Invalid, "With --json, forget takes one id.").WithHint("Run it once for each.")
		}
		if len(args) > 1 && !erase {
			return a.forgetMany(args)
		}
		for i, id := range args {
			err := a.forgetOne(id, erase)
			if i > 0 && memory.CodeOf(err) == memory.NotFound {
				a.note("%s is not there. It may have gone with an earlier one.", id)
			} else if err != nil {
				return err
			}
		}
		return nil
	}, "forget 3f9c21ab", "forget --erase 3f9c21ab")
	cmd.Flags().BoolVar(&erase, "erase", false, "erase it for good, from snapshots too; \"cairn erase memory\" previews that")
	return cmd
}

func (a *app) forgetOne(id string, erase bool) error {
	if erase {
		return a.eraseNow(wire.EraseRequest{Kind: "memory", Target: id})
	}
	return show(a, api.Forget, target(id), func(done wire.Outcome) {
		a.say("Forgot %[1]s in %[2]s. To undo: cairn restore %[1]s", done.ID.Short(), done.Block)
		a.describeEchoes(done.Echoes)
		a.offerReplaced(done.Replaced)
	})
}

// forgetMany makes one change, so that one Undo takes it back.
func (a *app) forgetMany(ids []string) error {
	return show(a, api.Bulk, wire.BulkRequest{IDs: ids, Action: "forget"}, func(done wire.BulkOutcome) {
		for _, id := range slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(done.Changed))...))) {
			a.say("Forgot %s.", id.Short())
		}
		for _, echoes := range done.Echoes {
			a.describeEchoes(&echoes)
		}
		a.offerReplaced(done.Replaced)
		a.say("%s", cmp.Or(mark(len(done.Changed) > 0, "To undo: cairn undo"), "They were forgotten already."))
	})
}

func (a *app) offerReplaced(replaced []wire.Named) {
	for _, old := range replaced {
		a.say("It had replaced %[1]s: %[2]s\nTo bring that back: cairn restore %[1]s", old.ID.Short(), shorten(old.Text, cellTokens))
	}
}

func (a *app) restore() *cobra.Command {
	return command("restore ID", "Bring back what was forgotten, superseded, archived, or withheld as an echo.",
		cobra.ExactArgs(1), shows(a, api.Restore, &wire.Target{}, func(done wire.Outcome) {
			a.say("%s in %s is %s again.", done.ID.Short(), done.Block, done.State)
		}), "restore 3f9c21ab")
}

func (a *app) undo() *cobra.Command {
	var list bool
	const help = "Take back your last change, or the one with this id.\n\n" +
		"All that it changed is put back, with what the curator made of it. If something has changed since, nothing is undone."
	cmd := command("undo [ID]", help, cobra.MaximumNArgs(1), func(args []string) error {
		if list {
			return show(a, api.Actions, wire.Nothing{}, func(all wire.ActionList) {
				table(a, all.Actions, "There is nothing to undo.", "ID\tTIME\tCHANGE", func(action wire.ActionInfo) []any {
					return []any{action.ID.Short(), local.Minute(action.Time), action.Name + mark(!action.Undoable, " (cannot be undone)")}
				})
			})
		}
		return show(a, api.Undo, wire.UndoRequest{ID: strings.Join(args, "")}, func(undone wire.ActionInfo) {
			a.say("Undone: %s.", undone.Name)
		})
	}, "undo", "undo --list", "undo 3f9c21ab")
	cmd.Flags().BoolVar(&list, "list", false, "list your latest changes, and undo none")
	return cmd
}
