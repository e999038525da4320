package mcp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/local"
	"cairn/backend/wire"
)

// careTools are for checking memories, and keeping them in order.
func (c *connection) careTools() []server.ServerTool {
	return []server.ServerTool{
		tool(c, "explain", reads, explain, "Show a memory in full, with its details and the words that it was drawn from.", idArg),
		tool(c, "feedback", adds, feedback, "Say whether a recalled memory was useful, which moves it up or down among equals.",
			idArg, mcp.WithBoolean("useful", mcp.Required())),
		tool(c, "list_conflicts", reads, listConflicts, "List pairs of memories that may disagree.", blockArg),
		tool(c, "settle_conflict", overwrites, settleConflict,
			"Settle a conflict as the user says: keep one memory, keep both, or merge them.",
			idArg, mcp.WithString("keep", mcp.Description("Id of the memory that holds")), mcp.WithBoolean("both"),
			mcp.WithString("merge", mcp.Description("A statement in place of both"))),
		tool(c, "run_extraction", adds, runExtraction,
			"Have the curator read a Block's conversations again for memories, in the background.", blockArg),
		tool(c, "audit", reads, audit, "Report a Block's memories that need a look: disputed, doubtful, about to expire or long unused.",
			blockArg),
		tool(c, "run_upkeep", overwrites, runUpkeep,
			"Have the curator merge, supersede and archive a Block's memories now. The user can undo each decision.", blockArg),
		tool(c, "status", reads, status, "Show what this connection can reach, and whether search and the curator are working."),
	}
}

func explain(ctx context.Context, c *client.Client, args idArgs) (string, error) {
	why, err := client.Call(ctx, c, api.Why, wire.Target{Ref: args.ID})
	m := why.Memory
	facts := []string{
		fmt.Sprintf("a %s %s in %s, since %s", m.State, m.Type, m.Block, local.Day(m.ValidFrom)),
		fmt.Sprintf("stored by %s on %s, in the words of the %s", m.Origin.Actor, local.Day(m.CreatedAt), m.Origin.Author),
		fmt.Sprintf("confidence %.2g, importance %.2g", m.Confidence, m.Importance),
	}
	for _, labels := range [][2]string{
		{"tags", strings.Join(m.Tags, ", ")}, {"metadata", pairs(m.Metadata)}, {"scope", pairs(m.Scope.Labels())},
	} {
		if labels[1] != "" {
			facts = append(facts, labels[0]+": "+labels[1])
		}
	}
	if !m.ExpiresAt.IsZero() {
		facts = append(facts, "expires "+local.Stamp(m.ExpiresAt))
	}
	return paragraphs(
		"["+m.ID.Short()+"] "+listing(m.Text, "", facts, func(fact string) string { return fact }),
		listing("Drawn from:", "", why.Evidence, func(e wire.Evidence) string {
			return fmt.Sprintf("[%s %s %s] %s", e.ID.Short(), local.Day(e.Time), e.Kind, brief(e.Quote))
		}),
		listing("The curator decided:", "", why.Decisions, func(d wire.DecisionInfo) string {
			return fmt.Sprintf("%s on %s", d.Action, local.Day(d.CreatedAt))
		}),
	), err
}

func pairs[T any](values map[string]T) string {
	var written []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		written = append(written, fmt.Sprint(key, "=", values[key]))
	}
	return strings.Join(written, ", ")
}

type verdictArgs struct {
	ID, Keep, Merge string
	Useful, Both    bool
}

func feedback(ctx context.Context, c *client.Client, args verdictArgs) (string, error) {
	done, err := client.Call(ctx, c, api.Feedback, wire.FeedbackRequest{Target: wire.Target{Ref: args.ID}, Useful: args.Useful})
	return "Noted for [" + done.ID.Short() + "].", err
}

func conflictLine(c wire.ConflictInfo) string {
	return fmt.Sprintf("Conflict %s: [%s] %s / [%s] %s", c.ID.Short(), c.Memories[0].Short(),
		brief(c.Texts[0]), c.Memories[1].Short(), brief(c.Texts[1]))
}

func listConflicts(ctx context.Context, c *client.Client, req wire.BlockRequest) (string, error) {
	list, err := client.Call(ctx, c, api.Conflicts, req)
	return listing("Open conflicts, the earlier memory first:", "There are no open conflicts.", list.Conflicts, conflictLine), err
}

func settleConflict(ctx context.Context, c *client.Client, args verdictArgs) (string, error) {
	done, err := client.Call(ctx, c, api.SettleConflict, wire.SettleRequest{
		Target: wire.Target{Ref: args.ID}, Keep: args.Keep, Both: args.Both, Merge: args.Merge,
	})
	reply := "Settled. Current now:"
	for _, id := range done.Current {
		reply += " [" + id.Short() + "]"
	}
	return reply, err
}

func runExtraction(ctx context.Context, c *client.Client, req wire.BlocksScope) (string, error) {
	_, err := client.Call(ctx, c, api.Reread, req)
	return "The conversations are queued. status says when the curator is idle again.", err
}

func audit(ctx context.Context, c *client.Client, req wire.BlockRequest) (string, error) {
	found, err := client.Call(ctx, c, api.Audit, req)
	return paragraphs(
		fmt.Sprintf("Checked %d memories in %s.", found.Checked, found.Block),
		listing("Disputed:", "None is disputed.", found.Conflicts, conflictLine),
		listing("Of low confidence:", "", found.Doubtful, memoryLine),
		listing("Expiring within a week:", "", found.Expiring, memoryLine),
		listing("Long unused:", "", found.Unused, memoryLine),
	), err
}

func runUpkeep(ctx context.Context, c *client.Client, req wire.BlocksScope) (string, error) {
	done, err := client.Call(ctx, c, api.Upkeep, req)
	if len(done.Decisions) == 0 {
		return "Upkeep found nothing to change.", err
	}
	return "Upkeep decided: " + pairs(done.Decisions) + ".", err
}

func status(ctx context.Context, c *client.Client, _ struct{}) (string, error) {
	now, err := client.Call(ctx, c, api.Connection, wire.Nothing{})
	if err != nil {
		return "", err
	}
	reply := fmt.Sprintf("Cairn %s, connected as %s. Search by meaning: %s. Curator: %s.",
		now.Version, now.Client, now.Embedder, now.Curator)
	if now.CapturePaused {
		reply += " The user has paused the saving of conversations."
	}
	blocks, err := listBlocks(ctx, c, struct{}{})
	return reply + "\n" + blocks, err
}
