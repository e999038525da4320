package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (a *app) recoveryKeyCommand() *cobra.Command {
	withProof := func(run func(schema.Secret, []string) error) func([]string) error {
		return func(args []string) error {
			secret, err := a.proof("Passphrase")
			if err != nil {
				return err
			}
			return run(secret, args)
		}
	}
	showKey := func(secret schema.Secret, _ []string) error {
		return show(a, api.RecoveryKey, secret, func(key wire.RecoveryKey) {
			a.say("%s", strings.TrimSpace(key.Sheet))
			a.note("\nOnce it is somewhere safe, run `cairn recovery-key confirm`.")
		})
	}
	replace := func(secret schema.Secret, _ []string) error {
		if _, err := call(a, api.Rotate, wire.RotateRequest{Passphrase: secret.Passphrase, NewRecoveryKey: true}); err != nil {
			return err
		}
		a.note("The old key no longer opens the vault. Keep it only for snapshots that Cairn cannot reach.\n")
		return showKey(secret, nil)
	}
	const takes = "\n\nIt takes the passphrase, if there is one.\n" + secretsHelp
	return with(command("recovery-key", "Show, save, confirm or replace the key that opens the vault when all else is lost."+takes,
		cobra.NoArgs, withProof(showKey), "recovery-key", "recovery-key | lpr", "recovery-key confirm"),
		command("show", "Print the recovery key."+takes, cobra.NoArgs, withProof(showKey), "recovery-key show"),
		command("save FILE", "Write the recovery key to a new file, which belongs on another disk."+takes,
			cobra.ExactArgs(1), withProof(a.saveRecoveryKey),
			"recovery-key save /media/stick/cairn-recovery-key.txt"),
		command("confirm", "Check your copy of the recovery key, and note that it is saved.\n\nIt takes the recovery key.\n"+secretsHelp,
			cobra.NoArgs, a.confirmRecoveryKey,
			"recovery-key confirm", "recovery-key confirm < recovery-key.txt"),
		command("replace", "Make a new recovery key, and encrypt the vault under a new key."+takes,
			cobra.NoArgs, withProof(replace), "recovery-key replace"),
	)
}

func (a *app) saveRecoveryKey(secret schema.Secret, args []string) error {
	key, err := call(a, api.RecoveryKey, secret)
	if err != nil {
		return err
	}
	// Never over another file, which may hold another vault's key.
	file, err := os.OpenFile(args[0], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_, err = file.WriteString(key.Sheet)
		err = errors.Join(err, file.Sync(), file.Close())
	}
	if err != nil {
		return memory.Errorf(memory.Invalid, "The recovery key cannot be saved: %w.", err).
			WithHint("Name a new file, in a folder that you can write to.")
	}
	return show(a, api.ConfirmRecoveryKey, wire.SavedRequest{RecoveryKey: key.Key}, func(wire.KeyStatus) {
		a.say("Saved in %s. Keep it away from this computer: with a copy of the vault, it reads every memory.", args[0])
	})
}

func (a *app) confirmRecoveryKey([]string) error {
	typed, err := a.recoveryKey(0)
	if err != nil {
		return err
	}
	return show(a, api.ConfirmRecoveryKey, wire.SavedRequest{RecoveryKey: typed}, func(wire.KeyStatus) {
		a.say("That key opens the vault. It is noted as saved.")
	})
}
