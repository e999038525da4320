package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/wire"
)

func (a *app) why() *cobra.Command {
	return command("why ID", "Show how a memory came to be: its sources, and each decision with who made it and why.", cobra.ExactArgs(1), func(args []string) error {
		return show(a, api.Why, target(args[0]), a.explain)
	}, "why 3f9c21ab")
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
	return command("trace CONVERSATION", "Show what came of a conversation: its summary, and each memory with its chain.", cobra.ExactArgs(1), func(args []string) error {
		return show(a, api.Trace, target(args[0]), func(trail wire.Trail) {
			a.fields(
				[2]string{"Conversation", cmp.Or(trail.Conversation.Title, trail.Conversation.Key) + ", in " + trail.Block},
				[2]string{"Read", strconv.Itoa(trail.Read) + " of " + count(trail.Messages, "message")},
				[2]string{"Summary", summaryLine(trail.Summary)}, [2]string{"Memories", strconv.Itoa(len(trail.Memories))},
			)
			for _, why := range trail.Memories {
				a.say("")
				a.explain(why)
			}
		})
	}, "trace 7d04e5c2")
}

func (a *app) stats() *cobra.Command {
	var req wire.BlockRequest
	return a.blockFlag(command("stats", "Sum up what each Block holds, and what the curator has done.", cobra.NoArgs, func([]string) error {
		return show(a, api.Stats, req, func(list wire.StatsList) {
			for _, b := range list.Blocks {
				a.say("%s: %s, %s in %s, %s, %s", b.Block, count(b.Memories, "memory"), count(b.Messages, "message"),
					count(b.Conversations, "conversation"), count(b.Entities, "entity"), count(b.Conflicts, "open conflict"))
				a.fields([2]string{"  States", counts(b.States)}, [2]string{"  Types", counts(b.Types)}, [2]string{"  Stored by", counts(b.Actors)},
					[2]string{"  Decisions", counts(b.Decisions)}, [2]string{"  Links", counts(b.Links)})
			}
		})
	}, "stats"), &req.Block, everyBlockByDefault)
}

// summaryLine keeps a summary's statements apart on one line. The rules write one a line, with no full stops.
func summaryLine(summary string) string { return strings.ReplaceAll(summary, "\n", " · ") }
