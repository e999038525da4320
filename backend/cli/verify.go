package cli

import (
	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/core/schema"
	"cairn/backend/daemon"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (a *app) verify() *cobra.Command {
	var req wire.VerifyRequest
	cmd := command("verify", "Check every page of the vault, its log, and every record against the log.", cobra.NoArgs, func([]string) error {
		verdict, err := call(a, api.Verify, req)
		if memory.CodeOf(err) == memory.Damaged {
			verdict.Problems = append([]string{api.FailureOf(err).Message}, daemon.DamagedPages(a.ctx, a.home)...)
		} else if err != nil {
			return err
		}
		return a.printVerdict(verdict, "vault",
			"`cairn snapshot restore latest` puts back a snapshot, and keeps this vault too. If you put back an older vault on purpose, add --accept-log.")
	}, "verify")
	cmd.Flags().BoolVar(&req.AcceptLog, "accept-log", false, "take the log as it now is for the true one, after putting back an older vault")
	return cmd
}

func (a *app) printVerdict(verdict schema.Report, what, remedy string) error {
	err := a.print(verdict, func() {
		for _, problem := range verdict.Problems {
			a.say("%s", problem)
		}
		if verdict.OK {
			a.say("The %s is sound: %s match %s.", what, count(verdict.Records, "record"), count(verdict.Entries, "log entry"))
		}
		for _, gap := range verdict.Unchecked {
			a.say("Not checked: %s.", gap)
		}
	})
	if verdict.OK {
		return err
	}
	return memory.Errorf(memory.Damaged, "The %s failed its check.", what).WithHint("%s", remedy)
}
