package erase

import (
	"time"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

const (
	// ClockSlack is how far a clock may be set back without a word: more than any change of time zone.
	ClockSlack = 26 * time.Hour
	// A clock that has gone ahead by clockLeap is doubted for leapDoubt, although it may only show a long break.
	clockLeap = 90 * 24 * time.Hour
	leapDoubt = 24 * time.Hour
	// ClockJob's rank is when the clock was last looked at, and it is due from when that is trusted.
	ClockJob = "trust the clock"
)

// doubtsClock reports whether the clock has just leapt ahead, so that nothing should be erased for its age yet.
func doubtsClock(books *core.Ledger) (bool, error) {
	jobs, err := books.Jobs(ClockJob)
	job := jobs[""]
	if InDoubt(job, books.Now()) {
		return true, err
	}
	trusted := job.RunAfter
	if trusted.IsZero() && err == nil {
		trusted, err = books.LatestChange()
	}
	job = memory.Job{Kind: ClockJob, Rank: books.Now(), RunAfter: books.Now()}
	if books.Now().Sub(trusted) > clockLeap {
		job.RunAfter = job.RunAfter.Add(leapDoubt)
	}
	return InDoubt(job, books.Now()), lists.FirstError(err, books.Enqueue(job))
}

func InDoubt(job memory.Job, now time.Time) bool {
	return !now.Before(job.Rank) && now.Before(job.RunAfter)
}
