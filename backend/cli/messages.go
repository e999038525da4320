package cli

import (
	"cmp"
	"regexp"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

func (a *app) messages() *cobra.Command {
	var req wire.MessagesRequest
	var openAI bool
	cmd := command("messages", "List, search or export messages.", cobra.NoArgs, func([]string) error {
		if openAI {
			return a.exportMessages(req)
		}
		return show(a, api.Messages, req, func(list wire.MessageList) {
			defer a.noteNext(list.Next)
			if req.Conversation != "" && req.Search == "" && len(list.Messages) > 0 {
				for _, m := range list.Messages {
					a.say("%s  %s  %s\n%s\n", cmp.Or(m.Speaker, string(m.Role)), minute(m.Time), m.ID.Short(), m.Text)
				}
				return
			}
			table(a, list.Messages, "No such messages in "+list.Block+".",
				"ID\tTIME\tCONVERSATION\tFROM\tTEXT", func(m wire.MessageInfo) []any {
					return []any{
						m.ID.Short(), minute(m.Time), m.ConversationID.Short(),
						cmp.Or(m.Speaker, string(m.Role)), excerpt(m.Text, req.Search),
					}
				})
		})
	}, "messages --block work --limit 50", `messages --search "pre-commit hook"`, "messages --conversation 7d04e5c2 --openai > chat.json")
	flags := cmd.Flags()
	flags.StringVarP(&req.Conversation, "conversation", "c", "", "only the conversation with this `id`")
	flags.StringVarP(&req.Search, "search", "s", "", "only messages with all of these `words`, best first")
	flags.StringVar((*string)(&req.Role), "role", "", "user or assistant")
	flags.BoolVar(&openAI, "openai", false, "print a conversation as OpenAI's {\"messages\": [...]}")
	pageFlags(cmd, &req.Limit, &req.Cursor)
	return a.blockFlag(cmd, &req.Block, activeByDefault)
}

func (a *app) exportMessages(req wire.MessagesRequest) error {
	if req.Conversation == "" {
		return memory.Errorf(memory.Invalid, "--openai exports one conversation.").
			WithHint("Add --conversation ID; `cairn conversations` lists them.")
	}
	list, err := call(a, api.Messages, req)
	if err != nil {
		return err
	}
	type message struct {
		Role    memory.Role `json:"role"`
		Name    string      `json:"name,omitempty"`
		Content string      `json:"content"`
	}
	notInNames := regexp.MustCompile(`[\s<|\\/>]+`)
	exported := make([]message, len(list.Messages))
	for i, m := range list.Messages {
		exported[i] = message{m.Role, memory.Head(notInNames.ReplaceAllString(m.Speaker, "_"), 64), m.Text}
	}
	return a.printIndented(map[string]any{"messages": exported}, "  ")
}

func (a *app) conversations() *cobra.Command {
	var req wire.BlockRequest
	cmd := command("conversations", "List a Block's conversations, or move one.",
		cobra.NoArgs, shows(a, api.Conversations, &req, func(list wire.ConversationList) {
			table(a, list.Conversations, "No conversations in this Block.",
				"ID\tLAST\tFROM\tMESSAGES\tTITLE", func(c wire.ConversationInfo) []any {
					return []any{c.ID.Short(), day(c.LastTime), c.Format, c.Messages, cmp.Or(c.Title, c.Opening)}
				})
		}), "conversations --block work", "conversations move 7d04e5c2 personal")
	cmd.Aliases = []string{"conversation"}
	return with(a.blockFlag(cmd, &req.Block, activeByDefault),
		completing(command("move ID BLOCK", "Move a conversation, and the memories drawn from it, to another Block.", cobra.ExactArgs(2),
			func(args []string) error {
				return show(a, api.MoveConversation, wire.MoveRequest{Target: target(args[0]), Block: args[1]}, func(done wire.Moved) {
					a.say("Moved %s to %s.", done.ID.Short(), done.Block)
				})
			}, "conversations move 7d04e5c2 personal"), nil, a.blockNames))
}

func (a *app) inbox() *cobra.Command {
	parent := command("inbox", "List what no rule has placed, with a suggested Block each.\n\nNo client can read the inbox.",
		cobra.NoArgs, shows(a, api.Inbox, &wire.Nothing{}, func(list wire.InboxList) {
			table(a, list.Entries, "The inbox is empty.", "ID\tSUGGESTED\tITEMS\tTITLE\tFOLDER", func(e wire.InboxEntry) []any {
				return []any{e.ID.Short(), cmp.Or(mark(e.KeptOut, "(kept out)"),
					e.Suggested+mark(e.Guess, "?")), e.Items, recall.Excerpt(e.Title, nil, cellTokens/2), e.Folder}
			})
			if len(list.Entries) > 0 {
				a.note("A ? marks a guess. To take the suggestions: cairn inbox accept --all")
			}
		}), "inbox", "inbox accept --all")
	var req wire.SortRequest
	accept := command("accept [ID...]", "Move entries to their suggested Blocks, or to one that you name.",
		cobra.ArbitraryArgs, func(ids []string) error {
			if req.IDs = ids; len(ids) == 0 && !req.All && req.Suggested == "" {
				return memory.Errorf(memory.Invalid, "No entry was chosen.").
					WithHint("Give ids from `cairn inbox`, --suggested BLOCK, or --all.")
			}
			return show(a, api.SortInbox, req, a.describeSorted)
		}, "inbox accept --all", "inbox accept --suggested work", "inbox accept 7d04e5c2 91b3f0aa --block health")
	accept.Flags().BoolVar(&req.All, "all", false, "every entry, but those of projects that are kept out")
	accept.Flags().StringVar(&req.Suggested, "suggested", "", "the entries suggested for the Block of this `name`")
	discard := command("discard", "Remove what waits of the projects that are kept out.\n\nTheir own files are not touched.",
		cobra.NoArgs, shows(a, api.DiscardKeptOut, &wire.Nothing{}, func(done wire.Discarded) {
			a.say("Discarded %s and %s.", count(done.Conversations, "conversation"), count(done.Memories, "memory"))
		}), "inbox discard")
	a.askingFirst(discard, "", "Remove what waits of the projects that are kept out?")
	return with(parent, discard, a.blockFlag(accept, &req.Block, "move them to the Block of this `name` instead"))
}

func (a *app) describeSorted(sorted wire.Sorted) {
	if len(sorted.Blocks) == 0 {
		a.say("Nothing left the inbox.")
	} else {
		a.say("Moved from the inbox: %s.", counts(sorted.Blocks))
	}
	if sorted.Refused > 0 {
		a.say("%d stay, because their Block refuses the personal data in them.", sorted.Refused)
	}
}
