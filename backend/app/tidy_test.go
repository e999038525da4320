package app

import (
	"slices"
	"strings"
	"testing"

	"cairn/backend/core"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// drawnBy stores a memory as a curator of that name would have.
func (r *rig) drawnBy(curator, text string) (id memory.ID) {
	r.t.Helper()
	check(r.t, r.Curate(r.ctx, func(e *core.Writer) error {
		block := e.ActiveBlock()
		m, err := e.Draft(block, intake.For(block), wire.RememberRequest{Text: text})
		if err != nil {
			return err
		}
		id = m.ID
		return lists.FirstError(e.Save(m, memory.Added, ""), e.RecordDecision(memory.CuratorDecision{Action: memory.ActAdd, Memory: id, Curator: curator}))
	}))
	return id
}

func (r *rig) retireByRules(action memory.Action, old, by memory.ID) {
	r.t.Helper()
	decision := memory.CuratorDecision{Action: action, Memory: old, Other: by, Curator: oldRules}
	check(r.t, r.Curate(r.ctx, func(e *core.Writer) error { return lists.FirstError(e.CarryOut(decision), e.RecordDecision(decision)) }))
}

func (r *rig) tidyOffer() wire.TidyOffer {
	return must(r.OfferTidy(r.ctx, wire.Owner(), wire.Nothing{}))(r.t)
}

func (r *rig) offersTidying() bool {
	warnings := must(r.Status(r.ctx, wire.Owner(), wire.Nothing{}))(r.t).Warnings
	return slices.ContainsFunc(warnings, func(w string) bool { return strings.Contains(w, "cairn curator tidy") })
}

func TestTidyingSparesWhatAnyoneTouched(t *testing.T) {
	r := newRig(t)
	editor := r.client("editor", memory.Write, "personal")
	update := func(caller wire.Caller, text string, req wire.UpdateRequest) {
		req.Target = ref(r.drawnBy(oldRules, text))
		must(r.Update(r.ctx, caller, req))(t)
	}
	r.add("", "The user stored this")
	r.drawnBy("another", "Another curator drew this")
	update(editor, "To be edited", wire.UpdateRequest{Text: new("It was edited")})
	update(wire.Owner(), "It is pinned", wire.UpdateRequest{Pinned: new(true)})
	update(wire.Owner(), "It is promoted", wire.UpdateRequest{Core: new(true)})
	must(r.Restore(r.ctx, wire.Owner(), ref(r.forget(r.drawnBy(oldRules, "It was restored")).ID)))(t)
	must(r.Feedback(r.ctx, editor, wire.FeedbackRequest{Target: ref(r.drawnBy(oldRules, "It was useful")), Useful: true}))(t)
	r.drawnBy(oldRules, "It is restricted")
	r.store(wire.Owner(), wire.RememberRequest{Text: "It is restricted", Access: wire.MemoryAccess{Deny: []string{"editor"}}})
	r.drawnBy(oldRules, "Rent is 950")
	r.replace(r.add("", "Rent is 900"), "Rent is 950")
	junk := wire.Named{ID: r.drawnBy(oldRules, "Decided: 1"), Text: "Decided: 1"}
	before := r.listed("")

	equal(t, r.tidyOffer().Examples, junk)
	equal(t, must(r.Tidy(r.ctx, wire.Owner(), wire.TidyRequest{DryRun: true}))(t).Archived, junk)
	equal(t, r.listed(""), before...)
	refused(r.Tidy(r.ctx, editor, wire.TidyRequest{}))(t, memory.Denied)
	equal(t, must(r.Tidy(r.ctx, wire.Owner(), wire.TidyRequest{}))(t).Archived, junk)
	equal(t, r.listed(""), before[1:]...)
}

func TestTidyingBringsBackWhatWasReplacedAndIsUndoneInOneStep(t *testing.T) {
	r := newRig(t)
	r.ingest(intoPersonal, chat("c", "", "Hello"))
	waiting := r.readToTheEnd()
	mine := r.store(wire.Owner(), wire.RememberRequest{Text: "I take warfarin", Core: true, Pinned: true}).ID
	middle, last := r.drawnBy(oldRules, "I must not stop taking warfarin"), r.drawnBy(oldRules, "Decided: warfarin")
	r.retireByRules(memory.ActSupersede, mine, middle)
	r.retireByRules(memory.ActSupersede, middle, last)

	for range 2 {
		equal(t, []bool{r.offersTidying()}, true)
		equal(t, must(r.Tidy(r.ctx, wire.Owner(), wire.TidyRequest{}))(t).Restored, wire.Named{ID: mine, Text: "I take warfarin"})
		equal(t, r.listed(""), "I take warfarin")
		equal(t, []bool{r.offersTidying(), r.get(mine).Core, waiting() == 1}, false, true, true)

		r.restart()
		equal(t, []wire.Untidied{must(r.UndoTidy(r.ctx, wire.Owner(), wire.Nothing{}))(t)}, wire.Untidied{Restored: 1, Retired: 1})
		equal(t, r.listed(""), "Decided: warfarin")
		equal(t, []memory.ID{r.get(mine).SupersededBy, r.get(middle).SupersededBy}, middle, last)
		equal(t, []bool{r.get(last).Core}, true)
	}
}

func TestUndoingATidyMakesNoDuplicate(t *testing.T) {
	r := newRig(t)
	r.drawnBy(oldRules, "We chose Postgres")
	must(r.Tidy(r.ctx, wire.Owner(), wire.TidyRequest{}))(t)
	r.drawnBy("another", "We chose Postgres")
	must(r.UndoTidy(r.ctx, wire.Owner(), wire.Nothing{}))(t)
	equal(t, r.listed(""), "We chose Postgres")
}

func TestTidyingCanBeDeclinedForGood(t *testing.T) {
	r := newRig(t)
	r.drawnBy(oldRules, "Decided: 1")
	must(r.DeclineTidy(r.ctx, wire.Owner(), wire.Nothing{}))(t)
	r.andAfterRestart(func() { equal(t, []bool{r.offersTidying(), r.tidyOffer().Count > 0}, false, false) })
	equal(t, []int{len(must(r.Tidy(r.ctx, wire.Owner(), wire.TidyRequest{}))(t).Archived)}, 1)
}
