package app

import (
	"testing"

	"cairn/backend/core/coretest"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (r *rig) replace(old memory.ID, text string) memory.ID {
	return r.store(wire.Owner(), wire.RememberRequest{Text: text, Replaces: string(old)}).ID
}

func TestForgettingAReplacementOffersTheOldOneBack(t *testing.T) {
	r := newRig(t)
	first := r.add("", "Rent is 900")
	second := r.replace(first, "Rent is 950")
	third := r.replace(second, "Rent is 990")
	equal(t, r.forget(third).Replaced, wire.Named{ID: second, Text: "Rent is 950"})
	must(r.Restore(r.ctx, wire.Owner(), ref(third)))(t)
	equal(t, r.forget(second).Replaced) // the third still makes the first outdated
	equal(t, r.forget(third).Replaced)  // and what is forgotten is not named

	old := r.add("", "Standup is at nine")
	done := must(r.Bulk(r.ctx, wire.Owner(), wire.BulkRequest{IDs: []string{string(r.replace(old, "Standup is at ten"))}, Action: "forget"}))(t)
	equal(t, done.Replaced, wire.Named{ID: old, Text: "Standup is at nine"})
	must(r.Restore(r.ctx, wire.Owner(), ref(old)))(t)
	equal(t, r.listed(""), "Standup is at nine")
}

func TestAClientIsNotOfferedWhatItMayNotSee(t *testing.T) {
	r := newRig(t)
	editor := r.client("editor", memory.Write, "personal")
	old := r.add("", "The door code is in the blue book")
	later := r.replace(old, "The door has a key now")
	equal(t, must(r.Forget(r.ctx, editor, ref(later)))(t).Replaced, wire.Named{ID: old, Text: "The door code is in the blue book"})

	check(t, r.Close())
	coretest.DenyAlone(t, r.opts.Home, old, "editor")
	r.reopen()
	must(r.Restore(r.ctx, wire.Owner(), ref(later)))(t)
	equal(t, must(r.Forget(r.ctx, editor, ref(later)))(t).Replaced)
}
