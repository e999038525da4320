package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/memory"
)

// ranKey marks a command that got past cobra's checks.
const ranKey = "ran"

// fail prints the cause and the next step.
func (a *app) fail(cmd *cobra.Command, err error) {
	failure := api.FailureOf(err)
	switch {
	case errors.Is(err, context.Canceled):
		failure = &api.Failure{Code: memory.Unavailable, Message: "Interrupted.", Hint: "Run the command again to go on."}
	case cmd.Annotations[ranKey] == "" && memory.CodeOf(err) == memory.Internal:
		failure = &api.Failure{Code: memory.Invalid, Message: strings.TrimSpace(err.Error()), Hint: seeHelp(cmd)}
		if isAboutDashedText(cmd, failure.Message) {
			failure.Hint = "Put -- before text that begins with a dash. " + failure.Hint
		}
	}
	a.note("cairn: %s", failure.Message)
	if failure.Hint != "" {
		a.note("%s", failure.Hint)
	}
	if a.json && !a.printed {
		_ = a.printJSON(map[string]any{"error": failure})
	}
}

func seeHelp(cmd *cobra.Command) string {
	return fmt.Sprintf("See `%s --help`.", strings.TrimSuffix(cmd.CommandPath(), " help"))
}

func isAboutDashedText(cmd *cobra.Command, message string) bool {
	takesText := strings.Contains(cmd.Use, "TEXT") || strings.Contains(cmd.Use, "QUERY")
	return takesText && (strings.HasPrefix(message, "unknown") || strings.HasPrefix(message, "bad flag"))
}

// asksForJSON finds the flag in a command line that cobra gave up on before reaching it.
func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--json")
}

// explained words a wrong number of arguments by what the command takes.
func explained(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		err := check(cmd, args)
		if err == nil || cmd.HasSubCommands() {
			return err
		}
		_, takes, _ := strings.Cut(cmd.Use, " ")
		if takes == "" {
			takes = "no arguments"
		}
		return memory.Errorf(memory.Invalid, "`%s` takes %s, and was given %s.", cmd.CommandPath(), takes, count(len(args), "argument")).
			WithHint("%s%s", mark(len(args) > 1, "Put quotes around an argument that has spaces. "), seeHelp(cmd))
	}
}
