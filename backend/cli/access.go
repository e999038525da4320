package cli

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func visibilityFlag(cmd *cobra.Command, into *memory.Visibility, help string) {
	var names []string
	for _, v := range memory.Visibilities {
		names = append(names, string(v))
	}
	choiceFlag(cmd, (*string)(into), "visibility", help+": ", names...)
}

// accessFlags adds the flags that say who can get a memory, and returns what they ask for.
func (a *app) accessFlags(cmd *cobra.Command) func() wire.MemoryAccess {
	var given memory.Memory
	visibilityFlag(cmd, &given.Visibility, "who else can get it")
	cmd.Flags().StringSliceVar(&given.Audience, "audience", nil, "share it with this `member` of its Block only; repeat it for more")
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
	cmd = command("access ID", "Show or change who can get a memory.\n\nA denied client also loses the messages that said or repeated it, and the memories that came from it.",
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
	name, help := "seal", "Keep a memory from every AI tool, the curator and search.\n\nIt is encrypted again under its own key. `cairn get ID --reveal` shows it."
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

func (a *app) accessLog() *cobra.Command {
	var req wire.AccessLogRequest
	cmd := command("log", "List what AI tools were given, newest first.\n\nTheir questions are not kept.", cobra.NoArgs, func([]string) error {
		return show(a, api.AccessLog, req, func(log wire.AccessLog) {
			table(a, log.Entries, "Nothing has been given to an AI tool.", "TIME\tCLIENT\tITEMS\tIDS\tFIRST", func(entry wire.AccessEntry) []any {
				const idsShown = 3
				var ids []memory.ID
				first := ""
				for _, item := range entry.Items[:min(len(entry.Items), idsShown)] {
					ids, first = append(ids, item.ID), cmp.Or(first, item.Text)
				}
				return []any{minute(entry.Time), entry.Client, givenKinds(entry), shortIDs(ids) + mark(len(entry.Items) > idsShown, ", …"), excerpt(first, "")}
			})
			a.noteNext(mark(log.Next != 0, strconv.FormatInt(log.Next, 10)))
		})
	}, "clients log", "clients log --client cursor", "clients log --item 3f9c21ab")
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
	var parts []string
	for _, kind := range kinds {
		parts = append(parts, english.Plural(counts[kind], kind, ""))
	}
	if rest := entry.Count - len(entry.Items); rest > 0 {
		parts = append(parts, strconv.Itoa(rest)+" not listed")
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing")
}

func (a *app) blockArchive() []*cobra.Command {
	return []*cobra.Command{
		completing(command("archive NAME", "Put a Block away: read-only, and out of every AI tool's reach.\n\nNothing is lost. `cairn recall --block NAME` still searches it.",
			cobra.ExactArgs(1), func(args []string) error {
				return show(a, api.ArchiveBlock, target(args[0]), a.blockDone("Archived %s. `cairn block unarchive` brings it back."))
			}, "block archive old-project"), a.blockNames, nil),
		completing(command("unarchive NAME", "Bring back an archived Block, with its grants.", cobra.ExactArgs(1), func(args []string) error {
			return show(a, api.UnarchiveBlock, target(args[0]), a.blockDone("%s is in use again."))
		}, "block unarchive old-project"), a.blockNames, nil),
	}
}

// A periodFlag reads a length of time, such as 7d or "2 weeks", as the moment that it ends.
type periodFlag struct{ into *time.Time }

var (
	periodPart  = regexp.MustCompile(`^(\d{1,6}(?:\.\d+)?) *([a-z]+) *`)
	periodUnits = map[time.Duration]string{
		time.Second: "s sec second", time.Minute: "m min minute", time.Hour: "h hr hour", 24 * time.Hour: "d day",
		7 * 24 * time.Hour: "w wk week", 30 * 24 * time.Hour: "mo month", 365 * 24 * time.Hour: "y yr year",
	}
)

func (periodFlag) String() string { return "" }
func (periodFlag) Type() string   { return "period" }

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
