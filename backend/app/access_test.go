package app

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

func TestAnUnknownClientIsRefusedAndWaits(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"Stranger", " stranger", ""} {
		refused(r.Recall(r.ctx, wire.Caller{Client: name}, wire.RecallRequest{Query: "anything"}))(t, memory.Denied)
	}
	r.andAfterRestart(func() { equal(t, r.wait().WaitingClients, "stranger") })
	stranger := r.client("STRANGER", memory.Read, "personal")
	equal(t, r.finds(stranger, "anything"))
	must(r.Revoke(r.ctx, wire.Owner(), wire.RevokeRequest{Target: wire.Target{Ref: "stranger"}}))(t)
	refused(r.Recall(r.ctx, stranger, wire.RecallRequest{Query: "anything"}))(t, memory.Denied)
	equal(t, r.wait().WaitingClients)
}

func TestAnotherBlockLeavesNoSignThatItExists(t *testing.T) {
	r := newRig(t, realEmbedder(t))
	r.blocks("work")
	editor := r.client("editor", memory.Write, "work")
	answers := func(id, message string) string {
		var all []any
		note := func(result any, err error) { all = append(all, result, err) }
		for _, query := range []string{"MS", "复诊", "MS 复诊 on Friday"} {
			note(r.Recall(r.ctx, editor, wire.RecallRequest{Query: query}))
		}
		for _, block := range []string{"health", "healt"} {
			note(r.Recall(r.ctx, editor, wire.RecallRequest{Blocks: []string{block}}))
			note(r.Block(r.ctx, editor, wire.Target{Ref: block}))
			note(r.List(r.ctx, editor, wire.ListRequest{Block: block}))
			note(r.Remember(r.ctx, editor, wire.RememberRequest{Text: "x", Block: block}))
			note(r.Recall(r.ctx, wire.Caller{Client: "editor", Using: block}, wire.RecallRequest{}))
		}
		for _, id := range []string{id, message} {
			note(r.Get(r.ctx, editor, wire.Target{Ref: id}))
			note(r.Forget(r.ctx, editor, wire.Target{Ref: id}))
			note(r.Update(r.ctx, editor, wire.UpdateRequest{Target: wire.Target{Ref: id}, Text: new("x")}))
			note(r.Remember(r.ctx, editor, wire.RememberRequest{Text: "x", Replaces: id}))
			note(r.Remember(r.ctx, editor, wire.RememberRequest{Text: "x", Sources: []string{id}}))
			note(r.List(r.ctx, editor, wire.ListRequest{Cursor: id}))
		}
		note(r.Messages(r.ctx, editor, wire.MessagesRequest{Conversation: "clinic"}))
		note(r.Blocks(r.ctx, editor, wire.BlocksRequest{}))
		return fmt.Sprintf("%+v", all)
	}
	before := answers("0badf00d", "0badcafe")
	r.blocks("health")
	id := r.add("health", "MS 复诊 on Friday")
	r.ingest(wire.IngestOptions{Block: "health"}, chat("clinic", "", "My MS 复诊 is on Friday"))
	r.wait()
	if after := answers(id.Short(), string(r.messages("health")[0].ID)); after != before {
		t.Errorf("before: %s\nafter:  %s", before, after)
	}
	if same := r.store(editor, wire.RememberRequest{Text: "MS 复诊 on Friday"}); same.Action != wire.ActionAdded || same.Similar != nil {
		t.Errorf("got %+v", same)
	}
}

func TestAReadGrantChangesNothing(t *testing.T) {
	r := newRig(t)
	id := r.add("", "Rent is 900")
	reader := r.client("reader", memory.Read, "personal")
	refused(r.Remember(r.ctx, reader, wire.RememberRequest{Text: "x"}))(t, memory.Denied)
	refused(r.Update(r.ctx, reader, wire.UpdateRequest{Target: ref(id), Pinned: new(true)}))(t, memory.Denied)
	refused(r.Forget(r.ctx, reader, ref(id)))(t, memory.Denied)
	refused(r.SaveConversation(r.ctx, reader, wire.SaveConversationRequest{Messages: []wire.NewMessage{{Text: "x"}}}))(t, memory.Denied)
	refused(r.List(r.ctx, reader, wire.ListRequest{All: true}))(t, memory.Denied)
	equal(t, r.finds(reader, "rent"), "Rent is 900")
	if uses := r.get(id).Uses; uses != 1 {
		t.Errorf("%d uses were recorded", uses)
	}
}

func TestBlockNames(t *testing.T) {
	r := newRig(t)
	r.blocks("Orchard", "Größe/Zoë #1 100%")
	for _, name := range []string{"orchard ", "GRÖSSE/ZOË #1 100%"} {
		r.add(name, "Pears ripen late")
	}
	if hint := refused(r.Remember(r.ctx, wire.Owner(), wire.RememberRequest{Text: "x", Block: "orchard-app"}))(t, memory.NotFound); !strings.Contains(hint, `Did you mean "Orchard"?`) {
		t.Errorf("got %v", hint)
	}
	refused(r.CreateBlock(r.ctx, wire.Owner(), wire.CreateBlockRequest{Name: " ORCHARD"}))(t, memory.Exists)
	for _, name := range []string{"", " ", "..", "two\nlines", "<b>", strings.Repeat("x", memory.MaxNameRunes+1)} {
		refused(r.CreateBlock(r.ctx, wire.Owner(), wire.CreateBlockRequest{Name: name}))(t, memory.Invalid)
	}
	refused(r.DeleteBlock(r.ctx, wire.Owner(), wire.Target{Ref: " "}))(t, memory.Invalid)
}

func TestADeletedBlockIsOutOfReachUntilRestored(t *testing.T) {
	r := newRig(t)
	refused(r.DeleteBlock(r.ctx, wire.Owner(), wire.Target{Ref: "personal"}))(t, memory.Invalid)
	r.blocks("work")
	editor := r.client("editor", memory.Write, "work")
	id := r.add("work", "Billing runs on Postgres")
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "work"}, Name: new("acme"), Active: true}))(t)
	equal(t, r.finds(editor, "billing"), "Billing runs on Postgres")

	must(r.DeleteBlock(r.ctx, wire.Owner(), wire.Target{Ref: "acme"}))(t)
	r.andAfterRestart(func() {
		equal(t, r.finds(wire.Owner(), "billing"))
		refused(r.Get(r.ctx, wire.Owner(), ref(id)))(t, memory.NotFound)
		equal(t, []string{r.wait().ActiveBlock}, "personal")
	})
	must(r.RestoreBlock(r.ctx, wire.Owner(), wire.Target{Ref: "ACME"}))(t)
	equal(t, r.finds(wire.Owner(), "billing"), "Billing runs on Postgres")
	refused(r.Recall(r.ctx, editor, wire.RecallRequest{}))(t, memory.Denied)
}

func TestWhatAConnectionIsAttachedTo(t *testing.T) {
	r := newRig(t)
	r.blocks("clientA", "clientB", "about-me", "ungranted")
	r.set("about-me", "everywhere", "true")
	r.set("ungranted", "everywhere", "true")
	r.client("ide", memory.Write, "clientB", "clientA", "about-me")
	top := t.TempDir()
	at := func(names ...string) wire.Caller {
		caller := wire.Caller{Client: "ide"}
		for _, name := range names {
			caller.Folders = append(caller.Folders, filepath.Join(top, name, "api"))
		}
		return caller
	}
	for name, block := range map[string]string{"a": "clientA", "b": "clientB", "home": "personal", "secret": ""} {
		must(r.SetRule(r.ctx, wire.Owner(), wire.RuleRequest{Folder: filepath.Join(top, name), Block: block, Exclude: block == ""}))(t)
	}
	attached := func(caller wire.Caller, want ...string) {
		t.Helper()
		equal(t, r.ask(caller, wire.RecallRequest{}).Blocks, want...)
		equal(t, []string{r.store(caller, wire.RememberRequest{Text: "a note"}).Block}, want[0])
	}
	attached(at("elsewhere"), "clientB", "about-me")
	r.set("", settings.ActiveBlockKey, "clientA")
	attached(at("elsewhere"), "clientA", "about-me")
	attached(wire.Caller{Client: "ide", Using: "clientB"}, "clientB")
	attached(at("b"), "clientB", "about-me")
	attached(at("b", "a", "elsewhere"), "clientB", "clientA", "about-me")

	ofA := r.add("clientA", "A's launch is in May")
	inB := at("b")
	if hint := refused(r.Recall(r.ctx, inB, wire.RecallRequest{Blocks: []string{"clienta"}}))(t, memory.Denied); strings.Contains(hint, "clientA") {
		t.Errorf("got %v", hint)
	}
	refused(r.Get(r.ctx, inB, ref(ofA)))(t, memory.NotFound)
	if listed := must(r.Blocks(r.ctx, inB, wire.BlocksRequest{}))(t).Blocks; len(listed) != 2 {
		t.Errorf("got %+v", listed)
	}
	inB.Using = "clientA"
	for _, caller := range []wire.Caller{inB, at("secret"), at("a", "secret"), at("home")} {
		refused(r.Recall(r.ctx, caller, wire.RecallRequest{}))(t, memory.Denied)
		refused(r.Remember(r.ctx, caller, wire.RememberRequest{Text: "x"}))(t, memory.Denied)
	}
}

func TestAMemoryThatDeniesAClientIsNotGivenToIt(t *testing.T) {
	r := newRig(t)
	editor := r.client("editor", memory.Write, "personal")
	id := r.store(wire.Owner(), wire.RememberRequest{Text: "Salary is confidential", Core: true}).ID
	check(t, r.Write(r.ctx, wire.Owner(), func(e *core.Writer) error {
		m := must(e.FindMemory(string(id), memory.Write))(t)
		m.DeniedClients = []string{"editor"}
		return e.Save(m, memory.Edited, "")
	}))
	if got := fmt.Sprint(r.ask(editor, wire.RecallRequest{Query: "salary"}), must(r.List(r.ctx, editor, wire.ListRequest{}))(t)); strings.Contains(got, "Salary") {
		t.Errorf("got %s", got)
	}
	refused(r.Get(r.ctx, editor, ref(id)))(t, memory.NotFound)
	if same := r.store(editor, wire.RememberRequest{Text: "Salary is confidential"}); same.Action != wire.ActionAdded || same.Similar != nil {
		t.Errorf("got %+v", same)
	}
}

// Whatever is done, a client finds exactly the current memories of the Blocks that it is granted.
func TestRecallAgreesWithAModelOfTheVault(t *testing.T) {
	rapid.Check(t, func(p *rapid.T) {
		t.Run("", func(t *testing.T) {
			r := newRig(t)
			r.blocks("a", "b")
			blocks := rapid.SampledFrom([]string{"personal", "a", "b"})
			granted, blockOf, forgotten := map[string]bool{}, map[memory.ID]string{}, map[memory.ID]bool{}
			ids := []memory.ID{r.add("a", "note 0")}
			blockOf[ids[0]] = "a"
			r.client("ide", memory.Read, "a")
			granted["a"] = true
			for step := 1; step < 25; step++ {
				block, id := blocks.Draw(p, "block"), ids[rapid.IntRange(0, len(ids)-1).Draw(p, "memory")]
				switch rapid.IntRange(0, 7).Draw(p, "action") {
				case 0, 1:
					ids = append(ids, r.add(block, fmt.Sprint("note ", step)))
					blockOf[ids[len(ids)-1]] = block
				case 2:
					blockOf[id] = must(r.Move(r.ctx, wire.Owner(), wire.MoveRequest{Target: ref(id), Block: block}))(t).Block
				case 3:
					forgotten[must(r.Forget(r.ctx, wire.Owner(), ref(id)))(t).ID] = true
				case 4:
					forgotten[must(r.Restore(r.ctx, wire.Owner(), ref(id)))(t).ID] = false
				case 5:
					r.client("ide", memory.Read, block)
					granted[block] = true
				case 6:
					must(r.Revoke(r.ctx, wire.Owner(), wire.RevokeRequest{Target: wire.Target{Ref: "ide"}, Block: block}))(t)
					granted[block] = false
				case 7:
					r.restart()
				}
				found, err := r.Recall(r.ctx, wire.Caller{Client: "ide"}, wire.RecallRequest{Query: "note", Blocks: []string{block}, Limit: 100})
				got, want := map[memory.ID]bool{}, map[memory.ID]bool{}
				for _, result := range found.Results {
					got[result.ID] = true
				}
				for _, id := range slices.DeleteFunc(slices.Clone(ids), func(id memory.ID) bool { return blockOf[id] != block || forgotten[id] || !granted[block] }) {
					want[id] = true
				}
				if (err == nil) != granted[block] || !maps.Equal(got, want) {
					t.Fatalf("step %d, %s: got %v and %v, want %v", step, block, got, err, want)
				}
			}
		})
	})
}
