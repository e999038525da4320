package app

import (
	"strings"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (r *rig) warnsOf(text string) bool {
	r.t.Helper()
	return strings.Contains(strings.Join(must(r.Status(r.ctx, wire.Owner(), wire.Nothing{}))(r.t).Warnings, ""), text)
}

func TestTortureByFault_AClockThatLeapsAheadErasesNoMessageForADay(t *testing.T) {
	r := newRig(t)
	r.set("", "curator", "off")
	r.ingest(wire.IngestOptions{Block: "personal"}, chat("c1", "", "We ship on Fridays"))
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "personal"}, MessageDays: new(3000)}))(t)
	for _, step := range []struct {
		what         string
		passes       time.Duration
		kept, warned bool
	}{
		{"a leap", 3650 * day, true, true},
		{"set right", -3650 * day, true, false},
		{"a long break", 3650 * day, true, true},
		{"hours after it", 23 * time.Hour, true, true},
		{"a day after it", time.Hour, false, false},
	} {
		r.pass(step.passes)
		check(t, r.ExpireMessages(r.ctx))
		if kept, warned := len(r.finds(wire.Owner(), "fridays")) == 1, r.warnsOf("one more day"); kept != step.kept || warned != step.warned {
			t.Errorf("%s: kept %v, warned %v", step.what, kept, warned)
		}
	}
}

func TestTortureByFault_AClockThatJumpsLosesNothingAndIsPointedOut(t *testing.T) {
	r := newRig(t)
	warned := func() bool { return r.warnsOf("The clock says") }
	rent := r.add("", "Rent is 900")
	r.pass(3650 * day)
	r.add("", "Parking is free")
	check(t, r.Bookkeep(r.ctx, func(tx *core.Ledger) error {
		return tx.Enqueue(memory.Job{Kind: "waiting", BlockID: r.Catalog().Blocks[0].ID, RunAfter: tx.Now().Add(core.QuietSpell)})
	}))
	due := func() (jobs []memory.Job) {
		check(t, r.Inspect(r.ctx, func(tx *core.FullReader) (err error) {
			jobs, err = tx.NextJobs("waiting", core.MaxAttempts, tx.Now(), extractAfterMessages, 1, nil)
			return err
		}))
		return jobs
	}
	if warned() || len(due()) != 0 {
		t.Error("a clock that only goes forward is taken to have gone back")
	}
	r.pass(-7300 * day)
	must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(rent), Text: new("Rent is 950")}))(t)
	if !warned() || len(due()) != 1 {
		t.Errorf("warned: %v; jobs due: %v", warned(), due())
	}
	for range 2 {
		r.andAfterRestart(func() {
			equal(t, r.finds(wire.Owner(), "rent"), "Rent is 950")
			equal(t, r.finds(wire.Owner(), "parking"), "Parking is free")
		})
		r.pass(3650 * day)
	}
}
