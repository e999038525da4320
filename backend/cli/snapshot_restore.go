package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/core/schema"
	"cairn/backend/core/session"
	"cairn/backend/daemon"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (a *app) snapshotRestore() *cobra.Command {
	var recovery bool
	cmd := command("restore SNAPSHOT", `Put a snapshot in the vault's place, after taking one of the present.

What was erased, restricted or revoked since stays so, and settings and the passphrase stay as they are.
It also works when the vault is damaged or missing. On a new machine, name the snapshot's file or folder and add
--recovery: the recovery key is asked for, or read from standard input.`, cobra.ExactArgs(1), func(args []string) (err error) {
		req := wire.RestoreRequest{Snapshot: snapshotRef(args[0])}
		if recovery {
			if req.RecoveryKey, err = a.recoveryKey(0); err != nil {
				return err
			}
		}
		done, err := a.restoreSnapshot(req)
		if err != nil {
			return err
		}
		return a.print(done, func() {
			a.say("Restored the snapshot of %s.", minute(done.Snapshot.Taken))
			if done.Safety != nil {
				a.say("`cairn snapshot restore %s` brings back what the vault held just now.", done.Safety.ID.Short())
			}
			for _, note := range done.Notes {
				a.say("%s", note)
			}
		})
	}, "snapshot restore latest", "snapshot restore --recovery /media/backup/cairn-5c1e77d2/cairn-5c1e77d2-20260302T160500Z-3f9a1c2e.snapshot")
	cmd.Flags().BoolVar(&recovery, "recovery", false, "open the snapshot with its vault's recovery key")
	return cmd
}

// restoreSnapshot starts no service, which would make a vault on a new machine and fail on a damaged one.
func (a *app) restoreSnapshot(req wire.RestoreRequest) (done wire.SnapshotRestored, err error) {
	// An AI tool may start the service at any moment.
	for range 3 {
		done, err = client.Call(a.ctx, client.New(a.home, ""), api.RestoreSnapshot, req)
		locked := memory.CodeOf(err) == memory.Locked
		if !locked && !errors.Is(err, client.ErrNotRunning) {
			return done, err
		}
		if session.HasPassphrase(a.home) && req.Secret == (schema.Secret{}) {
			if req.Passphrase, err = a.secret("Passphrase"); err != nil {
				return done, err
			}
		}
		if _, err := client.Stop(a.ctx, a.home); err != nil && !errors.Is(err, client.ErrNotRunning) {
			return done, err
		}
		if done, err = daemon.RestoreSnapshot(a.ctx, a.home, req); !errors.Is(err, daemon.ErrOwned) {
			return done, err
		}
	}
	return done, memory.Errorf(memory.Unavailable, "Something keeps starting the service.").WithHint("Quit your AI tools and Cairn's window, then try again.")
}
