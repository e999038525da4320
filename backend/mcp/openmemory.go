package mcp

import (
	"context"
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/intake"
	"cairn/backend/memory"
	"cairn/backend/version"
)

// ServeOpenMemory answers one request of OpenMemory's streamable transport, which has no sessions.
func (s *Sessions) ServeOpenMemory(w http.ResponseWriter, r *http.Request, name, user string) {
	c, err := openMemory(s.service, name, user)
	if err != nil {
		Refuse(w, http.StatusBadRequest, err)
		return
	}
	streamable(c, server.WithStateLess(true), server.WithDisableStreaming(true)).ServeHTTP(w, r)
}

// ServeOpenMemorySSE is ServeSSE with OpenMemory's tools. Its sessions have the empty key.
func (s *Sessions) ServeOpenMemorySSE(w http.ResponseWriter, r *http.Request, name, user, postPath string) {
	c, err := openMemory(s.service, name, user)
	if err != nil {
		Refuse(w, http.StatusBadRequest, err)
		return
	}
	s.stream(w, r, c, "", postPath)
}

// openMemory makes a server with OpenMemory's five tools, for the client and user that its address names.
func openMemory(as *client.Client, name, user string) (*connection, error) {
	name, err := intake.OpenMemoryClient(name, user)
	if err != nil {
		return nil, err
	}
	// Without the library's validation, whose refusals would not begin with "Error".
	s := server.NewMCPServer("cairn", version.Current().Number, server.WithToolCapabilities(false), server.WithRecovery())
	c := connectionOn(s, as, Options{Client: name, folders: func() []string { return nil }})
	u := openMemoryUser(user)
	tools := []server.ServerTool{
		tool(c, "add_memories", adds, u.add,
			"Store something that the user has said about themselves, their preferences or their work, and that will matter later.",
			mcp.WithString("text", mcp.Required()),
			mcp.WithBoolean("infer", mcp.DefaultBool(true), mcp.Description("The text is stored as it is either way"))),
		tool(c, "search_memory", reads, u.search, "Search the user's memories. Call it when a task starts.",
			mcp.WithString("query", mcp.Required())),
		tool(c, "list_memories", reads, u.list, "List the user's memories."),
		tool(c, "delete_memories", overwrites, u.forget, "Delete memories by their ids. The user can restore them.",
			mcp.WithArray("memory_ids", mcp.Required(), mcp.WithStringItems())),
		tool(c, "delete_all_memories", overwrites, u.forgetAll, "Delete every memory that list_memories shows. The user can restore them."),
	}
	for _, t := range tools {
		s.AddTool(t.Tool, failingAsOpenMemory(t.Handler))
	}
	return c, nil
}

// failingAsOpenMemory begins a refusal with "Error", which is how OpenMemory's clients know one.
func failingAsOpenMemory(handle server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := handle(ctx, request)
		if err != nil {
			return mcp.NewToolResultError("Error: " + api.FailureOf(err).Message), nil
		}
		if result.IsError {
			return mcp.NewToolResultError("Error: " + strings.TrimSpace(mcp.GetTextFromContent(result.Content[0]))), nil
		}
		return result, nil
	}
}

func errMissing(argument string) error {
	return memory.Errorf(memory.Invalid, "The argument %s is missing.", argument).WithHint("Give it, and call again.")
}
