package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

// maxLines bounds a list in a reply, which goes into a model's context.
const maxLines = 100

// fullTools are those that `--tools full` adds. With the default ones they stay under 40, which is some clients' limit.
func (c *connection) fullTools() []server.ServerTool {
	return slices.Concat(c.detailTools(), c.graphTools(), c.conversationTools(), c.careTools(), c.transferTools())
}

var (
	blockArg = mcp.WithString("block", mcp.Description("Default: the active Block"))
	idArg    = mcp.WithString("id", mcp.Required())
	typeArg  = enumArg("type", memory.Types)
)

func enumArg[T ~string](name string, values []T, options ...mcp.PropertyOption) mcp.ToolOption {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = string(value)
	}
	return mcp.WithString(name, append(options, mcp.Enum(names...))...)
}

// listing puts a heading over a line for each item, or says that there is none.
func listing[T any](heading, none string, items []T, line func(T) string) string {
	if len(items) == 0 {
		return none
	}
	lines := []string{recall.Verbatim(heading)}
	for _, item := range items[:min(len(items), maxLines)] {
		lines = append(lines, recall.Bullet(line(item)))
	}
	if len(items) > maxLines {
		lines = append(lines, fmt.Sprintf("And %d more.", len(items)-maxLines))
	}
	return strings.Join(lines, "\n")
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

func brief(text string) string { return recall.Excerpt(text, nil, listTokens) }

func memoryLine(m wire.MemoryInfo) string {
	kind := string(m.Type)
	if m.Core {
		kind += ", core"
	}
	return fmt.Sprintf("[%s %s %s] %s", m.ID.Short(), local.Day(m.ValidFrom), kind, brief(m.Text))
}

// optionalTime reads a date that may be left out.
func optionalTime(parse func(string) (time.Time, error), typed string) (time.Time, error) {
	if strings.TrimSpace(typed) == "" {
		return time.Time{}, nil
	}
	return parse(typed)
}

// transferTools pass content and never a path, since over HTTP they run in the vault's owner.
func (c *connection) transferTools() []server.ServerTool {
	return []server.ServerTool{
		tool(c, "export_block", reads, exportBlock, "Give a Block's memories as JSON Lines, a page at a time.",
			blockArg, mcp.WithString("cursor")),
		tool(c, "import_block", adds, importBlock,
			"Store up to 1,000 memories from JSON Lines, as export_block gives them. What is known is skipped.",
			blockArg, mcp.WithString("lines", mcp.Required(), mcp.Description(`One {"text": ...} a line`))),
	}
}

type transferArgs struct{ Block, Cursor, Lines string }

func exportBlock(ctx context.Context, c *client.Client, args transferArgs) (string, error) {
	page, err := client.Call(ctx, c, api.ExportBlock, wire.ExportBlockRequest{Block: args.Block, Cursor: args.Cursor, Limit: maxLines})
	reply := paragraphs(fmt.Sprintf("Memories of %s: %d.", page.Block, page.Memories), strings.TrimSpace(page.Lines))
	if page.Next != "" {
		reply = paragraphs(reply, "For more, call again with cursor "+page.Next)
	}
	return reply, err
}

func importBlock(ctx context.Context, c *client.Client, args transferArgs) (string, error) {
	done, err := client.Call(ctx, c, api.ImportBlock, wire.ImportBlockRequest{Block: args.Block, Lines: args.Lines})
	reply := fmt.Sprintf("%d added to %s, %d skipped as known.", done.Added, done.Block, done.Known)
	if len(done.Redacted) > 0 {
		reply += " Redacted: " + strings.Join(done.Redacted, ", ") + "."
	}
	return reply, err
}
