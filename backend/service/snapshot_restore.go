package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cairn/backend/core/schema"
	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/backend/vault"
)

// A RestoreRequest names a snapshot as a SnapshotRequest does. The secret is needed for one of another vault,
// and for a vault that is not open and has a passphrase.
type RestoreRequest struct {
	Snapshot string `json:"snapshot"`
	schema.Secret
}

// SnapshotRestored is the result of RestoreSnapshot.
type SnapshotRestored struct {
	schema.Restored
	// Notes are what the user should know, each with its next step.
	Notes []string `json:"notes"`
}

// RestoreSnapshot closes the vault, puts a snapshot in its place and opens that. Calls wait meanwhile, so
// each write is in the safety snapshot or in the restored vault.
func (k *Keeper) RestoreSnapshot(ctx context.Context, caller Caller, req RestoreRequest) (done SnapshotRestored, err error) {
	// A mistyped name should interrupt nobody.
	if err = caller.mustOwn(); err == nil {
		err = k.Use(ctx, func(ctx context.Context, s *Service) error {
			list, err := s.vault.Snapshots(ctx)
			if err == nil {
				_, err = list.Find(req.Snapshot)
			}
			return err
		})
	}
	if err != nil && memory.CodeOf(err) != memory.Damaged {
		return done, err
	}
	err = k.WhileClosed(ctx, func(keys *vault.Keys) error {
		var now *vault.Keys
		if done, now, err = restore(ctx, k.opts, keys, req); now != nil && now != keys {
			keys.Wipe()
			*keys = *now
		}
		return err
	})
	return done, err
}

// RestoreSnapshot is the Keeper's for a vault that nobody has open, and that may be damaged, missing or yet to be made.
func RestoreSnapshot(ctx context.Context, opts Options, req RestoreRequest) (SnapshotRestored, error) {
	dir := string(opts.Home)
	if err := vault.FinishRestore(dir); err != nil {
		return SnapshotRestored{}, err
	}
	keys, err := vault.Unlock(dir, opts.Keychain, req.Secret)
	if code := memory.CodeOf(err); code == memory.Denied && req.RecoveryKey != "" {
		// It is the snapshot's. The vault that is here may open without it.
		keys, _ = vault.Unlock(dir, opts.Keychain, schema.Secret{Passphrase: req.Passphrase})
	} else if err != nil && code != memory.Damaged {
		return SnapshotRestored{}, err
	}
	if keys != nil {
		defer keys.Wipe()
	}
	done, now, err := restore(ctx, opts.withDefaults(), keys, req)
	if err != nil {
		return done, err
	}
	defer now.Wipe()
	return done, now.Repair()
}

// restore also returns the keys that open the restored vault.
func restore(ctx context.Context, opts Options, keys *vault.Keys, req RestoreRequest) (SnapshotRestored, *vault.Keys, error) {
	done, hooks, shared := SnapshotRestored{Notes: []string{}}, 0, false
	restored, err := vault.Restore(ctx, string(opts.Home), vault.Restoration{
		Snapshot: req.Snapshot, Keys: keys, Secret: req.Secret, Keychain: opts.Keychain, Clock: opts.Clock,
		Carry: func(ctx context.Context, restored, later *vault.Vault) error {
			_ = later.Read(ctx, func(tx *vault.Queries) error { // CarryShares reports a failure
				shares, err := tx.Shares()
				shared = len(shares) > 0
				return err
			})
			// Each is tried, since a damaged vault may still answer for some.
			return firstError(
				vault.CarryErasures(ctx, restored, later), vault.CarryRules(ctx, restored, later), vault.CarryShares(ctx, restored, later),
				carryRestrictions(ctx, opts, restored, later),
			)
		},
		Arrive: func(tx *vault.Tx, folder string) error {
			stored, err := tx.Catalog()
			for key := range stored.Settings {
				if strings.HasPrefix(key, hookPrefix) && err == nil {
					hooks, err = hooks+1, tx.PutSetting(key, "")
				}
			}
			return firstError(err, tx.PutSetting(SnapshotFolderKey, folder))
		},
	})
	if done.Restored = restored.Restored; err != nil {
		return done, restored.Keys, err
	}
	note := func(applies bool, format string, args ...any) {
		if applies {
			done.Notes = append(done.Notes, fmt.Sprintf(format, args...))
		}
	}
	note(done.SetAside != "", "The vault that was here is in %s. Delete that once you no longer need it.", done.SetAside)
	note(!done.KnownUntil.IsZero(), "Erasures and revocations after %s may not have been applied again. Check `cairn clients`.",
		local.Minute(done.KnownUntil))
	note(shared, "A shared Block catches up at its next sync, which brings back what has been sent since.")
	note(hooks > 0, "Hooks were left out, since they run the other computer's commands.")
	note(done.NewDevice && restored.Keys.Info().Kind == schema.PassphraseSlot,
		"It keeps its passphrase. If you have forgotten that, run `cairn passphrase reset`.")
	note(done.NewDevice, "`cairn setup` connects this computer's AI tools.")
	opts.Log.Info("restored a snapshot", "snapshot", done.Snapshot.ID)
	return done, restored.Keys, nil
}

// carryRestrictions makes each memory of a restored vault at least as restricted as it is in a later one, with all that follows from that.
func carryRestrictions(ctx context.Context, opts Options, restored, later *vault.Vault) error {
	s := newService(opts, restored)
	if err := s.loadCatalog(ctx); err != nil {
		return err
	}
	return later.Read(ctx, func(from *vault.Queries) error {
		restricted, err := from.AllRestricted()
		if err != nil {
			return err
		}
		if len(restricted) > 0 {
			s.loadShelves(ctx) // a restriction spreads to what repeats its words
		}
		return s.changeAsOwner(ctx, Owner(), func(e *edit) error {
			for i := range restricted {
				if err := firstError(e.bringQuoter(from, restricted[i]), e.tighten(restricted[i].ID, &restricted[i])); err != nil {
					return err
				}
			}
			return e.narrowChanged(from)
		})
	})
}

// narrowChanged is for memories that have since been given a narrower visibility or audience.
func (e *edit) narrowChanged(from *vault.Queries) error {
	changes, err := vault.ChangedMemories(e.Queries, from, nil)
	for i := 0; i < len(changes) && err == nil; i++ {
		if changes[i].BlockBefore != "" && changes[i].BlockAfter != "" {
			var found []memory.Memory
			if found, err = from.FindMemories(string(changes[i].ID)); err == nil {
				err = e.tighten(changes[i].ID, &found[0])
			}
		}
	}
	return err
}

// bringQuoter adds a restricted memory that is newer than the snapshot, if it was drawn from something in it. Only
// through the memory is that source withheld.
func (e *edit) bringQuoter(from *vault.Queries, m memory.Memory) error {
	have, haveErr := e.FindMemories(string(m.ID))
	sources, err := from.Ties(m.ID)
	if err := firstError(haveErr, err); err != nil || len(have) > 0 || !e.reaches(m.BlockID) {
		return err
	}
	sources = slices.DeleteFunc(sources, func(d memory.Derivation) bool {
		here := false
		err = firstError(err, e.withRecord(d.SourceID, func(record) error { here = true; return nil }))
		return !here
	})
	if err != nil || len(sources) == 0 {
		return err
	}
	if m, err = from.Opened(m); err != nil {
		return err
	}
	for _, d := range sources {
		err = firstError(err, e.tx.ReceiveDerivation(d))
	}
	r := e.receiver(false)
	merge, _, planErr := r.plan(admitted{m})
	if err := firstError(err, planErr); err != nil {
		return err
	}
	return firstError(r.store(merge), r.finish())
}
