package daemon

import (
	"context"

	"cairn/backend/core/schema"
	"cairn/backend/home"
	"cairn/backend/service"
	"cairn/backend/vault"
)

// RestoreSnapshot restores a vault that nobody owns: one that is damaged or missing, or one on a new machine.
func RestoreSnapshot(ctx context.Context, dir home.Dir, req service.RestoreRequest) (service.SnapshotRestored, error) {
	lock, err := Lock(ctx, dir)
	if err != nil {
		return service.SnapshotRestored{}, err
	}
	defer lock.Close()
	noCoreDumps()
	shareSessionBus(dir)
	return service.RestoreSnapshot(ctx, service.Options{Home: dir, Keychain: vault.SystemKeychain()}, req)
}

// DamagedPages names what is wrong with the file of a vault that is too damaged to open, if its key is at hand.
func DamagedPages(ctx context.Context, dir home.Dir) []string {
	lock, err := Lock(ctx, dir)
	if err != nil {
		return nil
	}
	defer lock.Close()
	shareSessionBus(dir)
	keys, err := vault.Unlock(string(dir), vault.SystemKeychain(), schema.Secret{})
	if err != nil {
		return nil
	}
	defer keys.Wipe()
	return keys.DamagedPages()
}
