package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/local"
	"cairn/backend/memory"
)

// startFlag is a timeFlag for which a bare date is the start of that day.
type startFlag struct{ timeFlag }

func (f startFlag) Set(typed string) (err error) {
	*f.into, err = local.ParseStart(typed)
	return err
}

const scopeHelp = "org, project, user, agent or conversation"

type scopeFlag struct{ into *memory.Scope }

func (scopeFlag) String() string { return "" }
func (scopeFlag) Type() string   { return "label=value" }

func (f scopeFlag) Set(typed string) error { return f.into.Set(typed) }

// An expiryFlag is a time, or "never".
type expiryFlag struct{ timeFlag }

func (f expiryFlag) Set(typed string) error {
	if strings.EqualFold(typed, "never") {
		return nil
	}
	return f.timeFlag.Set(typed)
}

type choice struct {
	name    string
	into    *string
	allowed []string
}

func (choice) String() string { return "" }
func (choice) Type() string   { return "string" }

func (c choice) Set(typed string) error {
	if !slices.Contains(c.allowed, typed) {
		return memory.Errorf(memory.Invalid, "%q is not a choice.", memory.Head(typed, memory.MaxNameRunes)).
			WithHint("Use --%s %s.", c.name, strings.Join(c.allowed, " or --"+c.name+" "))
	}
	*c.into = typed
	return nil
}

func choiceFlag(cmd *cobra.Command, into *string, name, help string, allowed ...string) {
	cmd.Flags().Var(choice{name, into, allowed}, name, help+strings.Join(allowed, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, completeArgs(words(allowed...)))
}
