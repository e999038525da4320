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
	"cairn/backend/intake"
	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

const (
	resumedMessages = 10
	resumedTokens   = 300
	// callPartTokens keeps a tool's long output from becoming a long memory.
	callPartTokens = 150
)

// conversationTools are for what was said and what happened.
func (c *connection) conversationTools() []server.ServerTool {
	latest := mcp.WithString("conversation", mcp.Description("Its id or name. Default: the latest"))
	return []server.ServerTool{
		tool(c, "search_messages", reads, searchMessages, "Find the messages that have all of some words.",
			mcp.WithString("query", mcp.Required()), blockArg, mcp.WithString("conversation"),
			enumArg("role", []memory.Role{memory.User, memory.Assistant}), mcp.WithString("cursor")),
		tool(c, "list_conversations", reads, listConversations, "List a Block's conversations, the latest first.", blockArg),
		tool(c, "summarise_conversation", reads, digest, "Get a conversation's summary, and the memories that were drawn from it.",
			latest, blockArg),
		tool(c, "resume_conversation", reads, resume, "Pick a conversation up again: its summary, its memories and its last messages.",
			latest, blockArg, mcp.WithInteger("last", mcp.Description("How many messages. Default 10"))),
		tool(c, "record_event", adds, recordEvent, "Record something that happened and will matter later, such as a release or an outage.",
			mcp.WithString("text", mcp.Required()), mcp.WithString("time",
				mcp.Description("Default: now")), mcp.WithString("project"), blockArg),
		tool(c, "record_tool_call", adds, recordToolCall,
			"Record a tool call whose outcome is worth knowing next time. Not for routine calls.",
			mcp.WithString("tool", mcp.Required()), mcp.WithString("arguments"), mcp.WithString("result"), mcp.WithBoolean("failed"),
			mcp.WithString("project"), blockArg),
	}
}

type messageArgs struct {
	Query, Block, Conversation, Cursor string
	Role                               memory.Role
}

func messageLine(m wire.MessageInfo, text string) string {
	who := cmp.Or(m.Speaker, string(m.Role))
	if m.Outdated {
		who += ", outdated"
	}
	return fmt.Sprintf("[%s %s %s] %s", m.ID.Short(), local.Day(m.Time), who, text)
}

func searchMessages(ctx context.Context, c *client.Client, args messageArgs) (string, error) {
	page, err := client.Call(ctx, c, api.Messages, wire.MessagesRequest{
		Search: args.Query, Block: args.Block, Conversation: args.Conversation, Role: args.Role, Cursor: args.Cursor, Limit: pageSize,
	})
	reply := listing("Messages in "+page.Block+":", "No message in "+page.Block+" has all of those words.",
		page.Messages, func(m wire.MessageInfo) string {
			return messageLine(m, recall.ExcerptFor(m.Text, args.Query, listTokens)) + " (conversation " + m.ConversationID.Short() + ")"
		})
	if page.Next != "" {
		reply += "\nThere are more. Next cursor: " + page.Next
	}
	return reply, err
}

func conversationLine(c wire.ConversationInfo) string {
	return fmt.Sprintf("[%s %s, %d messages] %s", c.ID.Short(), local.Day(c.LastTime), c.Messages, brief(cmp.Or(c.Title, c.Opening)))
}

func listConversations(ctx context.Context, c *client.Client, req wire.BlockRequest) (string, error) {
	list, err := client.Call(ctx, c, api.Conversations, req)
	return listing("Conversations:", "There are no conversations.", list.Conversations, conversationLine), err
}

func resume(ctx context.Context, c *client.Client, req wire.RecapRequest) (string, error) {
	req.Last = cmp.Or(req.Last, resumedMessages)
	return digest(ctx, c, req)
}

func digest(ctx context.Context, c *client.Client, req wire.RecapRequest) (string, error) {
	recap, err := client.Call(ctx, c, api.Recap, req)
	return paragraphs(
		"Conversation "+conversationLine(recap.Conversation),
		cmp.Or(recall.Verbatim(recap.Summary), "It has no summary: the curator has found nothing lasting in it so far."),
		listing("Memories from it:", "", recap.Memories, memoryLine),
		listing("Its last messages:", "", recap.Messages, func(m wire.MessageInfo) string {
			return messageLine(m, recall.Excerpt(m.Text, nil, resumedTokens))
		}),
	), err
}

type eventArgs struct {
	Text, Time, Project, Block string
	Tool, Arguments, Result    string
	Failed                     bool
}

func (args eventArgs) event(text string) wire.RememberRequest {
	return wire.RememberRequest{Text: text, Block: args.Block, Type: memory.Event, Scope: memory.Scope{Project: args.Project}}
}

func recordEvent(ctx context.Context, c *client.Client, args eventArgs) (_ string, err error) {
	req := args.event(args.Text)
	if req.ValidFrom, err = optionalTime(local.ParseStart, args.Time); err != nil {
		return "", err
	}
	return store(ctx, c, req)
}

func recordToolCall(ctx context.Context, c *client.Client, args eventArgs) (string, error) {
	if strings.TrimSpace(args.Tool) == "" {
		return "", memory.Errorf(memory.Invalid, "No tool was named.").WithHint("Say which tool was called.")
	}
	outcome := "succeeded"
	if args.Failed {
		outcome = "failed"
	}
	req := args.event("")
	req.Tags, req.Metadata = []string{"tool-call"}, map[string]string{"tool": args.Tool, "outcome": outcome}
	req.Text = strings.TrimSpace(args.Tool+" "+callPart(args.Arguments)) + " " + outcome
	if args.Result != "" {
		req.Text += ": " + callPart(args.Result)
	}
	return store(ctx, c, req)
}

// callPart redacts before it cuts, since half of a secret is no longer recognised as one.
func callPart(text string) string {
	return recall.Excerpt(intake.WithoutSecrets(text), nil, callPartTokens)
}
