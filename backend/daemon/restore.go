package daemon

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/core/session"
	"cairn/backend/home"
	"cairn/backend/wire"
)

// RestoreSnapshot restores a vault that nobody owns: one that is damaged or missing, or one on a new machine.
func RestoreSnapshot(ctx context.Context, dir home.Dir, req wire.RestoreRequest) (wire.SnapshotRestored, error) {
	lock, err := Lock(ctx, dir)
	if err != nil {
		return wire.SnapshotRestored{}, err
	}
	defer lock.Close()
	noCoreDumps()
	shareSessionBus(dir)
	return session.RestoreSnapshot(ctx, core.Options{Home: dir, Keychain: session.SystemKeychain()}, req)
}

// DamagedPages names what is wrong with the file of a vault that is too damaged to open, if its key is at hand.
func DamagedPages(ctx context.Context, dir home.Dir) []string {
	lock, err := Lock(ctx, dir)
	if err != nil {
		return nil
	}
	defer lock.Close()
	shareSessionBus(dir)
	return session.DamagedPages(dir, session.SystemKeychain())
}
