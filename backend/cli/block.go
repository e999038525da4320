package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (a *app) block() *cobra.Command {
	parent := a.blockList()
	parent.Use, parent.Aliases = "block", []string{"blocks"}
	parent.Short = "Manage Blocks: separate memories for work, home or a project"
	parent.Long = parent.Short + ".\n\nNothing crosses between Blocks unless you move it. Names ignore case."
	parent.Example = "  cairn block\n  cairn block create work\n  cairn block use work"

	var create wire.CreateBlockRequest
	createCmd := command("create NAME", "Make a Block.", cobra.ExactArgs(1), func(args []string) error {
		create.Name = args[0]
		return show(a, api.CreateBlock, create, a.blockDone("Created %s."))
	}, `block create work --description "My job: billing and payments"`)
	createCmd.Flags().StringVar(&create.Description, "description", "", "what belongs in it")

	change := func(req wire.UpdateBlockRequest, done string) error {
		return show(a, api.UpdateBlock, req, a.blockDone(done))
	}
	return with(with(parent, a.blockList(), createCmd, a.blockSet(),
		completing(command("use NAME", "Make a Block the active one.", cobra.ExactArgs(1), func(args []string) error {
			return change(wire.UpdateBlockRequest{Target: target(args[0]), Active: true}, "%s is the active Block.")
		}, "block use work"), a.blockNames, nil),
		completing(command("rename NAME NEW-NAME", "Rename a Block. Its grants and rules stay.",
			cobra.ExactArgs(2), func(args []string) error {
				return change(wire.UpdateBlockRequest{Target: target(args[0]), Name: &args[1]}, "Renamed to %s.")
			}, "block rename work acme"), a.blockNames, nil),
		completing(command("describe NAME TEXT", "Say what belongs in a Block.", cobra.MinimumNArgs(2), func(args []string) error {
			return change(wire.UpdateBlockRequest{Target: target(args[0]), Description: new(strings.Join(args[1:], " "))}, "Described %s.")
		}, `block describe work "My job: billing and payments"`), a.blockNames, nil),
		completing(command("delete NAME", "Put a Block out of reach, and end its grants.\n\n"+
			"Its content stays in the vault until you restore it, or erase it with `cairn erase block`.",
			cobra.ExactArgs(1), shows(a, api.DeleteBlock, &wire.Target{},
				a.blockDone("Deleted %s. `cairn block restore` brings it back.")), "block delete old-job"), a.blockNames, nil),
		command("restore NAME", "Bring back a deleted Block, without its grants.", cobra.ExactArgs(1),
			shows(a, api.RestoreBlock, &wire.Target{}, a.blockDone("Restored %s.")), "block restore old-job"),
	), a.blockArchive()...)
}

func (a *app) blockDone(format string) func(wire.BlockInfo) {
	return func(b wire.BlockInfo) { a.say(format, b.Name) }
}

func (a *app) blockList() *cobra.Command {
	var req wire.BlocksRequest
	cmd := command("list", "List the Blocks.", cobra.NoArgs, shows(a, api.Blocks, &req, func(list wire.BlockList) {
		table(a, list.Blocks, "There are none.", "NAME\tMARKS\tMEMORIES\tMESSAGES\tDESCRIPTION", func(b wire.BlockInfo) []any {
			return []any{b.Name, mark(b.Active, "active ") + mark(b.IsArchived(), "archived ") +
				mark(b.Everywhere, "everywhere"), b.Memories, b.Messages, b.Description}
		})
	}), "block list")
	cmd.Flags().BoolVar(&req.Deleted, "deleted", false, "list the deleted ones instead")
	return cmd
}

func (a *app) blockSet() *cobra.Command {
	var given memory.Block
	var summary string
	var cmd *cobra.Command
	cmd = command("set NAME", "Change a Block's settings.\n\n`cairn config --block NAME` shows them.",
		cobra.ExactArgs(1), func(args []string) error {
			return show(a, api.UpdateBlock, wire.UpdateBlockRequest{
				Target: target(args[0]), Everywhere: ifSet(cmd, "everywhere", given.Everywhere),
				CoreCap:      ifSet(cmd, "core-cap", given.CoreCap),
				PersonalData: ifSet(cmd, "personal-data", given.PersonalData), Summary: ifSet(cmd, "summary", summary),
				Visibility: ifSet(cmd, "visibility", given.Visibility), MessageDays: ifSet(cmd, "keep-messages", given.MessageDays),
			}, a.blockDone("Changed %s."))
		}, "block set about-me --everywhere", "block set work --personal-data redact")
	flags := cmd.Flags()
	flags.BoolVar(&given.Everywhere, "everywhere", false, "attach it to every connection of the clients that are granted it")
	flags.IntVar(&given.CoreCap, "core-cap", 0, "the `tokens` that its core may take")
	flags.StringVar((*string)(&given.PersonalData), "personal-data", "", "keep, redact or refuse")
	flags.IntVar(&given.MessageDays, "keep-messages", 0,
		"erase its messages, now and from now on, once they are this many `days` old; 0 keeps them")
	flags.StringVar(&summary, "summary", "", "the `text` that follows core in every context")
	visibilityFlag(cmd, &given.Visibility, "that of new memories")
	cmd.MarkFlagsOneRequired("everywhere", "core-cap", "personal-data", "summary", "visibility", "keep-messages")
	return completing(cmd, a.blockNames, nil)
}

func (a *app) blockArchive() []*cobra.Command {
	return []*cobra.Command{
		completing(command("archive NAME", "Put a Block away: read-only, and out of every AI tool's reach.\n\n"+
			"Nothing is lost. `cairn recall --block NAME` still searches it.",
			cobra.ExactArgs(1), shows(a, api.ArchiveBlock, &wire.Target{},
				a.blockDone("Archived %s. `cairn block unarchive` brings it back.")), "block archive old-project"), a.blockNames, nil),
		completing(command("unarchive NAME", "Bring back an archived Block, with its grants.", cobra.ExactArgs(1), shows(a,
			api.UnarchiveBlock, &wire.Target{}, a.blockDone("%s is in use again.")), "block unarchive old-project"), a.blockNames, nil),
	}
}
