package app

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

var livedStatements = []string{
	"I prefer %s for billing.", "We chose %s for the search index.", "Ines works at %s.", "I can't stand %s any more.",
	"Đà Nẵng → café ★ <b>%s</b>", "The locker word is %s", "Mail ines@example.org about %s", "My sister lives in %s.",
}

// live does random things to a vault, with the rules curating. Refusals are among them.
func live(r *rig, random *rand.Rand, steps int) (history []memory.Batch) {
	pick := func(list ...string) string { return list[random.IntN(len(list))] }
	statement := func() string {
		return fmt.Sprintf(pick(livedStatements...), pick("Postgres", "Larkmoor", "Ghent", "Redis"))
	}
	block := func() string { return pick("personal", "work", "Zoë's #1") }
	r.blocks("work", "Zoë's #1", "gone")
	r.add("gone", "This Block is deleted")
	ids := []string{string(r.add("work", statement()))}
	ctx, owner := r.ctx, wire.Owner()
	for step := range steps {
		some := wire.Target{Ref: pick(ids...)}
		switch random.IntN(14) {
		case 0, 1, 2:
			_, _ = r.Remember(ctx, owner, wire.RememberRequest{
				Block: block(), Text: statement(), Tags: []string{pick("a", "b c")}, Metadata: map[string]string{"k": pick("1", "2")},
				Core: random.IntN(3) == 0, Scope: memory.Scope{User: pick("", "ines")}, Importance: new(random.Float64()),
			})
		case 3:
			_, _ = r.Update(ctx, owner, wire.UpdateRequest{Target: some, Text: new(statement()), Pinned: new(true)})
		case 4:
			_, _ = r.Remember(ctx, owner, wire.RememberRequest{Text: statement(), Replaces: some.Ref})
		case 5:
			_, _ = r.Forget(ctx, owner, some)
		case 6:
			_, _ = r.Restore(ctx, owner, some)
		case 7:
			_, _ = r.Move(ctx, owner, wire.MoveRequest{Target: some, Block: block()})
		case 8, 9:
			history = append(history, chat(fmt.Sprint("c", step), "", statement(), "Noted.", statement(), "ok", "password=Xk29fj!qLmz8"))
			r.ingest(wire.IngestOptions{Block: "work"}, history[len(history)-1])
		case 10:
			_, _ = r.Link(ctx, owner, wire.LinkRequest{From: some.Ref, To: pick(ids...), Type: memory.Supports})
		case 11:
			_, _ = r.SetAccess(ctx, owner, wire.AccessRequest{Target: some, MemoryAccess: wire.MemoryAccess{Deny: []string{"editor"}, Visibility: new(memory.Visibility(pick("org", "public")))}})
		case 12:
			_, _ = r.SetAccess(ctx, owner, wire.AccessRequest{Target: some, MemoryAccess: wire.MemoryAccess{Sealed: new(random.IntN(3) > 0)}})
		case 13:
			_, _ = r.Feedback(ctx, owner, wire.FeedbackRequest{Target: some, Useful: true})
		}
		r.wait()
		ids = ids[:1]
		for _, name := range []string{"personal", "work", "Zoë's #1"} {
			for _, m := range must(r.List(ctx, owner, wire.ListRequest{Block: name, All: true}))(r.t).Memories {
				ids = append(ids, string(m.ID))
			}
		}
		for _, m := range r.messages("work") {
			ids = append(ids, string(m.ID))
		}
	}
	r.upkeep()
	r.set("", "budget", "900")
	r.set("work", "description", "Work <things>")
	must(r.SetRule(ctx, owner, wire.RuleRequest{Folder: r.t.TempDir(), Block: "work"}))(r.t)
	must(r.DeleteBlock(ctx, owner, wire.Target{Ref: "gone"}))(r.t)
	r.wait()
	return history
}

func TestExportThenImportIsLossless(t *testing.T) {
	kinds := map[string]bool{}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			from, to, further := newRig(t, curated), newRig(t), newRig(t)
			history := live(from, rand.New(rand.NewPCG(seed, 7)), 50)
			want := from.records()
			to.imports(from.export(wire.ExportRequest{}), wire.Merge)
			sameLines(t, to.records(), want)
			for _, line := range want {
				kinds[strings.Fields(line)[0]] = true
			}
			for _, r := range []*rig{from, to} {
				r.client("editor", memory.Read, "work")
			}
			for _, caller := range []wire.Caller{wire.Owner(), {Client: "editor"}} {
				for _, query := range []string{"Postgres", "locker word", "Ines Larkmoor"} {
					ask := wire.RecallRequest{Query: query, Limit: 1000}
					equal(t, slices.Sorted(slices.Values(textsOf(to.ask(caller, ask)))), slices.Sorted(slices.Values(textsOf(from.ask(caller, ask))))...)
				}
			}
			further.imports(to.export(wire.ExportRequest{}), wire.Merge)
			for _, r := range []*rig{to, further} {
				if again := r.ingest(wire.IngestOptions{Block: "work"}, history...); again.Messages+again.Extended != 0 {
					t.Errorf("its own transcripts were not recognised: %+v", again)
				}
			}
			copied := newRig(t)
			copied.imports(from.export(wire.ExportRequest{}), wire.AsNew)
			equal(t, copied.sorted("work"), from.sorted("work")...)
			equal(t, copied.said("work"), from.said("work")...)
			if back := from.imports(to.export(wire.ExportRequest{}), wire.Replace); back.Changes() {
				t.Errorf("its own records changed it: %+v", back.ImportCounts)
			}
		})
	}
	for _, kind := range strings.Fields("Blocks Memories Conversations Messages Entities Links Summaries Derivations Decisions Ingests Strengths Readings Rules Settings") {
		if !kinds[kind] {
			t.Errorf("no run had any %s", kind)
		}
	}
}
