package service

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/vault"
)

// SnapshotOverview is the result of Snapshots.
type SnapshotOverview struct {
	// Snapshots are newest first.
	Snapshots []schema.Snapshot  `json:"snapshots"`
	Unreached []schema.Unreached `json:"unreached"`
	// Folder holds them all. SecondFolder, if there is one, gets a copy of each.
	Folder       string `json:"folder"`
	SecondFolder string `json:"second_folder,omitempty"`
	// OffDisk is when the newest snapshot that is kept off this disk was taken.
	OffDisk time.Time `json:"off_disk,omitzero"`
	// Next is when one is due. It is left out while the schedule is off or nothing has changed.
	Next time.Time `json:"next,omitzero"`
	// Problems say why the last snapshot could not be taken, or copied.
	Problems []string `json:"problems"`
}

// SnapshotsOnDisk is Snapshots for a vault that does not open. It knows of no second folder.
func SnapshotsOnDisk(dir home.Dir) SnapshotOverview {
	return overviewOf(dir, vault.SnapshotsIn(string(dir)))
}

func overviewOf(dir home.Dir, list vault.SnapshotList) SnapshotOverview {
	all := SnapshotOverview{Snapshots: []schema.Snapshot{}, Unreached: list.Unreached, Folder: vault.SnapshotFolder(string(dir))}
	for _, s := range list.Snapshots {
		all.Snapshots = append(all.Snapshots, s.Snapshot)
	}
	return all
}

// Snapshots lists the vault's snapshots.
func (s *Service) Snapshots(ctx context.Context, caller Caller, _ Nothing) (SnapshotOverview, error) {
	if err := caller.mustOwn(); err != nil {
		return SnapshotOverview{}, err
	}
	list, err := s.vault.Snapshots(ctx)
	if err != nil {
		return SnapshotOverview{}, err
	}
	all := overviewOf(s.opts.Home, list)
	all.Next, all.Problems = s.nextSnapshot(list), s.snapshots.problems()
	if chosen := s.snapshotPlan().folder; chosen != "" {
		all.SecondFolder = s.vault.SecondFolder(chosen)
	}
	err = s.inspect(ctx, func(tx *fullReader) (err error) {
		all.OffDisk, err = tx.SnapshotOffDisk()
		return err
	})
	return all, err
}

func (s *Service) hasSnapshotOffDisk() bool {
	var taken time.Time
	_ = s.inspect(context.Background(), func(tx *fullReader) (err error) { // in doubt, the user is warned
		taken, err = tx.SnapshotOffDisk()
		return err
	})
	return !taken.IsZero()
}

// SnapshotTaken is the result of TakeSnapshot.
type SnapshotTaken struct {
	schema.Snapshot
	// Problems say why it is not in the second folder.
	Problems []string `json:"problems"`
}

// TakeSnapshot takes a snapshot that is kept until the user deletes it, and copies it to the second folder.
func (s *Service) TakeSnapshot(ctx context.Context, caller Caller, _ Nothing) (SnapshotTaken, error) {
	if err := caller.mustOwn(); err != nil {
		return SnapshotTaken{}, err
	}
	defer s.announceChange()
	taken, err := s.vault.TakeSnapshot(ctx, schema.OnDemand)
	if err != nil {
		return SnapshotTaken{}, err
	}
	s.noteSnapshotOutcome(ctx, &s.snapshots.taking, nil)
	s.spreadSnapshots(ctx)
	list, err := s.vault.Snapshots(ctx)
	if err == nil {
		taken, err = list.Find(string(taken.ID))
	}
	return SnapshotTaken{taken.Snapshot, s.snapshots.problems()}, err
}

// DeleteSnapshot deletes a snapshot from every folder that is connected.
func (s *Service) DeleteSnapshot(ctx context.Context, caller Caller, req Target) (deleted schema.Snapshot, err error) {
	if err := caller.mustOwn(); err != nil {
		return deleted, err
	}
	if filepath.IsAbs(req.Ref) {
		return deleted, memory.Errorf(memory.Invalid, "A snapshot is deleted by its id.").WithHint("`cairn snapshot list` shows the ids.")
	}
	defer s.announceChange()
	err = s.vault.DeleteSnapshots(ctx, func(list vault.SnapshotList) ([]vault.Snapshot, error) {
		found, err := list.Find(req.Ref)
		deleted = found.Snapshot
		return []vault.Snapshot{found}, err
	})
	return deleted, err
}

// A SnapshotFolderRequest names a folder by its full path.
type SnapshotFolderRequest struct {
	Folder string `json:"folder"`
}

// SetSnapshotFolder chooses the second folder, or none, and returns once it has the snapshots. If there were none, it takes one.
func (s *Service) SetSnapshotFolder(ctx context.Context, caller Caller, req SnapshotFolderRequest) (SnapshotOverview, error) {
	if err := s.changeAsOwner(ctx, caller, func(e *edit) error { return e.set(SnapshotFolderKey, strings.TrimSpace(req.Folder)) }); err != nil {
		return SnapshotOverview{}, err
	}
	defer s.announceChange()
	if list, err := s.vault.Snapshots(ctx); err == nil && len(list.Snapshots) == 0 && s.snapshotPlan().folder != "" {
		_, err = s.vault.TakeSnapshot(ctx, schema.OnSchedule)
		s.noteSnapshotOutcome(ctx, &s.snapshots.taking, err)
	}
	s.spreadSnapshots(ctx)
	return s.Snapshots(ctx, caller, Nothing{})
}

// ForgetSnapshotFolder stops Cairn from looking in an earlier second folder. Its files stay as they are, out of erasure's reach.
func (s *Service) ForgetSnapshotFolder(ctx context.Context, caller Caller, req SnapshotFolderRequest) (SnapshotOverview, error) {
	err := s.changeAsOwner(ctx, caller, func(e *edit) error {
		named, current := filepath.Clean(req.Folder), e.text(snapshotFolderSetting)
		for _, folder := range []string{named, s.vault.SecondFolder(named)} {
			known, err := e.ForgetFolder(folder)
			if err == nil && known && folder == s.vault.SecondFolder(current) {
				err = e.putSetting(SnapshotFolderKey, "")
			}
			if err != nil || known {
				return err
			}
		}
		return memory.Errorf(memory.NotFound, "Cairn keeps no snapshots in %q.", memory.Head(req.Folder, memory.MaxLabelBytes)).
			WithHint("`cairn snapshot list` names the folders.")
	})
	if err != nil {
		return SnapshotOverview{}, err
	}
	return s.Snapshots(ctx, caller, Nothing{})
}

// A SnapshotRequest names a snapshot: by id, short id, "latest", or the full path of its file.
type SnapshotRequest struct {
	Snapshot string `json:"snapshot"`
}

// VerifySnapshot checks each of a snapshot's files as Verify checks the vault.
func (s *Service) VerifySnapshot(ctx context.Context, caller Caller, req SnapshotRequest) (schema.Report, error) {
	if err := caller.mustOwn(); err != nil {
		return schema.Report{}, err
	}
	return s.vault.VerifySnapshot(ctx, req.Snapshot)
}
