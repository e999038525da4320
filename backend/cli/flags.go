package cli

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cairn/backend/local"
	"cairn/backend/memory"
)

// timeFlag is a flag for a time that local.ParseEnd can read.
type timeFlag struct{ into *time.Time }

func (timeFlag) String() string { return "" }

func (timeFlag) Type() string { return "time" }

func (f timeFlag) Set(typed string) (err error) {
	*f.into, err = local.ParseEnd(typed)
	return err
}

// startFlag is a timeFlag for which a bare date is the start of that day.
type startFlag struct{ timeFlag }

func (f startFlag) Set(typed string) (err error) {
	*f.into, err = local.ParseStart(typed)
	return err
}

// An expiryFlag is a time, or "never".
type expiryFlag struct{ timeFlag }

func (f expiryFlag) Set(typed string) error {
	if strings.EqualFold(typed, "never") {
		return nil
	}
	return f.timeFlag.Set(typed)
}

// A periodFlag reads a length of time, such as 7d or "2 weeks", as the moment that it ends.
type periodFlag struct{ into *time.Time }

func (periodFlag) String() string { return "" }

func (periodFlag) Type() string { return "period" }

func (f periodFlag) Set(typed string) error {
	const longest = 100 * 365 * 24 * time.Hour
	var total float64
	rest := strings.ToLower(strings.TrimSpace(typed))
	for part := periodPart.FindStringSubmatch(rest); part != nil && unitOf(part[2]) > 0; part = periodPart.FindStringSubmatch(rest) {
		number, _ := strconv.ParseFloat(part[1], 64)
		total, rest = total+number*float64(unitOf(part[2])), rest[len(part[0]):]
	}
	if rest != "" || total == 0 || total > float64(longest) {
		return memory.Errorf(memory.Invalid, "%q is not a length of time.", memory.Head(typed, memory.MaxNameRunes)).
			WithHint("Write it as 30m, 8h, 7d or 2w, up to 100y.")
	}
	*f.into = time.Now().Add(time.Duration(total))
	return nil
}

var (
	periodPart  = regexp.MustCompile(`^(\d{1,6}(?:\.\d+)?) *([a-z]+) *`)
	periodUnits = map[time.Duration]string{
		time.Second: "s sec second", time.Minute: "m min minute", time.Hour: "h hr hour", 24 * time.Hour: "d day",
		7 * 24 * time.Hour: "w wk week", 30 * 24 * time.Hour: "mo month", 365 * 24 * time.Hour: "y yr year",
	}
)

func unitOf(word string) time.Duration {
	for unit, names := range periodUnits {
		for name := range strings.FieldsSeq(names) {
			if word == name || len(name) > 1 && word == name+"s" {
				return unit
			}
		}
	}
	return 0
}

const scopeHelp = "org, project, user, agent or conversation"

type scopeFlag struct{ into *memory.Scope }

func (scopeFlag) String() string { return "" }

func (scopeFlag) Type() string { return "label=value" }

func (f scopeFlag) Set(typed string) error { return f.into.Set(typed) }

type choice struct {
	name    string
	into    *string
	allowed []string
}

func (choice) String() string { return "" }

func (choice) Type() string { return "string" }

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

// ifSet returns value if the flag was given, and else nil.
func ifSet[T any](cmd *cobra.Command, flag string, value T) *T {
	if cmd.Flags().Changed(flag) {
		return &value
	}
	return nil
}

// blockFlag adds --block. An empty name is refused rather than read as "the active Block": it is most often an unset shell variable.
func (a *app) blockFlag(cmd *cobra.Command, into *string, help string) *cobra.Command {
	return a.addBlockFlag(cmd, help, func(name string) { *into = name })
}

func (a *app) blocksFlag(cmd *cobra.Command, into *[]string, help string) *cobra.Command {
	return a.addBlockFlag(cmd, help, func(name string) { *into = append(*into, name) })
}

func (a *app) addBlockFlag(cmd *cobra.Command, help string, set func(string)) *cobra.Command {
	cmd.Flags().FuncP("block", "b", help, func(name string) error {
		if strings.TrimSpace(name) == "" {
			return memory.Errorf(memory.Invalid, "The name after --block is empty.").WithHint("Name a Block, or leave the flag out.")
		}
		set(name)
		return nil
	})
	_ = cmd.RegisterFlagCompletionFunc("block", completeArgs(a.blockNames))
	return cmd
}

const activeByDefault = "the Block's `name` (default: the active one)"

const everyBlockByDefault = "the Block's `name` (default: every Block)"

func typeFlag(cmd *cobra.Command, into *memory.Type) {
	names := asWords(memory.Types)
	cmd.Flags().StringVar((*string)(into), "type", "", strings.Join(names, ", "))
	_ = cmd.RegisterFlagCompletionFunc("type", completeArgs(words(names...)))
}
