package vault

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	sqlcipher "github.com/mutecomm/go-sqlcipher/v4"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/schema"
	"cairn/backend/home"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// A Restoration asks for a snapshot to become the vault.
type Restoration struct {
	// Snapshot is what SnapshotList.Find takes.
	Snapshot string
	// Keys are those of the vault that is in place, or nil if there are none to be had.
	Keys *keyring.Keys
	// Secret opens the snapshot's own keyring, if Keys do not open the snapshot.
	Secret   schema.Secret
	Keychain schema.Keychain
	Clock    func() time.Time
	// Carry applies to the restored vault what a restore must not undo, as a later state of the vault has it.
	Carry func(ctx context.Context, restored, later *Vault) error
	// Arrive, if set, comes last for a vault that is new to this machine. Folder is the second folder that held the snapshot, if one did.
	Arrive func(tx *Tx, folder string) error

	// reached is told of each step that leaves something on disk. Tests stop there.
	reached func(step string)
}

// Restored says what Restore did.
type Restored struct {
	schema.Restored

	// Keys open the restored vault.
	Keys *keyring.Keys
}

type restorer struct {
	Restoration
	Restored
	found     Snapshot
	dir, work string
	// like lends an id, device and clock to the copies that are opened.
	like *Vault
	// live is the vault in place, if it opens.
	live     *Vault
	list     SnapshotList
	dataKeys [][]byte
	// unused says that the vault in place is another one with nothing in it, as a new machine's first start makes.
	unused bool
}

// Restore replaces the vault in dir, which must not be open and may be damaged or missing. The vault that was there is
// kept. Until the last step nothing is changed, and whoever opens the vault next finishes that step after a crash.
func Restore(ctx context.Context, dir string, plan Restoration) (Restored, error) {
	r := &restorer{Restoration: plan, dir: dir, like: &Vault{device: storedDevice(dir), clock: plan.Clock}}
	if r.reached == nil {
		r.reached = func(string) {}
	}
	err := withWorkFolder(dir, func(work string) error {
		defer r.closeLive()
		r.work = work
		return inOrder(
			func() error { return r.openLive(ctx) },
			func() error { return r.find(ctx) },
			func() error { return r.prepare(ctx) },
		)
	})
	if err == nil {
		if err = finishRestore(dir, r.reached); err == nil && r.unused && os.RemoveAll(r.SetAside) == nil {
			r.SetAside, _ = "", os.Remove(filepath.Dir(r.SetAside))
		}
		return r.Restored, err
	}
	if cause, ofSQLite := errors.AsType[sqlcipher.Error](err); ofSQLite && memory.CodeOf(explain(err)) == memory.Unavailable {
		err = errors.New(cause.Error())
	}
	if memory.CodeOf(explain(err)) == memory.Internal && ctx.Err() == nil {
		err = memory.Errorf(memory.Unavailable, "The snapshot could not be restored: %w.", err).
			WithHint("Check that %s can be written to and that its disk has free space. The vault was left as it is.", dir)
	}
	return Restored{}, explain(err)
}

func (r *restorer) closeLive() {
	if r.live != nil {
		_ = r.live.Close()
		r.live = nil
	}
}

func (r *restorer) openLive(ctx context.Context) (err error) {
	keys := r.Restoration.Keys
	if keys == nil {
		return nil
	}
	r.like.id, r.dataKeys = keys.Vault(), [][]byte{keys.Data}
	if _, err := os.Stat(filepath.Join(r.dir, vaultName)); err != nil {
		return nil //nolint:nilerr // Open would make a new vault
	}
	if r.live, err = Open(ctx, r.dir, Options{Keys: keys, Clock: r.Clock}); memory.CodeOf(err) == memory.Damaged {
		return nil
	} else if err == nil {
		r.like.device, r.dataKeys = r.live.device, r.live.dataKeys(ctx)
	}
	return err
}

// find settles which snapshot is meant, which keys open it, and which keys the vault will have.
func (r *restorer) find(ctx context.Context) (err error) {
	var folders []string
	if r.live != nil {
		_ = r.live.Read(ctx, func(tx *Queries) (err error) { // its own folder will do for a damaged vault
			folders, err = tx.snapshotFolders()
			return err
		})
	}
	found, err := listSnapshots(r.like.id, r.like.device, SnapshotFolder(r.dir), folders).Find(r.Snapshot)
	if err != nil {
		return err
	}
	file := found.files[0]
	r.found, r.Restored.Snapshot, r.Restored.Keys = found, found.Snapshot, r.Restoration.Keys
	r.list = listSnapshots(file.Vault, "", SnapshotFolder(r.dir), append(folders, filepath.Dir(file.path)))
	r.NewDevice = file.Vault != r.like.id
	_, _, err = file.unwrap(r.dataKeys)
	if err == nil && !r.NewDevice {
		return nil
	}
	keys, ringErr := keyring.UnlockCopy(file.Keyring, r.dir, r.Keychain, r.Secret)
	switch {
	case ringErr != nil && r.Secret == schema.Secret{}:
		return memory.Errorf(memory.Denied, "None of this computer's keys opens the snapshot %s.", file.path).
			WithHint("Give its vault's recovery key too (`cairn snapshot restore --recovery FILE`).")
	case ringErr != nil:
		return ringErr
	case r.Restoration.Keys == nil && fitVault(keys):
		// Only the keyring was lost, so what the vault holds can go in a safety snapshot.
		r.Restoration.Keys = keys
		return inOrder(keys.Save, func() error { return r.openLive(ctx) }, func() error { return r.find(ctx) })
	case r.NewDevice:
		r.Restored.Keys, r.like.device, r.dataKeys = keys, memory.NewID(), nil
	}
	r.dataKeys = append(r.dataKeys, keys.Data)
	return nil
}

// prepare builds the restored vault beside the one in place, and then decides for it.
func (r *restorer) prepare(ctx context.Context) error {
	// It is unpacked, and then written under the vault's key.
	if err := home.CheckRoom(r.dir, 2*r.Restored.Snapshot.Bytes); err != nil {
		return err
	}
	c, err := r.found.open(ctx, r.work, r.like, r.dataKeys)
	if err != nil {
		return err
	}
	defer c.discard()
	if report, err := c.Verify(ctx); err != nil {
		return err
	} else if !report.OK {
		return errDamagedSnapshot(c.file.path, report.Problems[0])
	}
	staged, head := filepath.Join(r.work, "staged"), logHead{}
	return inOrder(
		func() error { return r.carry(ctx, c) },
		func() error { return r.secure(ctx) },
		func() error {
			return c.Write(ctx, func(tx *Tx) error {
				err := r.arrive(tx, c)
				head = tx.head
				return err
			})
		},
		c.Close,
		func() error { return os.Mkdir(staged, 0o700) },
		func() error {
			return reencrypt(ctx, c.Path(), c.keys.Data, filepath.Join(staged, vaultName), r.Restored.Keys.Data)
		},
		func() error { return r.stage(staged, head) },
	)
}

// carry takes what must not be undone from the vault in place or, failing that, from the newest snapshot that opens.
func (r *restorer) carry(ctx context.Context, c workCopy) error {
	if r.live != nil && !r.NewDevice {
		if err := r.Carry(ctx, c.Vault, r.live); memory.CodeOf(err) != memory.Damaged {
			return err
		}
	}
	r.KnownUntil = c.file.Taken
	for _, s := range r.list.Snapshots {
		if s.files[0].Number <= c.file.Number {
			break
		}
		if keys, err := keyring.UnlockCopy(s.files[0].Keyring, r.dir, nil, r.Secret); err == nil {
			r.dataKeys = append(r.dataKeys, keys.Data)
		}
		if newer, err := s.open(ctx, r.work, r.like, r.dataKeys); err == nil {
			r.KnownUntil, err = s.Taken, r.Carry(ctx, c.Vault, newer.Vault)
			newer.discard()
			if err != nil {
				return err
			}
			break
		} else if code := memory.CodeOf(err); code != memory.Damaged && code != memory.Denied {
			return err
		}
	}
	if r.live != nil && !r.NewDevice {
		// The part of a damaged vault that can be read is still the latest word.
		_ = r.Carry(ctx, c.Vault, r.live)
	}
	return ctx.Err()
}

// secure takes the safety snapshot, or else has the vault's files set aside.
func (r *restorer) secure(ctx context.Context) error {
	defer r.closeLive()
	if r.live != nil && !r.NewDevice {
		safety, err := r.live.takeSnapshot(ctx, schema.BeforeRestore, r.list, r.work)
		if memory.CodeOf(err) != memory.Damaged {
			r.Safety = &safety.Snapshot
			r.reached("safety snapshot taken")
			return err
		}
	}
	if r.live != nil && r.NewDevice {
		list, err := r.live.Snapshots(ctx)
		_ = r.live.Read(ctx, func(tx *Queries) error {
			r.unused, _ = scalar[bool](tx, "SELECT NOT EXISTS (SELECT 1 FROM versions) AND NOT EXISTS (SELECT 1 FROM messages)")
			return nil
		})
		r.unused = r.unused && err == nil && len(list.Snapshots) == 0
	}
	if slices.ContainsFunc(r.displaced(), func(name string) bool { return exists(filepath.Join(r.dir, name)) }) {
		r.SetAside = filepath.Join(r.dir, setAsideName, r.Clock().UTC().Format(stampLayout)+"-"+memory.NewID().Short())
	}
	return nil
}

// displaced returns what is of no use beside the restored vault.
func (r *restorer) displaced() []string {
	names := []string{vaultName, vaultName + "-wal"}
	if !r.NewDevice {
		return names
	}
	names = append(names, keyring.FileName, keyring.KeyFileName, anchorName, deviceName, backupsName)
	for _, s := range SnapshotsIn(r.dir).Snapshots {
		for _, file := range s.files {
			if file.Vault != r.found.files[0].Vault {
				names = append(names, filepath.Join(snapshotsName, filepath.Base(file.path)))
			}
		}
	}
	return names
}

// arrive swaps the other machine's second folders for the one that the snapshot came from.
func (r *restorer) arrive(tx *Tx, c workCopy) error {
	if err := lists.Each(r.dataKeys, tx.keepDataKey); err != nil || !r.NewDevice {
		return err
	}
	if err := tx.exec("DELETE FROM snapshot_folders"); err != nil {
		return err
	}
	var chosen string
	if folder := filepath.Dir(c.file.path); folder == c.SecondFolder(filepath.Dir(folder)) {
		chosen = filepath.Dir(folder)
		err := tx.exec("INSERT INTO snapshot_folders VALUES (?, ?, ?)", folder, home.LeavesDisk(r.dir, folder), millis(r.KnownUntil))
		if err != nil {
			return err
		}
	}
	if r.Arrive == nil {
		return nil
	}
	return r.Arrive(tx, chosen)
}
