package app

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/ingest"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

var intoPersonal = wire.IngestOptions{Block: "personal"}

func TestOnlyWhatIsNewIsAdded(t *testing.T) {
	r := newRig(t)
	counts := func(batch memory.Batch, want ...int) {
		t.Helper()
		tally := r.ingest(intoPersonal, batch)
		equal(t, []int{tally.Conversations, tally.Messages, tally.Extended, tally.Known}, want...)
	}
	counts(chat("c", "", "Use tabs", "I will"), 1, 2, 0, 0)
	counts(chat("c", "", "Use tabs", "I will"), 0, 0, 0, 2)
	counts(chat("c", "", "Use tabs", "I will use tabs.", "Use tabs"), 0, 1, 1, 1)
	// An older copy of the file, from before the reply was whole.
	counts(chat("c", "", "Use tabs", "I will"), 0, 0, 0, 2)
	counts(chat("c", "", "Use spaces"), 0, 1, 0, 0)
	fork := chat("c", "", "Use tabs", "I will use tabs.")
	fork.Transcripts[0].Key = "fork"
	counts(fork, 0, 0, 0, 2)
	r.andAfterRestart(func() {
		equal(t, r.said(""), "Use tabs", "I will use tabs.", "Use tabs", "Use spaces")
		got := r.ask(wire.Owner(), wire.RecallRequest{Query: "spaces", Only: "messages"}).Results
		if len(got) != 1 || got[0].Source != (wire.SourceIDs{Conversation: "c", Message: "m1"}) || got[0].Role != memory.User {
			t.Errorf("got %+v", got)
		}
	})
}

func TestOurOwnOutputAndPrivateTextAreNeverStored(t *testing.T) {
	r := newRig(t)
	id := r.add("", "Billing runs on Postgres")
	context := r.ask(wire.Owner(), wire.RecallRequest{Query: "billing"}).Context
	for range 50 {
		r.ingest(intoPersonal, chat("c", "", context+"\nok thanks", context, "Lunch at <private>the clinic</private> noon"), notes(context))
	}
	equal(t, r.said(""), "ok thanks", "Lunch at  noon")
	if equal(t, r.listed(""), "Billing runs on Postgres"); len(r.get(id).History) != 1 {
		t.Error("the memory was changed")
	}
}

func TestADryRunCountsLikeARealOneAndStoresNothing(t *testing.T) {
	r := newRig(t)
	batches := []memory.Batch{chat("c", "", "one", "two"), chat("c", "", "one", "two", "key "+madeUpKey), notes("a", "b", "a"), notes("b")}
	dry := r.ingest(wire.IngestOptions{DryRun: true}, batches...)
	if blocks := must(r.Blocks(r.ctx, wire.Owner(), wire.BlocksRequest{}))(t).Blocks; len(blocks) != 1 || len(r.finds(wire.Owner(), "one")) != 0 || dry.Ingest != "" {
		t.Errorf("a dry run left %+v", blocks)
	}
	wet := r.ingest(wire.IngestOptions{}, batches...)
	if wet.Ingest = ""; !reflect.DeepEqual(dry, wet) || wet.Messages != 3 || wet.Memories != 2 {
		t.Errorf("dry %+v\nreal %+v", dry, wet)
	}
}

func TestUndoRemovesOneRunWhereverItWent(t *testing.T) {
	r := newRig(t)
	r.blocks("work")
	r.ingest(intoPersonal, chat("c", "", "first"))
	batches := []memory.Batch{chat("c", "", "first", "second"), chat("d", "", "moved", "forgotten"), notes("plain note", "edited note")}
	run := r.ingest(intoPersonal, batches...)
	must(r.Forget(r.ctx, wire.Owner(), ref(r.messages("")[3].ID)))(t)
	must(r.MoveConversation(r.ctx, wire.Owner(), wire.MoveRequest{Target: wire.Target{Ref: "d"}, Block: "work"}))(t)
	must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(r.ask(wire.Owner(), wire.RecallRequest{Query: "edited"}).Results[0].ID), Text: new("my note")}))(t)

	equal(t, []wire.Undone{must(r.UndoIngest(r.ctx, wire.Owner(), wire.Target{Ref: wire.LastIngest}))(t)}, wire.Undone{Ingest: run.Ingest, Messages: 2, Memories: 1, Kept: 1})
	refused(r.UndoIngest(r.ctx, wire.Owner(), ref(run.Ingest)))(t, memory.NotFound)
	r.andAfterRestart(func() {
		equal(t, slices.Sorted(slices.Values(r.finds(wire.Owner(), "first second moved forgotten note"))), "first", "my note")
	})

	r.ingest(wire.IngestOptions{}, batches[:2]...)
	equal(t, r.said("personal"), "first", "second")
	equal(t, r.said("work"), "moved")
}

func TestWhatANewerExportAlsoHoldsOutlastsTheOlder(t *testing.T) {
	r := newRig(t)
	undo := func(run wire.Tally, want wire.Undone) {
		t.Helper()
		want.Ingest = run.Ingest
		equal(t, []wire.Undone{must(r.UndoIngest(r.ctx, wire.Owner(), ref(run.Ingest)))(t)}, want)
	}
	older := r.ingest(intoPersonal,
		chat("same", "", "one", "two"), chat("grown", "", "three", "fo"), chat("cut", "", "five", "six"), chat("deleted", "", "seven"),
		notes("kept note", "dropped note"))
	// Its first batch adds nothing, so the run is not listed until the second.
	newer := r.ingest(intoPersonal,
		chat("same", "", "one", "two"), chat("grown", "", "three", "four", "eight"), chat("cut", "", "five"),
		notes("kept note", "new note"))
	newest := r.ingest(intoPersonal, chat("same", "", "one", "two", "nine"))
	r.ingest(intoPersonal, chat("deleted", "", "seven")) // adds nothing, and so is no run

	undo(older, wire.Undone{Conversations: 1, Messages: 2, Memories: 1, Kept: 1})
	r.andAfterRestart(func() {
		equal(t, slices.Sorted(slices.Values(r.said(""))), "eight", "five", "four", "nine", "one", "three", "two")
		equal(t, slices.Sorted(slices.Values(r.listed(""))), "kept note", "new note")
	})
	heir := must(r.Ingests(r.ctx, wire.Owner(), wire.Nothing{}))(t).Ingests[1]
	equal(t, []int{heir.Conversations, heir.Messages, heir.Memories}, 3, 6, 2)

	undo(newer, wire.Undone{Conversations: 2, Messages: 4, Memories: 2})
	equal(t, r.said(""), "one", "two", "nine")
	undo(newest, wire.Undone{Conversations: 1, Messages: 3})
}

func TestRulesPlaceConversationsAndTheRestWait(t *testing.T) {
	r := newRig(t)
	r.blocks("clientA", "clientB")
	top := t.TempDir()
	a, b, secret := filepath.Join(top, "clientA", "api"), filepath.Join(top, "clientB", "api"), filepath.Join(top, "secret")
	must(r.SetRule(r.ctx, wire.Owner(), wire.RuleRequest{Folder: a, Block: "clientA"}))(t)
	must(r.SetRule(r.ctx, wire.Owner(), wire.RuleRequest{Folder: secret, Exclude: true}))(t)
	tally := r.ingest(wire.IngestOptions{}, chat("a", filepath.Join(a, "src"), "of A"), chat("b", b, "of B"), chat("s", secret, "of no one"), chat("x", "", "of the web"))
	if equal(t, r.said("inbox"), "of B", "of the web"); tally.LeftOut[wire.SkipExcluded] != 1 || r.ingest(intoPersonal, chat("s", secret, "of no one")).Messages != 0 {
		t.Errorf("got %+v", tally)
	}
	refused(r.Grant(r.ctx, wire.Owner(), wire.GrantRequest{Target: wire.Target{Ref: "ide"}, Block: "Inbox", Right: memory.Read}))(t, memory.Invalid)
	refused(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "clientA"}, Name: new("inbox")}))(t, memory.Exists)
	refused(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "inbox"}, Active: true}))(t, memory.Invalid)

	must(r.SetRule(r.ctx, wire.Owner(), wire.RuleRequest{Folder: b, Block: "clientB"}))(t)
	r.ingest(wire.IngestOptions{Fallback: "personal"}, chat("x", "", "of the web", "and more"), chat("a", "", "of A", "still A"))
	r.andAfterRestart(func() {
		equal(t, r.said("inbox"))
		equal(t, r.said("clientA"), "of A", "still A")
		equal(t, r.finds(wire.Owner(), "B", "clientB"), "of B")
		equal(t, r.said("personal"), "of the web", "and more")
	})

	must(r.DeleteBlock(r.ctx, wire.Owner(), wire.Target{Ref: "clientA"}))(t)
	if tally := r.ingest(wire.IngestOptions{}, chat("a", "", "of A"), chat("new", a, "of A too")); tally.LeftOut[wire.SkipDeletedBlock] != 2 {
		t.Errorf("a deleted Block's conversations came back: %+v", tally)
	}
}

func TestMovingAConversationMovesWhatCameFromIt(t *testing.T) {
	embedder := &scripted{id: "a"}
	r, _ := scriptedRig(t, embedder)
	r.blocks("health")
	r.ingest(intoPersonal, chat("c", "", "My knee hurts"))
	drawn := r.store(wire.Owner(), wire.RememberRequest{Text: "Has a bad knee", Sources: []string{string(r.messages("")[0].ID)}}).ID
	r.store(wire.Owner(), wire.RememberRequest{Text: "Should rest the knee", Sources: []string{string(drawn)}})
	r.add("", "Knee pads are in the shed")
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "personal"}, Summary: new("Knee trouble."), SummarySources: []string{string(drawn)}}))(t)
	r.wait()
	embedded := len(embedder.calls())

	must(r.MoveConversation(r.ctx, wire.Owner(), wire.MoveRequest{Target: wire.Target{Ref: "c"}, Block: "health"}))(t)
	r.andAfterRestart(func() {
		left := r.ask(wire.Owner(), wire.RecallRequest{Query: "knee", Blocks: []string{"personal"}})
		if equal(t, textsOf(left), "Knee pads are in the shed"); strings.Contains(left.Context, "trouble") || len(r.finds(wire.Owner(), "knee", "health")) != 3 {
			t.Errorf("left behind:\n%s", left.Context)
		}
		if status := r.wait(); status.Index.Embedded != 4 || len(embedder.calls()) != embedded {
			t.Errorf("vectors did not move: %+v, %q", status.Index, embedder.calls())
		}
	})
}

func TestTheInboxSuggestsAndSortsInBulk(t *testing.T) {
	r := newRig(t)
	r.blocks("acme", "health", "pottery", "work")
	r.set("health", "description", "Doctors, symptoms and medication")
	r.ingest(wire.IngestOptions{Block: "pottery"}, notes("The kiln fires to cone six", "Celadon glaze needs a thick coat", "Stoneware clay shrinks in the kiln"))
	r.ingest(wire.IngestOptions{},
		chat("1", `C:\code\acme\api`, "Why does the build fail?"), chat("2", "", "Can I take this medication with coffee?"),
		chat("3", "", "My glaze cracked in the kiln again, how can I stop that?"), chat("4", "", "Write a limerick about how sleeping pills work"),
		notes("Wedge the clay before the kiln", "Glaze on Sunday"))
	got := map[string]string{}
	for _, entry := range must(r.Inbox(r.ctx, wire.Owner(), wire.Nothing{}))(t).Entries {
		got[entry.Title[:5]] = fmt.Sprint(entry.Suggested, entry.Items, entry.Guess)
	}
	want := map[string]string{"Why d": "acme1 false", "Can I": "health1 false", "My gl": "pottery1 false", "Write": "personal1 true", "notes": "pottery2 false"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
	refused(r.SortInbox(r.ctx, wire.Owner(), wire.SortRequest{}))(t, memory.Invalid)
	if sorted := must(r.SortInbox(r.ctx, wire.Owner(), wire.SortRequest{Suggested: "pottery"}))(t); sorted.Blocks["pottery"] != 2 || len(r.listed("pottery")) != 5 {
		t.Errorf("got %+v", sorted)
	}
	must(r.SortInbox(r.ctx, wire.Owner(), wire.SortRequest{All: true}))(t)
	equal(t, r.said("health"), "Can I take this medication with coffee?")
	if again := r.ingest(wire.IngestOptions{}, chat("2", "", "Can I take this medication with coffee?"), notes("Glaze on Sunday")); again.Known != 2 {
		t.Errorf("what was sorted came back: %+v", again)
	}
	equal(t, append(r.said("inbox"), r.listed("inbox")...))
}

func TestAStrayWordInALongChatSuggestsNoBlock(t *testing.T) {
	r := newRig(t)
	r.blocks("work")
	r.set("work", "description", "The billing platform, and the team that builds it")
	r.ingest(wire.IngestOptions{}, chat("1", "", "My daughter's football team lost again on Saturday. She cried all the way home, "+
		"and I cannot think how to cheer her up before school starts."))
	if entry := must(r.Inbox(r.ctx, wire.Owner(), wire.Nothing{}))(t).Entries[0]; entry.Suggested != "personal" || !entry.Guess {
		t.Errorf("got %+v", entry.Suggestion)
	}
}

func TestNothingSaidDuringAPauseIsCaptured(t *testing.T) {
	r := newRig(t)
	automatic := wire.IngestOptions{Block: "personal", Automatic: true}
	batch := chat("c", "", "before", "during", "after", "during, with no time")
	turns := batch.Transcripts[0].Turns
	for i := range 3 {
		turns[i].Time = r.opts.Clock().Add(time.Duration(2*i-1) * time.Minute)
	}
	r.set("", settings.PausedKey, "on")
	refused(r.SaveConversation(r.ctx, wire.Owner(), wire.SaveConversationRequest{Messages: []wire.NewMessage{{Text: "x"}}}))(t, memory.Denied)
	r.ingest(automatic, memory.Batch{Transcripts: []memory.Transcript{{Format: "test", Key: "c", Turns: turns[3:]}}})
	r.pass(2 * time.Minute)
	r.set("", settings.PausedKey, "off")
	r.ingest(automatic, batch)
	r.ingest(intoPersonal, batch)
	equal(t, r.said(""), "before", "after")
}

func TestSavingAConversationAgainAddsItsTail(t *testing.T) {
	r := newRig(t)
	editor := r.client("editor", memory.Write, "personal")
	said := []wire.NewMessage{{Text: "yes"}, {Role: "Assistant", Text: "Sure?"}, {Text: "yes"}}
	first := must(r.SaveConversation(r.ctx, editor, wire.SaveConversationRequest{Messages: said[:2]}))(t)
	must(r.SaveConversation(r.ctx, editor, wire.SaveConversationRequest{Messages: said}))(t)
	must(r.SaveConversation(r.ctx, editor, wire.SaveConversationRequest{Conversation: first.Conversation, Messages: []wire.NewMessage{{Text: "Done then"}}}))(t)
	refused(r.SaveConversation(r.ctx, editor, wire.SaveConversationRequest{Messages: []wire.NewMessage{{Role: "system", Text: "x"}}}))(t, memory.Invalid)
	equal(t, r.said(""), "yes", "Sure?", "yes", "Done then")
	if all := must(r.Conversations(r.ctx, wire.Owner(), wire.BlockRequest{}))(t).Conversations; len(all) != 1 {
		t.Errorf("got %+v", all)
	}
	equal(t, textsOf(r.ask(editor, wire.RecallRequest{Query: "done", SkipConversation: first.Conversation})))
}

func TestAFollowedSourceIsReadUntilItIsUndone(t *testing.T) {
	r := newRig(t)
	user := t.TempDir()
	transcript := filepath.Join(user, ".claude", "projects", "p", "s.jsonl")
	check(t, os.MkdirAll(filepath.Dir(transcript), 0o700))
	var lines string
	say := func(text string) {
		lines += fmt.Sprintf(`{"type":"user","sessionId":"s","uuid":%[1]q,"parentUuid":null,"message":{"role":"user","content":%[1]q}}`+"\n", text)
		check(t, os.WriteFile(transcript, []byte(lines), 0o600))
	}
	say("first")
	found := ingest.Discover(ingest.Env{GOOS: "linux", Home: user, Getenv: func(string) string { return "" }})
	must(r.Follow(r.ctx, wire.Owner(), wire.FollowRequest{Source: found[0]}))(t)
	r.wait()
	say("second")
	r.restart()
	r.wait()
	check(t, os.Remove(transcript))
	r.wait()
	equal(t, r.said("inbox"), "first", "second")

	runs := must(r.Ingests(r.ctx, wire.Owner(), wire.Nothing{}))(t).Ingests
	if len(runs) != 1 || runs[0].Messages != 2 {
		t.Fatalf("got %+v", runs)
	}
	say("third")
	must(r.UndoIngest(r.ctx, wire.Owner(), ref(runs[0].ID)))(t)
	r.wait()
	equal(t, r.said("inbox"))
}
