package app

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

// everythingFor is all that a client can get out of the personal Block.
func (r *rig) everythingFor(client wire.Caller, query string) string {
	r.t.Helper()
	return asJSON(r.t,
		r.ask(client, wire.RecallRequest{Query: query}), r.ask(client, wire.RecallRequest{Query: query, AsOf: time.Now().AddDate(1, 0, 0)}),
		r.ask(client, wire.RecallRequest{Last: 100}), must(r.List(r.ctx, client, wire.ListRequest{}))(r.t), must(r.Blocks(r.ctx, client, wire.BlocksRequest{}))(r.t),
		must(r.Messages(r.ctx, client, wire.MessagesRequest{}))(r.t), must(r.Messages(r.ctx, client, wire.MessagesRequest{Search: query}))(r.t))
}

func (r *rig) gets(client wire.Caller, word string, wanted bool) {
	r.t.Helper()
	if got := r.everythingFor(client, word); strings.Contains(got, strings.ToLower(word)) != wanted {
		r.t.Errorf("should %s get %q? %t, but: %s", client.Client, word, wanted, got)
	}
}

func TestADeniedMemoryLeaksThroughNothingThatCameOfIt(t *testing.T) {
	r := newRig(t, curated)
	denied, trusted := r.client("cursor", memory.Write, "personal"), r.client("claude", memory.Write, "personal")
	r.ingest(intoPersonal, chat("c1", "", "I am allergic to quillwort.", "Noted."), chat("c2", "", "We chose Postgres for billing."))
	r.wait()
	m := r.holding("", "quillwort")
	must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(m.ID), Core: new(true)}))(t)
	if summary := must(r.Block(r.ctx, denied, wire.Target{Ref: "personal"}))(t).Summary; !strings.Contains(summary, "Postgres") {
		t.Fatalf("the summary is %q", summary)
	}
	note := r.add("", "For the trip: "+m.Text+" Pack accordingly.")
	drawn := r.store(trusted, wire.RememberRequest{Text: "Avoid ponds with quillwort", Sources: []string{string(m.ID)}}).ID
	r.gets(denied, "quillwort", true)

	equal(t, r.deny(m.ID, " Cursor ").Also, note, drawn)
	r.ingest(intoPersonal, chat("c3", "", "As I said, I am allergic to quillwort."), notes("Medical: "+m.Text))
	r.wait()
	r.store(trusted, wire.RememberRequest{Text: "Only mildly allergic to quillwort", Replaces: string(m.ID)})
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "personal"}, Summary: new("Mind this: " + m.Text)}))(t)
	r.andAfterRestart(func() {
		r.upkeep()
		r.gets(denied, "quillwort", false)
		r.gets(denied, "Postgres", true)
		equal(t, r.finds(trusted, "mildly"), "Only mildly allergic to quillwort")
		if !slices.Contains(r.finds(trusted, "quillwort"), "I am allergic to quillwort.") {
			t.Error("the other client lost the message")
		}
		for _, id := range []memory.ID{m.ID, m.Sources[0], drawn} {
			refused(r.Forget(r.ctx, denied, ref(id)))(t, memory.NotFound)
		}
	})

	r.deny(drawn, "cursor")
	r.setAccess(m.ID, wire.MemoryAccess{Allow: []string{"cursor"}})
	equal(t, r.finds(denied, "mildly"), "Only mildly allergic to quillwort")
	equal(t, r.finds(denied, "ponds"))
}

func TestAFollowerStaysRestrictedWhileAnyOfItsCausesIs(t *testing.T) {
	r := newRig(t)
	a, b := r.add("", "The boiler code is amber"), r.add("", "The gate code is teal")
	both := r.store(wire.Owner(), wire.RememberRequest{Text: "Codes are colours", Sources: []string{string(a), string(b)}}).ID
	r.deny(a, "cursor", "zed")
	r.deny(b, "cursor")
	r.setAccess(a, wire.MemoryAccess{Allow: []string{"cursor", "zed"}})
	equal(t, r.get(both).DeniedClients, "cursor")
	r.setAccess(b, wire.MemoryAccess{Allow: []string{"cursor"}})
	equal(t, r.get(both).DeniedClients)
}

func TestWhatTheCuratorPutsInPlaceOfADeniedMemoryIsDeniedToo(t *testing.T) {
	r := modelRig(t, &script{judge: says(outOfDate)}, false)
	denied := r.client("cursor", memory.Write, "personal")
	old := r.add("", "I like early meetings")
	r.wait()
	r.deny(old, "cursor")
	next := r.add("", "I can't stand early meetings")
	r.wait()
	equal(t, []memory.ID{r.get(old).SupersededBy}, next)
	r.gets(denied, "meetings", false)
}

func TestSummariesAndTopicsAreWrittenAgainWithoutWhatIsRestricted(t *testing.T) {
	r := newRig(t, curated)
	denied := r.client("cursor", memory.Read, "personal")
	r.ingest(intoPersonal, chat("c", "", "We chose Postgres for quillwort.", "Good.", "We chose Redis for the queue."))
	for _, text := range []string{"Postgres runs on port 5433", "Postgres is backed up nightly", "Postgres is owned by Ines"} {
		r.add("", text)
	}
	r.wait()
	r.upkeep()
	summaries := func() string { return asJSON(t, must(r.Topics(r.ctx, wire.Owner(), wire.BlockRequest{}))(t)) }
	if strings.Count(summaries(), "quillwort") < 2 {
		t.Fatalf("before: %s", summaries())
	}
	r.deny(r.holding("", "quillwort").ID, "cursor")
	r.gets(denied, "quillwort", false)
	r.upkeep()
	if after := summaries(); strings.Contains(after, "quillwort") || !strings.Contains(after, "redis") || !strings.Contains(after, "nightly") {
		t.Errorf("after: %s", after)
	}
}

func TestNoModelIsShownASealedMemoryOrARestrictedQuotation(t *testing.T) {
	model := &script{}
	r := modelRig(t, model, false)
	r.store(wire.Owner(), wire.RememberRequest{Text: "The locker word is quillwort", Access: wire.MemoryAccess{Sealed: new(true)}})
	r.store(wire.Owner(), wire.RememberRequest{Text: "My salary is ninety marrows", Access: wire.MemoryAccess{Deny: []string{"cursor"}}})
	r.add("", "The locker word is changed monthly")
	r.ingest(intoPersonal, chat("c", "", "The locker word is quillwort. Ghent is home.", "Noted.", "As you know, my salary is ninety marrows."))
	r.wait()
	r.upkeep()
	if model.heard("Ghent") == 0 || model.heard("quillwort") > 0 || model.heard("my salary is ninety") > 0 {
		t.Errorf("the model heard %q", model.prompts)
	}
}

var unstable = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f-]{27})?|\d{4}-\d\d-\d\dt[\d:.]+z|"tokens":\d+|\d+\.\d{4,}`)

// probe is what a client might do to learn whether the vault holds a guess, with all that it is told.
func (r *rig) probe(guess, rival string, hidden memory.ID) []string {
	r.t.Helper()
	client := wire.Caller{Client: "cursor"}
	var told []string
	note := func(answer any, err error) {
		r.wait()
		told = append(told, unstable.ReplaceAllStringFunc(asJSON(r.t, answer, fmt.Sprint(err)), func(found string) string {
			if found[1] == '.' {
				return found[:4]
			}
			return ""
		}))
	}
	look := func() {
		note(r.Recall(r.ctx, client, wire.RecallRequest{Query: "bicycle quillwort", Explain: true}))
		note(r.Recall(r.ctx, client, wire.RecallRequest{Query: "bicycle quil", Typing: true, Explain: true}))
		note(r.Recall(r.ctx, client, wire.RecallRequest{Query: "is Ottoline's bicycle green?", Explain: true}))
		note(r.List(r.ctx, client, wire.ListRequest{}))
		note(r.Messages(r.ctx, client, wire.MessagesRequest{}))
		note(r.Blocks(r.ctx, client, wire.BlocksRequest{}))
		note(r.Conversations(r.ctx, client, wire.BlockRequest{}))
		note(r.Recap(r.ctx, client, wire.RecapRequest{Last: 5}))
		note(r.Entities(r.ctx, client, wire.BlockRequest{}))
		note(r.Audit(r.ctx, client, wire.BlockRequest{}))
	}
	look()
	note(r.Messages(r.ctx, client, wire.MessagesRequest{Conversation: "secret"}))
	note(r.Get(r.ctx, client, ref(hidden)))
	note(r.List(r.ctx, client, wire.ListRequest{Cursor: string(hidden)}))
	note(r.Remember(r.ctx, client, wire.RememberRequest{Text: "Anything", Sources: []string{hidden.Short()}}))
	note(r.SaveConversation(r.ctx, client, wire.SaveConversationRequest{Conversation: "mine", Messages: []wire.NewMessage{{Text: guess}}}))
	look()
	for _, text := range []string{guess, rival} {
		stored, err := r.Remember(r.ctx, client, wire.RememberRequest{Text: text})
		note(stored, err)
		look()
		note(r.Forget(r.ctx, client, ref(stored.ID)))
	}
	return told
}

func TestAClientCannotTellThatARestrictedMemoryExists(t *testing.T) {
	const secret, rival = "I like quillwort in the morning.", "I can't stand quillwort in the morning."
	probed := func(t *testing.T, access wire.MemoryAccess) []string {
		r := newRig(t, curated)
		r.client("cursor", memory.Write, "personal")
		r.add("", "The bicycle is green")
		hidden := memory.NewID()
		if !access.IsZero() {
			said := chat("secret", "", secret)
			said.Transcripts[0].Turns[0].Speaker = "Ottoline"
			r.ingest(intoPersonal, said)
			r.wait()
			hidden = r.holding("", "quillwort").ID
			r.add("", "quillwort, quillwort: "+r.get(hidden).Text)
			must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(hidden), Core: new(true)}))(t)
			r.setAccess(hidden, access)
			defer func() { equal(t, []memory.State{r.get(hidden).State}, memory.Current) }()
		}
		r.wait()
		return r.probe(secret, rival, hidden)
	}
	without := probed(t, wire.MemoryAccess{})
	for name, access := range map[string]wire.MemoryAccess{"denied": {Deny: []string{"cursor"}}, "sealed": {Sealed: new(true)}} {
		t.Run(name, func(t *testing.T) {
			for i, told := range probed(t, access) {
				if told != without[i] {
					t.Fatalf("answer %d is\n%s\nand without the memory\n%s", i, told, without[i])
				}
			}
		})
	}
}

func TestASummaryThatIsBeingWrittenDoesNotOutrunADenial(t *testing.T) {
	var r *rig
	model := &script{}
	model.summarise = func(context.Context, string) (string, error) {
		for _, m := range must(r.List(r.ctx, wire.Owner(), wire.ListRequest{}))(t).Memories {
			r.deny(m.ID, "cursor")
		}
		return "We chose Postgres for quillwort.", nil
	}
	r = modelRig(t, model, false)
	denied := r.client("cursor", memory.Read, "personal")
	r.ingest(intoPersonal, chat("c", "", "We chose Postgres for quillwort. I play the cello."))
	r.wait()
	equal(t, r.holding("", "quillwort").DeniedClients, "cursor")
	r.gets(denied, "quillwort", false)
}
