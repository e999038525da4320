package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func linkTypes() []string { return asWords(memory.LinkTypes) }

func (a *app) entities() *cobra.Command {
	var req wire.BlockRequest
	return a.blockFlag(command("entities", "List the people, projects and things that a Block's memories are about.",
		cobra.NoArgs, shows(a, api.Entities, &req, func(list wire.EntityList) {
			table(a, list.Entities, "No entities in this Block.", "NAME\tTYPE\tMEMORIES\tALSO CALLED", func(e wire.EntityInfo) []any {
				return []any{e.Name, e.Type, e.Memories, strings.Join(e.Aliases, ", ")}
			})
		}), "entities --block work"), &req.Block, activeByDefault)
}

func (a *app) graph() *cobra.Command {
	var req wire.GraphRequest
	cmd := command("graph ID|ENTITY", "Show the neighbours of a memory or an entity, or follow their links further.",
		cobra.ExactArgs(1), func(args []string) error {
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
		}, "link 3f9c21ab caused_by 91b3f0aa", `link Atlas related_to Postgres --label "depends on"`,
		"link 3f9c21ab caused_by 91b3f0aa --remove")
	cmd.Flags().StringVar(&req.Label, "label", "", "the `words` for a relation")
	cmd.Flags().BoolVar(&remove, "remove", false, "remove the link instead")
	return completing(a.blockFlag(cmd, &req.Block, activeByDefault), nil, linkTypes, nil)
}

func (a *app) topics() *cobra.Command {
	var req wire.BlockRequest
	return a.blockFlag(command("topics", "Show a Block's summary, and the tree of topics that upkeep builds.",
		cobra.NoArgs, shows(a, api.Topics, &req, func(list wire.TopicList) {
			a.say("%s", cmp.Or(summaryLine(list.Summary), "The Block has no summary yet."))
			for _, topic := range list.Topics {
				indent := mark(strings.Contains(topic.Path, "/"), "  ")
				a.say("\n%s%s\n%[1]s  %[3]s", indent, topic.Path, summaryLine(topic.Summary))
			}
		}), "topics --block work"), &req.Block, activeByDefault)
}

func (a *app) why() *cobra.Command {
	return command("why ID", "Show how a memory came to be: its sources, and each decision with who made it and why.",
		cobra.ExactArgs(1), shows(a, api.Why, &wire.Target{}, a.explain), "why 3f9c21ab")
}

func (a *app) explain(why wire.Explanation) {
	m := why.Memory
	a.say("%s (%s, %s, in %s)\n  %s", m.ID.Short(), m.Type, m.State, m.Block, m.Text)
	if m.Origin.Source != "" {
		a.say("  from %s", m.Origin.Source)
	}
	for _, e := range why.Evidence {
		if e.Conversation != "" {
			a.say("  from %s, conversation %s (%s)", e.Source, e.ConversationID.Short(), cmp.Or(e.Title, e.Conversation))
		}
		a.say("    %s %s, %s: %q", cmp.Or(string(e.Role), string(e.Kind)), e.ID.Short(), minute(e.Time), shorten(e.Quote, 2*cellTokens))
	}
	for _, d := range why.Decisions {
		a.say("  decision %s, %s: %s %s%s, by %s. %s", d.ID.Short(), minute(d.CreatedAt), actionOf(d.CuratorDecision), d.Memory.Short(),
			mark(d.Other != "", " because of "+d.Other.Short()), d.Curator, d.Reason)
	}
	for _, v := range m.History {
		a.say("  %s: %s by %s", minute(v.Version.RecordedAt), v.Version.Change, v.Version.Actor)
	}
}

func (a *app) trace() *cobra.Command {
	return command("trace CONVERSATION", "Show what came of a conversation: its summary, and each memory with its chain.",
		cobra.ExactArgs(1), shows(a, api.Trace, &wire.Target{}, func(trail wire.Trail) {
			a.fields(
				[2]string{"Conversation", cmp.Or(trail.Conversation.Title, trail.Conversation.Key) + ", in " + trail.Block},
				[2]string{"Read", strconv.Itoa(trail.Read) + " of " + count(trail.Messages, "message")},
				[2]string{"Summary", summaryLine(trail.Summary)}, [2]string{"Memories", strconv.Itoa(len(trail.Memories))},
			)
			for _, why := range trail.Memories {
				a.say("")
				a.explain(why)
			}
		}), "trace 7d04e5c2")
}

func (a *app) stats() *cobra.Command {
	var req wire.BlockRequest
	return a.blockFlag(command("stats", "Sum up what each Block holds, and what the curator has done.",
		cobra.NoArgs, shows(a, api.Stats, &req, func(list wire.StatsList) {
			for _, b := range list.Blocks {
				a.say("%s: %s, %s in %s, %s, %s", b.Block, count(b.Memories, "memory"), count(b.Messages, "message"),
					count(b.Conversations, "conversation"), count(b.Entities, "entity"), count(b.Conflicts, "open conflict"))
				a.fields([2]string{"  States", counts(b.States)}, [2]string{"  Types", counts(b.Types)},
					[2]string{"  Stored by", counts(b.Actors)},
					[2]string{"  Decisions", counts(b.Decisions)}, [2]string{"  Links", counts(b.Links)})
			}
		}), "stats"), &req.Block, everyBlockByDefault)
}

// summaryLine keeps a summary's statements apart on one line. The rules write one a line, with no full stops.
func summaryLine(summary string) string { return strings.ReplaceAll(summary, "\n", " · ") }
