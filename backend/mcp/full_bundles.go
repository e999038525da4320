package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/wire"
)

// exchangeTools pass content and never a path, since over HTTP they run in the vault's owner.
func (c *connection) exchangeTools() []server.ServerTool {
	return []server.ServerTool{
		tool(c, "export_block", reads, exportBlock, "Give a Block's memories as JSON Lines, a page at a time.",
			blockArg, mcp.WithString("cursor")),
		tool(c, "import_block", adds, importBlock, "Store up to 1,000 memories from JSON Lines, as export_block gives them. What is known is skipped.",
			blockArg, mcp.WithString("lines", mcp.Required(), mcp.Description(`One {"text": ...} a line`))),
	}
}

type exchangeArgs struct{ Block, Cursor, Lines string }

func exportBlock(ctx context.Context, c *client.Client, args exchangeArgs) (string, error) {
	page, err := client.Call(ctx, c, api.ExportBlock, wire.ExportBlockRequest{Block: args.Block, Cursor: args.Cursor, Limit: maxLines})
	reply := paragraphs(fmt.Sprintf("Memories of %s: %d.", page.Block, page.Memories), strings.TrimSpace(page.Lines))
	if page.Next != "" {
		reply = paragraphs(reply, "For more, call again with cursor "+page.Next)
	}
	return reply, err
}

func importBlock(ctx context.Context, c *client.Client, args exchangeArgs) (string, error) {
	done, err := client.Call(ctx, c, api.ImportBlock, wire.ImportBlockRequest{Block: args.Block, Lines: args.Lines})
	reply := fmt.Sprintf("%d added to %s, %d skipped as known.", done.Added, done.Block, done.Known)
	if len(done.Redacted) > 0 {
		reply += " Redacted: " + strings.Join(done.Redacted, ", ") + "."
	}
	return reply, err
}
