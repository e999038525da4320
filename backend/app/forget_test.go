package app

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (r *rig) forget(id memory.ID) wire.Outcome {
	r.t.Helper()
	return must(r.Forget(r.ctx, wire.Owner(), ref(id)))(r.t)
}

func TestForgettingHidesNoOtherStatement(t *testing.T) {
	r := newRig(t, curated)
	r.forget(r.add("", "I like Python"))
	r.forget(r.add("", "The API port is 80"))
	others := []string{"I don't like Python.", "The API port is 8080 from today.", "I like Rust much more than Python."}
	r.ingest(intoPersonal, chat("c", "", others...))
	r.wait()
	equal(t, r.said(""), others...)
	r.holding("", "don't like Python")
}

func TestForgottenWordsAreLeftNowhereUnsaid(t *testing.T) {
	r := newRig(t, curated)
	batch := chat("c", "", "Note that my locker word is quillwort at the gym")
	batch.Transcripts[0].Title = "The quillwort locker"
	r.ingest(intoPersonal, batch)
	r.wait()
	r.set("", "duplicates", "existing")
	drawn, id := r.holding("", "at the gym").ID, r.add("", "Locker word is quillwort")
	must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(id), Text: new("The word for the locker is quillwort")}))(t)
	note := r.add("", "Gym list: towel, shoes, and the word for the locker is quillwort")

	r.forget(id)
	r.holding("", "Gym list: towel, shoes, and [forgotten]")
	for range 2 {
		r.ingest(intoPersonal, notes("Gym: my locker word is quillwort, and it opens at six"))
	}
	r.wait()
	all := fmt.Sprint(r.listed(""), r.said(""), must(r.Conversations(r.ctx, wire.Owner(), wire.BlockRequest{}))(t), must(r.Trace(r.ctx, wire.Owner(), wire.Target{Ref: "c"}))(t))
	if strings.Contains(all, "quillwort") || strings.Count(all, "Gym: my [forgotten], and it opens at six") != 1 {
		t.Errorf("got %s", all)
	}
	if must(r.Restore(r.ctx, wire.Owner(), ref(id)))(t); r.get(drawn).State != memory.Current || r.get(note).State != memory.Current {
		t.Errorf("got %+v", r.get(drawn))
	}
}

func TestForgettingStopsAtTheCallersGrantsAndOutlastsAMove(t *testing.T) {
	r := newRig(t, curated)
	r.blocks("health")
	batch := chat("c", "", "I am allergic to shellfish. Thanks for asking.", "Noted.")
	r.ingest(intoPersonal, batch)
	r.wait()
	must(r.Move(r.ctx, wire.Owner(), wire.MoveRequest{Target: ref(r.holding("", "shellfish").ID), Block: "health"}))(t)
	must(r.Forget(r.ctx, r.client("editor", memory.Write, "personal"), ref(r.messages("")[0].ID)))(t)
	if r.holding("health", "shellfish").State != memory.Current {
		t.Error("a client changed a Block that it was not granted")
	}
	must(r.MoveConversation(r.ctx, wire.Owner(), wire.MoveRequest{Target: wire.Target{Ref: "c"}, Block: "health"}))(t)
	r.ingest(intoPersonal, batch)
	equal(t, r.said("personal"), "Noted.")
}

func TestWhatWasAnsweredAsKnownStaysKnown(t *testing.T) {
	r := newRig(t)
	r.store(wire.Owner(), wire.RememberRequest{Text: "The spare room is free", ExpiresAt: time.Now().Add(time.Hour)})
	r.ingest(intoPersonal, notes("Pears ripen late"))
	r.add("", "The spare room is free")
	r.add("", "Pears ripen late")
	must(r.UndoIngest(r.ctx, wire.Owner(), wire.Target{Ref: wire.LastIngest}))(t)
	r.pass(oneDay)
	if got := r.finds(wire.Owner(), "spare pears"); len(got) != 2 {
		t.Errorf("got %q", got)
	}
}

func TestWhatWasMinedFromANoteFollowsIt(t *testing.T) {
	r := newRig(t, curated)
	r.blocks("health")
	start := strings.Repeat("The weather turned, and the light came and went. ", 20) + "I am allergic to peanuts."
	note := r.add("", start+" I live in Ghent.")
	r.wait()
	must(r.Move(r.ctx, wire.Owner(), wire.MoveRequest{Target: ref(note), Block: "health"}))(t)
	must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(note), Text: &start}))(t)
	r.wait()
	equal(t, r.listed("personal"))
	if left := fmt.Sprint(r.listed("health")); strings.Contains(left, "Ghent") || strings.Count(left, "peanuts") != 2 {
		t.Errorf("got %s", left)
	}
}
