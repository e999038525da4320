package app

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

var writeFixture = flag.Bool("write-fixture", false, "write the fixture of the current vault format, which must be an unreleased one")

// Each released format has a vault in testdata, with what that release said was in it. Neither is ever rewritten.
func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	if *writeFixture {
		makeFixture(t)
	}
	for format := 1; format <= newRig(t).VaultInfo().Format; format++ {
		dir := fixtureDir(format)
		r := newRig(t, func(opts *core.Options) { check(t, os.CopyFS(string(opts.Home), os.DirFS(filepath.Join(dir, "home")))) })
		if format < 3 {
			r.spareEchoes()
		}
		var want, got any
		check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "contents.json")))(t), &want))
		check(t, json.Unmarshal(r.contents(), &got))
		wantWithin(t, dir, want, got)

		equal(t, r.finds(wire.Caller{Client: "editor"}, "rent"), "Rent is 950")
		if again := r.ingest(wire.IngestOptions{}, fixtureHistory()...); again.Messages+again.Memories != 0 {
			t.Errorf("format %d: its own history was not recognised: %+v", format, again)
		}
	}
}

// spareEchoes shows again what the upgrade has withheld beyond what the vault's own release did.
func (r *rig) spareEchoes() {
	r.wait()
	for _, block := range must(r.Blocks(r.ctx, wire.Owner(), wire.BlocksRequest{}))(r.t).Blocks {
		for _, m := range must(r.List(r.ctx, wire.Owner(), wire.ListRequest{Block: block.Name, All: true}))(r.t).Memories {
			for _, one := range must(r.ListEchoes(r.ctx, wire.Owner(), wire.EchoesRequest{Target: ref(m.ID)}))(r.t).Withheld {
				must(r.Restore(r.ctx, wire.Owner(), ref(one.ID)))(r.t)
			}
		}
	}
}

func fixtureDir(format int) string { return filepath.Join("testdata", fmt.Sprint("format-", format)) }

// wantWithin lets a later release add fields, and nothing else.
func wantWithin(t *testing.T, path string, want, got any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			wantWithin(t, path+"."+key, value, object[key])
		}
	case []any:
		list, _ := got.([]any)
		if len(list) != len(want) {
			t.Fatalf("%s has %d elements, want %d", path, len(list), len(want))
		}
		for i := range want {
			wantWithin(t, fmt.Sprint(path, ".", i), want[i], list[i])
		}
	default:
		if got != want {
			t.Errorf("%s is %v, want %v", path, got, want)
		}
	}
}

func (r *rig) contents() []byte {
	t, owner := r.t, wire.Owner()
	all := map[string]any{
		"blocks":  must(r.Blocks(r.ctx, owner, wire.BlocksRequest{}))(t),
		"deleted": must(r.Blocks(r.ctx, owner, wire.BlocksRequest{Deleted: true}))(t),
		"clients": must(r.Clients(r.ctx, owner, wire.Nothing{}))(t),
		"rules":   must(r.Rules(r.ctx, owner, wire.Nothing{}))(t),
		"ingests": must(r.Ingests(r.ctx, owner, wire.Nothing{}))(t),
		"erased":  must(r.Erasures(r.ctx, owner, wire.Nothing{}))(t),
		"budget":  must(must(r.Settings(r.ctx, owner, wire.BlockRequest{}))(t).Find("budget"))(t).Value,
	}
	for _, info := range must(r.Blocks(r.ctx, owner, wire.BlocksRequest{}))(t).Blocks {
		block := info.Name
		var memories []wire.MemoryDetail
		for _, m := range must(r.List(r.ctx, owner, wire.ListRequest{Block: block, All: true}))(t).Memories {
			detail := must(r.Reveal(r.ctx, owner, ref(m.ID)))(t)
			// It fades as the fixture ages.
			detail.Strength = 0
			memories = append(memories, detail)
		}
		all["in "+block] = []any{memories, must(r.Conversations(r.ctx, owner, wire.BlockRequest{Block: block}))(t), r.messages(block)}
		all["work in "+block] = must(r.Messages(r.ctx, owner, wire.MessagesRequest{Block: block, Work: true}))(t).Messages
	}
	return append(must(json.MarshalIndent(all, "", " "))(t), '\n')
}

func fixtureHistory() []memory.Batch {
	return []memory.Batch{
		chat("gym", "", "My locker word is quillwort, at the gym", "Noted. 来週は京都で"),
		chat("api", "/fixture/acme", "Use tabs in this repository", "Will do"),
		notes("Pears ripen late"),
	}
}

func makeFixture(t *testing.T) {
	r := newRig(t)
	const work = "Zoë's work"
	r.blocks(work, "old job")
	r.set(work, "personal-data", "redact")
	r.set("personal", "everywhere", "true")
	r.set("", "budget", "1200")
	editor := r.client("editor", memory.Write, "personal")
	r.client("reader", memory.Read, work)
	refused(r.Recall(r.ctx, wire.Caller{Client: "stranger"}, wire.RecallRequest{}))(t, memory.Denied)
	must(r.SetRule(r.ctx, wire.Owner(), wire.RuleRequest{Folder: "/fixture/acme", Block: work}))(t)
	must(r.SetRule(r.ctx, wire.Owner(), wire.RuleRequest{Folder: "/fixture/secret", Exclude: true}))(t)
	r.ingest(wire.IngestOptions{Label: "history"}, fixtureHistory()...)

	rent := r.store(editor, wire.RememberRequest{
		Text: "Rent is 90", Type: memory.Fact, Tags: []string{"home", "€"}, Metadata: map[string]string{"unit": "EUR"},
		Scope: memory.Scope{Org: "o", Project: "p", User: "u", Agent: "a", Conversation: "c"}, Confidence: new(0.9), Importance: new(0.7),
		Pinned: true, Core: true, Label: "rent", Priority: -3, ValidFrom: time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC),
	}).ID
	must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(rent), Text: new("Rent is 900")}))(t)
	r.store(wire.Owner(), wire.RememberRequest{Text: "Rent is 950", Replaces: string(rent), ExpiresAt: time.Date(2999, 1, 1, 0, 0, 0, 0, time.UTC)})
	must(r.Forget(r.ctx, wire.Owner(), ref(r.add("inbox", "Locker word is quillwort"))))(t)
	tabs := r.store(wire.Owner(), wire.RememberRequest{Block: work, Text: "Indents with tabs", Sources: []string{string(r.messages(work)[0].ID)}}).ID
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: work}, Summary: new("A Go API."), SummarySources: []string{string(tabs)}}))(t)
	must(r.Move(r.ctx, wire.Owner(), wire.MoveRequest{Target: ref(r.add("old job", "Đà Nẵng → café ★")), Block: "personal"}))(t)
	must(r.DeleteBlock(r.ctx, wire.Owner(), wire.Target{Ref: "old job"}))(t)
	r.ask(editor, wire.RecallRequest{Query: "cafe"})
	r.ingest(wire.IngestOptions{Block: "personal"}, memory.Batch{Transcripts: []memory.Transcript{{
		Format: "claude-code", Key: "worked", Folder: "/fixture/kiln", Turns: []memory.Turn{
			{Key: "asked", Role: memory.User, Branch: "main", Text: "Fire the kiln"},
			{Key: "did", Role: memory.Assistant, Branch: "main", Work: true, Text: "Ran: make fire\nChanged: kiln.go"},
		},
	}}})

	r.blocks("health")
	r.seal(r.add("health", "Blood group is AB negative"), true)
	r.deny(r.add("personal", "Sees Dr Okafor on Fridays"), "editor")
	r.add("health", "Was treated in Tromsø")
	r.erase(memory.OfPhrase, "Tromsø")
	must(r.Grant(r.ctx, wire.Owner(), wire.GrantRequest{Target: wire.Target{Ref: "reader"}, Block: "health", Right: memory.Read, ExpiresAt: time.Date(2999, 1, 1, 0, 0, 0, 0, time.UTC)}))(t)
	must(r.ArchiveBlock(r.ctx, wire.Owner(), wire.Target{Ref: "health"}))(t)

	dir, contents := fixtureDir(r.VaultInfo().Format), r.contents()
	check(t, r.Close())
	check(t, os.CopyFS(filepath.Join(dir, "home"), os.DirFS(string(r.opts.Home))))
	check(t, os.WriteFile(filepath.Join(dir, "contents.json"), contents, 0o644))
	r.reopen()
}
