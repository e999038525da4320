// Package snapshot takes, keeps, compares and checks copies of the whole vault.
package snapshot

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/internal/vault"
	"cairn/backend/core/schema"
	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// A Service takes, copies, compares and deletes snapshots, when asked and on a schedule.
type Service struct {
	*core.System
	vault     *vault.Vault
	snapshots snapshotter
}

// New must come before the system starts, since it adds a worker.
func New(system *core.System, v *vault.Vault) *Service {
	s := &Service{System: system, vault: v}
	s.InBackground(s.keepSnapshotting)
	return s
}

// SnapshotsOnDisk is Snapshots for a vault that does not open. It knows of no second folder.
func SnapshotsOnDisk(dir home.Dir) wire.SnapshotOverview {
	return overviewOf(dir, vault.SnapshotsIn(string(dir)))
}

func overviewOf(dir home.Dir, list vault.SnapshotList) wire.SnapshotOverview {
	all := wire.SnapshotOverview{Snapshots: []schema.Snapshot{}, Unreached: list.Unreached, Folder: vault.SnapshotFolder(string(dir))}
	for _, s := range list.Snapshots {
		all.Snapshots = append(all.Snapshots, s.Snapshot)
	}
	return all
}

// Snapshots lists the vault's snapshots.
func (s *Service) Snapshots(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.SnapshotOverview, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.SnapshotOverview{}, err
	}
	list, err := s.vault.Snapshots(ctx)
	if err != nil {
		return wire.SnapshotOverview{}, err
	}
	all := overviewOf(s.Home, list)
	all.Next, all.Problems = s.nextSnapshot(list), s.snapshots.problems()
	if chosen := s.snapshotPlan().folder; chosen != "" {
		all.SecondFolder = s.vault.SecondFolder(chosen)
	}
	err = s.Inspect(ctx, func(r *core.FullReader) (err error) {
		all.OffDisk, err = r.SnapshotOffDisk()
		return err
	})
	return all, err
}

// HasSnapshotOffDisk reports whether one is known to be on another disk, plugged in or not.
func (s *Service) HasSnapshotOffDisk() bool {
	var taken time.Time
	_ = s.Inspect(context.Background(), func(r *core.FullReader) (err error) { // in doubt, the user is warned
		taken, err = r.SnapshotOffDisk()
		return err
	})
	return !taken.IsZero()
}

// TakeSnapshot takes a snapshot that is kept until the user deletes it, and copies it to the second folder.
func (s *Service) TakeSnapshot(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.SnapshotTaken, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.SnapshotTaken{}, err
	}
	defer s.AnnounceChange()
	taken, err := s.vault.TakeSnapshot(ctx, schema.OnDemand)
	if err != nil {
		return wire.SnapshotTaken{}, err
	}
	s.noteSnapshotOutcome(ctx, &s.snapshots.taking, nil)
	s.spreadSnapshots(ctx)
	list, err := s.vault.Snapshots(ctx)
	if err == nil {
		taken, err = list.Find(string(taken.ID))
	}
	return wire.SnapshotTaken{Snapshot: taken.Snapshot, Problems: s.snapshots.problems()}, err
}

// DeleteSnapshot deletes a snapshot from every folder that is connected.
func (s *Service) DeleteSnapshot(ctx context.Context, caller wire.Caller, req wire.Target) (deleted schema.Snapshot, err error) {
	if err := caller.MustOwn(); err != nil {
		return deleted, err
	}
	if filepath.IsAbs(req.Ref) {
		return deleted, memory.Errorf(memory.Invalid, "A snapshot is deleted by its id.").WithHint("`cairn snapshot list` shows the ids.")
	}
	defer s.AnnounceChange()
	err = s.vault.DeleteSnapshots(ctx, func(list vault.SnapshotList) ([]vault.Snapshot, error) {
		found, err := list.Find(req.Ref)
		deleted = found.Snapshot
		return []vault.Snapshot{found}, err
	})
	return deleted, err
}

// SetSnapshotFolder chooses the second folder, or none, and returns once it has the snapshots. If there were none, it takes one.
func (s *Service) SetSnapshotFolder(
	ctx context.Context, caller wire.Caller, req wire.SnapshotFolderRequest,
) (wire.SnapshotOverview, error) {
	if err := s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		w.Undoable("Changed the second folder for snapshots")
		return w.SetSetting(settings.SnapshotFolderKey, strings.TrimSpace(req.Folder))
	}); err != nil {
		return wire.SnapshotOverview{}, err
	}
	defer s.AnnounceChange()
	if list, err := s.vault.Snapshots(ctx); err == nil && len(list.Snapshots) == 0 && s.snapshotPlan().folder != "" {
		_, err = s.vault.TakeSnapshot(ctx, schema.OnSchedule)
		s.noteSnapshotOutcome(ctx, &s.snapshots.taking, err)
	}
	s.spreadSnapshots(ctx)
	return s.Snapshots(ctx, caller, wire.Nothing{})
}

// ForgetSnapshotFolder stops Cairn from looking in an earlier second folder. Its files stay as they are, out of erasure's reach.
func (s *Service) ForgetSnapshotFolder(
	ctx context.Context, caller wire.Caller, req wire.SnapshotFolderRequest,
) (wire.SnapshotOverview, error) {
	err := s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		w.NotUndoable("Gave up a folder of snapshots")
		named, current := filepath.Clean(req.Folder), w.Value(settings.SnapshotFolder)
		for _, folder := range []string{named, s.vault.SecondFolder(named)} {
			known, err := w.ForgetFolder(folder)
			if err == nil && known && folder == s.vault.SecondFolder(current) {
				err = w.PutSetting(settings.SnapshotFolderKey, "")
			}
			if err != nil || known {
				return err
			}
		}
		return memory.Errorf(memory.NotFound, "Cairn keeps no snapshots in %q.", memory.Head(req.Folder, memory.MaxLabelBytes)).
			WithHint("`cairn snapshot list` names the folders.")
	})
	if err != nil {
		return wire.SnapshotOverview{}, err
	}
	return s.Snapshots(ctx, caller, wire.Nothing{})
}

// VerifySnapshot checks each of a snapshot's files as Verify checks the vault.
func (s *Service) VerifySnapshot(ctx context.Context, caller wire.Caller, req wire.SnapshotRequest) (schema.Report, error) {
	if err := caller.MustOwn(); err != nil {
		return schema.Report{}, err
	}
	return s.vault.VerifySnapshot(ctx, req.Snapshot)
}

// Problems say why the last snapshot could not be taken, or copied.
func (s *Service) Problems() []string { return s.snapshots.problems() }

// Verify checks the vault's pages, its log and every record.
func (s *Service) Verify(ctx context.Context, caller wire.Caller, req wire.VerifyRequest) (schema.Report, error) {
	err := caller.MustOwn()
	if err == nil && req.AcceptLog {
		err = s.vault.AcceptLog(ctx)
	}
	if err != nil {
		return schema.Report{}, err
	}
	return s.vault.Verify(ctx)
}
