package service

import (
	"strings"
	"testing"

	"cairn/backend/memory"
	"cairn/backend/vault"
)

func TestAClockThatJumpsLosesNothingAndIsPointedOut(t *testing.T) {
	r := newRig(t)
	warned := func() bool {
		return strings.Contains(strings.Join(must(r.Status(r.ctx, Owner(), Nothing{}))(t).Warnings, ""), "The clock says")
	}
	rent := r.add("", "Rent is 900")
	r.pass(3650 * day)
	r.add("", "Parking is free")
	check(t, r.vault.Write(r.ctx, func(tx *vault.Tx) error {
		return tx.Enqueue(memory.Job{Kind: "waiting", BlockID: r.catalog.Load().Blocks[0].ID, RunAfter: tx.Now().Add(quietSpell)})
	}))
	due := func() (jobs []memory.Job) {
		check(t, r.vault.Read(r.ctx, func(tx *vault.Tx) (err error) {
			jobs, err = tx.NextJobs("waiting", maxAttempts, tx.Now(), extractAfterMessages, 1, false)
			return err
		}))
		return jobs
	}
	if warned() || len(due()) != 0 {
		t.Error("a clock that only goes forward is taken to have gone back")
	}
	r.pass(-7300 * day)
	must(r.Update(r.ctx, Owner(), UpdateRequest{Target: ref(rent), Text: new("Rent is 950")}))(t)
	if !warned() || len(due()) != 1 {
		t.Errorf("warned: %v; jobs due: %v", warned(), due())
	}
	for range 2 {
		r.andAfterRestart(func() {
			equal(t, r.finds(Owner(), "rent"), "Rent is 950")
			equal(t, r.finds(Owner(), "parking"), "Parking is free")
		})
		r.pass(3650 * day)
	}
}
