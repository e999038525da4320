package service

import (
	"context"
	"errors"
	"fmt"
	"time"

	"cairn/backend/home"
	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/models"
)

const (
	// clockSlack is how far a clock may be set back without a word: more than any change of time zone.
	clockSlack = 26 * time.Hour
	// A clock that has gone ahead by clockLeap is doubted for leapDoubt, although it may only show a long break.
	clockLeap = 90 * 24 * time.Hour
	leapDoubt = 24 * time.Hour
	// clockJob's rank is when the clock was last looked at, and it is due from when that is trusted.
	clockJob = "trust the clock"
)

// doubtsClock reports whether the clock has just leapt ahead, so that nothing should be erased for its age yet.
func doubtsClock(tx *ledger) (bool, error) {
	jobs, err := tx.Jobs(clockJob)
	job := jobs[""]
	if inDoubt(job, tx.Now()) {
		return true, err
	}
	trusted := job.RunAfter
	if trusted.IsZero() && err == nil {
		trusted, err = tx.LatestChange()
	}
	job = memory.Job{Kind: clockJob, Rank: tx.Now(), RunAfter: tx.Now()}
	if tx.Now().Sub(trusted) > clockLeap {
		job.RunAfter = job.RunAfter.Add(leapDoubt)
	}
	return inDoubt(job, tx.Now()), firstError(err, tx.Enqueue(job))
}

func inDoubt(job memory.Job, now time.Time) bool {
	return !now.Before(job.Rank) && now.Before(job.RunAfter)
}

// survivalWarnings say what threatens the vault from outside: its place, its disk, a model's file, the clock, or snapshots that fail.
func (s *Service) survivalWarnings(ctx context.Context) []string {
	warnings := s.snapshots.problems()
	if s.hazard != "" {
		warnings = append(warnings, s.hazard)
	}
	if home.CheckRoom(string(s.opts.Home), 0) != nil {
		warnings = append(warnings, "The vault's disk is full, so nothing new can be stored. Free some space: `cairn snapshot list` shows what snapshots take.")
	}
	for _, m := range models.All() {
		if m.Kind != models.Embedder && s.modelStore().CutOff(m) { // the embedder reports on itself
			warnings = append(warnings, fmt.Sprintf("The file of the model %s is cut off or damaged, so it is not used. Run `%s` to fetch it again.", m.Name, m.PullCommand()))
		}
	}
	_ = s.inspect(ctx, func(tx *fullReader) error { // a vault that cannot be read fails Status in other ways
		if jobs, _ := tx.Jobs(clockJob); inDoubt(jobs[""], tx.Now()) {
			warnings = append(warnings, fmt.Sprintf("The clock says %s, months after Cairn last ran. If it is wrong, set it right: "+
				"messages that are past their Block's limit by that date are kept for one more day.", local.Day(tx.Now())))
		}
		latest, err := tx.LatestChange()
		if err == nil && latest.Sub(tx.Now()) > clockSlack {
			warnings = append(warnings, fmt.Sprintf("The clock says %s, but recent changes are dated %s. "+
				"If it is wrong, set it right. Nothing is lost, but what is stored under a wrong clock keeps its wrong date.",
				local.Day(tx.Now()), local.Day(latest)))
		}
		return err
	})
	return warnings
}

// Explain words a failure for its caller. SQLite has many ways to fail on a full disk, so the disk is asked when no cause is known.
func (k *Keeper) Explain(caller Caller, err error) error {
	if memory.CodeOf(err) == memory.Internal && !errors.Is(err, context.Canceled) {
		if full := home.CheckRoom(string(k.opts.Home), 0); full != nil {
			return fmt.Errorf("%w (%w)", full, err)
		}
	}
	return WordedFor(caller, err)
}
