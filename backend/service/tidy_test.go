package service

import (
	"slices"
	"strings"
	"testing"

	"cairn/backend/memory"
)

// drawnBy stores a memory as a curator of that name would have.
func (r *rig) drawnBy(curator, text string) (id memory.ID) {
	r.t.Helper()
	check(r.t, r.curate(r.ctx, func(e *edit) error {
		block := e.activeBlock()
		m, err := e.draft(block, intakeFor(block), RememberRequest{Text: text})
		if err != nil {
			return err
		}
		id = m.ID
		return firstError(e.save(m, memory.Added, ""), e.record(memory.Ruling{Action: memory.ActAdd, Memory: id, Curator: curator}))
	}))
	return id
}

func (r *rig) retireByRules(action memory.Action, old, by memory.ID) {
	r.t.Helper()
	ruling := memory.Ruling{Action: action, Memory: old, Other: by, Curator: oldRules}
	check(r.t, r.curate(r.ctx, func(e *edit) error { return firstError(e.carryOut(ruling), e.record(ruling)) }))
}

func (r *rig) tidyOffer() TidyOffer { return must(r.OfferTidy(r.ctx, Owner(), Nothing{}))(r.t) }

func (r *rig) offersTidying() bool {
	warnings := must(r.Status(r.ctx, Owner(), Nothing{}))(r.t).Warnings
	return slices.ContainsFunc(warnings, func(w string) bool { return strings.Contains(w, "cairn curator tidy") })
}

func TestTidyingSparesWhatAnyoneTouched(t *testing.T) {
	r := newRig(t)
	editor := r.client("editor", memory.Write, "personal")
	update := func(caller Caller, text string, req UpdateRequest) {
		req.Target = ref(r.drawnBy(oldRules, text))
		must(r.Update(r.ctx, caller, req))(t)
	}
	r.add("", "The user stored this")
	r.drawnBy("another", "Another curator drew this")
	update(editor, "To be edited", UpdateRequest{Text: new("It was edited")})
	update(Owner(), "It is pinned", UpdateRequest{Pinned: new(true)})
	update(Owner(), "It is promoted", UpdateRequest{Core: new(true)})
	must(r.Restore(r.ctx, Owner(), ref(r.forget(r.drawnBy(oldRules, "It was restored")).ID)))(t)
	must(r.Feedback(r.ctx, editor, FeedbackRequest{Target: ref(r.drawnBy(oldRules, "It was useful")), Useful: true}))(t)
	r.drawnBy(oldRules, "It is restricted")
	r.store(Owner(), RememberRequest{Text: "It is restricted", Access: MemoryAccess{Deny: []string{"editor"}}})
	r.drawnBy(oldRules, "Rent is 950")
	r.replace(r.add("", "Rent is 900"), "Rent is 950")
	junk := Named{r.drawnBy(oldRules, "Decided: 1"), "Decided: 1"}
	before := r.listed("")

	equal(t, r.tidyOffer().Examples, junk)
	equal(t, must(r.Tidy(r.ctx, Owner(), TidyRequest{DryRun: true}))(t).Archived, junk)
	equal(t, r.listed(""), before...)
	refused(r.Tidy(r.ctx, editor, TidyRequest{}))(t, memory.Denied)
	equal(t, must(r.Tidy(r.ctx, Owner(), TidyRequest{}))(t).Archived, junk)
	equal(t, r.listed(""), before[1:]...)
}

func TestTidyingBringsBackWhatWasReplacedAndIsUndoneInOneStep(t *testing.T) {
	r := newRig(t)
	r.ingest(intoPersonal, chat("c", "", "Hello"))
	waiting := r.readToTheEnd()
	mine := r.store(Owner(), RememberRequest{Text: "I take warfarin", Core: true, Pinned: true}).ID
	middle, last := r.drawnBy(oldRules, "I must not stop taking warfarin"), r.drawnBy(oldRules, "Decided: warfarin")
	r.retireByRules(memory.ActSupersede, mine, middle)
	r.retireByRules(memory.ActSupersede, middle, last)

	for range 2 {
		equal(t, []bool{r.offersTidying()}, true)
		equal(t, must(r.Tidy(r.ctx, Owner(), TidyRequest{}))(t).Restored, Named{mine, "I take warfarin"})
		equal(t, r.listed(""), "I take warfarin")
		equal(t, []bool{r.offersTidying(), r.get(mine).Core, waiting() == 1}, false, true, true)

		r.restart()
		equal(t, []Untidied{must(r.UndoTidy(r.ctx, Owner(), Nothing{}))(t)}, Untidied{Restored: 1, Retired: 1})
		equal(t, r.listed(""), "Decided: warfarin")
		equal(t, []memory.ID{r.get(mine).SupersededBy, r.get(middle).SupersededBy}, middle, last)
		equal(t, []bool{r.get(last).Core}, true)
	}
}

func TestUndoingATidyMakesNoDuplicate(t *testing.T) {
	r := newRig(t)
	r.drawnBy(oldRules, "We chose Postgres")
	must(r.Tidy(r.ctx, Owner(), TidyRequest{}))(t)
	r.drawnBy("another", "We chose Postgres")
	must(r.UndoTidy(r.ctx, Owner(), Nothing{}))(t)
	equal(t, r.listed(""), "We chose Postgres")
}

func TestTidyingCanBeDeclinedForGood(t *testing.T) {
	r := newRig(t)
	r.drawnBy(oldRules, "Decided: 1")
	must(r.DeclineTidy(r.ctx, Owner(), Nothing{}))(t)
	r.andAfterRestart(func() { equal(t, []bool{r.offersTidying(), r.tidyOffer().Count > 0}, false, false) })
	equal(t, []int{len(must(r.Tidy(r.ctx, Owner(), TidyRequest{}))(t).Archived)}, 1)
}
