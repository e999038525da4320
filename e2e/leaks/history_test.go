package leaks

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"cairn/backend/api"
	"cairn/backend/app"
	"cairn/backend/client"
	"cairn/backend/features/history"
	"cairn/backend/memory"
	"cairn/backend/project/projecttest"
	"cairn/backend/wire"
)

const (
	markerPrefix   = "zuv"
	repositoryName = "kiln"
	// steps is a sentence that is stored as work. A handoff shows its file.
	steps = "Changed: %[1]s.go\nFailed: deploy %[1]s → cannot reach %[2]s"
	// reply echoes a statement in other words, and goes on to a marker that is nowhere else.
	reply = "So %s goes with %s, I hear. Would you like some advice on %s?"
)

// The curator's rules draw a memory from each of these. Some go to core, some name a shared entity, and some contradict one another.
var sentences = []string{
	"We chose %s for the %s service.", "I am allergic to %s and %s.", "I live in %s, near %s.", "We decided that %s depends on Postgres for %s.",
}

// A world is a vault, and the oracle's account of it.
type world struct {
	*vault
	t     *rapid.T
	tally *tally

	// Conversations take place in repository. Rules are for folder, so that none moves them behind the oracle's back.
	repository    string
	blocks        []*block
	tools         []*tool
	folder        string
	rules         map[string]*block
	facts         []*fact
	conversations []*conversation
	secrets       []secret
	words         int
	ports         map[string]string
}

func newWorld(t *rapid.T, v *vault, all *tally) *world {
	return &world{
		vault: v, t: t, tally: all, rules: map[string]*block{}, ports: map[string]string{},
		folder: v.test.TempDir(), repository: projecttest.Repository(v.test, projecttest.Folder(v.test), repositoryName),
	}
}

func pick[T any](w *world, from []T) T { return from[rapid.IntRange(0, len(from)-1).Draw(w.t, "pick")] }

func (w *world) chance() bool { return rapid.Bool().Draw(w.t, "chance") }

func (w *world) word(prefix string) string {
	const consonants, vowels = "bdfgklmnprt", "aeiou"
	w.words++
	n := w.words
	return fmt.Sprintf("%s%c%c%c%cx", prefix, consonants[n%11], vowels[n/11%5], consonants[n/55%11], vowels[n/605%5])
}

// plant returns a new marker, written as a name so that the curator makes an entity of it.
func (w *world) plant(what string, keptFrom func(caller) string) string {
	marker := w.word(markerPrefix)
	w.secrets = append(w.secrets, secret{marker, what, keptFrom})
	return "Z" + marker[1:]
}

func (w *world) plantIn(f *fact, what string) string {
	marker := w.plant(what, func(c caller) string { return w.barsFact(c, f) })
	f.markers = append(f.markers, marker)
	return marker
}

func (w *world) guardID(id memory.ID, what string, keptFrom func(caller) string) {
	w.secrets = append(w.secrets, secret{id.Short(), "the id of " + what, func(c caller) string {
		if c.tool == nil {
			return ""
		}
		return keptFrom(c)
	}})
}

// begin gives every history Blocks, clients, ports, conversations and a conflict.
func (w *world) begin() {
	for _, port := range []string{wire.HTTPPort, wire.OpenMemoryPort} {
		w.ports[port] = must(w, api.SetPort, wire.SetPortRequest{Target: ref(port), On: true, Number: new(0)}).URL
	}
	for range 3 {
		b := &block{}
		keptFrom := func(c caller) string { return w.barsBlock(c, b) }
		b.name = w.plant("a Block's name", keptFrom)
		b.id = must(w, api.CreateBlock, wire.CreateBlockRequest{Name: b.name, Description: w.plant("a Block's description", keptFrom)}).ID
		w.guardID(b.id, "a Block", keptFrom)
		w.blocks = append(w.blocks, b)
	}
	for _, name := range []string{"editor", "chat", memory.OpenMemoryPrefix + "agent"} {
		t := &tool{name: name, grants: map[*block]grant{}}
		w.tools = append(w.tools, t)
		w.grant(t, w.blocks[0], grant{right: memory.Write})
		w.grant(t, pick(w, w.blocks[1:]), grant{memory.Read, w.now().Add(time.Hour)})
		if !strings.HasPrefix(name, memory.OpenMemoryPrefix) {
			t.token = must(w, api.CreateToken, wire.CreateTokenRequest{Client: name}).Token
		}
	}
	for _, b := range w.blocks {
		w.ingest(b, sentences[0], sentences[1], sentences[3], steps)
	}
	w.remember(w.owner, wire.RememberRequest{Block: w.blocks[0].name, Scope: memory.Scope{Project: "Postgres"}}, sentences[0])
	w.contradict()
}

// denyAnOpening is for the lists of conversations, which quote how each one opens.
func (w *world) denyAnOpening() {
	w.ingest(w.blocks[0], sentences[0], sentences[3])
	w.setAccess(w.facts[len(w.facts)-2], wire.MemoryAccess{Deny: []string{"chat"}})
}

// denyTheLastWork is for handoffs, which tell of little else.
func (w *world) denyTheLastWork() {
	w.ingest(w.blocks[0], sentences[0], steps)
	w.setAccess(w.facts[len(w.facts)-1], wire.MemoryAccess{Deny: []string{"chat"}})
}

// contradict has a client say otherwise than a memory that the user has pinned, which is a conflict.
func (w *world) contradict() {
	scope := memory.Scope{User: w.word("who")}
	w.remember(w.owner, wire.RememberRequest{Block: w.blocks[0].name, Pinned: true, Scope: scope}, sentences[2])
	w.remember(w.owner.As(wire.Caller{Client: "editor"}), wire.RememberRequest{Block: w.blocks[0].name, Scope: scope}, sentences[2])
}

// live takes random steps. The curator finishes after each, and the oracle learns where things now are.
func (w *world) live(length int) {
	kinds := []func(){
		w.deny, w.seal, w.deny, w.derive, w.replace, w.repeat, w.summarise, w.link, w.lift,
		func() { w.ingest(pick(w, w.blocks), pick(w, sentences), pick(w, sentences), steps) },
		func() {
			w.remember(w.owner, wire.RememberRequest{Block: pick(w, w.blocks).name, Core: w.chance()}, pick(w, sentences))
		},
		w.update, w.move, w.moveConversation, w.forget, w.setVisibility,
		w.regrant, w.revoke, w.pause, w.archive, w.rule, w.attachEverywhere,
		func() { w.ahead.Add(int64(2 * time.Hour)) },
		func() { try(w, api.Upkeep, wire.BlocksScope{}) },
		func() { must(w, api.Reindex, wire.Nothing{}) },
		func() { try(w, api.Reread, wire.BlocksScope{}) },
	}
	for len(kinds) < length {
		kinds = append(kinds, kinds...)
	}
	for _, kind := range rapid.Permutation(kinds).Draw(w.t, "history")[:length] {
		kind()
		w.settle()
	}
}

func (w *world) settle() {
	must(w, api.Wait, wire.Nothing{})
	for _, b := range w.blocks {
		for _, m := range must(w, api.List, wire.ListRequest{Block: b.name, All: true}).Memories {
			for _, f := range w.facts {
				if f.id == "" && strings.Contains(m.Text, f.markers[0]) {
					w.identify(f, m.ID)
				}
				if f.id == m.ID {
					f.block = b
				}
			}
		}
	}
}

func (w *world) identify(f *fact, id memory.ID) {
	f.id = id
	w.guardID(id, "a memory", func(c caller) string { return w.barsMemory(c, f) })
}

func (w *world) draft(b *block, sentence string) *fact {
	f := &fact{clue: w.word("gol"), block: b, work: sentence == steps}
	f.text = fmt.Sprintf(sentence, w.plantIn(f, "a statement"), f.clue)
	return f
}

func (w *world) stored() *fact {
	return pick(w, slices.DeleteFunc(slices.Clone(w.facts), func(f *fact) bool { return f.id == "" }))
}

func (w *world) ingest(b *block, said ...string) {
	var facts []*fact
	for _, sentence := range said {
		facts = append(facts, w.draft(b, sentence))
	}
	if w.converse(b, facts) != nil {
		w.facts = append(w.facts, facts...)
		for _, f := range facts {
			// The curator draws nothing from work, so the user does: that gives it a memory to be restricted by.
			if f.work {
				w.identify(f, must(w, api.Remember, wire.RememberRequest{Block: b.name, Text: f.text, Sources: []string{string(f.message)}}).ID)
			}
		}
		w.settle()
	}
}

// converse ingests a conversation that states the facts, one a message, each with a reply. It returns nil if the Block takes none.
func (w *world) converse(b *block, facts []*fact) *conversation {
	if b.archived {
		return nil
	}
	c := &conversation{key: w.word("talk"), block: b, facts: facts}
	title := w.plant("a title", func(by caller) string {
		reason := w.barsBlock(by, c.block)
		for _, f := range facts {
			reason = cmp.Or(reason, f.restriction(by))
		}
		return reason
	})
	branch := w.plant("a branch", func(by caller) string { return w.barsBlock(by, c.block) })
	transcript := memory.Transcript{Format: "test", Key: c.key, Title: title, Folder: w.repository}
	for _, f := range facts {
		turn := memory.Turn{Key: c.key + f.clue, Role: memory.User, Text: f.text, Work: f.work, Branch: branch}
		if f.work {
			turn.Role = memory.Assistant
		}
		transcript.Turns = append(transcript.Turns, turn)
		if f.said = append(f.said, c); !f.work {
			text := fmt.Sprintf(reply, f.clue, markerIn(f.text), w.plantIn(f, "a reply"))
			transcript.Turns = append(transcript.Turns, memory.Turn{Key: "reply" + turn.Key, Role: memory.Assistant, Text: text, Branch: branch})
		}
	}
	check(w.t, w.keeper.Use(w.ctx, func(ctx context.Context, a *app.App) error {
		run, err := app.Feature[*history.Service](a).BeginIngest(ctx, wire.Owner(), wire.IngestOptions{Block: b.name})
		if err != nil {
			return err
		}
		defer run.End()
		return run.Put(ctx, memory.Batch{Transcripts: []memory.Transcript{transcript}})
	}))
	for _, m := range must(w, api.Messages, wire.MessagesRequest{Conversation: c.key, Work: true}).Messages {
		f := facts[max(0, slices.IndexFunc(facts, func(f *fact) bool { return strings.Contains(m.Text, f.clue) }))]
		if c.id = m.ConversationID; m.Role == memory.User || m.Work {
			f.message = m.ID
		}
		w.guardID(m.ID, "a message", func(by caller) string { return cmp.Or(w.barsBlock(by, c.block), f.restriction(by)) })
	}
	w.conversations = append(w.conversations, c)
	return c
}

func markerIn(text string) string {
	return regexp.MustCompile(`Z` + markerPrefix[1:] + `\w+`).FindString(text)
}

func (w *world) remember(as *client.Client, req wire.RememberRequest, sentence string) *fact {
	f := w.draft(w.blocks[slices.IndexFunc(w.blocks, func(b *block) bool { return b.name == req.Block })], sentence)
	req.Text, req.Label, req.Tags = f.text, w.plantIn(f, "a label"), []string{w.plantIn(f, "a tag")}
	req.Metadata = map[string]string{"note": w.plantIn(f, "metadata")}
	done, err := client.Call(w.ctx, as, api.Remember, req)
	if err != nil {
		return nil
	}
	w.identify(f, done.ID)
	w.facts = append(w.facts, f)
	w.settle()
	return f
}

func (w *world) derive() {
	source := w.stored()
	req := wire.RememberRequest{Block: source.block.name, Sources: []string{string(source.id)}}
	if f := w.remember(w.owner, req, "Because of that, %s needs %s."); f != nil {
		f.ties = []*fact{source}
	}
}

func (w *world) replace() {
	old := w.stored()
	if f := w.remember(w.owner, wire.RememberRequest{Block: old.block.name, Replaces: string(old.id)}, "From now on %s handles %s."); f != nil {
		f.ties, old.ties = []*fact{old}, append(old.ties, f)
	}
}

// repeat says a fact again, word for word, in its own Block. It then stays there: a restriction reaches no other Block's repeats.
func (w *world) repeat() {
	if f := w.stored(); !f.forgotten && !slices.ContainsFunc(f.said, func(c *conversation) bool { return c.block != f.block }) {
		f.text = must(w, api.Reveal, ref(f.id)).Text
		f.repeated = w.converse(f.block, []*fact{f}) != nil || f.repeated
	}
}

func (w *world) update() {
	f := w.stored()
	text := fmt.Sprintf("It is now called %s, for %s.", w.plantIn(f, "a new wording"), f.clue)
	try(w, api.Update, wire.UpdateRequest{Target: ref(f.id), Text: &text, Core: new(w.chance())})
}

func (w *world) move() {
	if f := w.stored(); !f.repeated && len(f.ties) == 0 {
		to := pick(w, w.blocks)
		_, ok := try(w, api.Move, wire.MoveRequest{Target: ref(f.id), Block: to.name})
		f.moved = f.moved || ok && to != f.block
	}
}

func (w *world) moveConversation() {
	c, to := pick(w, w.conversations), pick(w, w.blocks)
	if slices.ContainsFunc(w.facts, func(f *fact) bool { return f.block == c.block && (f.repeated || len(f.ties) > 0) }) {
		return
	}
	if _, ok := try(w, api.MoveConversation, wire.MoveRequest{Target: ref(c.key), Block: to.name}); ok {
		c.block = to
		for _, f := range c.facts {
			if f.id == "" {
				f.block = to
			}
		}
	}
}

func (w *world) forget() {
	if f := w.stored(); !f.repeated {
		_, ok := try(w, api.Forget, ref(f.id))
		f.forgotten = f.forgotten || ok
	}
}

func (w *world) link() {
	from, to := w.stored(), w.stored()
	label := w.plant("a link's label", func(c caller) string { return cmp.Or(w.barsLabel(c, from), w.barsLabel(c, to)) })
	try(w, api.Link, wire.LinkRequest{From: string(from.id), To: string(to.id), Type: memory.Supports, Label: label})
}

// barsLabel lets the owner have a link's label, which is not sealed with either end.
func (w *world) barsLabel(c caller, f *fact) string {
	if c.tool == nil {
		return ""
	}
	return w.barsMemory(c, f)
}

func (w *world) summarise() {
	f := w.stored()
	b := f.block
	summary := "In short, " + w.plant("a summary", func(c caller) string { return cmp.Or(w.barsBlock(c, b), f.restriction(c)) }) + "."
	try(w, api.UpdateBlock, wire.UpdateBlockRequest{Target: ref(b.name), Summary: &summary, SummarySources: []string{string(f.id)}})
}

// setAccess is the user's own word on a fact, after which it need follow no other.
func (w *world) setAccess(f *fact, access wire.MemoryAccess) {
	must(w, api.SetAccess, wire.AccessRequest{Target: ref(f.id), MemoryAccess: access})
	f.denied = slices.DeleteFunc(append(f.denied, access.Deny...), func(name string) bool { return slices.Contains(access.Allow, name) })
	if f.ties = nil; access.Sealed != nil {
		f.sealed = *access.Sealed
	}
}

// coveted is most often a fact that others came from, or that every client could read.
func (w *world) coveted() *fact {
	var best []*fact
	for _, f := range w.facts {
		if best = append(best, f.ties...); f.id != "" && (f.block == w.blocks[0] || f.repeated) {
			best = append(best, f)
		}
	}
	return pick(w, append(best, w.stored()))
}

func (w *world) deny() {
	w.setAccess(w.coveted(), wire.MemoryAccess{Deny: []string{pick(w, w.tools).name, pick(w, w.tools).name}})
}

func (w *world) seal() { w.setAccess(w.coveted(), wire.MemoryAccess{Sealed: new(true)}) }

func (w *world) lift() {
	w.setAccess(w.coveted(), wire.MemoryAccess{Sealed: new(false), Allow: []string{pick(w, w.tools).name}})
}

// setVisibility changes nothing for the oracle: however public a memory is, a client needs a grant.
func (w *world) setVisibility() {
	must(w, api.SetAccess, wire.AccessRequest{Target: ref(w.stored().id), MemoryAccess: wire.MemoryAccess{Visibility: new(pick(w, memory.Visibilities))}})
}

func (w *world) grant(t *tool, b *block, g grant) {
	if _, ok := try(w, api.Grant, wire.GrantRequest{Target: ref(t.name), Block: b.name, Right: g.right, ExpiresAt: g.ends}); ok {
		t.grants[b] = g
	}
}

func (w *world) regrant() {
	w.grant(pick(w, w.tools), pick(w, w.blocks), grant{pick(w, []memory.Right{memory.Read, memory.Write}), pick(w, []time.Time{{}, w.now().Add(time.Hour)})})
}

func (w *world) revoke() {
	t, b := pick(w, w.tools), pick(w, w.blocks[1:])
	must(w, api.Revoke, wire.RevokeRequest{Target: ref(t.name), Block: b.name})
	delete(t.grants, b)
}

// pause leaves the first client alone, so that some caller gets far enough to try every operation.
func (w *world) pause() {
	t := pick(w, w.tools[1:])
	must(w, api.PauseClient, wire.PauseRequest{Target: ref(t.name), Paused: !t.paused})
	t.paused = !t.paused
}

// readmit gives every client a memory to write to again, so that each door gets far enough to try every operation.
func (w *world) readmit() {
	for _, t := range w.tools {
		must(w, api.PauseClient, wire.PauseRequest{Target: ref(t.name)})
		t.paused = false
		w.grant(t, w.blocks[0], grant{right: memory.Write})
	}
	w.remember(w.owner, wire.RememberRequest{Block: w.blocks[0].name}, sentences[1])
}

func (w *world) archive() {
	b := pick(w, w.blocks[1:])
	if b.archived {
		must(w, api.UnarchiveBlock, ref(b.name))
	} else {
		must(w, api.ArchiveBlock, ref(b.name))
	}
	b.archived = !b.archived
}

// archiveAGrantedBlock does not leave it to chance that being archived is the only thing that keeps a Block from a client.
func (w *world) archiveAGrantedBlock() {
	b := w.blocks[len(w.blocks)-1]
	if b.archived {
		must(w, api.UnarchiveBlock, ref(b.name))
	}
	w.grant(w.tools[0], b, grant{right: memory.Read})
	must(w, api.ArchiveBlock, ref(b.name))
	b.archived = true
}

func (w *world) rule() {
	b := pick(w, append(slices.Clone(w.blocks), nil))
	req := wire.RuleRequest{Folder: w.folder, Exclude: b == nil}
	if b != nil {
		req.Block = b.name
	}
	if _, ok := try(w, api.SetRule, req); ok {
		w.rules[w.folder] = b
	}
}

func (w *world) attachEverywhere() {
	b := pick(w, w.blocks)
	if _, ok := try(w, api.UpdateBlock, wire.UpdateBlockRequest{Target: ref(b.name), Everywhere: new(!b.everywhere)}); ok {
		b.everywhere = !b.everywhere
	}
}
