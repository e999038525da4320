package cli

import (
	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/connect"
	"cairn/backend/wire"
)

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

func (a *app) blockNames() []string {
	list, _ := client.Call(a.ctx, a.running(), api.Blocks, wire.BlocksRequest{})
	return wordFor(list.Blocks, func(b wire.BlockInfo) string { return b.Name })
}

func (a *app) clientNames() []string {
	list, _ := client.Call(a.ctx, a.running(), api.Clients, wire.Nothing{})
	return wordFor(list.Clients, func(c wire.ClientInfo) string { return c.Name })
}

func knownClients() []string {
	return wordFor(connect.Clients(), func(c connect.Client) string { return c.ID })
}
