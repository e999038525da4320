package cli

import (
	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/connect"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (a *app) token() *cobra.Command {
	list := func([]string) error {
		return show(a, api.Tokens, wire.Nothing{}, func(list wire.TokenList) {
			table(a, list.Tokens, "No client has a token. Make one with: cairn token create CLIENT", "CLIENT\tCREATED", func(t wire.TokenInfo) []any {
				return []any{t.Client, minute(t.CreatedAt)}
			})
		})
	}
	revoke := command("revoke CLIENT", "End a client's token, and its open sessions and streams. It keeps its grants.", cobra.ExactArgs(1), func(args []string) error {
		return show(a, api.RevokeToken, target(args[0]), func(wire.Nothing) { a.say("The token of %s no longer works.", args[0]) })
	}, "token revoke my-agent")
	return with(command("token", "Give clients tokens for MCP and the REST API over HTTP.", cobra.NoArgs, list, "token create my-agent --block work", "token"),
		a.createToken(),
		command("list", "List the clients that have a token.", cobra.NoArgs, list, "token list"),
		completing(revoke, a.tokenHolders, nil))
}

func (a *app) createToken() *cobra.Command {
	var opts connectOptions
	var replace bool
	cmd := command("create CLIENT", "Make a client's token, grant it a Block, and open the HTTP port.\n\nThe token is shown once. "+vendorNotice,
		cobra.ExactArgs(1), func(args []string) (err error) {
			req := wire.CreateTokenRequest{Client: args[0], Replace: replace}
			if req.Grants, err = a.grantsToAdd(memory.NameKey(args[0]), opts); err != nil {
				return err
			}
			return show(a, api.CreateToken, req, a.describeToken)
		}, "token create my-agent", "token create dashboard --block work --read-only", "token create my-agent --replace")
	cmd.Flags().BoolVar(&opts.readOnly, "read-only", false, "let it recall but not write")
	cmd.Flags().BoolVar(&replace, "replace", false, "revoke the token that the client has, and leave the port as it is")
	return completing(a.blocksFlag(cmd, &opts.blocks, "grant the Block of this `name` (default: those that it has, or else the active one); repeat it for more"), a.clientNames, nil)
}

// grantsToAdd leaves a client's grants as they are, with their expiry, unless the flags ask otherwise.
func (a *app) grantsToAdd(name string, opts connectOptions) ([]wire.GrantInfo, error) {
	if held, err := a.grantsHeld(name); err != nil || len(held) > 0 && len(opts.blocks) == 0 && !opts.readOnly {
		return nil, err
	}
	return a.wantedGrants(connect.Client{ID: name}, opts)
}

func (a *app) describeToken(made wire.NewToken) {
	a.say("%s can use: %s. %s", made.Client, grantsOf(wire.ClientInfo{Grants: made.Grants}), vendorNotice)
	a.say("This is its token, which is not shown again:\n\n  %s\n\nFor an MCP client's configuration:\n", made.Token)
	_ = a.printIndented(made.Config, "  ") // a failed write is reported as the command ends
	a.say("\nThe REST API is described at %s/docs.", made.URL)
	if made.PortClosed {
		a.note("The HTTP port is closed, so it works only after `cairn http on`.")
	}
}

func (a *app) tokenHolders() (names []string) {
	list, _ := client.Call(a.ctx, a.running(), api.Tokens, wire.Nothing{})
	for _, t := range list.Tokens {
		names = append(names, t.Client)
	}
	return names
}
