package cli

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/connect"
	"cairn/backend/ingest"
	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// stdin is standard input, whose reads Ctrl+C ends.
func (a *app) stdin() io.Reader {
	r, w := io.Pipe()
	context.AfterFunc(a.ctx, func() { w.CloseWithError(a.ctx.Err()) })
	go func() {
		_, err := io.Copy(w, a.in)
		w.CloseWithError(err)
	}()
	return r
}

// text joins a command's words, or reads standard input for "-", in whatever encoding it was saved.
func (a *app) text(words []string) (string, error) {
	if len(words) != 1 || words[0] != "-" {
		return strings.Join(words, " "), nil
	}
	text, err := ingest.ReadText(a.stdin(), memory.MaxMemoryBytes+1)
	if a.ctx.Err() != nil {
		return "", a.ctx.Err()
	}
	if err != nil {
		return "", memory.Errorf(memory.Invalid, "Standard input cannot be read: %w.", err).WithHint("Give the text as an argument instead.")
	}
	if len(text) > memory.MaxMemoryBytes {
		return "", memory.Errorf(memory.TooLarge, "The text is longer than %d KiB.", memory.MaxMemoryBytes>>10).
			WithHint("Split it, or use `cairn ingest -`.")
	}
	return strings.TrimRight(text, "\r\n"), nil
}

// timeFlag is a flag for a time that local.ParseEnd can read.
type timeFlag struct{ into *time.Time }

func (timeFlag) String() string { return "" }
func (timeFlag) Type() string   { return "time" }

func (f timeFlag) Set(typed string) (err error) {
	*f.into, err = local.ParseEnd(typed)
	return err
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

func typeFlag(cmd *cobra.Command, into *memory.Type) {
	var names []string
	for _, t := range memory.Types {
		names = append(names, string(t))
	}
	cmd.Flags().StringVar((*string)(into), "type", "", strings.Join(names, ", "))
	_ = cmd.RegisterFlagCompletionFunc("type", completeArgs(words(names...)))
}

// completeArgs completes each argument from its own list. A single list serves for any number.
func completeArgs(lists ...func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		var list func() []string
		if len(lists) == 1 {
			list = lists[0]
		} else if len(args) < len(lists) {
			list = lists[len(args)]
		}
		if list == nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return list(), cobra.ShellCompDirectiveNoFileComp
	}
}

func completing(cmd *cobra.Command, lists ...func() []string) *cobra.Command {
	cmd.ValidArgsFunction = completeArgs(lists...)
	return cmd
}

func takingPaths(cmd *cobra.Command) *cobra.Command {
	cmd.ValidArgsFunction = nil
	return cmd
}

func words(list ...string) func() []string { return func() []string { return list } }

// running returns a client that does not start the service: pressing Tab should not.
func (a *app) running() *client.Client {
	_ = a.prepare() // without a home there is nothing to offer
	return client.New(a.home, "")
}

func (a *app) blockNames() (names []string) {
	list, _ := client.Call(a.ctx, a.running(), api.Blocks, wire.BlocksRequest{})
	for _, b := range list.Blocks {
		names = append(names, b.Name)
	}
	return names
}

func (a *app) clientNames() (names []string) {
	list, _ := client.Call(a.ctx, a.running(), api.Clients, wire.Nothing{})
	for _, c := range list.Clients {
		names = append(names, c.Name)
	}
	return names
}

func knownClients() (ids []string) {
	for _, c := range connect.Clients() {
		ids = append(ids, c.ID)
	}
	return ids
}
