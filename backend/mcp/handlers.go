package mcp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

const (
	pageSize   = 25
	listTokens = 80
)

type recallArgs struct {
	Query, Block, Project string
	Budget                int
	AsOf                  string `json:"as_of"`
}

func recallContext(ctx context.Context, c *client.Client, args recallArgs) (_ string, err error) {
	req := wire.RecallRequest{Query: args.Query, Blocks: []string{args.Block}, Project: args.Project, Budget: args.Budget}
	if req.AsOf, err = optionalTime(local.ParseEnd, args.AsOf); err != nil {
		return "", err
	}
	return contextFor(ctx, c, req)
}

func contextFor(ctx context.Context, c *client.Client, req wire.RecallRequest) (string, error) {
	req.ContextOnly = true
	found, err := client.Call(ctx, c, api.Recall, req)
	if err != nil || found.Context != "" && !found.Unmatched {
		return found.Context, err
	}
	if req.Budget > 0 && req.Budget < memory.MinBudget {
		return fmt.Sprintf("Nothing fits. Ask for %d tokens or more.", memory.MinBudget), nil
	}
	reply := "Nothing in " + strings.Join(found.Blocks, ", ") + " matches."
	if found.WordsOnly {
		reply += " Search goes by exact words for now, so other words may find more."
	}
	if found.Context != "" {
		reply += " What follows is given with every recall.\n" + found.Context
	}
	return reply, nil
}

type openArgs struct {
	ID   string
	Page int
}

func openItem(ctx context.Context, c *client.Client, args openArgs) (string, error) {
	opened, err := client.Call(ctx, c, api.Open, wire.OpenRequest{Target: wire.Target{Ref: args.ID}, Page: args.Page})
	return opened.Context, err
}

type rememberArgs struct {
	Text, Block, Replaces string
	Type                  memory.Type
	Tags                  []string
	Core, General         bool
}

func remember(ctx context.Context, c *client.Client, args rememberArgs) (string, error) {
	return store(ctx, c, wire.RememberRequest{
		Text: args.Text, Block: args.Block, Type: args.Type, Tags: args.Tags,
		Core: args.Core, General: args.General, Replaces: args.Replaces,
	})
}

func store(ctx context.Context, c *client.Client, req wire.RememberRequest) (string, error) {
	done, err := client.Call(ctx, c, api.Remember, req)
	if err != nil {
		return "", err
	}
	reply := fmt.Sprintf("Remembered [%s] in %s.", done.ID.Short(), done.Place())
	if done.Action == wire.ActionDuplicate {
		reply = fmt.Sprintf("Already known as [%s] in %s.", done.ID.Short(), done.Block)
	}
	if done.Replaced != "" {
		reply += fmt.Sprintf(" It replaces [%s].", done.Replaced.Short())
	}
	reply += describeEffects(done.Effects)
	if len(done.Similar) > 0 {
		reply += "\nIt may contradict these. If one is now outdated, call remember again with its id as replaces:"
	}
	for _, similar := range done.Similar {
		reply += "\n" + recall.Bullet("["+similar.ID.Short()+"] "+similar.Text)
	}
	return reply, nil
}

func describeEffects(effects wire.Effects) (reply string) {
	if len(effects.Redacted) > 0 {
		reply += " Redacted before storing: " + strings.Join(effects.Redacted, ", ") + "."
	}
	for _, id := range effects.Demoted {
		reply += fmt.Sprintf(" Core is full, so [%s] is kept as an ordinary memory.", id.Short())
	}
	return reply
}

type idArgs struct{ ID, Text string }

func updateMemory(ctx context.Context, c *client.Client, args idArgs) (string, error) {
	return update(ctx, c, wire.UpdateRequest{Target: wire.Target{Ref: args.ID}, Text: &args.Text})
}

func update(ctx context.Context, c *client.Client, req wire.UpdateRequest) (string, error) {
	done, err := client.Call(ctx, c, api.Update, req)
	return fmt.Sprintf("Updated [%s] in %s.", done.ID.Short(), done.Block) + describeEffects(done.Effects), err
}

func forget(ctx context.Context, c *client.Client, args idArgs) (string, error) {
	done, err := client.Call(ctx, c, api.Forget, wire.Target{Ref: args.ID})
	reply := fmt.Sprintf("Forgot [%[1]s] in %[2]s. The user can undo this with `cairn restore %[1]s`.", done.ID.Short(), done.Block)
	for _, id := range done.StillIn {
		reply += fmt.Sprintf(" [%s] may say it too.", id.Short())
	}
	for _, old := range done.Replaced {
		reply += fmt.Sprintf("\nIt had replaced [%[1]s] %[2]q. "+
			"If that holds again, the user can bring it back with `cairn restore %[1]s`.", old.ID.Short(), old.Text)
	}
	return reply, err
}

type listArgs struct {
	Block, Cursor string
	Type          memory.Type
}

func listMemories(ctx context.Context, c *client.Client, args listArgs) (string, error) {
	page, err := client.Call(ctx, c, api.List, wire.ListRequest{Block: args.Block, Type: args.Type, Cursor: args.Cursor, Limit: pageSize})
	reply := listing("Memories in "+page.Block+":", "No memories to list in "+page.Block+".", page.Memories, memoryLine)
	if page.Next != "" {
		reply += "\nThere are more. Next cursor: " + memory.ID(page.Next).Short()
	}
	return reply, err
}

func listBlocks(ctx context.Context, c *client.Client, _ struct{}) (string, error) {
	list, err := client.Call(ctx, c, api.Blocks, wire.BlocksRequest{SkipSummaries: true})
	var lines []string
	for _, b := range list.Blocks {
		marks := []string{"read and write", fmt.Sprintf("%d memories", b.Memories)}
		if b.Right == memory.Read {
			marks[0] = "read only"
		}
		if b.Active {
			marks = slices.Insert(marks, 0, "active")
		} else if b.Attached {
			marks = slices.Insert(marks, 0, "attached")
		}
		lines = append(lines,
			recall.Bullet(strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", b.Name, strings.Join(marks, ", "), b.Description), ": ")))
	}
	return strings.Join(lines, "\n"), err
}

type blockArgs struct{ Block string }

func (c *connection) useBlock(ctx context.Context, as *client.Client, args blockArgs) (string, error) {
	if strings.TrimSpace(args.Block) == "" {
		return "", errMissing("block")
	}
	block, err := client.Call(ctx, as, api.ConnectionBlock, wire.ConnectionBlockRequest{Block: args.Block})
	if err != nil {
		return "", err
	}
	c.using = string(block.BlockID)
	return "This connection now uses " + block.Block + " alone.", nil
}

type saveArgs struct {
	Block, Conversation string
	Messages            []struct {
		Role          memory.Role
		Content, Text string
	}
}

func saveConversation(ctx context.Context, c *client.Client, args saveArgs) (string, error) {
	req := wire.SaveConversationRequest{Block: args.Block, Conversation: args.Conversation, Messages: []wire.NewMessage{}}
	for i, m := range args.Messages {
		said := cmp.Or(m.Content, m.Text)
		if strings.TrimSpace(said) == "" {
			return "", memory.Errorf(memory.Invalid, "Nothing was saved: message %d has no content.", i+1).
				WithHint("Give each message a role and content.")
		}
		req.Messages = append(req.Messages, wire.NewMessage{Role: m.Role, Text: said})
	}
	saved, err := client.Call(ctx, c, api.SaveConversation, req)
	reply := fmt.Sprintf("Saved %d new of %d messages in %s, as conversation %q.",
		saved.Messages, len(req.Messages), saved.Block, saved.Conversation)
	for _, reason := range slices.Sorted(maps.Keys(saved.LeftOut)) {
		reply += fmt.Sprintf(" Left out %d: %s.", saved.LeftOut[reason], reason)
	}
	return reply + describeEffects(wire.Effects{Redacted: slices.Sorted(maps.Keys(saved.Redacted))}), err
}
