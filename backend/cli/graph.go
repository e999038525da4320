package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func linkTypes() (names []string) {
	for _, t := range memory.LinkTypes {
		names = append(names, string(t))
	}
	return names
}

func (a *app) entities() *cobra.Command {
	var req wire.BlockRequest
	return a.blockFlag(command("entities", "List the people, projects and things that a Block's memories are about.", cobra.NoArgs, func([]string) error {
		return show(a, api.Entities, req, func(list wire.EntityList) {
			table(a, list.Entities, "No entities in this Block.", "NAME\tTYPE\tMEMORIES\tALSO CALLED", func(e wire.EntityInfo) []any {
				return []any{e.Name, e.Type, e.Memories, strings.Join(e.Aliases, ", ")}
			})
		})
	}, "entities --block work"), &req.Block, activeByDefault)
}

func (a *app) graph() *cobra.Command {
	var req wire.GraphRequest
	cmd := command("graph ID|ENTITY", "Show the neighbours of a memory or an entity, or follow their links further.", cobra.ExactArgs(1), func(args []string) error {
		req.From = args[0]
		return show(a, api.Graph, req, func(graph wire.Subgraph) {
			names := map[memory.ID]string{}
			for _, node := range graph.Nodes {
				names[node.ID] = mark(node.Kind == memory.MemoryKind, node.ID.Short()+" ") + shorten(node.Text, halfCell)
			}
			table(a, graph.Links, "It has no such links.", "FROM\tLINK\tTO", func(l memory.Link) []any {
				return []any{names[l.From], cmp.Or(l.Label, string(l.Type)), names[l.To]}
			})
			if graph.Cut {
				a.note("There is more than this. Use a smaller --depth, or --type.")
			}
		})
	}, "graph Postgres", "graph 3f9c21ab --depth 3 --type caused_by")
	cmd.Flags().IntVar(&req.Depth, "depth", 0, "how many links to follow (default 1)")
	cmd.Flags().StringVar((*string)(&req.Type), "type", "", "follow only "+strings.Join(linkTypes(), ", "))
	return a.blockFlag(cmd, &req.Block, activeByDefault)
}

func (a *app) link() *cobra.Command {
	var req wire.LinkRequest
	var remove bool
	cmd := command("link FROM TYPE TO", "Link two memories or entities of one Block.\n\nTypes: "+strings.Join(linkTypes(), ", ")+".",
		cobra.ExactArgs(3), func(args []string) error {
			if req.From, req.Type, req.To = args[0], memory.LinkType(args[1]), args[2]; remove {
				return show(a, api.Unlink, req, func(wire.Nothing) { a.say("Unlinked.") })
			}
			return show(a, api.Link, req, func(memory.Link) { a.say("Linked.") })
		}, "link 3f9c21ab caused_by 91b3f0aa", `link Atlas related_to Postgres --label "depends on"`, "link 3f9c21ab caused_by 91b3f0aa --remove")
	cmd.Flags().StringVar(&req.Label, "label", "", "the `words` for a relation")
	cmd.Flags().BoolVar(&remove, "remove", false, "remove the link instead")
	return completing(a.blockFlag(cmd, &req.Block, activeByDefault), nil, linkTypes, nil)
}

func (a *app) topics() *cobra.Command {
	var req wire.BlockRequest
	return a.blockFlag(command("topics", "Show a Block's summary, and the tree of topics that upkeep builds.", cobra.NoArgs, func([]string) error {
		return show(a, api.Topics, req, func(list wire.TopicList) {
			a.say("%s", cmp.Or(summaryLine(list.Summary), "The Block has no summary yet."))
			for _, topic := range list.Topics {
				indent := mark(strings.Contains(topic.Path, "/"), "  ")
				a.say("\n%s%s\n%[1]s  %[3]s", indent, topic.Path, summaryLine(topic.Summary))
			}
		})
	}, "topics --block work"), &req.Block, activeByDefault)
}
