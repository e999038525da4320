package cli

import (
	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/wire"
)

func hubKeyFlag(cmd *cobra.Command, into *string) {
	cmd.Flags().StringVar(into, "hub-key", "", "the team's `key` to org memories (default: the one that this vault has for the hub)")
}

func hubFlags(cmd *cobra.Command, req *wire.HubRequest) *cobra.Command {
	hubFlag(cmd, &req.Hub)
	hubKeyFlag(cmd, &req.HubKey)
	_ = cmd.MarkFlagRequired("hub")
	return cmd
}

func (a *app) shareHubKey() *cobra.Command {
	return command("hub-key BLOCK", "Print the key with which a colleague reads the org memories on a Block's hub.", cobra.ExactArgs(1), func(args []string) error {
		return show(a, api.HubKey, target(args[0]), func(key wire.HubKeyText) { a.say("%s", key.HubKey) })
	}, "share hub-key team")
}

func (a *app) sharePublished() *cobra.Command {
	var req wire.HubRequest
	return hubFlags(command("published", "List the Blocks that have org memories on a hub.", cobra.NoArgs, func([]string) error {
		return a.withHubPassword(&req.Password, func() error {
			return show(a, api.Published, req, func(list wire.PublishedList) {
				table(a, list.Blocks, "Nothing is published under this key.", "ID\tBLOCK\tFOUNDER\tHERE", func(b wire.PublishedBlock) []any {
					return []any{b.ID, b.Name, b.Founder, mark(b.Here, "yes")}
				})
			})
		})
	}, "share published --hub postgres://ines@db.example.com/cairn --hub-key cairnhub1-..."), &req)
}

func (a *app) shareFollow() *cobra.Command {
	var req wire.FollowBlockRequest
	cmd := command("follow PUBLISHED", "Keep a copy of a Block's org memories, without joining it.", cobra.ExactArgs(1), func(args []string) error {
		req.Published = args[0]
		return a.withHubPassword(&req.Password, func() error {
			return show(a, api.FollowBlock, req, func(s wire.ShareInfo) {
				a.say("Following %s.", s.Block)
				a.describeArrival(s)
			})
		})
	}, "share follow team --hub postgres://ines@db.example.com/cairn --hub-key cairnhub1-...")
	a.landingFlags(cmd, &req.Landing)
	return hubFlags(cmd, &req.HubRequest)
}
