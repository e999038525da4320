package mcp

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/memory"
)

// An effect is what a tool does to the user's memory, which decides its hints.
type effect int

const (
	reads effect = iota
	adds
	overwrites
)

// Schemas are flat, with one plain type a property, because one that a client rejects can fail its whole chat.
func (c *connection) tools() []server.ServerTool {
	return []server.ServerTool{
		tool(c, "recall", reads, recallContext,
			"Search the user's long-term memory: what was said and done in any AI tool. "+
				"Call it when a task starts, and before asking something they may have said before.",
			mcp.WithString("query", mcp.Required(), mcp.Description("A question or keywords")),
			mcp.WithString("block", mcp.Description("Default: the attached Blocks")),
			mcp.WithString("project", mcp.Description("Another repository's name, or all. Default: this one")),
			mcp.WithInteger("budget", mcp.Description("Most tokens to return. Default 800")),
			mcp.WithString("as_of", mcp.Description("What held at this date (2026-03-02)"))),
		tool(c, "open", reads, openItem, "Read a result whole, with what was said and done around it.", idArg, mcp.WithInteger("page")),
		tool(c, "remember", adds, remember,
			"Save a lesson as you learn it, in one self-contained sentence: "+
				"a decision and why, rule, cause and fix, how-to or user fact. No progress reports, guesses or secrets.",
			mcp.WithString("text", mcp.Required()), blockArg,
			typeArg,
			mcp.WithArray("tags", mcp.WithStringItems()),
			mcp.WithBoolean("core", mcp.Description("Include in every recall. Only for short, lasting essentials")),
			mcp.WithBoolean("general", mcp.Description("It holds in every repository, not only this one")),
			mcp.WithString("replaces", mcp.Description("Id of the memory that this makes outdated"))),
		tool(c, "update_memory", overwrites, updateMemory,
			"Correct a memory's wording. If the fact itself changed, use remember with replaces.",
			idArg, mcp.WithString("text", mcp.Required())),
		tool(c, "forget", overwrites, forget, "Forget a memory or message by id. The user can restore it.", idArg),
		tool(c, "list_memories", reads, listMemories, "List a Block's memories, newest first, a page at a time.",
			blockArg, typeArg, mcp.WithString("cursor")),
		tool(c, "list_blocks", reads, listBlocks, "List the Blocks (separate memories, such as work or personal) open to you."),
		tool(c, "use_block", adds, c.useBlock, "Read and write only this Block from now on, in this connection.",
			mcp.WithString("block", mcp.Required())),
		tool(c, "save_conversation", adds, saveConversation,
			"Keep messages word for word so that they can be recalled. Use when the user asks to save the chat.",
			mcp.WithArray("messages", mcp.Required(), mcp.Items(map[string]any{"type": "object", "properties": map[string]any{
				"role":    map[string]any{"type": "string", "enum": []string{string(memory.User), string(memory.Assistant)}},
				"content": map[string]any{"type": "string"},
			}})),
			blockArg, mcp.WithString("conversation", mcp.Description("Name of one to add to"))),
	}
}

// tool binds a handler to its definition. A refusal becomes a tool error, which the model reads, with its remedy.
func tool[Args any](
	c *connection, name string, does effect, handle func(context.Context, *client.Client, Args) (string, error),
	description string, arguments ...mcp.ToolOption,
) server.ServerTool {
	definition := mcp.NewTool(name, append(arguments, mcp.WithDescription(description))...)
	definition.Annotations = mcp.ToolAnnotation{
		ReadOnlyHint: new(does == reads), DestructiveHint: new(does == overwrites), OpenWorldHint: new(false),
	}
	return server.ServerTool{
		Tool: definition,
		Handler: func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			var args Args
			if err := bind(request.GetArguments(), &args); err != nil {
				return mcp.NewToolResultError(refusal(err).Error()), nil
			}
			text, err := answer(ctx, c, handle, args)
			if err != nil {
				return mcp.NewToolResultError(err.Error()), nil
			}
			return mcp.NewToolResultText(text), nil
		},
	}
}

// answer runs a handler. Its error has the remedy in its text, for a model or a person to read.
func answer[Args any](
	ctx context.Context, c *connection, handle func(context.Context, *client.Client, Args) (string, error), args Args,
) (text string, err error) {
	err = c.call(ctx, func(ctx context.Context, as *client.Client) (err error) {
		text, err = handle(ctx, as, args)
		return err
	})
	if err != nil {
		return "", refusal(err)
	}
	return text, nil
}

func refusal(err error) error {
	failure := api.FailureOf(err)
	return errors.New(failure.Message + " " + failure.Hint)
}

func bind(arguments map[string]any, into any) error {
	encoded, err := json.Marshal(arguments)
	if err == nil {
		err = json.Unmarshal(encoded, into)
	}
	if err != nil {
		return memory.Errorf(memory.Invalid, "The arguments do not fit the tool's schema.").
			WithHint("Check their types and sizes, and call again.")
	}
	return nil
}
