package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func visibilityFlag(cmd *cobra.Command, into *memory.Visibility, help string) {
	choiceFlag(cmd, (*string)(into), "visibility", help+": ", asWords(memory.Visibilities)...)
}

// accessFlags adds the flags that say who can get a memory, and returns what they ask for.
func (a *app) accessFlags(cmd *cobra.Command) func() wire.MemoryAccess {
	var given memory.Memory
	visibilityFlag(cmd, &given.Visibility, "who else can get it")
	cmd.Flags().StringSliceVar(&given.Audience, "audience", nil, "share it with this `member` of its Block only; repeat it for more, or give '' for all")
	cmd.Flags().StringSliceVar(&given.DeniedClients, "deny", nil, "keep it from this `client`; repeat it for more")
	_ = cmd.RegisterFlagCompletionFunc("deny", completeArgs(a.clientNames))
	return func() wire.MemoryAccess {
		return wire.MemoryAccess{
			Visibility: ifSet(cmd, "visibility", given.Visibility), Audience: ifSet(cmd, "audience", append([]string{}, given.Audience...)),
			Deny: namesGiven(cmd, "deny", given.DeniedClients),
		}
	}
}

// namesGiven keeps an empty value, most often an unset shell variable, for the service to refuse.
func namesGiven(cmd *cobra.Command, flag string, names []string) []string {
	if cmd.Flags().Changed(flag) && len(names) == 0 {
		return []string{""}
	}
	return names
}

func (a *app) access() *cobra.Command {
	var asked func() wire.MemoryAccess
	var allow []string
	var cmd *cobra.Command
	cmd = command("access ID", "Show or change who can get a memory.\n\n"+
		"A denied client also loses the messages that said or repeated it, and the memories that came from it.",
		cobra.ExactArgs(1), func(args []string) error {
			req := wire.AccessRequest{Target: target(args[0]), MemoryAccess: asked()}
			req.Allow = namesGiven(cmd, "allow", allow)
			return a.setAccess(req)
		}, "access 3f9c21ab", "access 3f9c21ab --deny cursor", "access 3f9c21ab --visibility shared --audience ines")
	asked = a.accessFlags(cmd)
	cmd.Flags().StringSliceVar(&allow, "allow", nil, "stop keeping it from this `client`")
	_ = cmd.RegisterFlagCompletionFunc("allow", completeArgs(a.clientNames))
	return cmd
}

func (a *app) seal(sealed bool) *cobra.Command {
	name, help := "seal", "Keep a memory from every AI tool, the curator and search.\n\n"+
		"It is encrypted again under its own key. `cairn get ID --reveal` shows it."
	if !sealed {
		name, help = "unseal", "Make a sealed memory an ordinary one again."
	}
	return command(name+" ID", help, cobra.ExactArgs(1), func(args []string) error {
		return a.setAccess(wire.AccessRequest{Target: target(args[0]), MemoryAccess: wire.MemoryAccess{Sealed: &sealed}})
	}, name+" 3f9c21ab")
}

func (a *app) setAccess(req wire.AccessRequest) error {
	done, err := call(a, api.SetAccess, req)
	if err != nil {
		return err
	}
	list, err := call(a, api.Readers, target(string(done.ID)))
	if err != nil {
		return err
	}
	readers := []string{}
	for _, reader := range list.Readers {
		if reader.Right != "none" {
			readers = append(readers, reader.Client)
		}
	}
	return a.print(struct {
		wire.AccessChanged
		Readers []string `json:"readers"`
	}{done, readers}, func() {
		a.fields(
			[2]string{"Memory", done.ID.Short() + " in " + done.Block}, [2]string{"Visibility", visibilityOf(&done.Memory)},
			[2]string{"Sealed", mark(done.IsSealed, "yes")}, [2]string{"Kept from", strings.Join(done.DeniedClients, ", ")},
			[2]string{"Open to", cmp.Or(strings.Join(readers, ", "), "no AI tool")}, [2]string{"Changed with it", shortIDs(done.Also)},
		)
		a.describeEchoes(done.Echoes)
		a.warnOfUnknown(done.UnknownClients, done.UnknownMembers)
	})
}

func (a *app) warnOfUnknown(clients, members []string) {
	for _, name := range members {
		a.note("No member of its Block is named %q, so that name gives it to nobody yet.", name)
	}
	for _, name := range clients {
		a.note("No client is named %q so far. `cairn clients` lists the names.", name)
	}
}

func visibilityOf(m *memory.Memory) string {
	return string(m.Visibility) + mark(len(m.Audience) > 0, " with "+strings.Join(m.Audience, ", "))
}
