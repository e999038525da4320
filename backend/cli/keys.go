package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/core/schema"
	"cairn/backend/core/session"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const secretsHelp = "Secrets are asked for at a terminal. " +
	"Otherwise each is a line of standard input, in the order that they are named here."

func (a *app) lock() *cobra.Command {
	return command("lock", `Close the vault, and drop its keys and text from memory.

AI tools are told to ask you to unlock it. `+"`cairn config lock-after 30m`"+` locks it when it is idle.`,
		cobra.NoArgs, shows(a, api.Lock, &wire.Nothing{}, func(keys wire.KeyStatus) {
			a.say("Locked.")
			if !keys.HasPassphrase() {
				a.note("It has no passphrase, so anyone at this account can unlock it. `cairn passphrase set` changes that.")
			}
		}), "lock")
}

func (a *app) unlock() *cobra.Command {
	var recovery bool
	cmd := command("unlock", "Open the vault, with its passphrase if it has one.\n\n"+secretsHelp, cobra.NoArgs, func([]string) error {
		status, err := call(a, api.Status, wire.Nothing{})
		var secret schema.Secret
		switch {
		case err != nil:
		case recovery:
			secret.RecoveryKey, err = a.recoveryKey(0)
		case status.Locked && status.Keys.HasPassphrase():
			secret.Passphrase, err = a.secret("Passphrase")
		}
		if err != nil {
			return err
		}
		return show(a, api.Unlock, secret, func(keys wire.KeyStatus) {
			a.say("Unlocked.")
			if recovery && keys.HasPassphrase() {
				a.note("If you have forgotten the passphrase, `cairn passphrase reset` sets a new one.")
			} else if recovery {
				a.note("From now on it opens with the key %s.", describeKey(keys))
			}
		})
	}, "unlock", "unlock --recovery", "unlock --recovery < recovery-key.txt")
	cmd.Flags().BoolVar(&recovery, "recovery", false, "use the recovery key, and replace a keychain entry or key file that was lost")
	return cmd
}

// proof asks for the passphrase if the vault has one, and unlocks a locked vault with it.
func (a *app) proof(name string) (secret schema.Secret, err error) {
	status, err := call(a, api.Status, wire.Nothing{})
	if err == nil && status.Keys.HasPassphrase() {
		if secret.Passphrase, err = a.secret(name); err == nil && status.Locked {
			_, err = call(a, api.Unlock, secret)
		}
	}
	return secret, err
}

func (a *app) passphrase() *cobra.Command {
	var req wire.KeyChange
	set := func(prove func() error) func([]string) error {
		return func([]string) (err error) {
			if err = prove(); err == nil {
				req.NewPassphrase, err = a.newSecret("New passphrase")
			}
			if err != nil {
				return err
			}
			return show(a, api.SetPassphrase, req, func(keys wire.KeyStatus) {
				a.say("The passphrase is set. The vault asks for it after each lock, and whenever Cairn starts.")
				a.adviseOnRecovery(keys)
			})
		}
	}
	byPassphrase := set(func() (err error) {
		req.Secret, err = a.proof("Current passphrase")
		return err
	})
	byRecoveryKey := set(func() (err error) {
		if req.RecoveryKey, err = a.recoveryKey(1); err == nil {
			_, err = call(a, api.Unlock, req.Secret)
		}
		return err
	})
	setters := []*cobra.Command{
		command("set", "Protect the vault with a passphrase, in place of the keychain or key file.\n\n"+
			"It takes the current passphrase, if there is one, and the new one. "+
			"The first also encrypts the vault under a new key.\n"+secretsHelp, cobra.NoArgs, byPassphrase, "passphrase set"),
		command("change", "Change the passphrase.\n\nIt takes the current passphrase and the new one.\n"+secretsHelp,
			cobra.NoArgs, byPassphrase, "passphrase change"),
		command("reset", "Replace a forgotten passphrase.\n\nIt takes the recovery key and the new passphrase.\n"+secretsHelp,
			cobra.NoArgs, byRecoveryKey, "passphrase reset"),
	}
	for _, cmd := range setters {
		cmd.Flags().BoolVar(&req.NewRecoveryKey, "new-recovery-key", false, "also replace the recovery key and the data key")
	}
	remove := command("remove", "Keep the key in the keychain again, or in a key file if none answers.\n\nIt takes the passphrase.\n"+
		secretsHelp, cobra.NoArgs, func([]string) error {
		secret, err := a.proof("Passphrase")
		if err != nil {
			return err
		}
		return show(a, api.RemovePassphrase, secret, func(keys wire.KeyStatus) {
			a.say("The vault has no passphrase. Its key is %s.", describeKey(keys))
		})
	}, "passphrase remove")
	return with(command("passphrase", "Set, change, reset or remove the vault's passphrase.",
		cobra.NoArgs, a.showKeys, "passphrase set", "passphrase reset"), append(setters, remove)...)
}

func (a *app) adviseOnRecovery(keys wire.KeyStatus) {
	if keys.RecoveryExposed {
		a.note("\n%s", wire.ExposedWarning)
	}
	if keys.RecoverySavedAt.IsZero() {
		a.note("\n%s", wire.RecoveryKeyWarning)
	}
}

func (a *app) keys() *cobra.Command {
	rotate := command("rotate", `Encrypt the vault under a new key.

It takes the passphrase, if there is one. That and the recovery key stay as they are, and snapshots still open.
`+secretsHelp, cobra.NoArgs, func([]string) error {
		secret, err := a.proof("Passphrase")
		if err != nil {
			return err
		}
		return show(a, api.Rotate, wire.RotateRequest{Passphrase: secret.Passphrase}, func(wire.KeyStatus) {
			a.say("The vault is under a new key. If an old key may have been stolen, also run `cairn recovery-key replace`.")
		})
	}, "keys rotate")
	return with(command("keys", "Show how the vault is unlocked, or rotate its key.",
		cobra.NoArgs, a.showKeys, "keys", "keys rotate"), rotate)
}

func (a *app) showKeys([]string) error {
	status, err := call(a, api.Status, wire.Nothing{})
	if err != nil {
		return err
	}
	keys := status.Keys
	return a.print(keys, func() {
		a.fields(
			[2]string{"Vault", map[bool]string{true: "locked", false: "unlocked"}[keys.Locked]},
			[2]string{"Key", describeKey(keys)},
			[2]string{"Rotated", minute(keys.RotatedAt)},
			[2]string{"Recovery key saved", minute(keys.RecoverySavedAt)},
			[2]string{"Lock when idle", keys.LockAfter},
		)
		a.sayEach("\n%s", keys.Warnings())
		if keys.RecoveryExposed {
			a.say("\n%s", wire.ExposedWarning)
		}
	})
}

func describeKey(keys wire.KeyStatus) string {
	if keys.HasPassphrase() {
		return "behind a passphrase"
	}
	return "in a " + strings.ReplaceAll(string(keys.Kind), "-", " ")
}

// whyLocked is the error that a command would get.
func whyLocked(keys wire.KeyStatus) error {
	if keys.Problem != "" {
		return memory.Errorf(memory.Locked, "The vault is locked.").WithHint("%s", keys.Problem)
	}
	return session.LockedFor(wire.Owner())
}

// unlockedStatus is for commands that read what a locked vault's status lacks.
func (a *app) unlockedStatus() (wire.Status, error) {
	status, err := call(a, api.Status, wire.Nothing{})
	if err == nil && status.Locked {
		err = whyLocked(status.Keys)
	}
	return status, err
}

func (a *app) describeLocked(s wire.Status) {
	a.fields(
		[2]string{"Service", describeService(s)},
		[2]string{"Vault", s.Vault.Path + " (" + size(s.Vault.Bytes) + ", locked)"},
		[2]string{"Key", describeKey(s.Keys)},
	)
	a.say("\n%s", whyLocked(s.Keys))
	a.sayEach("\n%s", s.Warnings)
}

func checkKeys(keys wire.KeyStatus) []check {
	warnIf := func(amiss bool, name, warning, fine string) check {
		if amiss {
			return check{name, warned, warning}
		}
		return check{name, passed, fine}
	}
	checks := []check{
		warnIf(keys.HasKeyFile(), "key", wire.KeyFileWarning, describeKey(keys)),
		warnIf(keys.RecoverySavedAt.IsZero(), "recovery key", wire.RecoveryKeyWarning, "saved on "+day(keys.RecoverySavedAt)),
	}
	switch {
	case keys.Problem != "":
		checks[0] = check{"key", failed, keys.Problem}
	case keys.Locked:
		checks = append(checks, check{"lock", warned, "The vault is locked, so the rest was not checked. Run `cairn unlock`."})
	default:
		checks = append(checks, warnIf(!keys.SnapshotOffDisk, "snapshots", wire.SnapshotWarning, "one is off this disk"))
	}
	return checks
}
