package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (a *app) erase() *cobra.Command {
	var cmd *cobra.Command
	cmd = command("erase", "Erase something for good, from the vault and its snapshots.\n\n"+
		"Each of these shows what would go, and erases nothing without --yes. There is no undo.",
		cobra.NoArgs, func([]string) error { return cmd.Help() },
		`erase person "Ines Okafor"`, `erase person "Ines Okafor" --yes`, "erase block old-job --yes")
	return with(cmd,
		a.eraseKind(wire.EraseRequest{Kind: "memory"}, "ID", "Erase a memory, with its versions and the words that said or repeated it.",
			"3f9c21ab"),
		a.eraseKind(wire.EraseRequest{Kind: "message"}, "ID", "Erase a message, and the memories drawn from it.", "3f9c21ab"),
		a.eraseKind(wire.EraseRequest{Kind: "conversation"}, "ID", "Erase a conversation, and the memories drawn from it.", "3f9c21ab"),
		a.eraseKind(wire.EraseRequest{Kind: "source"}, "ID|TOOL|PATH",
			"Erase all that an ingest, a tool's history or a path brought in, and stop following it.",
			"claude-code", "./chatgpt-export.zip"),
		completing(a.eraseKind(wire.EraseRequest{Kind: "block"}, "NAME", "Erase a Block, deleted or not, with all that is in it.",
			"old-job"), a.blockNames, nil),
		a.eraseWords(wire.EraseRequest{Kind: "person"}, "NAME",
			"Erase everything about a person, under every name that the Blocks know them by.",
			`"Ines Okafor" --alias "Dr Okafor"`),
		a.eraseWords(wire.EraseRequest{Kind: "phrase"}, "TEXT",
			"Erase everything that has a phrase in it, whatever its case, accents and spacing.",
			`"project nightjar"`, "- < phrase.txt"),
	)
}

func (a *app) eraseKind(req wire.EraseRequest, operand, help string, examples ...string) *cobra.Command {
	cmd := a.eraseCommand(&req, operand, help, cobra.ExactArgs(1), examples)
	if req.Kind == memory.OfMemory || req.Kind == memory.OfMessage || req.Kind == memory.OfConversation {
		cmd.Flags().StringSliceVar(&req.Also, "also", nil, "erase the echo with this `id` too; the preview lists them")
	}
	return cmd
}

func (a *app) eraseWords(req wire.EraseRequest, operand, help string, examples ...string) *cobra.Command {
	help += "\n\nA " + operand + " of - is read from standard input, which keeps it out of your shell's history."
	cmd := a.eraseCommand(&req, operand, help, cobra.MinimumNArgs(1), examples)
	cmd.Flags().StringArrayVar(&req.Aliases, "alias", nil, "another `spelling` to erase; repeat it for more")
	cmd.Flags().BoolVar(&req.InsideWords, "inside-words", false, "find it inside longer words too")
	return cmd
}

func (a *app) eraseCommand(req *wire.EraseRequest, operand, help string, args cobra.PositionalArgs, examples []string) *cobra.Command {
	var yes, dryRun bool
	for i := range examples {
		examples[i] = "erase " + string(req.Kind) + " " + examples[i]
	}
	cmd := command(string(req.Kind)+" "+operand, help, args, func(args []string) (err error) {
		if req.Target, err = a.text(args); err != nil {
			return err
		}
		if req.Kind == "source" && (strings.ContainsAny(req.Target, `./\`) && !strings.Contains(req.Target, "://")) {
			req.Target, _ = filepath.Abs(req.Target)
		}
		if yes {
			return a.eraseNow(*req)
		}
		if err := show(a, api.PreviewErasure, *req, a.describePreview); err != nil || dryRun {
			return err
		}
		return memory.Errorf(memory.Invalid, "Nothing was erased.").WithHint("Add --yes to erase it. That cannot be undone.")
	}, append(examples, examples[0]+" --yes")...)
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "erase it")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only show what would go, and succeed")
	cmd.MarkFlagsMutuallyExclusive("yes", "dry-run")
	return cmd
}

func (a *app) eraseNow(req wire.EraseRequest) error {
	return show(a, api.Erase, req, func(done wire.ErasureDone) {
		a.describeReceipt(done.Receipt)
		a.describeSpared(done.Spared)
		a.describeBeside(done.Beside, true)
		if done.Problem != "" {
			a.say("%s", done.Problem)
		}
	})
}

func (a *app) describePreview(p wire.ErasurePreview) {
	if len(p.Phrases) > 0 {
		a.say("Looking for: %s", strings.Join(p.Phrases, ", "))
	}
	a.say("This would erase %s.", erasedWords(p.Erased))
	if len(p.Items) > 0 {
		table(a, p.Items, "", "ID\tKIND\tBLOCK\tERASED\tTEXT", func(item wire.ErasedItem) []any {
			return []any{item.ID.Short(), item.Kind, item.Block, mark(item.Cut, "in part") + mark(!item.Cut, "whole"), item.Text}
		})
	}
	if p.ForMembers > 0 {
		a.say("The other members lose %s too, even what they have reworded.%s", count(p.ForMembers, "shared memory"),
			mark(p.Kind == memory.OfBlock, " To erase only your copy, run `cairn share leave` first."))
	}
	if p.LeftToMembers > 0 {
		a.say("The other members keep %s of theirs%s.", count(p.LeftToMembers, "memory"), mark(p.Kind != memory.OfBlock, ", as forgotten"))
	}
	a.describeSpared(p.Spared)
	a.describeBeside(p.Beside, false)
	a.describeOutOfReach(p.OutOfReach)
}

func (a *app) describeSpared(spared wire.Spared) {
	if spared.Count == 0 {
		return
	}
	a.say("The same words stay in %s: inside a longer word, in another Block, or in a memory that says more. "+
		"`cairn erase phrase --inside-words` reaches them.", count(spared.Count, "other place"))
	for _, item := range spared.Items {
		a.say("  %s", strings.TrimSpace(item.ID.Short()+" in "+item.Block+"  "+item.Text))
	}
}

func erasedWords(c memory.ErasedCounts) string {
	var parts []string
	for _, part := range []struct {
		n            int
		before, noun string
	}{
		{c.Blocks, "", "Block"},
		{c.Memories, "", "memory"},
		{c.MemoriesCut, "words in ", "memory"},
		{c.Conversations, "", "conversation"},
		{c.Messages, "", "message"},
		{c.MessagesCut, "words in ", "message"},
		{c.Summaries, "", "summary"},
		{c.Entities, "", "entity"},
		{c.Other, "words in ", "other record"},
	} {
		if part.n > 0 {
			parts = append(parts, part.before+count(part.n, part.noun))
		}
	}
	if len(parts) == 0 {
		return "nothing that the vault holds now"
	}
	return strings.Join(parts, ", ")
}

func (a *app) describeOutOfReach(out memory.OutOfReach) {
	a.say("Out of Cairn's reach:")
	for _, group := range []struct {
		format string
		places []string
	}{
		{"  What it was read from: %s", out.Files},
		{"  The tool %s, which had it, and that tool's vendor", out.GivenTo},
		{"  Members' copies of %s, until they sync", out.Shared},
		{"  Your %s, which name it and are in use. Change them, then erase it again", out.Setup},
		{"  For now, %s", out.Waiting},
	} {
		a.sayEach(group.format, group.places)
	}
	a.say("  Any bundle that you exported, and any copy of Cairn's folder")
}

func erasureState(r memory.Receipt) string {
	switch {
	case !r.FinishedAt.IsZero():
		return "finished"
	case len(r.OutOfReach.Waiting) > 0:
		return "waiting"
	default:
		return "under way"
	}
}

func (a *app) describeReceipt(r memory.Receipt) {
	a.say("Erased %s. Receipt %s, %s.", erasedWords(r.Erased), r.ID.Short(), minute(r.CreatedAt))
	if r.Copies > 0 {
		a.say("It is gone from %s too.", count(r.Copies, "snapshot or backup file"))
	}
	if r.FinishedAt.IsZero() {
		a.say("It is not gone from all of Cairn's files yet. Cairn keeps trying, and `cairn erasures finish` tries now.")
	}
	if !r.AllowedAt.IsZero() {
		a.say("Since %s it may be ingested again.", minute(r.AllowedAt))
	}
	a.describeOutOfReach(r.OutOfReach)
}

func (a *app) erasures() *cobra.Command {
	describe := func(list wire.ReceiptList) {
		table(a, list.Erasures, "Nothing has been erased.", "ID\tWHEN\tOF A\tSTATE\tERASED", func(r memory.Receipt) []any {
			return []any{r.ID.Short(), minute(r.CreatedAt), r.Kind, erasureState(r) +
				mark(!r.AllowedAt.IsZero(), ", allowed again"), erasedWords(r.Erased)}
		})
	}
	return with(
		command("erasures [ID]", "List the receipts of erasures, or show one.", cobra.MaximumNArgs(1), func(args []string) error {
			if len(args) > 0 {
				return show(a, api.Erasure, target(args[0]), a.describeReceipt)
			}
			return show(a, api.Erasures, wire.Nothing{}, describe)
		}, "erasures", "erasures 3f9c21ab"),
		command("finish", "Try again to reach the snapshots that erasures are waiting for.",
			cobra.NoArgs, shows(a, api.FinishErasures, &wire.Nothing{}, describe), "erasures finish"),
		command("allow ID", "Let what an erasure took be ingested and imported again.\n\nIt brings nothing back by itself.",
			cobra.ExactArgs(1), shows(a, api.AllowAgain, &wire.Target{}, func(r memory.Receipt) {
				a.say("What erasure %s took may be ingested and imported again.", r.ID.Short())
			}), "erasures allow 3f9c21ab"),
	)
}
