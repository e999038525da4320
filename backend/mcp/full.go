package mcp

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

// maxLines bounds a list in a reply, which goes into a model's context.
const maxLines = 100

// fullTools are those that `--tools full` adds. With the default ones they stay under 40, which is some clients' limit.
func (c *connection) fullTools() []server.ServerTool {
	return slices.Concat(c.detailTools(), c.graphTools(), c.conversationTools(), c.careTools(), c.exchangeTools())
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
