package cli

import (
	"cmp"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/local"
	"cairn/backend/mcp"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const vendorNotice = "What a client recalls goes on to that tool's vendor."

func grantsOf(client wire.ClientInfo) string {
	var grants []string
	for _, g := range client.Grants {
		term := mark(!g.ExpiresAt.IsZero(), " until "+minute(g.ExpiresAt))
		if g.Expired {
			term = ", expired " + minute(g.ExpiresAt)
		}
		grants = append(grants, g.Block+" ("+string(g.Right)+term+mark(g.Archived, ", archived")+")")
	}
	return strings.Join(grants, ", ")
}

func (a *app) describeClient(client wire.ClientInfo) {
	grants := cmp.Or(grantsOf(client), "nothing")
	if client.State == memory.Paused {
		a.say("%s is paused. After `cairn clients resume %s` it can use: %s.", client.Name, wire.ShellWord(client.Name), grants)
	} else {
		a.say("%s can use: %s.", client.Name, grants)
	}
}

func (a *app) clients() *cobra.Command {
	pause := func(verb, help string, paused bool) *cobra.Command {
		return completing(command(verb+" CLIENT", help, cobra.ExactArgs(1), func(args []string) error {
			return show(a, api.PauseClient, wire.PauseRequest{Target: target(args[0]), Paused: paused}, a.describeClient)
		}, "clients "+verb+" cursor"), a.clientNames, nil)
	}
	remove := command("remove CLIENT", "End an AI tool's access and take it off the list. Its next call asks for approval again.",
		cobra.ExactArgs(1), func(args []string) error {
			return show(a, api.RemoveClient, target(args[0]), func(wire.Nothing) { a.say("Removed %s.", args[0]) })
		}, "clients remove my-agent")
	list := command("clients", "List the AI tools that have access, or are waiting for it.", cobra.NoArgs, func([]string) error {
		return show(a, api.Clients, wire.Nothing{}, func(list wire.ClientList) {
			table(a, list.Clients, "No AI tool is connected. Start with: cairn setup", "CLIENT\tSTATE\tLAST RECALL\tBLOCKS", func(c wire.ClientInfo) []any {
				return []any{c.Name, c.State, minute(c.LastRecall), grantsOf(c)}
			})
		})
	}, "clients", "clients pause cursor")
	return with(list, a.accessLog(),
		pause("pause", "Refuse an AI tool's calls for now. It keeps its grants.", true),
		pause("resume", "Answer a paused AI tool again.", false),
		completing(remove, a.clientNames, nil))
}

func (a *app) grant() *cobra.Command {
	var until time.Time
	cmd := command("grant CLIENT BLOCK read|write", "Let an AI tool read a Block, or read and write it.\n\n"+vendorNotice,
		cobra.ExactArgs(3), func(args []string) error {
			req := wire.GrantRequest{Target: target(args[0]), Block: args[1], Right: memory.Right(strings.ToLower(args[2])), ExpiresAt: until}
			return show(a, api.Grant, req, func(client wire.ClientInfo) {
				a.describeClient(client)
				a.say(vendorNotice)
			})
		}, "grant cursor work write", "grant cursor health read --for 7d")
	cmd.Flags().Var(periodFlag{&until}, "for", "how long it lasts, such as 8h or 7d (default: until it is revoked)")
	cmd.Flags().Var(timeFlag{&until}, "until", "when it ends")
	cmd.MarkFlagsMutuallyExclusive("for", "until")
	return completing(cmd, a.clientNames, a.blockNames, words("read", "write"))
}

func (a *app) revoke() *cobra.Command {
	return completing(command("revoke CLIENT [BLOCK]", "End an AI tool's access to one Block, or to all. It takes effect at once.",
		cobra.RangeArgs(1, 2), func(args []string) error {
			req := wire.RevokeRequest{Target: target(args[0])}
			if len(args) == 2 {
				if req.Block = args[1]; strings.TrimSpace(req.Block) == "" {
					return memory.Errorf(memory.Invalid, "The Block's name is empty.").WithHint("Name a Block, or leave it out to revoke all.")
				}
			}
			return show(a, api.Revoke, req, a.describeClient)
		}, "revoke cursor personal", "revoke cursor"), a.clientNames, a.blockNames)
}

func (a *app) mcp() *cobra.Command {
	var opts mcp.Options
	var tools string
	cmd := command("mcp", "Serve MCP on standard input and output.\n\nAn AI tool runs this; `cairn connect` sets that up.", cobra.NoArgs, func([]string) error {
		// A bridge only passes calls on, and handing each from thread to thread costs more than that.
		runtime.GOMAXPROCS(1)
		local.Follow(a.home)
		opts.Full = tools == "full"
		return mcp.Serve(a.ctx, a.service, opts, mcp.Polled(a.in), a.out)
	}, "mcp --client my-agent")
	cmd.Flags().StringVar(&opts.Client, "client", "", "the `name` that the client's grants are under (default: the name that it gives)")
	choiceFlag(cmd, &tools, "tools", "which tools to serve (more take more of a model's context): ", "default", "full")
	return cmd
}
