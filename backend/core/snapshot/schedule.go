package snapshot

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"time"

	"cairn/backend/core/internal/vault"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/settings"
)

const (
	// snapshotSettle lets the indexes load first.
	snapshotSettle = 10 * time.Second
	// firstSnapshotAfter is how old a vault is at its first scheduled snapshot, by when its history has come in.
	firstSnapshotAfter = time.Hour
	safetySnapshots    = 3
)

// snapshotter is the state of the background work on snapshots.
type snapshotter struct {
	// tending keeps two rounds from each taking the snapshot that is due.
	tending sync.Mutex

	mu sync.Mutex
	// taking and copying are why the last try at each failed.
	taking, copying error
}

func (sn *snapshotter) record(into *error, err error) (changed bool) {
	sn.mu.Lock()
	defer sn.mu.Unlock()
	changed, *into = (*into == nil) != (err == nil), err
	return changed
}

func (sn *snapshotter) problems() []string {
	sn.mu.Lock()
	defer sn.mu.Unlock()
	problems := []string{}
	for _, err := range []error{sn.taking, sn.copying} {
		if err != nil {
			problems = append(problems, err.Error())
		}
	}
	return problems
}

func (s *Service) noteSnapshotOutcome(ctx context.Context, into *error, err error) {
	if ctx.Err() != nil || !s.snapshots.record(into, err) {
		return
	}
	s.AnnounceChange()
	if err != nil {
		s.Log.Warn("snapshots need attention", "code", memory.CodeOf(err)) // not the error, which names the user's folder
	}
}

func (s *Service) keepSnapshotting(ctx context.Context) {
	// At once: a passphrase or recovery key that was just replaced should stop opening snapshots.
	if err := s.vault.RefreshSnapshots(ctx); err != nil && ctx.Err() == nil {
		s.Log.Warn("cannot refresh snapshots", "code", memory.CodeOf(err))
	}
	due := time.NewTimer(snapshotSettle)
	defer due.Stop()
	plan, keyring := s.snapshotPlan(), s.vault.Keys().Encode()
	for {
		_, changed := s.NextChange()
		if planNow, keyringNow := s.snapshotPlan(), s.vault.Keys().Encode(); planNow != plan || !bytes.Equal(keyringNow, keyring) {
			plan, keyring = planNow, keyringNow
			due.Reset(0)
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-due.C:
			s.tendSnapshots(ctx)
			due.Reset(settings.SnapshotTick)
		}
	}
}

// A snapshotPlan is the settings of snapshots.
type snapshotPlan struct {
	every       time.Duration
	keep, weeks int
	folder      string
}

func (s *Service) snapshotPlan() snapshotPlan {
	c := s.Catalog()
	return snapshotPlan{
		settings.IntervalOf(c.Value(settings.SnapshotEvery)), c.Number(settings.SnapshotKeep),
		c.Number(settings.SnapshotWeeks), c.Value(settings.SnapshotFolder),
	}
}

// tendSnapshots takes a snapshot if one is due, then looks after those that there are.
func (s *Service) tendSnapshots(ctx context.Context) {
	s.snapshots.tending.Lock()
	defer s.snapshots.tending.Unlock()
	list, err := s.vault.Snapshots(ctx)
	if next := s.nextSnapshot(list); err == nil && !next.IsZero() && !next.After(s.Clock()) {
		if _, err = s.vault.TakeSnapshot(ctx, schema.OnSchedule); err == nil {
			s.AnnounceChange()
		}
	}
	s.noteSnapshotOutcome(ctx, &s.snapshots.taking, err)
	s.spreadSnapshots(ctx)
}

// spreadSnapshots applies retention, and brings the second folder up to date.
func (s *Service) spreadSnapshots(ctx context.Context) {
	plan := s.snapshotPlan()
	prune := func() error {
		return s.vault.DeleteSnapshots(ctx, func(list vault.SnapshotList) ([]vault.Snapshot, error) {
			return plan.surplus(list.Snapshots), nil
		})
	}
	// Before copying, to make room; and after, for the one that was kept as its folder's newest.
	// No failure stops the other steps, since each folder may be on its own disk.
	pruneErr := prune()
	failures := []error{pruneErr, s.vault.RefreshSnapshots(ctx)}
	if plan.folder != "" {
		failures = slices.Insert(failures, 0, s.vault.CopySnapshots(ctx, plan.folder))
		failures = append(failures, prune())
	}
	s.noteSnapshotOutcome(ctx, &s.snapshots.copying, lists.FirstError(failures...))
}

// nextSnapshot returns when one is due, or the zero time while the schedule is off or nothing has changed.
func (s *Service) nextSnapshot(list vault.SnapshotList) time.Time {
	every, now := s.snapshotPlan().every, s.Clock()
	since, wait := s.Catalog().Blocks[0].CreatedAt, min(every, firstSnapshotAfter)
	if len(list.Snapshots) > 0 && !list.Snapshots[0].Elsewhere {
		if list.Snapshots[0].Current {
			return time.Time{}
		}
		since, wait = list.Snapshots[0].Taken, every
	}
	switch {
	case every == 0:
		return time.Time{}
	case since.After(now.Add(settings.SnapshotTick)):
		return memory.StoredTime(now.Add(-time.Second)) // the clock has gone back, and waiting for it to catch up could take years
	default:
		return since.Add(wait)
	}
}

// surplus returns the snapshots, given newest first, that retention does not keep. It counts snapshots and the weeks
// that have one, never ages, so neither a long break nor a wrong clock empties a folder.
func (p snapshotPlan) surplus(snapshots []vault.Snapshot) (surplus []vault.Snapshot) {
	left := map[schema.SnapshotReason]int{schema.OnSchedule: p.keep, schema.BeforeRestore: safetySnapshots}
	weeksLeft, weeks, folders := p.weeks, map[[2]int]bool{}, map[string]bool{}
	for _, s := range snapshots {
		if s.Elsewhere {
			continue
		}
		newestInFolder := slices.ContainsFunc(s.Folders(), func(folder string) bool { return !folders[folder] })
		for _, folder := range s.Folders() {
			folders[folder] = true
		}
		var week [2]int
		week[0], week[1] = s.Taken.ISOWeek()
		_, counted := left[s.Reason]
		switch scheduled := s.Reason == schema.OnSchedule; {
		case !counted:
		case left[s.Reason] > 0:
			left[s.Reason]--
			weeks[week] = weeks[week] || scheduled
		case scheduled && weeksLeft > 0 && !weeks[week]:
			weeksLeft, weeks[week] = weeksLeft-1, true
		case !newestInFolder:
			surplus = append(surplus, s)
		}
	}
	return surplus
}
