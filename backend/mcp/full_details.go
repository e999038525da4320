package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/lists"
	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// detailTools are for core, for a memory's labels and expiry, and for new Blocks.
func (c *connection) detailTools() []server.ServerTool {
	tags := mcp.WithArray("tags", mcp.WithStringItems())
	metadata := mcp.WithArray("metadata", mcp.WithStringItems(), mcp.Description("Each as key=value"))
	scope := mcp.WithArray("scope", mcp.WithStringItems(),
		mcp.Description("Each as label=value. Labels: org, project, user, agent, conversation"))
	expires := mcp.WithString("expires", mcp.Description("A date after which it no longer holds, or never"))
	importance := mcp.WithNumber("importance", mcp.Description("From 0 to 1"))
	confidence := mcp.WithNumber("confidence", mcp.Description("From 0 to 1"))
	return []server.ServerTool{
		tool(c, "list_core", reads, listCore, "List a Block's core: the short entries that are in every recall.", blockArg),
		tool(c, "edit_core", overwrites, editCore,
			"Add a core entry (text), or change one or put a memory in core (id). With remove it becomes an ordinary memory.",
			mcp.WithString("id"), mcp.WithString("text"), blockArg, mcp.WithString("label"),
			mcp.WithInteger("priority", mcp.Description("When core is full, the lowest leave")), mcp.WithBoolean("remove")),
		tool(c, "remember_with_details", adds, rememberWithDetails, "Like remember, with metadata, scope and expiry.",
			mcp.WithString("text", mcp.Required()), blockArg, typeArg, tags, metadata, scope, expires, importance, confidence),
		tool(c, "set_details", overwrites, setDetails, "Replace a memory's type, tags, metadata, scope or expiry. What is left out stays.",
			idArg, typeArg, tags, metadata, scope, expires, importance, confidence),
		tool(c, "search_memories", reads, searchMemories, "Search memories only, filtered by type, tags, metadata, scope or date.",
			mcp.WithString("query", mcp.Required()), blockArg, typeArg, tags,
			metadata, scope, mcp.WithString("since"), mcp.WithString("until")),
		tool(c, "create_block", adds, createBlock,
			"Make a Block for a new project or domain. It is open to you, and its name says that you made it.",
			mcp.WithString("name", mcp.Required()), mcp.WithString("description")),
	}
}

func listCore(ctx context.Context, c *client.Client, args blockArgs) (string, error) {
	page, err := client.Call(ctx, c, api.List, wire.ListRequest{Block: args.Block, Core: true})
	return listing("Core of "+page.Block+":", "The core of "+page.Block+" is empty.", page.Memories, func(m wire.MemoryInfo) string {
		return fmt.Sprintf("[%s] %s", strings.TrimSpace(m.ID.Short()+" "+m.Label), strings.Join(strings.Fields(m.Text), " "))
	}), err
}

type coreArgs struct {
	ID, Block   string
	Text, Label *string
	Priority    *int
	Remove      bool
}

func editCore(ctx context.Context, c *client.Client, args coreArgs) (string, error) {
	switch {
	case args.ID != "":
		return update(ctx, c, wire.UpdateRequest{
			Target: wire.Target{Ref: args.ID}, Text: args.Text, Label: args.Label, Priority: args.Priority, Core: new(!args.Remove),
		})
	case args.Text == nil || args.Remove:
		return "", memory.Errorf(memory.Invalid, "No entry was named.").WithHint("Give an id from list_core, or the text of a new entry.")
	}
	return store(ctx, c,
		wire.RememberRequest{Text: *args.Text, Block: args.Block, Core: true, Label: orZero(args.Label), Priority: orZero(args.Priority)})
}

func orZero[T any](given *T) (value T) {
	if given != nil {
		value = *given
	}
	return value
}

type detailArgs struct {
	ID, Text, Query, Block, Since, Until string
	Type                                 *memory.Type
	Tags, Metadata, Scope                *[]string
	Expires                              *string
	Importance, Confidence               *float64
}

// changes reads the details that were given. Maps travel as lists because some clients reject free-form objects.
func (args detailArgs) changes() (req wire.UpdateRequest, err error) {
	req = wire.UpdateRequest{
		Target: wire.Target{Ref: args.ID}, Type: args.Type, Tags: args.Tags, Importance: args.Importance, Confidence: args.Confidence,
	}
	if args.Metadata != nil {
		req.Metadata = &map[string]string{}
		for _, pair := range *args.Metadata {
			key, value, found := strings.Cut(pair, "=")
			if !found {
				return req, memory.Errorf(memory.Invalid, "An entry of metadata has no =.").WithHint("Write each as key=value.")
			}
			(*req.Metadata)[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	if args.Scope != nil {
		req.Scope = &memory.Scope{}
		if err := lists.Each(*args.Scope, req.Scope.Set); err != nil {
			return req, err
		}
	}
	if args.Expires != nil {
		req.ExpiresAt = new(wire.Never)
		if !strings.EqualFold(*args.Expires, "never") {
			*req.ExpiresAt, err = optionalTime(local.ParseEnd, *args.Expires)
		}
	}
	return req, err
}

func rememberWithDetails(ctx context.Context, c *client.Client, args detailArgs) (string, error) {
	given, err := args.changes()
	if err != nil {
		return "", err
	}
	return store(ctx, c, wire.RememberRequest{
		Text: args.Text, Block: args.Block, Type: orZero(given.Type), Tags: orZero(given.Tags), Metadata: orZero(given.Metadata),
		Scope: orZero(given.Scope), ExpiresAt: orZero(given.ExpiresAt), Importance: given.Importance, Confidence: given.Confidence,
	})
}

func setDetails(ctx context.Context, c *client.Client, args detailArgs) (string, error) {
	req, err := args.changes()
	if err != nil {
		return "", err
	}
	return update(ctx, c, req)
}

func searchMemories(ctx context.Context, c *client.Client, args detailArgs) (string, error) {
	given, err := args.changes()
	since, sinceErr := optionalTime(local.ParseStart, args.Since)
	until, untilErr := optionalTime(local.ParseEnd, args.Until)
	if err = cmp.Or(err, sinceErr, untilErr); err != nil {
		return "", err
	}
	filters := wire.RecallFilters{
		Tags: orZero(given.Tags), Metadata: orZero(given.Metadata), Scope: orZero(given.Scope), Since: since, Until: until,
	}
	if args.Type != nil {
		filters.Types = []memory.Type{*args.Type}
	}
	return contextFor(ctx, c,
		wire.RecallRequest{Query: args.Query, Blocks: []string{args.Block}, Only: "memories", SkipCore: true, RecallFilters: filters})
}

func createBlock(ctx context.Context, c *client.Client, req wire.CreateBlockRequest) (string, error) {
	block, err := client.Call(ctx, c, api.CreateClientBlock, req)
	return fmt.Sprintf("The Block %q is open to you. Name it as block, or call use_block.", block.Name), err
}
