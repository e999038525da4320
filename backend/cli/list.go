package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (a *app) list() *cobra.Command {
	var req wire.ListRequest
	cmd := command("list", "List a Block's memories, newest first.", cobra.NoArgs, shows(a, api.List, &req, func(list wire.MemoryList) {
		table(a, list.Memories, "No memories in "+list.Block+".", "ID\tDATE\tTYPE\tMARKS\tTEXT", func(m wire.MemoryInfo) []any {
			return []any{m.ID.Short(), day(m.ValidFrom), m.Type, marksOf(&m), excerpt(m.Text, "")}
		})
		a.noteNext(list.Next)
	}), "list", "list --block work --type decision", "list --all")
	typeFlag(cmd, &req.Type)
	cmd.Flags().StringVar(&req.Tag, "tag", "", "only those with this `tag`")
	cmd.Flags().BoolVar(&req.All, "all", false, "include what is superseded, archived or forgotten")
	cmd.Flags().BoolVar(&req.Restricted, "restricted", false, "only those that are sealed, or denied to a client")
	pageFlags(cmd, &req.Limit, &req.Cursor)
	return a.blockFlag(cmd, &req.Block, activeByDefault)
}

func pageFlags(cmd *cobra.Command, limit *int, cursor *string) {
	cmd.Flags().IntVarP(limit, "limit", "n", 0, "the size of a page (default: the whole list)")
	cmd.Flags().StringVar(cursor, "cursor", "", "where the last page ended")
}

func (a *app) noteNext(cursor string) {
	if cursor != "" {
		a.note("There are more: add --cursor %s", cursor)
	}
}

func marksOf(m *wire.MemoryInfo) string {
	return marks(",",
		mark(m.State != memory.Current, string(m.State)), mark(m.Core, "core"), mark(m.Pinned, "pinned"),
		mark(m.IsSealed, "sealed"), mark(len(m.DeniedClients) > 0, "denied"), mark(m.Visibility != memory.Private, string(m.Visibility)),
		mark(m.Author() != "", "from "+m.Author()),
	)
}

func (a *app) core() *cobra.Command {
	req := wire.ListRequest{Core: true}
	cmd := command("core",
		"List a Block's core: the entries that are in every context.\n\nAdd one with `cairn remember --core`, or `cairn update ID --core`.",
		cobra.NoArgs, func([]string) error {
			list, err := call(a, api.List, req)
			if err != nil {
				return err
			}
			block, err := call(a, api.Block, target(list.Block))
			if err != nil {
				return err
			}
			slices.SortStableFunc(list.Memories, func(x, y wire.MemoryInfo) int { return y.Priority - x.Priority })
			return a.print(map[string]any{
				"block": block.Name, "memories": list.Memories, "tokens": block.CoreTokens, "cap": block.CoreCap,
			}, func() {
				table(a, list.Memories, "Core is empty.", "ID\tPRIORITY\tLABEL\tTEXT", func(m wire.MemoryInfo) []any {
					return []any{m.ID.Short(), m.Priority, m.Label, m.Text}
				})
				a.say("%d of %d tokens used in %s.", block.CoreTokens, block.CoreCap, block.Name)
			})
		}, "core --block work")
	return a.blockFlag(cmd, &req.Block, activeByDefault)
}

func (a *app) get() *cobra.Command {
	var reveal bool
	cmd := command("get ID", "Show a memory, with its origin and versions.", cobra.ExactArgs(1), func(args []string) error {
		route := api.Get
		if reveal {
			route = api.Reveal
		}
		return show(a, route, target(args[0]), func(m wire.MemoryDetail) {
			metadata := wordFor(slices.Sorted(maps.Keys(m.Metadata)), func(key string) string { return key + "=" + m.Metadata[key] })
			a.say("%s\n", m.Text)
			a.fields(
				[2]string{"Id", string(m.ID)}, [2]string{"Block", m.Block}, [2]string{"Type", string(m.Type)},
				[2]string{"Marks", marksOf(&m.MemoryInfo)}, [2]string{"Label", m.Label},
				[2]string{"Tags", strings.Join(m.Tags, ", ")}, [2]string{"Metadata", strings.Join(metadata, ", ")},
				[2]string{"Shared with", strings.Join(m.Audience, ", ")}, [2]string{"Kept from", strings.Join(m.DeniedClients, ", ")},
				[2]string{"Since", minute(m.ValidFrom)}, [2]string{"Until", minute(m.ValidTo)}, [2]string{"Expires", minute(m.ExpiresAt)},
				[2]string{"Superseded by", m.SupersededBy.Short()}, [2]string{"Stored by", string(m.Origin.Actor)},
				[2]string{"From", m.Origin.Source}, [2]string{"Drawn from", shortIDs(m.Sources)},
				[2]string{"Recalled", count(m.Uses, "time")},
			)
			a.say("")
			table(a, m.History, "", "RECORDED\tCHANGE\tBY\tTEXT", func(v memory.Memory) []any {
				return []any{minute(v.Version.RecordedAt), v.Version.Change, v.Version.Actor, excerpt(v.Text, "")}
			})
		})
	}, "get 3f9c21ab")
	cmd.Flags().BoolVar(&reveal, "reveal", false, "show the text of a sealed memory")
	return cmd
}

func shortIDs(ids []memory.ID) string { return strings.Join(wordFor(ids, memory.ID.Short), ", ") }
