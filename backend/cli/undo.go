package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/local"
	"cairn/backend/wire"
)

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
