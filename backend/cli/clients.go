package cli

import (
	"cmp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/connect"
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
	list := command("clients", "List the AI tools that have access, or are waiting for it.",
		cobra.NoArgs, shows(a, api.Clients, &wire.Nothing{}, func(list wire.ClientList) {
			table(a, list.Clients, "No AI tool is connected. Start with: cairn setup",
				"CLIENT\tSTATE\tLAST RECALL\tBLOCKS", func(c wire.ClientInfo) []any {
					return []any{c.Name, c.State, minute(c.LastRecall), grantsOf(c)}
				})
		}), "clients", "clients pause cursor")
	return with(list, a.accessLog(),
		pause("pause", "Refuse an AI tool's calls for now. It keeps its grants.", true),
		pause("resume", "Answer a paused AI tool again.", false),
		completing(remove, a.clientNames, nil))
}

func (a *app) grant() *cobra.Command {
	var until time.Time
	cmd := command("grant CLIENT BLOCK read|write", "Let an AI tool read a Block, or read and write it.\n\n"+vendorNotice,
		cobra.ExactArgs(3), func(args []string) error {
			req := wire.GrantRequest{
				Target: target(args[0]), Block: args[1], Right: memory.Right(strings.ToLower(args[2])), ExpiresAt: until,
			}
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
					return memory.Errorf(memory.Invalid, "The Block's name is empty.").
						WithHint("Name a Block, or leave it out to revoke all.")
				}
			}
			return show(a, api.Revoke, req, a.describeClient)
		}, "revoke cursor personal", "revoke cursor"), a.clientNames, a.blockNames)
}

func (a *app) mcp() *cobra.Command {
	var opts mcp.Options
	var tools string
	cmd := command("mcp", "Serve MCP on standard input and output.\n\nAn AI tool runs this; `cairn connect` sets that up.",
		cobra.NoArgs, func([]string) error {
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

func (a *app) accessLog() *cobra.Command {
	var req wire.AccessLogRequest
	cmd := command("log", "List what AI tools were given, newest first.\n\nTheir questions are not kept.",
		cobra.NoArgs, shows(a, api.AccessLog, &req, func(log wire.AccessLog) {
			table(a, log.Entries, "Nothing has been given to an AI tool.",
				"TIME\tCLIENT\tITEMS\tIDS\tFIRST", func(entry wire.AccessEntry) []any {
					const idsShown = 3
					var ids []memory.ID
					first := ""
					for _, item := range entry.Items[:min(len(entry.Items), idsShown)] {
						ids, first = append(ids, item.ID), cmp.Or(first, item.Text)
					}
					return []any{minute(entry.Time), entry.Client, givenKinds(entry), shortIDs(ids) +
						mark(len(entry.Items) > idsShown, ", …"), excerpt(first, "")}
				})
			a.noteNext(mark(log.Next != 0, strconv.FormatInt(log.Next, 10)))
		}), "clients log", "clients log --client cursor", "clients log --item 3f9c21ab")
	flags := cmd.Flags()
	flags.StringVar(&req.Client, "client", "", "only what the client of this `name` was given")
	flags.StringVar(&req.Item, "item", "", "only the calls that gave the memory or message with this `id`")
	flags.IntVarP(&req.Limit, "limit", "n", 0, "the size of a page (default 30)")
	flags.Int64Var(&req.Before, "cursor", 0, "where the last page ended")
	_ = cmd.RegisterFlagCompletionFunc("client", completeArgs(a.clientNames))
	return cmd
}

// givenKinds says what an entry gave, as in "2 memories, 3 core entries, 1 summary".
func givenKinds(entry wire.AccessEntry) string {
	var kinds []string
	counts := map[string]int{}
	for _, item := range entry.Items {
		kind := string(item.Kind)
		if item.Core {
			kind = "core entry"
		}
		if counts[kind]++; counts[kind] == 1 {
			kinds = append(kinds, kind)
		}
	}
	parts := wordFor(kinds, func(kind string) string { return english.Plural(counts[kind], kind, "") })
	if rest := entry.Count - len(entry.Items); rest > 0 {
		parts = append(parts, strconv.Itoa(rest)+" not listed")
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing")
}

func (a *app) token() *cobra.Command {
	list := shows(a, api.Tokens, &wire.Nothing{}, func(list wire.TokenList) {
		table(a, list.Tokens, "No client has a token. Make one with: cairn token create CLIENT",
			"CLIENT\tCREATED", func(t wire.TokenInfo) []any {
				return []any{t.Client, minute(t.CreatedAt)}
			})
	})
	revoke := command("revoke CLIENT", "End a client's token, and its open sessions and streams. It keeps its grants.",
		cobra.ExactArgs(1), func(args []string) error {
			return show(a, api.RevokeToken, target(args[0]), func(wire.Nothing) { a.say("The token of %s no longer works.", args[0]) })
		}, "token revoke my-agent")
	return with(command("token", "Give clients tokens for MCP and the REST API over HTTP.",
		cobra.NoArgs, list, "token create my-agent --block work", "token"),
		a.createToken(),
		command("list", "List the clients that have a token.", cobra.NoArgs, list, "token list"),
		completing(revoke, a.tokenHolders, nil))
}

func (a *app) createToken() *cobra.Command {
	var opts connectOptions
	var replace bool
	cmd := command("create CLIENT",
		"Make a client's token, grant it a Block, and open the HTTP port.\n\nThe token is shown once. "+vendorNotice,
		cobra.ExactArgs(1), func(args []string) (err error) {
			req := wire.CreateTokenRequest{Client: args[0], Replace: replace}
			if req.Grants, err = a.grantsToAdd(memory.NameKey(args[0]), opts); err != nil {
				return err
			}
			return show(a, api.CreateToken, req, a.describeToken)
		}, "token create my-agent", "token create dashboard --block work --read-only", "token create my-agent --replace")
	cmd.Flags().BoolVar(&opts.readOnly, "read-only", false, "let it recall but not write")
	cmd.Flags().BoolVar(&replace, "replace", false, "revoke the token that the client has, and leave the port as it is")
	return completing(a.blocksFlag(cmd, &opts.blocks,
		"grant the Block of this `name` (default: those that it has, or else the active one); repeat it for more"), a.clientNames, nil)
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

func (a *app) tokenHolders() []string {
	list, _ := client.Call(a.ctx, a.running(), api.Tokens, wire.Nothing{})
	return wordFor(list.Tokens, func(t wire.TokenInfo) string { return t.Client })
}
