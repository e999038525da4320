package app

import (
	"context"
	"errors"
	"flag"
	"hash/fnv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/coretest"
	"cairn/backend/core/erase"
	"cairn/backend/core/snapshot"
	"cairn/backend/features/blocks"
	"cairn/backend/features/browse"
	"cairn/backend/features/clients"
	"cairn/backend/features/config"
	"cairn/backend/features/curation"
	"cairn/backend/features/graph"
	"cairn/backend/features/history"
	"cairn/backend/features/hooks"
	"cairn/backend/features/memories"
	"cairn/backend/features/search"
	"cairn/backend/features/sharing"
	"cairn/backend/features/transfer"
	"cairn/backend/memory"
	"cairn/backend/modelhost"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC // or the dates that are expected would depend on the machine
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")
	_ = flag.Set("rapid.checks", "15")
	os.Exit(m.Run())
}

// The aliases give the rig's embedded fields distinct names.
type (
	blocksFeature   = blocks.Service
	browseFeature   = browse.Service
	clientsFeature  = clients.Service
	configFeature   = config.Service
	curationFeature = curation.Service
	graphFeature    = graph.Service
	historyFeature  = history.Service
	hooksFeature    = hooks.Service
	memoriesFeature = memories.Service
	searchFeature   = search.Service
	sharingFeature  = sharing.Service
	transferFeature = transfer.Service
	eraseFeature    = erase.Service
	snapshotFeature = snapshot.Service
)

// A rig is the application on a real encrypted vault, with no embedder or curator unless an option gives it one.
type rig struct {
	*App
	*core.System
	*core.Store
	*modelhost.Host
	*blocksFeature
	*browseFeature
	*clientsFeature
	*configFeature
	*curationFeature
	*graphFeature
	*historyFeature
	*hooksFeature
	*memoriesFeature
	*searchFeature
	*sharingFeature
	*transferFeature
	*eraseFeature
	*snapshotFeature

	t     *testing.T
	ctx   context.Context
	opts  core.Options
	clock coretest.Clock
}

func newRig(t *testing.T, options ...func(*core.Options)) *rig {
	t.Helper()
	r := &rig{t: t, ctx: t.Context()}
	r.opts = coretest.Options(t, append([]func(*core.Options){r.clock.Drive}, options...)...)
	r.reopen()
	t.Cleanup(func() { coretest.VerifyAndClose(t, r.Parts) })
	return r
}

func (r *rig) use(a *App) {
	r.App, r.System, r.Store, r.Host = a, a.System, a.Store, a.models
	r.blocksFeature = Feature[*blocksFeature](a)
	r.browseFeature = Feature[*browseFeature](a)
	r.clientsFeature = Feature[*clientsFeature](a)
	r.configFeature = Feature[*configFeature](a)
	r.curationFeature = Feature[*curationFeature](a)
	r.graphFeature = Feature[*graphFeature](a)
	r.historyFeature = Feature[*historyFeature](a)
	r.hooksFeature = Feature[*hooksFeature](a)
	r.memoriesFeature = Feature[*memoriesFeature](a)
	r.searchFeature = Feature[*searchFeature](a)
	r.sharingFeature = Feature[*sharingFeature](a)
	r.transferFeature = Feature[*transferFeature](a)
	r.eraseFeature = Feature[*eraseFeature](a)
	r.snapshotFeature = Feature[*snapshotFeature](a)
}

// These three are also the names of fields of other features.

func (r *rig) Blocks(ctx context.Context, caller wire.Caller, req wire.BlocksRequest) (wire.BlockList, error) {
	return r.blocksFeature.Blocks(ctx, caller, req)
}

func (r *rig) Inbox(ctx context.Context, caller wire.Caller, req wire.Nothing) (wire.InboxList, error) {
	return r.historyFeature.Inbox(ctx, caller, req)
}

func (r *rig) Snapshots(ctx context.Context, caller wire.Caller, req wire.Nothing) (wire.SnapshotOverview, error) {
	return r.snapshotFeature.Snapshots(ctx, caller, req)
}

// reopen opens the vault, which is closed.
func (r *rig) reopen() {
	r.t.Helper()
	r.use(must(OpenAlone(r.ctx, r.opts))(r.t))
}

func (r *rig) restart() {
	r.t.Helper()
	check(r.t, r.Close())
	r.reopen()
}

// andAfterRestart checks what is in RAM, and then what is read back from the vault.
func (r *rig) andAfterRestart(checks func()) {
	r.t.Helper()
	checks()
	r.restart()
	checks()
}

func (r *rig) pass(d time.Duration) { r.clock.Pass(d) }

var check, chat, realEmbedder = coretest.Check, coretest.Chat, coretest.RealModels

func must[T any](value T, err error) func(*testing.T) T { return coretest.Must(value, err) }

func refused[T any](value T, err error) func(*testing.T, memory.Code) (hint string) {
	return coretest.Refused(value, err)
}

func equal[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	coretest.Equal(t, got, want...)
}

func ref(id memory.ID) wire.Target { return wire.Target{Ref: string(id)} }

func (r *rig) blocks(names ...string) {
	r.t.Helper()
	for _, name := range names {
		must(r.CreateBlock(r.ctx, wire.Owner(), wire.CreateBlockRequest{Name: name}))(r.t)
	}
}

func (r *rig) set(block, key, value string) {
	r.t.Helper()
	must(r.Set(r.ctx, wire.Owner(), wire.SetRequest{Target: wire.Target{Ref: key}, Value: value, Block: block}))(r.t)
}

func (r *rig) client(name string, right memory.Right, blocks ...string) wire.Caller {
	r.t.Helper()
	for _, block := range blocks {
		must(r.Grant(r.ctx, wire.Owner(), wire.GrantRequest{Target: wire.Target{Ref: name}, Block: block, Right: right}))(r.t)
	}
	return wire.Caller{Client: name}
}

func (r *rig) add(block, text string) memory.ID {
	r.t.Helper()
	return r.store(wire.Owner(), wire.RememberRequest{Block: block, Text: text}).ID
}

func (r *rig) store(caller wire.Caller, req wire.RememberRequest) wire.Remembered {
	r.t.Helper()
	return must(r.Remember(r.ctx, caller, req))(r.t)
}

func (r *rig) ask(caller wire.Caller, req wire.RecallRequest) wire.Recalled {
	r.t.Helper()
	found := must(r.Recall(r.ctx, caller, req))(r.t)
	r.NoteGiven(caller, found)
	return found
}

func (r *rig) finds(caller wire.Caller, query string, blocks ...string) []string {
	r.t.Helper()
	return textsOf(r.ask(caller, wire.RecallRequest{Query: query, Blocks: blocks}))
}

func textsOf(found wire.Recalled) (texts []string) {
	for _, result := range found.Results {
		texts = append(texts, result.Text)
	}
	return texts
}

func (r *rig) listed(block string) (texts []string) {
	r.t.Helper()
	for _, m := range must(r.List(r.ctx, wire.Owner(), wire.ListRequest{Block: block}))(r.t).Memories {
		texts = append(texts, m.Text)
	}
	return texts
}

func (r *rig) messages(block string) []wire.MessageInfo {
	r.t.Helper()
	return must(r.Messages(r.ctx, wire.Owner(), wire.MessagesRequest{Block: block}))(r.t).Messages
}

func (r *rig) said(block string) (texts []string) {
	r.t.Helper()
	for _, m := range r.messages(block) {
		texts = append(texts, m.Text)
	}
	return texts
}

func (r *rig) get(id memory.ID) wire.MemoryDetail {
	r.t.Helper()
	return must(r.Get(r.ctx, wire.Owner(), ref(id)))(r.t)
}

func (r *rig) wait() wire.Status {
	r.t.Helper()
	return must(r.Wait(r.ctx, wire.Owner(), wire.Nothing{}))(r.t)
}

func (r *rig) ingest(opts wire.IngestOptions, batches ...memory.Batch) wire.Tally {
	r.t.Helper()
	run := must(r.BeginIngest(r.ctx, wire.Owner(), opts))(r.t)
	for _, batch := range batches {
		check(r.t, run.Put(r.ctx, batch))
	}
	return run.End()
}

func notes(texts ...string) (batch memory.Batch) {
	for _, text := range texts {
		batch.Notes = append(batch.Notes, memory.Note{Format: "test", Source: "notes.md", Text: text, Author: memory.User})
	}
	return batch
}

// scripted is an embedder for forcing faults. Its vectors are hashes of words, and its ID is its file's content.
type scripted struct {
	id    string
	fault func(ctx context.Context, texts []string) error
	// loading is called while the model loads.
	loading func()

	mu       sync.Mutex
	embedded []string
}

func (s *scripted) ID() string   { return s.id }
func (s *scripted) Close() error { return nil }

func (s *scripted) EmbedQuery(ctx context.Context, text string) ([]float32, error) {
	if s.fault != nil {
		if err := s.fault(ctx, []string{text}); err != nil {
			return nil, err
		}
	}
	return s.vector(text), nil
}

func (s *scripted) Embed(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	s.mu.Lock()
	s.embedded = append(s.embedded, texts...)
	s.mu.Unlock()
	if s.fault != nil {
		err = s.fault(ctx, texts)
	}
	for _, text := range texts {
		vectors = append(vectors, s.vector(text))
	}
	return vectors, err
}

func (s *scripted) calls() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.embedded)
}

func (s *scripted) vector(text string) []float32 {
	vector, words := make([]float32, 256), strings.Fields(text)
	for _, word := range words {
		hash := fnv.New32a()
		hash.Write([]byte(s.id + word))
		vector[hash.Sum32()%256] += float32(1 / math.Sqrt(float64(len(words))))
	}
	return vector
}

// scriptedRig returns a rig whose embedder is the one that its model file names, and that file.
func scriptedRig(t *testing.T, embedders ...*scripted) (*rig, string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "model.gguf")
	check(t, os.WriteFile(file, []byte(embedders[0].id), 0o600))
	r := newRig(t, func(opts *core.Options) {
		opts.LoadEmbedder = func(path string) (core.Embedder, error) {
			id, _ := os.ReadFile(path)
			if i := slices.IndexFunc(embedders, func(s *scripted) bool { return s.id == string(id) }); i >= 0 {
				if embedders[i].loading != nil {
					embedders[i].loading()
				}
				return embedders[i], nil
			}
			return nil, errors.New("the file is cut off")
		}
	})
	r.set("", settings.EmbedderKey, file)
	r.wait()
	return r, file
}
