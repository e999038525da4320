package app

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// did runs a call as the owner's action, and returns the id that undoes it.
func (r *rig) did(call func(context.Context) error) memory.ID {
	r.t.Helper()
	ctx, undoID := core.AsOneAction(r.ctx)
	check(r.t, call(ctx))
	return undoID()
}

func doing[Req, Res any](use func(context.Context, wire.Caller, Req) (Res, error), req Req) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := use(ctx, wire.Owner(), req)
		return err
	}
}

func (r *rig) undo(id memory.ID) string {
	r.t.Helper()
	return must(r.Undo(r.ctx, wire.Owner(), wire.UndoRequest{ID: string(id)}))(r.t).Name
}

func TestUndoRefusesAndSaysWhatHasChangedSince(t *testing.T) {
	const text = "We deploy on Fridays"
	work, folder := wire.Target{Ref: "work"}, repository(t, "merger")
	for name, c := range map[string]struct {
		act   func(r *rig, id memory.ID) func(context.Context) error
		since func(r *rig, id memory.ID, tool wire.Caller)
		says  string
	}{
		"a client rewords it": {
			func(r *rig, id memory.ID) func(context.Context) error {
				return doing(r.Move, wire.MoveRequest{Target: ref(id), Block: "work"})
			},
			func(r *rig, id memory.ID, tool wire.Caller) {
				must(r.Update(r.ctx, tool, wire.UpdateRequest{Target: ref(id), Text: new("We deploy on Mondays")}))(r.t)
			},
			"the memory “We deploy on Mondays” has been changed",
		},
		"a client links it in its new Block": {
			func(r *rig, id memory.ID) func(context.Context) error {
				return doing(r.Move, wire.MoveRequest{Target: ref(id), Block: "work"})
			},
			func(r *rig, id memory.ID, tool wire.Caller) {
				must(r.Link(r.ctx, tool, wire.LinkRequest{From: string(id), To: string(r.add("work", "Ada is on call")), Type: memory.Supports}))(r.t)
			},
			"“Ada is on call” have been linked",
		},
		"it is remembered again": {
			func(r *rig, id memory.ID) func(context.Context) error { return doing(r.Forget, ref(id)) },
			func(r *rig, _ memory.ID, _ wire.Caller) { r.add("personal", text) },
			"has been remembered again",
		},
		"core is filled": {
			func(r *rig, id memory.ID) func(context.Context) error { return doing(r.Forget, ref(id)) },
			func(r *rig, _ memory.ID, _ wire.Caller) { r.set("personal", "core-cap", "1") },
			`the core of "personal" has been filled`,
		},
		"the new Block is used": {
			func(r *rig, _ memory.ID) func(context.Context) error {
				return doing(r.CreateBlock, wire.CreateBlockRequest{Name: "garden"})
			},
			func(r *rig, _ memory.ID, _ wire.Caller) { r.add("garden", "Pears ripen late") },
			`the Block "garden" has been changed or put to use`,
		},
		"the deleted Block's name is taken": {
			func(r *rig, _ memory.ID) func(context.Context) error { return doing(r.DeleteBlock, work) },
			func(r *rig, _ memory.ID, _ wire.Caller) { r.blocks("work") },
			`another Block has been named "work"`,
		},
		"a client saves the same": {
			func(r *rig, _ memory.ID) func(context.Context) error {
				return doing(r.Remember, wire.RememberRequest{Text: "Pears ripen late"})
			},
			func(r *rig, _ memory.ID, tool wire.Caller) {
				r.store(tool, wire.RememberRequest{Text: "Pears ripen late"})
			},
			"an AI tool has saved “Pears ripen late” too",
		},
		"the project that was let in has a new conversation": {
			func(r *rig, _ memory.ID) func(context.Context) error {
				must(r.SetRule(r.ctx, wire.Owner(), wire.RuleRequest{Folder: folder, Exclude: true}))(r.t)
				return doing(r.SetRule, wire.RuleRequest{Folder: folder, Block: "work"})
			},
			func(r *rig, _ memory.ID, _ wire.Caller) {
				r.ingest(wire.IngestOptions{}, chat("c", folder, "We bid nine million"))
			},
			`the conversation “We bid nine million” has been stored in "work"`,
		},
		"the moved conversation grows": {
			func(r *rig, _ memory.ID) func(context.Context) error {
				r.keep(chat("c", "", "Hello"))
				return doing(r.MoveConversation, wire.MoveRequest{Target: wire.Target{Ref: "c"}, Block: "work"})
			},
			func(r *rig, _ memory.ID, _ wire.Caller) {
				r.ingest(wire.IngestOptions{}, chat("c", "", "Hello", "Good morning"))
			},
			"the conversation “Hello” has grown",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.blocks("work")
			tool := r.client("editor", memory.Write, "personal", "work")
			id := r.store(wire.Owner(), wire.RememberRequest{Text: text, Core: true}).ID
			action := r.did(c.act(r, id))
			c.since(r, id, tool)
			before := r.records()
			_, err := r.Undo(r.ctx, wire.Owner(), wire.UndoRequest{ID: string(action)})
			if refused(0, err)(t, memory.Invalid); !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %q, want it to say %q", err, c.says)
			}
			equal(t, r.records(), before...)
		})
	}
}

func TestUndoKeepsWhatOthersDidMeanwhile(t *testing.T) {
	r := newRig(t)
	tool := r.client("editor", memory.Write, "personal")
	id := r.add("", "The staging server is in Frankfurt")
	forgot := r.did(doing(r.Forget, ref(id)))
	r.store(tool, wire.RememberRequest{Text: "Pears ripen late"})
	r.keep(chat("c", "", "The staging server is in Frankfurt, so mind the time"))
	if said := r.said(""); slices.ContainsFunc(said, func(text string) bool { return strings.Contains(text, "Frankfurt") }) {
		t.Fatalf("the echo shows: %q", said)
	}
	if name := r.undo(forgot); name != "Forgot “The staging server is in Frankfurt”" {
		t.Errorf("it is called %q", name)
	}
	r.andAfterRestart(func() {
		equal(t, r.listed(""), "Pears ripen late", "The staging server is in Frankfurt")
		equal(t, r.said(""), "The staging server is in Frankfurt, so mind the time")
	})
}

func TestUndoDoesNotShowWhatHasBeenWithheldSince(t *testing.T) {
	r := newRig(t)
	tool := r.client("editor", memory.Write, "personal")
	r.keep(chat("c", "", "I was diagnosed with bipolar disorder"))
	forgot := r.did(doing(r.Forget, ref(r.messages("")[0].ID)))
	r.did(doing(r.Forget, ref(r.add("", "I was diagnosed with bipolar disorder"))))
	r.undo(forgot)
	r.andAfterRestart(func() { equal(t, r.finds(tool, "bipolar disorder")) })
}

func TestUndoBringsBackARemovedClientThatHasCalledAgain(t *testing.T) {
	r := newRig(t)
	tool := r.client("editor", memory.Write, "personal")
	before := r.records()
	removed := r.did(doing(r.RemoveClient, wire.Target{Ref: "editor"}))
	refused(r.Recall(r.ctx, tool, wire.RecallRequest{}))(t, memory.Denied)
	r.undo(removed)
	equal(t, r.records(), before...)
	must(r.Recall(r.ctx, tool, wire.RecallRequest{}))(t)
}

func TestASecondUndoGoesPastAChangeThatWasRefused(t *testing.T) {
	r := newRig(t)
	r.did(doing(r.Remember, wire.RememberRequest{Text: "Pears ripen late"}))
	r.did(doing(r.CreateBlock, wire.CreateBlockRequest{Name: "garden"}))
	r.add("garden", "Plums ripen early")
	refused(r.Undo(r.ctx, wire.Owner(), wire.UndoRequest{}))(t, memory.Invalid)
	equal(t, []string{r.undo("")}, "Remembered “Pears ripen late”")
}

func TestUndoWithNoIDFirstSaysWhatCannotBeUndone(t *testing.T) {
	r := newRig(t)
	added := r.did(doing(r.Remember, wire.RememberRequest{Text: "Pears ripen late"}))
	if id := r.did(doing(r.Set, wire.SetRequest{Target: wire.Target{Ref: settings.PausedKey}, Value: "true"})); id != "" {
		t.Errorf("a pause is offered for Undo, as %s", id)
	}
	refused(r.Undo(r.ctx, wire.Owner(), wire.UndoRequest{}))(t, memory.Invalid)
	equal(t, r.listed(""), "Pears ripen late")
	r.undo(added)
	equal(t, r.listed(""))
	refused(r.Undo(r.ctx, wire.Owner(), wire.UndoRequest{ID: string(added)}))(t, memory.NotFound)
}

func TestUndoIsTheOwnersAndKeepsNothingErasedOrSealed(t *testing.T) {
	r := newRig(t)
	tool := r.client("editor", memory.Write, "personal")
	ctx, undoID := core.AsOneAction(r.ctx)
	if must(r.Remember(ctx, tool, wire.RememberRequest{Text: "Pears ripen late"}))(t); undoID() != "" {
		t.Error("a client's write is offered for Undo")
	}
	refused(r.Undo(r.ctx, tool, wire.UndoRequest{}))(t, memory.Denied)
	refused(r.Actions(r.ctx, tool, wire.Nothing{}))(t, memory.Denied)

	added := r.did(doing(r.Remember, wire.RememberRequest{Text: "My locker word is quillwort"}))
	id := r.holding("", "quillwort").ID
	r.did(doing(r.SetAccess, wire.AccessRequest{Target: ref(id), MemoryAccess: wire.MemoryAccess{Sealed: new(true)}}))
	if listed := fmt.Sprint(must(r.Actions(r.ctx, wire.Owner(), wire.Nothing{}))(t)); strings.Contains(listed, "quillwort") {
		t.Errorf("the list shows what is sealed: %s", listed)
	}
	r.did(doing(r.Erase, wire.EraseRequest{Kind: memory.OfMemory, Target: string(id)}))
	refused(r.Undo(r.ctx, wire.Owner(), wire.UndoRequest{ID: string(added)}))(t, memory.NotFound)
}

func TestUndoInASharedBlockReachesItsMembers(t *testing.T) {
	ada := founder(t, aFolder(t))
	ines := ada.admits("Ines", memory.WriterRole)
	id := ada.add(team, "Backups are kept for 30 days")
	syncAll(ada, ines)
	before := ada.get(id).Memory
	for name, call := range map[string]func(context.Context) error{
		"reword": doing(ada.Update, wire.UpdateRequest{Target: ref(id), Text: new("Backups are kept for 90 days")}),
		"forget": doing(ada.Forget, ref(id)),
		"move":   doing(ada.Move, wire.MoveRequest{Target: ref(id), Block: "personal"}),
		"seal":   doing(ada.SetAccess, wire.AccessRequest{Target: ref(id), MemoryAccess: wire.MemoryAccess{Sealed: new(true)}}),
		"add":    doing(ada.Remember, wire.RememberRequest{Block: team, Text: "Pears ripen late"}),
	} {
		action := ada.did(call)
		syncAll(ada, ines)
		if slices.Equal(ines.listed(team), []string{before.Text}) {
			t.Fatalf("%s did not reach Ines", name)
		}
		ada.undo(action)
		syncAll(ada, ines)
		after := ada.get(id).Memory
		if after.Version = before.Version; !reflect.DeepEqual(after, before) {
			t.Errorf("after undoing %s it is %+v", name, after)
		}
		for _, member := range []*rig{ada, ines} {
			if listed := member.listed(team); !slices.Equal(listed, []string{before.Text}) {
				t.Errorf("after undoing %s a member has %q", name, listed)
			}
		}
	}
}
