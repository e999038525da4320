package app

import (
	"context"
	"reflect"
	"testing"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

// furnished is what the writes of these tests work on.
type furnished struct {
	faultyRig
	rent, tabs, forgotten, sealed  memory.ID
	message, conversation, waiting memory.ID
	erasure                        memory.ID
	exported                       []byte
}

func furnish(t *testing.T) furnished {
	f := furnished{faultyRig: newFaultyRig(t)}
	f.blocks("work", "old job")
	f.add("personal", "Was treated in Tromsø")
	f.erasure = f.erase(memory.OfPhrase, "Tromsø").ID
	f.client("editor", memory.Write, "personal")
	must(f.SetRule(f.ctx, wire.Owner(), wire.RuleRequest{Folder: "/acme", Block: "work"}))(t)
	f.ingest(wire.IngestOptions{}, chat("gym", "/gym", "My locker is by the door"))
	f.waiting = f.messages("inbox")[0].ConversationID
	f.ingest(wire.IngestOptions{Block: "work"}, chat("api", "", "Use tabs here", "Will do"), notes("Pears ripen late"))
	f.message, f.conversation = f.messages("work")[0].ID, f.messages("work")[0].ConversationID
	sources := []string{string(f.message)}
	f.tabs = f.store(wire.Owner(), wire.RememberRequest{Block: "work", Text: "Indents with tabs", Sources: sources}).ID
	f.rent, f.forgotten = f.add("personal", "Rent is 900"), f.add("personal", "Locker word is quillwort")
	f.sealed = f.add("personal", "Blood group is AB")
	f.seal(f.sealed, true)
	f.exported = f.export(wire.ExportRequest{Blocks: []string{"work"}})
	must(f.Forget(f.ctx, wire.Owner(), ref(f.forgotten)))(t)
	must(f.DeleteBlock(f.ctx, wire.Owner(), wire.Target{Ref: "old job"}))(t)
	return f
}

// owners turns a use case and its request into a call by the owner.
func owners[Req, Result any](use func(context.Context, wire.Caller, Req) (Result, error), req Req) func() error {
	return func() error {
		_, err := use(context.Background(), wire.Owner(), req)
		return err
	}
}

type namedWrite struct {
	name string
	call func() error
}

// writes come in an order in which each can succeed after those before it.
func (f furnished) writes() []namedWrite {
	rent, tabs, work, editor := ref(f.rent), ref(f.tabs), wire.Target{Ref: "work"}, wire.Target{Ref: "editor"}
	link := wire.LinkRequest{From: string(f.rent), To: string(f.forgotten), Type: "related_to"}
	return []namedWrite{
		{"remember", owners(f.Remember, wire.RememberRequest{
			Block: "work", Text: "Ships on Fridays", Sources: []string{string(f.message)},
		})},
		{"update", owners(f.Update, wire.UpdateRequest{Target: rent, Text: new("Rent is 920")})},
		{"feedback", owners(f.Feedback, wire.FeedbackRequest{Target: rent, Useful: true})},
		{"restore", owners(f.Restore, ref(f.forgotten))},
		{"link", owners(f.Link, link)},
		{"unlink", owners(f.Unlink, link)},
		{"bulk", owners(f.Bulk, wire.BulkRequest{IDs: []string{rent.Ref, tabs.Ref}, Action: "pin"})},
		{"replace", owners(f.Remember, wire.RememberRequest{Block: "personal", Text: "Rent is 950", Replaces: rent.Ref})},
		{"forget", owners(f.Forget, ref(f.forgotten))},
		{"deny", owners(f.SetAccess, wire.AccessRequest{Target: tabs, MemoryAccess: wire.MemoryAccess{Deny: []string{"editor"}}})},
		{"seal", owners(f.SetAccess, wire.AccessRequest{Target: tabs, MemoryAccess: wire.MemoryAccess{Sealed: new(true)}})},
		{"unseal", owners(f.SetAccess, wire.AccessRequest{Target: ref(f.sealed), MemoryAccess: wire.MemoryAccess{Sealed: new(false)}})},
		{"move", owners(f.Move, wire.MoveRequest{Target: ref(f.sealed), Block: "work"})},
		{"forget a message", owners(f.Forget, ref(f.message))},
		{"restore a message", owners(f.Restore, ref(f.message))},
		{"move a conversation", owners(f.MoveConversation, wire.MoveRequest{Target: ref(f.conversation), Block: "personal"})},
		{"sort the inbox", owners(f.SortInbox, wire.SortRequest{IDs: []string{string(f.waiting)}, Block: "personal"})},
		{"undo an ingest", owners(f.UndoIngest, wire.Target{Ref: wire.LastIngest})},
		{"ingest", f.ingestOneBatch},
		{"save a conversation", owners(f.SaveConversation, wire.SaveConversationRequest{
			Block: "work", Conversation: "kiln", Messages: []wire.NewMessage{{Role: memory.User, Text: "The kiln fires at noon"}},
		})},
		{"set a rule", owners(f.SetRule, wire.RuleRequest{Folder: "/shed", Block: "work"})},
		{"remove a rule", owners(f.RemoveRule, wire.FolderRequest{Folder: "/acme"})},
		{"grant", owners(f.Grant, wire.GrantRequest{Target: editor, Block: "work", Right: memory.Read})},
		{"revoke", owners(f.Revoke, wire.RevokeRequest{Target: editor, Block: "personal"})},
		{"pause a client", owners(f.PauseClient, wire.PauseRequest{Target: editor, Paused: true})},
		{"remove a client", owners(f.RemoveClient, editor)},
		{"set", owners(f.Set, wire.SetRequest{Target: wire.Target{Ref: "budget"}, Value: "1200", Block: ""})},
		{"import", func() error {
			_, err := f.tryImport(f.exported, wire.ImportOptions{Mode: wire.AsNew})
			return err
		}},
		{"create a Block", owners(f.CreateBlock, wire.CreateBlockRequest{Name: "garden"})},
		{"update a Block", owners(f.UpdateBlock, wire.UpdateBlockRequest{Target: work, Summary: new("A Go API.")})},
		{"archive a Block", owners(f.ArchiveBlock, wire.Target{Ref: "garden"})},
		{"restore a Block", owners(f.RestoreBlock, wire.Target{Ref: "old job"})},
		{"delete a Block", owners(f.DeleteBlock, work)},
		{"allow again", owners(f.AllowAgain, ref(f.erasure))},
		{"erase a memory", owners(f.Erase, wire.EraseRequest{Kind: memory.OfMemory, Target: rent.Ref})},
		{"erase a phrase", owners(f.Erase, wire.EraseRequest{Kind: memory.OfPhrase, Target: "locker"})},
		{"erase a Block", owners(f.Erase, wire.EraseRequest{Kind: memory.OfBlock, Target: "personal"})},
	}
}

func (f furnished) ingestOneBatch() error {
	run := must(f.BeginIngest(f.ctx, wire.Owner(), wire.IngestOptions{}))(f.t)
	defer run.End()
	batch := chat("shed", "/shed", "The ladder is in the shed", "Noted")
	batch.Notes = notes("Plums ripen early").Notes
	return run.Put(f.ctx, batch)
}

func TestAWriteThatFailsAtAnyStepStoresNothing(t *testing.T) {
	f := furnish(t)
	for _, write := range f.writes() {
		before := f.stored()
		for n := 1; ; n++ {
			struck, err := f.writer.during(untilCommit, n, write.call)
			if !struck {
				if err != nil || reflect.DeepEqual(f.stored(), before) {
					t.Fatalf("%s stored nothing without a fault: %v", write.name, err)
				}
				break
			}
			for table, rows := range f.stored() {
				if !reflect.DeepEqual(rows, before[table]) {
					t.Fatalf("%s with a fault in step %d changed the table %s", write.name, n, table)
				}
			}
			if memory.CodeOf(err) != memory.Unavailable {
				t.Fatalf("%s with a fault in step %d: got %v, want the I/O error", write.name, n, err)
			}
		}
		// Once is enough, since each fault left the same rows.
		f.wantVerified()
	}
}

// An erasure commits first, and then compacts the file and notes that, in steps of their own.
func TestAnErasureThatFailsAfterItsCommitStandsAndCanBeFinished(t *testing.T) {
	for n, struck := 1, true; struck; n += 3 { // a sample, since each needs a new vault
		r := newFaultyRig(t)
		id := r.add("personal", "Locker word is quillwort")
		var done wire.ErasureDone
		var err error
		struck, err = r.writer.during(pastCommit, n, func() (err error) {
			done, err = r.Erase(r.ctx, wire.Owner(), wire.EraseRequest{Kind: memory.OfMemory, Target: string(id)})
			return err
		})
		if err != nil || struck != (done.Problem != "") {
			t.Fatalf("a fault in step %d: got %v and the problem %q", n, err, done.Problem)
		}
		refused(r.Get(r.ctx, wire.Owner(), ref(id)))(t, memory.NotFound)
		r.wantVerified()
		if all := must(r.FinishErasures(r.ctx, wire.Owner(), wire.Nothing{}))(t); all.Erasures[0].FinishedAt.IsZero() {
			t.Fatalf("a fault in step %d left the erasure unfinished", n)
		}
	}
}
