package cli

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (a *app) on() *cobra.Command {
	var req wire.HookRequest
	cmd := command("on [EVENTS -- COMMAND...]", `Run a command when a memory is added, updated or deleted, or on a query.

EVENTS is any of add, update, delete and query, with commas between. The command gets each event as JSON on its
standard input, with the text in the clear. Its failure never fails the operation. With no arguments, list the hooks.`,
		cobra.ArbitraryArgs, func(args []string) (err error) {
			if len(args) == 0 {
				return show(a, api.Hooks, wire.Nothing{}, a.describeHooks)
			}
			for kind := range strings.SplitSeq(args[0], ",") {
				req.Events = append(req.Events, wire.EventKind(memory.NameKey(kind)))
			}
			if req.Command, err = withFullPath(args[1:]); err != nil {
				return err
			}
			return show(a, api.AddHook, req, func(hook wire.HookInfo) {
				a.say("Added hook %[1]s. `cairn on remove %[1]s` ends it.", hook.ID)
			})
		}, "on add,update --block work -- ./notify.sh --quiet", "on")
	remove := command("remove ID", "Stop running a hook.", cobra.ExactArgs(1), func(args []string) error {
		return show(a, api.RemoveHook, target(args[0]), func(wire.HookList) { a.say("Removed hook %s.", args[0]) })
	}, "on remove 1f3a9c2e")
	return with(a.blockFlag(cmd, &req.Block, "run it only for this Block (default: all)"), remove)
}

// withFullPath finds the program now, because the service may have another PATH and folder.
func withFullPath(words []string) ([]string, error) {
	if len(words) == 0 {
		return nil, memory.Errorf(memory.Invalid, "No command was given.").WithHint("Put it after --, as in `cairn on add -- ./notify.sh`.")
	}
	program, err := exec.LookPath(words[0])
	if err == nil {
		program, err = filepath.Abs(program)
	}
	if err != nil {
		return nil, memory.Errorf(memory.NotFound, "There is no program %q that can be run.", words[0]).
			WithHint("Check its path and that it is executable. For a shell's syntax, use `sh -c`.")
	}
	return append([]string{program}, words[1:]...), nil
}

func (a *app) describeHooks(list wire.HookList) {
	table(a, list.Hooks, "There are no hooks.", "ID\tEVENTS\tBLOCK\tRUNS\tFAILURES\tCOMMAND", func(h wire.HookInfo) []any {
		events, words := asWords(h.Events), wordFor(h.Command, wire.ShellWord)
		return []any{h.ID, strings.Join(events, ","), cmp.Or(h.Block, "all"), h.Runs, h.Failures, strings.Join(words, " ")}
	})
}
