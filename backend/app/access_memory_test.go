package app

import (
	"encoding/json"
	"strings"
	"testing"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (r *rig) setAccess(id memory.ID, access wire.MemoryAccess) wire.AccessChanged {
	r.t.Helper()
	return must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{Target: ref(id), MemoryAccess: access}))(r.t)
}

func (r *rig) seal(id memory.ID, sealed bool) wire.AccessChanged {
	r.t.Helper()
	return r.setAccess(id, wire.MemoryAccess{Sealed: &sealed})
}

func (r *rig) deny(id memory.ID, clients ...string) wire.AccessChanged {
	r.t.Helper()
	return r.setAccess(id, wire.MemoryAccess{Deny: clients})
}

func asJSON(t *testing.T, values ...any) string {
	t.Helper()
	return strings.ToLower(string(must(json.Marshal(values))(t)))
}

func TestSealingCoversVersionsVectorsQuotationsAndWhatWasDerived(t *testing.T) {
	r, _ := scriptedRig(t, &scripted{id: "one"})
	r.blocks("health")
	editor := r.client("editor", memory.Write, "personal", "health")
	r.ingest(wire.IngestOptions{Block: "personal"}, chat("c1", "", "Noted: the locker word is quillwort. Lunch starts early."))
	id := r.store(wire.Owner(), wire.RememberRequest{Text: "The locker word is quillwort", Core: true, Label: "quillwort", Tags: []string{"quillwort"}}).ID
	must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(id), Text: new("The locker word is quillwort2"), Metadata: &map[string]string{"k": "quillwort"}}))(t)
	derived := r.store(editor, wire.RememberRequest{Text: "A quillwort opens cupboards downstairs, Vermeer thinks", Sources: []string{string(id)}}).ID
	r.wait()

	equal(t, r.seal(id, true).Also, derived)
	must(r.Move(r.ctx, wire.Owner(), wire.MoveRequest{Target: ref(derived), Block: "health"}))(t)
	r.ingest(wire.IngestOptions{Block: "personal"}, chat("c2", "", "Again, the locker word is quillwort"), notes("The locker word is quillwort"))
	equal(t, []string{r.store(wire.Owner(), wire.RememberRequest{Text: "The locker word is quillwort2"}).Action}, wire.ActionDuplicate)
	r.andAfterRestart(func() {
		r.wait()
		equal(t, r.said("personal"), "Noted: [sealed]. Lunch starts early.", "Again, [sealed]")
		shown := asJSON(t, r.get(id), r.get(derived), r.listed("personal"), r.ask(wire.Owner(), wire.RecallRequest{Query: "quillwort locker"}),
			must(r.Why(r.ctx, wire.Owner(), ref(derived)))(t), must(r.Browse(r.ctx, wire.Owner(), wire.BrowseRequest{}))(t))
		if strings.Contains(shown, "quillwort") || !r.get(id).IsSealed {
			t.Errorf("unasked, the owner is shown %s", shown)
		}
		refused(r.Get(r.ctx, editor, ref(id)))(t, memory.NotFound)
		refused(r.Reveal(r.ctx, editor, ref(id)))(t, memory.Denied)
		revealed := must(r.Reveal(r.ctx, wire.Owner(), ref(id)))(t)
		equal(t, []string{revealed.Text, revealed.History[0].Text, revealed.Tags[0]}, "The locker word is quillwort2", "The locker word is quillwort", "quillwort")
		check(t, r.Inspect(r.ctx, func(tx *core.FullReader) error {
			if rows := asJSON(t, must(tx.History(id))(t), must(tx.History(derived))(t)); strings.Contains(rows, "quillwort") {
				t.Errorf("the rows hold %s", rows)
			}
			return tx.EachVector(revealed.BlockID, "one", func(item memory.ID, _ []memory.Vector) {
				if item == id {
					t.Error("it still has a vector")
				}
			})
		}))
	})
	refused(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(id), Text: new("Other")}))(t, memory.Invalid)

	equal(t, r.seal(id, false).Also, derived)
	equal(t, r.said("personal"), "Noted: the locker word is quillwort. Lunch starts early.", "Again, the locker word is quillwort")
	equal(t, r.finds(editor, "quillwort", "health"), "A quillwort opens cupboards downstairs, Vermeer thinks")
	equal(t, r.get(id).History[0].Tags, "quillwort")
}

func TestVisibilityComesFromTheBlockAndNarrowsWhatWasDerived(t *testing.T) {
	r := newRig(t)
	editor := r.client("editor", memory.Write, "personal")
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "personal"}, Visibility: new(memory.Org)}))(t)
	source := r.add("", "The launch is in March")
	drawn := r.store(editor, wire.RememberRequest{Text: "Freeze in February", Sources: []string{string(source)}}).ID
	equal(t, []memory.Visibility{r.get(source).Visibility, r.get(drawn).Visibility}, memory.Org, memory.Org)

	equal(t, r.setAccess(source, wire.MemoryAccess{Audience: &[]string{"Ines", " Ada"}}).Also, drawn)
	equal(t, append(r.get(drawn).Audience, string(r.get(drawn).Visibility)), "Ada", "Ines", "shared")
	widened := r.setAccess(source, wire.MemoryAccess{Visibility: new(memory.Public)})
	if len(widened.Also)+len(widened.Audience) > 0 || r.get(drawn).Visibility != memory.Shared {
		t.Errorf("got %+v", widened)
	}

	for _, bad := range []wire.MemoryAccess{
		{Visibility: new(memory.Visibility("secret"))},
		{Visibility: new(memory.Private), Audience: &[]string{"Ines"}},
		{Deny: []string{" "}},
		{Deny: []string{"Zed"}, Allow: []string{"zed"}},
	} {
		refused(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{Target: ref(source), MemoryAccess: bad}))(t, memory.Invalid)
	}
	refused(r.Remember(r.ctx, editor, wire.RememberRequest{Text: "For all", Access: wire.MemoryAccess{Visibility: new(memory.Public)}}))(t, memory.Denied)
	equal(t, r.deny(source, "edtor", "editor").UnknownClients, "edtor")
}
