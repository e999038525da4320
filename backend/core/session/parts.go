// Package session opens, locks and closes the vault, and changes its keys.
package session

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/core/erase"
	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/internal/vault"
	"cairn/backend/core/schema"
	"cairn/backend/core/snapshot"
	"cairn/backend/home"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// Parts are core's parts of an open vault. The vault itself stays among them.
type Parts struct {
	*core.System
	Erasure   *erase.Service
	Snapshots *snapshot.Service

	vault *vault.Vault
}

// Open opens or creates the vault in opts.Home, which no other process may have open. The caller must call Start.
func Open(ctx context.Context, opts core.Options) (*Parts, error) {
	return open(ctx, opts.WithDefaults(), nil)
}

// open takes the keys from the keychain or key file, unless it is given some.
func open(ctx context.Context, opts core.Options, keys *keyring.Keys) (*Parts, error) {
	if err := settings.CheckCuratorMode(opts.Curator); err != nil {
		return nil, err
	}
	if err := opts.Home.Create(); err != nil {
		return nil, err
	}
	opts.Home.SpendReserve()
	v, err := vault.Open(ctx, string(opts.Home), vault.Options{Keychain: opts.Keychain, Keys: keys, Clock: opts.Clock})
	if err != nil {
		return nil, err
	}
	system, err := core.Open(ctx, opts, v)
	if err != nil {
		_ = v.Close()
		return nil, err
	}
	return &Parts{system, erase.New(system, v), snapshot.New(system, v), v}, nil
}

// VaultInfo describes the vault's file.
func (p *Parts) VaultInfo() schema.Info { return p.vault.Info() }

// KeyStatus holds no secret.
func (p *Parts) KeyStatus() wire.KeyStatus {
	return wire.KeyStatus{
		KeyInfo: p.vault.Keys().Info(), LockAfter: p.Catalog().Value(settings.LockAfter), SnapshotOffDisk: p.Snapshots.HasSnapshotOffDisk(),
	}
}

// RollBack puts back the copy of the vault that was made before its last upgrade. Nobody may have the vault open.
func RollBack(dir home.Dir, chain schema.Keychain, secret schema.Secret) (done schema.Rollback, err error) {
	opts := vault.Options{Keychain: chain}
	if secret != (schema.Secret{}) {
		if opts.Keys, err = keyring.Unlock(string(dir), chain, secret); err != nil {
			return done, err
		}
	}
	return vault.RollBack(string(dir), opts)
}

// DamagedPages names what is wrong with the file of a vault that is too damaged to open, if its key is at hand.
func DamagedPages(dir home.Dir, chain schema.Keychain) []string {
	keys, err := keyring.Unlock(string(dir), chain, schema.Secret{})
	if err != nil {
		return nil
	}
	defer keys.Wipe()
	return vault.DamagedPages(keys)
}

// SystemKeychain returns the keychain of the operating system.
func SystemKeychain() schema.Keychain { return keyring.SystemKeychain() }
