package app

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cairn/backend/core"
	"cairn/backend/features/blocks"
	"cairn/backend/features/clients"
	"cairn/backend/features/config"
	"cairn/backend/features/curation"
	"cairn/backend/features/graph"
	"cairn/backend/features/history"
	"cairn/backend/features/memories"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

var (
	undoSeeds = flag.Int("undo.seeds", 2, "how many random vaults Undo is tried on")
	undoFirst = flag.Int("undo.first", 0, "the first of their seeds")
)

// An undoTrial does random things to a random vault, with the curator and a real embedder at work.
type undoTrial struct {
	*rig
	rng    *rand.Rand
	folder string
	// made numbers the names that must be new.
	made int
}

var (
	trialClients = []string{"editor", "chat", "agent"}
	trialPeople  = []string{"Helena Brandt", "Marco Ruiz", "Priya Nair", "Tom Okafor"}
	trialPlaces  = []string{"Lisbon", "Frankfurt", "Oslo", "Porto", "Kyoto"}
	trialTools   = []string{"Postgres", "Redis", "Kafka", "SQLite", "Terraform"}
)

func pick[T any](tr *undoTrial, from []T) (chosen T) {
	if len(from) > 0 {
		chosen = from[tr.rng.IntN(len(from))]
	}
	return chosen
}

// statement draws on few words, so that statements repeat, correct and contradict one another.
func (tr *undoTrial) statement() string {
	person, place, tool := pick(tr, trialPeople), pick(tr, trialPlaces), pick(tr, trialTools)
	return pick(tr, []string{
		"I live in " + place,
		"Our staging server is in " + place,
		"We use " + tool + " for the job queue",
		person + " leads the " + tool + " migration",
		person + " moved to " + place + ", and can be reached at " + strings.ToLower(place) + "@example.com",
		fmt.Sprintf("Backups of %s are kept for %d days", tool, 10*(1+tr.rng.IntN(9))),
		"I am allergic to " + pick(tr, []string{"penicillin", "peanuts", "latex"}),
	}) + "."
}

func (tr *undoTrial) name(stem string) string {
	tr.made++
	return fmt.Sprint(stem, tr.made)
}

func (tr *undoTrial) block() string { return pick(tr, tr.Catalog().LiveBlocks()).Name }

func (tr *undoTrial) target(ref string) wire.Target { return wire.Target{Ref: ref} }

// memories returns some of one Block's, in a state.
func (tr *undoTrial) memories(state memory.State, most int) (ids []string) {
	for _, block := range tr.rng.Perm(len(tr.Catalog().LiveBlocks())) {
		req := wire.ListRequest{Block: tr.Catalog().LiveBlocks()[block].Name, All: true}
		for _, m := range must(tr.List(tr.ctx, wire.Owner(), req))(tr.t).Memories {
			if m.State == state {
				ids = append(ids, string(m.ID))
			}
		}
		if len(ids) > 0 {
			break
		}
	}
	tr.rng.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	return ids[:min(len(ids), most)]
}

func (tr *undoTrial) memory(state memory.State) wire.Target {
	return tr.target(pick(tr, tr.memories(state, 1)))
}

func (tr *undoTrial) converse(block, folder string) {
	var turns []string
	for range 1 + tr.rng.IntN(3) {
		said := tr.statement()
		turns = append(turns, said, "Noted: "+strings.NewReplacer("I live", "you live", "I am", "you are", "Our", "your").Replace(said))
	}
	day := fmt.Sprintf("2026-%02d-%02d", 1+tr.rng.IntN(9), 1+tr.rng.IntN(28))
	tr.ingest(wire.IngestOptions{Block: block}, saidOn(day, chat(tr.name("chat"), folder, turns...)))
}

func newUndoTrial(t *testing.T, seed int, options ...func(*core.Options)) *undoTrial {
	tr := &undoTrial{rig: newRig(t, append(options, curated, realEmbedder(t))...), rng: rand.New(rand.NewPCG(uint64(seed), 15))}
	tr.folder = repository(t, "shop")
	tr.blocks("work", "health")
	tr.set("health", "personal-data", "redact")
	for _, block := range []string{"personal", "work", "health"} {
		tr.set(block, "core-cap", "50")
		for range 8 {
			tr.store(wire.Owner(), wire.RememberRequest{Block: block, Text: tr.statement(), Core: tr.rng.IntN(3) == 0})
		}
		tr.converse(block, "")
		tr.converse(block, "")
		tr.converse("", pick(tr, []string{"", tr.folder}))
	}
	tr.converse("", tr.folder)
	for _, client := range trialClients {
		tr.client(client, pick(tr, []memory.Right{memory.Read, memory.Write}), "work", pick(tr, []string{"personal", "health"}))
		check(t, tr.WriteAsOwner(tr.ctx, wire.Owner(), func(w *core.Writer) error {
			id := w.Client(client).ID
			return w.SetToken(id, &memory.Token{ID: memory.NewID(), ClientID: id, Digest: memory.TokenDigest(client), CreatedAt: w.Now()})
		}))
	}
	tr.wait()
	return tr
}

// A move is one kind of action. It may be refused, or change nothing, in the vault as it happens to be.
type move func(tr *undoTrial, ctx context.Context) error

func moveOf[F, Req, Res any](use UseCase[F, Req, Res], request func(*undoTrial) Req) move {
	return func(tr *undoTrial, ctx context.Context) error {
		_, err := Call(ctx, tr.App, use, wire.Owner(), request(tr))
		return err
	}
}

func bulkMove(action string, state memory.State) move {
	return moveOf((*memories.Service).Bulk, func(tr *undoTrial) wire.BulkRequest {
		return wire.BulkRequest{IDs: tr.memories(state, 6), Action: action, Block: tr.block(), Tag: "later"}
	})
}

func accessMove(access func(*undoTrial) wire.MemoryAccess) move {
	return moveOf((*memories.Service).SetAccess, func(tr *undoTrial) wire.AccessRequest {
		return wire.AccessRequest{Target: tr.memory(memory.Current), MemoryAccess: access(tr)}
	})
}

func settleMove(how func(*undoTrial, wire.ConflictInfo) wire.SettleRequest) move {
	return moveOf((*memories.Service).SettleConflict, func(tr *undoTrial) wire.SettleRequest {
		open := must(tr.Conflicts(tr.ctx, wire.Owner(), wire.BlockRequest{Block: tr.block()}))(tr.t).Conflicts
		if len(open) == 0 {
			return wire.SettleRequest{}
		}
		conflict := pick(tr, open)
		req := how(tr, conflict)
		req.Target = ref(conflict.ID)
		return req
	})
}

func aBlock(tr *undoTrial) wire.Target  { return tr.target(tr.block()) }
func aClient(tr *undoTrial) wire.Target { return tr.target(pick(tr, trialClients)) }

var moves = map[string]move{
	"remember": moveOf((*memories.Service).Remember, func(tr *undoTrial) wire.RememberRequest {
		return wire.RememberRequest{Block: tr.block(), Text: tr.statement(), Core: tr.rng.IntN(2) == 0}
	}),
	"replace": moveOf((*memories.Service).Remember, func(tr *undoTrial) wire.RememberRequest {
		return wire.RememberRequest{Text: tr.statement(), Replaces: tr.memory(memory.Current).Ref}
	}),
	"reword": moveOf((*memories.Service).Update, func(tr *undoTrial) wire.UpdateRequest {
		return wire.UpdateRequest{Target: tr.memory(memory.Current), Text: new(tr.statement())}
	}),
	"put in core": moveOf((*memories.Service).Update, func(tr *undoTrial) wire.UpdateRequest {
		return wire.UpdateRequest{Target: tr.memory(memory.Current), Core: new(true), Priority: new(5)}
	}),
	"forget": moveOf((*memories.Service).Forget, func(tr *undoTrial) wire.Target { return tr.memory(memory.Current) }),
	"forget a message": moveOf((*memories.Service).Forget, func(tr *undoTrial) wire.Target {
		return ref(pick(tr, tr.messages(tr.block())).ID)
	}),
	"restore": moveOf((*memories.Service).Restore, func(tr *undoTrial) wire.Target {
		return tr.memory(pick(tr, []memory.State{memory.Forgotten, memory.Superseded, memory.Archived}))
	}),
	"move": moveOf((*memories.Service).Move, func(tr *undoTrial) wire.MoveRequest {
		return wire.MoveRequest{Target: tr.memory(memory.Current), Block: tr.block()}
	}),
	"move a conversation": moveOf((*memories.Service).MoveConversation, func(tr *undoTrial) wire.MoveRequest {
		return wire.MoveRequest{Target: ref(pick(tr, tr.messages(tr.block())).ConversationID), Block: tr.block()}
	}),
	"move many":    bulkMove("move", memory.Current),
	"forget many":  bulkMove("forget", memory.Current),
	"restore many": bulkMove("restore", memory.Forgotten),
	"pin many":     bulkMove("pin", memory.Current),
	"tag many":     bulkMove("tag", memory.Current),
	"seal":         accessMove(func(*undoTrial) wire.MemoryAccess { return wire.MemoryAccess{Sealed: new(true)} }),
	"deny": accessMove(func(tr *undoTrial) wire.MemoryAccess {
		return wire.MemoryAccess{Deny: []string{pick(tr, trialClients)}}
	}),
	"widen": accessMove(func(*undoTrial) wire.MemoryAccess { return wire.MemoryAccess{Visibility: new(memory.Shared)} }),
	"free": moveOf((*memories.Service).SetAccess, func(tr *undoTrial) wire.AccessRequest {
		restricted := must(tr.List(tr.ctx, wire.Owner(), wire.ListRequest{Block: tr.block(), Restricted: true}))(tr.t).Memories
		return wire.AccessRequest{Target: ref(pick(tr, restricted).ID), MemoryAccess: wire.MemoryAccess{Sealed: new(false), Allow: trialClients}}
	}),
	"withhold an echo": moveOf((*memories.Service).WithholdEchoes, func(tr *undoTrial) wire.WithholdRequest {
		return wire.WithholdRequest{Target: tr.memory(memory.Forgotten), IDs: []string{string(pick(tr, tr.messages(tr.block())).ID)}}
	}),
	"keep one": settleMove(func(tr *undoTrial, c wire.ConflictInfo) wire.SettleRequest {
		return wire.SettleRequest{Keep: string(pick(tr, c.Memories))}
	}),
	"keep both": settleMove(func(*undoTrial, wire.ConflictInfo) wire.SettleRequest { return wire.SettleRequest{Both: true} }),
	"merge": settleMove(func(tr *undoTrial, _ wire.ConflictInfo) wire.SettleRequest {
		return wire.SettleRequest{Merge: tr.statement()}
	}),
	"feedback": moveOf((*memories.Service).Feedback, func(tr *undoTrial) wire.FeedbackRequest {
		return wire.FeedbackRequest{Target: tr.memory(memory.Current), Useful: tr.rng.IntN(2) == 0}
	}),
	"prune": moveOf((*memories.Service).Prune, func(tr *undoTrial) wire.PruneRequest { return wire.PruneRequest{Block: tr.block(), Below: 1} }),
	"import lines": moveOf((*memories.Service).ImportBlock, func(tr *undoTrial) wire.ImportBlockRequest {
		return wire.ImportBlockRequest{Block: tr.block(), Lines: fmt.Sprintf("{\"text\": %q}\n{\"text\": %q}", tr.statement(), tr.statement())}
	}),
	"link": moveOf((*graph.Service).Link, func(tr *undoTrial) wire.LinkRequest {
		ends := append(tr.memories(memory.Current, 2), "", "")
		return wire.LinkRequest{From: ends[0], To: ends[1], Type: memory.Supports}
	}),
	"unlink": moveOf((*graph.Service).Unlink, func(tr *undoTrial) wire.LinkRequest {
		around, _ := tr.Graph(tr.ctx, wire.Owner(), wire.GraphRequest{From: tr.memory(memory.Current).Ref})
		link := pick(tr, around.Links)
		return wire.LinkRequest{From: string(link.From), To: string(link.To), Type: link.Type}
	}),
	"take back a decision": moveOf((*curation.Service).UndoDecision, func(tr *undoTrial) wire.Target {
		return ref(pick(tr, must(tr.Decisions(tr.ctx, wire.Owner(), wire.DecisionsRequest{Block: tr.block()}))(tr.t).Decisions).ID)
	}),
	"create a Block": moveOf((*blocks.Service).CreateBlock, func(tr *undoTrial) wire.CreateBlockRequest {
		return wire.CreateBlockRequest{Name: tr.name("block")}
	}),
	"cap core": moveOf((*blocks.Service).UpdateBlock, func(tr *undoTrial) wire.UpdateBlockRequest {
		return wire.UpdateBlockRequest{Target: aBlock(tr), CoreCap: new(20 + tr.rng.IntN(20))}
	}),
	"write a summary": moveOf((*blocks.Service).UpdateBlock, func(tr *undoTrial) wire.UpdateBlockRequest {
		return wire.UpdateBlockRequest{Target: aBlock(tr), Summary: new(tr.statement()), Active: true}
	}),
	"delete a Block":  moveOf((*blocks.Service).DeleteBlock, aBlock),
	"archive a Block": moveOf((*blocks.Service).ArchiveBlock, aBlock),
	"grant": moveOf((*clients.Service).Grant, func(tr *undoTrial) wire.GrantRequest {
		return wire.GrantRequest{Target: tr.target(pick(tr, append(trialClients, "new"))), Block: tr.block(), Right: memory.Write}
	}),
	"revoke": moveOf((*clients.Service).Revoke, func(tr *undoTrial) wire.RevokeRequest {
		return wire.RevokeRequest{Target: aClient(tr), Block: pick(tr, []string{"", "work"})}
	}),
	"pause a client": moveOf((*clients.Service).PauseClient, func(tr *undoTrial) wire.PauseRequest {
		return wire.PauseRequest{Target: aClient(tr), Paused: true}
	}),
	"remove a client": moveOf((*clients.Service).RemoveClient, aClient),
	"revoke a token":  moveOf((*clients.Service).RevokeToken, aClient),
	"set a rule": moveOf((*history.Service).SetRule, func(tr *undoTrial) wire.RuleRequest {
		return wire.RuleRequest{Folder: tr.folder, Block: tr.block()}
	}),
	"keep a project out": moveOf((*history.Service).SetRule, func(tr *undoTrial) wire.RuleRequest {
		return wire.RuleRequest{Folder: tr.folder, Exclude: true}
	}),
	"remove a rule": moveOf((*history.Service).RemoveRule, func(tr *undoTrial) wire.FolderRequest { return wire.FolderRequest{Folder: tr.folder} }),
	"sort the inbox": moveOf((*history.Service).SortInbox, func(tr *undoTrial) wire.SortRequest {
		if tr.rng.IntN(2) == 0 {
			return wire.SortRequest{All: true}
		}
		return wire.SortRequest{All: true, Block: tr.block()}
	}),
	"keep repositories": moveOf((*history.Service).KeepRepositories, func(tr *undoTrial) wire.KeepRepositoriesRequest {
		return wire.KeepRepositoriesRequest{Block: tr.name("code"), Clients: trialClients}
	}),
	"set": moveOf((*config.Service).Set, func(tr *undoTrial) wire.SetRequest {
		return wire.SetRequest{Target: tr.target("budget"), Value: fmt.Sprint(500 + tr.rng.IntN(500))}
	}),
}

// state is every record, the catalog in its order, and what each caller gets from the indexes.
func (tr *undoTrial) state() []string {
	tr.wait()
	c := tr.Catalog()
	lines := append(tr.records(), fmt.Sprintf("catalog %+v", c.Catalog))
	callers := []wire.Caller{wire.Owner()}
	for _, client := range trialClients {
		callers = append(callers, wire.Caller{Client: client})
	}
	for _, caller := range callers {
		if !caller.IsOwner() && c.Client(caller.Client) == nil {
			continue // its call would put it on the list of those that wait
		}
		for _, block := range c.LiveBlocks() {
			req := wire.RecallRequest{Blocks: []string{block.Name}}
			always, err := tr.Recall(tr.ctx, caller, req)
			lines = append(lines, fmt.Sprint(caller.Client, " in ", block.Name, ": ", always.Context, err))
			req.Query, req.Mode, req.Limit = "live server queue migration moved backups allergic noted", "words", 200
			found, _ := tr.Recall(tr.ctx, caller, req)
			for _, result := range found.Results {
				lines = append(lines, fmt.Sprint(caller.Client, " finds in ", block.Name, result.ID, result.Text, result.Outdated, result.Disputed))
			}
		}
	}
	if index := tr.wait().Index; index.Embedded != index.Items {
		lines = append(lines, fmt.Sprintf("vectors are missing: %+v", index))
	}
	slices.Sort(lines)
	return lines
}

// try returns the id that undoes a move, or "" if the vault gave it nothing to do.
func (tr *undoTrial) try(kind string) memory.ID {
	ctx, undoID := core.AsOneAction(tr.ctx)
	if err := moves[kind](tr, ctx); memory.CodeOf(err) == memory.Internal {
		tr.t.Fatalf("%s: %v", kind, err)
	}
	return undoID()
}

func (tr *undoTrial) mustBe(want []string, after string) {
	tr.t.Helper()
	got := tr.state()
	if slices.Equal(got, want) {
		return
	}
	for _, line := range got {
		if !slices.Contains(want, line) {
			tr.t.Errorf("extra: %s", line)
		}
	}
	for _, line := range want {
		if !slices.Contains(got, line) {
			tr.t.Errorf("lost:  %s", line)
		}
	}
	tr.t.Fatalf("the vault differs after undoing %s", after)
}

func TestUndoPutsBackExactlyWhatAnActionChanged(t *testing.T) {
	kinds, undone := slices.Sorted(maps.Keys(moves)), map[string]int{}
	// These would soon leave little for the others to work on.
	drastic := []string{"delete a Block", "archive a Block", "remove a client", "revoke a token", "prune", "keep repositories"}
	for seed := *undoFirst; seed < *undoFirst+*undoSeeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			tr := newUndoTrial(t, seed)
			for _, kind := range []string{"forget many", "deny", "seal", "replace", "keep a project out"} {
				tr.try(kind)
			}
			for _, at := range tr.rng.Perm(len(kinds)) {
				kind := kinds[at]
				if tr.undoes(kind) {
					undone[kind]++
				}
				if tr.rng.IntN(3) == 0 && !slices.Contains(drastic, kind) {
					tr.try(kind)
				}
			}
			tr.undoesInTurn(kinds)
			before := tr.state()
			tr.restart()
			tr.mustBe(before, "all that, and reading the vault afresh")
		})
	}
	for _, kind := range kinds {
		if undone[kind] == 0 && !t.Failed() {
			t.Errorf("%q never had anything to do", kind)
		}
	}
}

// undoes tries a move until it changes something. Half of the time the curator is still at work when it is undone.
func (tr *undoTrial) undoes(kind string) bool {
	if kind == "sort the inbox" {
		tr.converse("", "")
	}
	before := tr.state()
	for range 20 {
		if id := tr.try(kind); id != "" {
			if tr.rng.IntN(2) == 0 {
				tr.wait()
			}
			done, err := tr.Undo(tr.ctx, wire.Owner(), wire.UndoRequest{})
			if err != nil || done.ID != id {
				tr.t.Fatalf("undoing %s gave %+v, %v", kind, done, err)
			}
			tr.mustBe(before, kind+": "+done.Name)
			return true
		}
	}
	return false
}

// undoesInTurn makes several moves, and takes them back one by one.
func (tr *undoTrial) undoesInTurn(kinds []string) {
	var states [][]string
	for len(states) < 6 {
		if before := tr.state(); tr.try(pick(tr, kinds)) != "" {
			states = append(states, before)
		}
	}
	tr.wait()
	for _, before := range slices.Backward(states) {
		tr.mustBe(before, must(tr.Undo(tr.ctx, wire.Owner(), wire.UndoRequest{}))(tr.t).Name)
	}
}
