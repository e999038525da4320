package app

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"cairn/backend/core/vaulttest"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func TestTextIsKeptWordForWord(t *testing.T) {
	r := newRig(t)
	long := strings.Repeat("Notes on glazes and clay. ", 160) + "The kiln firing is on 14 March"
	for query, text := range map[string]string{
		"kiln": long, "--no-warm": "Staging deploys need --no-warm", "da nang": "Đà Nẵng → café ★",
		"Schwester": "Meine Schwester wohnt in Graz", "DROP": "'); DROP TABLE versions; --\r\n\t<b>%s</b> ",
	} {
		r.add("", text)
		r.andAfterRestart(func() { equal(t, r.finds(wire.Owner(), query), text) })
	}
	r.add("", "bad \xff byte and a \x00 NUL")
	equal(t, r.finds(wire.Owner(), "NUL \xfe\x00"), "bad \uFFFD byte and a \uFFFD NUL")
}

func TestTheSameTextThreeTimesIsOneMemory(t *testing.T) {
	var calls int
	r, _ := scriptedRig(t, &scripted{id: "a", fault: countCalls(&calls)})
	first := r.store(wire.Owner(), wire.RememberRequest{Text: "Rent is 900"})
	r.wait()
	calls = 0
	for _, again := range []string{"Rent is 900", " rent is\n900. "} {
		if got := r.store(wire.Owner(), wire.RememberRequest{Text: again}); got.ID != first.ID || got.Action != wire.ActionDuplicate {
			t.Errorf("%q gave %+v", again, got)
		}
	}
	if r.wait(); calls != 0 || first.Action != wire.ActionAdded || len(r.get(first.ID).History) != 1 {
		t.Errorf("%d model calls, %+v", calls, r.get(first.ID))
	}
	r.blocks("work")
	if other := r.store(wire.Owner(), wire.RememberRequest{Text: "Rent is 900", Block: "work"}); other.Action != wire.ActionAdded || other.Similar != nil {
		t.Errorf("a duplicate crossed Blocks: %+v", other)
	}
}

func TestNearStatementsStayApartAndAreNamed(t *testing.T) {
	r := newRig(t, realEmbedder(t))
	for _, text := range []string{"Ines works at Larkmoor", "Ines runs the Larkmoor chess club", "Port 8080 is the API", "Port 8081 is the admin page"} {
		r.add("", text)
	}
	old := r.add("", "I like early meetings")
	got := r.store(wire.Owner(), wire.RememberRequest{Text: "I can't stand early meetings"})
	equal(t, got.Similar, wire.Similar{ID: old, Text: "I like early meetings"})
	if len(r.listed("")) != 6 {
		t.Errorf("current: %q", r.listed(""))
	}
}

func TestAnUpdateKeepsAllThatItDoesNotName(t *testing.T) {
	r := newRig(t)
	id := r.store(wire.Owner(), wire.RememberRequest{Text: "Boiler code is amber", Pinned: true, Tags: []string{"home"}, Metadata: map[string]string{"room": "cellar"}}).ID
	before := r.get(id).Memory
	editor := r.client("editor", memory.Write, "personal")
	must(r.Update(r.ctx, editor, wire.UpdateRequest{Target: wire.Target{Ref: "[" + strings.ToUpper(id.Short()) + "]"}, Text: new("Boiler code is teal")}))(t)
	r.andAfterRestart(func() {
		equal(t, r.finds(editor, "teal"), "Boiler code is teal")
		equal(t, r.finds(editor, "amber"))
		after := r.get(id)
		equal(t, after.Version.Parents, before.Version.ID)
		if after.Version.Actor != "client:editor" || after.Version.Device == "" || after.History[0].Text != before.Text {
			t.Errorf("version %+v", after.Version)
		}
		after.Text, after.Version = before.Text, before.Version
		equal(t, must(json.Marshal(after.Memory))(t), must(json.Marshal(before))(t)...)
	})
	other := r.add("", "Gate code is red")
	refused(r.Update(r.ctx, editor, wire.UpdateRequest{Target: ref(other), Text: new("Boiler code is teal")}))(t, memory.Exists)
	if again := r.store(wire.Owner(), wire.RememberRequest{Text: "Boiler code is amber"}); again.Action != wire.ActionAdded {
		t.Errorf("an old wording counted as a duplicate: %+v", again)
	}
}

func TestAReplacedMemoryIsHistory(t *testing.T) {
	r := newRig(t)
	old := r.store(wire.Owner(), wire.RememberRequest{Text: "I like early meetings", Core: true, Label: "meetings", Tags: []string{"work"}}).ID
	r.pass(time.Hour)
	between := r.opts.Clock()
	r.pass(time.Hour)
	req := wire.RememberRequest{Text: "I can't stand early meetings", Replaces: old.Short()}
	done := r.store(wire.Owner(), req)
	if again := r.store(wire.Owner(), req); again.ID != done.ID || done.Replaced != old || !done.Core {
		t.Fatalf("first %+v, repeated %+v", done, again)
	}
	r.andAfterRestart(func() {
		equal(t, r.finds(wire.Owner(), "meetings"), "I can't stand early meetings")
		then := r.ask(wire.Owner(), wire.RecallRequest{Query: "meetings", AsOf: between})
		if equal(t, textsOf(then), "I like early meetings"); !strings.Contains(then.Context, "superseded") || strings.Contains(then.Context, "stand") {
			t.Errorf("context then:\n%s", then.Context)
		}
		was, is := r.get(old), r.get(done.ID)
		if was.State != memory.Superseded || !was.ValidTo.Equal(is.ValidFrom) || is.Label != "meetings" || len(is.Links) != 1 {
			t.Errorf("was %+v\nis %+v", was, is)
		}
	})
	refused(r.Remember(r.ctx, wire.Owner(), wire.RememberRequest{Text: "A third view", Replaces: string(old)}))(t, memory.Invalid)
	equal(t, r.listed(""), "I can't stand early meetings")
}

func TestTimeHidesOnlyWhatExpires(t *testing.T) {
	r := newRig(t)
	r.add("", "The spare key is with the neighbours")
	r.store(wire.Owner(), wire.RememberRequest{Text: "The spare room is taken", ExpiresAt: time.Now().Add(time.Hour)})
	if got := r.finds(wire.Owner(), "spare"); len(got) != 2 {
		t.Errorf("got %q", got)
	}
	r.pass(366 * 24 * time.Hour)
	equal(t, r.finds(wire.Owner(), "spare"), "The spare key is with the neighbours")
}

func TestForgettingReachesMessagesSummariesAndLaterImports(t *testing.T) {
	r := newRig(t, realEmbedder(t))
	const secret = "Locker word is quillwort"
	r.ingest(wire.IngestOptions{Block: "personal"}, chat("gym", "", "Note that my locker  word is Quillwort. The gym opens at six.", "It is a plant, is it not?"))
	id := r.add("", secret)
	derived := r.store(wire.Owner(), wire.RememberRequest{Text: "Likes quillwort as a password", Sources: []string{id.Short()}, Core: true}).ID
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "personal"}, Summary: new("Uses quillwort at the gym."), SummarySources: []string{string(id)}}))(t)
	everything := func() string {
		r.wait()
		return strings.ToLower(fmt.Sprint(r.ask(wire.Owner(), wire.RecallRequest{Query: "locker word quillwort gym"}), r.said(""), r.listed(""),
			must(r.Blocks(r.ctx, wire.Owner(), wire.BlocksRequest{}))(t), must(r.Conversations(r.ctx, wire.Owner(), wire.BlockRequest{}))(t)))
	}
	before := strings.Count(everything(), "quillwort")

	editor := r.client("editor", memory.Write, "personal")
	for range 2 {
		must(r.Forget(r.ctx, editor, wire.Target{Ref: id.Short()}))(t)
	}
	r.ingest(wire.IngestOptions{Block: "personal"}, notes(secret), chat("later", "", "As I said, locker word is quillwort"))
	r.andAfterRestart(func() {
		if all := everything(); strings.Contains(all, "quillwort") || !strings.Contains(all, "[forgotten]. the gym opens at six") {
			t.Errorf("got %s", all)
		}
	})
	refused(r.Get(r.ctx, editor, ref(id)))(t, memory.NotFound)
	refused(r.Restore(r.ctx, editor, ref(id)))(t, memory.Denied)

	must(r.Restore(r.ctx, wire.Owner(), ref(id)))(t)
	if after := strings.Count(everything(), "quillwort"); after <= before || r.get(derived).State != memory.Current {
		t.Errorf("%d mentions before, %d after restoring", before, after)
	}
}

func TestForgettingAMessageWithholdsWhatCameFromIt(t *testing.T) {
	r := newRig(t)
	batch := chat("c", "", "My knee hurts when I run", "Try swimming")
	r.ingest(wire.IngestOptions{Block: "personal"}, batch)
	message := r.messages("")[0].ID
	id := r.store(wire.Owner(), wire.RememberRequest{Text: "Has a bad knee", Sources: []string{message.Short()}}).ID

	must(r.Forget(r.ctx, wire.Owner(), ref(message)))(t)
	r.ingest(wire.IngestOptions{Block: "personal"}, batch)
	r.andAfterRestart(func() { equal(t, r.finds(wire.Owner(), "knee")) })
	must(r.Restore(r.ctx, wire.Owner(), ref(message)))(t)
	equal(t, r.listed(""), "Has a bad knee")

	// With no quotation to go by, the whole source is withheld.
	must(r.Forget(r.ctx, wire.Owner(), ref(id)))(t)
	equal(t, r.said(""), "Try swimming")
}

func TestAnErasedMemoryDoesNotComeBackByImport(t *testing.T) {
	r := newRig(t)
	id := r.add("", "Locker word is quillwort")
	r.erase(memory.OfMemory, string(id))
	if tally := r.ingest(wire.IngestOptions{Block: "personal"}, notes("Locker word is quillwort")); tally.Memories != 0 || tally.LeftOut[wire.SkipErased] != 1 {
		t.Errorf("got %+v", tally)
	}
}

func TestTheCoreCapHoldsOnEveryPath(t *testing.T) {
	r := newRig(t)
	r.blocks("work")
	editor := r.client("editor", memory.Write, "personal")
	entry := func(i int) string {
		return fmt.Sprintf("Standing order %d: %s", i, strings.Repeat("keep it short ", 10))
	}
	mine := r.store(wire.Owner(), wire.RememberRequest{Text: entry(0), Core: true}).ID
	holds := func(path string) {
		t.Helper()
		if b := must(r.Block(r.ctx, wire.Owner(), wire.Target{Ref: "personal"}))(t); b.CoreTokens > b.CoreCap || !r.get(mine).Core {
			t.Fatalf("%s: %d of %d tokens; the user's own entry stayed: %v", path, b.CoreTokens, b.CoreCap, r.get(mine).Core)
		}
	}
	var offered []wire.Remembered
	for i := 1; i <= 10; i++ {
		offered = append(offered, r.store(editor, wire.RememberRequest{Text: entry(i), Core: true}))
		holds("remember")
	}
	last := offered[9]
	if len(last.Demoted) != 1 || len(r.listed("")) != 11 {
		t.Errorf("demoted %v, and %d memories are current", last.Demoted, len(r.listed("")))
	}
	if huge := r.store(editor, wire.RememberRequest{Text: strings.Repeat("word ", 500), Core: true}); huge.Core || len(huge.Demoted) != 1 {
		t.Errorf("an entry past the cap gave %+v", huge)
	}
	must(r.Update(r.ctx, editor, wire.UpdateRequest{Target: ref(last.ID), Text: new(entry(10) + entry(11))}))(t)
	holds("update")
	must(r.Forget(r.ctx, editor, ref(last.ID)))(t)
	r.store(editor, wire.RememberRequest{Text: entry(1), Core: true})
	r.store(editor, wire.RememberRequest{Text: entry(12), Core: true})
	holds("duplicate")
	must(r.Restore(r.ctx, wire.Owner(), ref(last.ID)))(t)
	holds("restore")
	moved := r.store(wire.Owner(), wire.RememberRequest{Block: "work", Text: entry(13), Core: true}).ID
	must(r.Move(r.ctx, wire.Owner(), wire.MoveRequest{Target: ref(moved), Block: "personal"}))(t)
	holds("move")

	r.store(wire.Owner(), wire.RememberRequest{Text: "Top priority", Core: true, Priority: 9})
	r.set("personal", "core-cap", "20")
	if core := must(r.List(r.ctx, wire.Owner(), wire.ListRequest{Core: true}))(t).Memories; len(core) != 1 || core[0].Text != "Top priority" {
		t.Errorf("after lowering the cap: %+v", core)
	}
}

// madeUpKey is put together here so that no scanner takes this file for a leak.
var madeUpKey = "ghp" + "_" + strings.Repeat("x7Kq2ZmB9", 4)

func TestASecretIsStoredNowhere(t *testing.T) {
	r := newRig(t)
	with := func(text string) string { return text + " " + madeUpKey }
	const intact = "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8 for 123e4567-e89b-12d3-a456-426614174000: token = lexer.next()"
	done := r.store(wire.Owner(), wire.RememberRequest{
		Text: with(intact), Tags: []string{madeUpKey}, Label: madeUpKey, Scope: memory.Scope{Project: madeUpKey},
		Metadata: map[string]string{"note": madeUpKey, madeUpKey: "key", "password": "hunter2!xQ"},
	})
	updated := must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(done.ID), Text: new(with(intact + " again"))}))(t)
	batch := chat(madeUpKey, with("/code"), with("use"))
	batch.Transcripts[0].Title, batch.Transcripts[0].Turns[0].Speaker, batch.Transcripts[0].Turns[0].ID = with("Title"), madeUpKey, madeUpKey
	batch.Notes = []memory.Note{{Text: with("note"), Source: madeUpKey, ID: madeUpKey, Folder: madeUpKey, Tags: []string{madeUpKey}}}
	batch.Marks = []memory.FileMark{{Path: with("/file")}}
	tally := r.ingest(wire.IngestOptions{Block: "personal", Label: madeUpKey}, batch)
	saved := must(r.SaveConversation(r.ctx, wire.Owner(), wire.SaveConversationRequest{Conversation: madeUpKey, Messages: []wire.NewMessage{{Text: with("saved")}}}))(t)
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "personal"}, Description: &madeUpKey, Summary: &madeUpKey}))(t)
	refused(r.CreateBlock(r.ctx, wire.Owner(), wire.CreateBlockRequest{Name: madeUpKey}))(t, memory.Invalid)
	refused(r.Recall(r.ctx, wire.Caller{Client: madeUpKey}, wire.RecallRequest{}))(t, memory.Denied)

	if len(done.Redacted) < 2 || len(updated.Redacted) != 1 || len(tally.Redacted) != 1 || len(saved.Redacted) != 1 {
		t.Errorf("the caller was told %v, %v, %v and %v", done.Redacted, updated.Redacted, tally.Redacted, saved.Redacted)
	}
	check(t, r.Close())
	pages := string(vaulttest.Decrypt(t, string(r.opts.Home)))
	r.reopen()
	if strings.Contains(pages, madeUpKey[4:20]) || strings.Contains(pages, "hunter2") || !strings.Contains(pages, intact) {
		t.Error("the vault's pages should hold the ordinary text and no secret")
	}
}

func TestPersonalDataFollowsTheBlocksSetting(t *testing.T) {
	r := newRig(t)
	r.blocks("redacting", "strict")
	r.set("redacting", "personal-data", "redact")
	r.set("strict", "personal-data", "refuse")
	const text = "Write to billing@larkmoor.org about the invoice"
	const redacted = "Write to [redacted:email] about the invoice"
	id := r.add("personal", text)
	refused(r.Remember(r.ctx, wire.Owner(), wire.RememberRequest{Block: "strict", Text: text}))(t, memory.Invalid)
	refused(r.Move(r.ctx, wire.Owner(), wire.MoveRequest{Target: ref(id), Block: "strict"}))(t, memory.Invalid)
	equal(t, r.listed("personal"), text)
	must(r.Move(r.ctx, wire.Owner(), wire.MoveRequest{Target: ref(id), Block: "redacting"}))(t)
	equal(t, r.listed("redacting"), redacted)

	if tally := r.ingest(wire.IngestOptions{Block: "strict"}, chat("s", "", text, "Will do"), notes(text)); tally.LeftOut[wire.SkipPersonal] != 2 {
		t.Errorf("got %+v", tally)
	}
	r.ingest(wire.IngestOptions{}, chat("c", "", text))
	refused(r.MoveConversation(r.ctx, wire.Owner(), wire.MoveRequest{Target: wire.Target{Ref: "c"}, Block: "strict"}))(t, memory.Invalid)
	must(r.MoveConversation(r.ctx, wire.Owner(), wire.MoveRequest{Target: wire.Target{Ref: "c"}, Block: "redacting"}))(t)
	r.andAfterRestart(func() {
		equal(t, r.said("strict"), "Will do")
		equal(t, r.finds(wire.Owner(), "invoice"), redacted, redacted)
	})
}

func TestBadRequestsAreRefusedAndStoreNothing(t *testing.T) {
	r := newRig(t)
	for want, requests := range map[memory.Code][]wire.RememberRequest{
		memory.Invalid: {
			{Text: " \n"}, {Text: "<private>all of it</private>"}, {Text: "x", Type: "rumour"}, {Text: "x", Confidence: new(1.5)}, {Text: "x", Priority: 1e6},
		},
		memory.TooLarge: {
			{Text: strings.Repeat("x", memory.MaxMemoryBytes+1)},
			{Text: "x", Tags: make([]string, memory.MaxTags+1)},
			{Text: "x", Metadata: map[string]string{"k": strings.Repeat("x", memory.MaxMetadataBytes)}},
		},
		memory.NotFound: {{Text: "x", Replaces: "deadbeef"}, {Text: "x", Sources: []string{"deadbeef"}}, {Text: "x", Block: " "}},
	} {
		for _, req := range requests {
			refused(r.Remember(r.ctx, wire.Owner(), req))(t, want)
		}
	}
	for _, req := range []wire.RecallRequest{{Budget: -1}, {Limit: -1}, {Only: "notes"}} {
		refused(r.Recall(r.ctx, wire.Owner(), req))(t, memory.Invalid)
	}
	equal(t, r.listed(""))
}

func TestPagesCoverAListOnceWhileItChanges(t *testing.T) {
	r := newRig(t)
	var writers sync.WaitGroup
	for w := range 5 {
		writers.Go(func() {
			for i := range 10 {
				if _, err := r.Remember(r.ctx, wire.Owner(), wire.RememberRequest{Text: fmt.Sprint("note ", w, i), Type: memory.Types[i%2]}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	seen := map[memory.ID]int{}
	for req := (wire.ListRequest{Type: "Fact", Limit: 10}); ; {
		page := must(r.List(r.ctx, wire.Owner(), req))(t)
		for _, m := range page.Memories {
			seen[m.ID]++
		}
		if req.Cursor = memory.ID(page.Next).Short(); page.Next == "" {
			break
		}
		must(r.Forget(r.ctx, wire.Owner(), wire.Target{Ref: page.Next}))(t)
		r.add("", "newer than "+page.Next)
	}
	for id, times := range seen {
		if times != 1 || len(seen) != 25 {
			t.Fatalf("%s was seen %d times, among %d", id, times, len(seen))
		}
	}
}
