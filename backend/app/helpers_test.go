package app

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"hash/fnv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/home"
	"cairn/backend/llm/llmtest"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC // or the dates that are expected would depend on the machine
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")
	_ = flag.Set("rapid.checks", "15")
	os.Exit(m.Run())
}

// A rig is a service on a real encrypted vault, with no embedder or curator unless an option gives it one.
type rig struct {
	*App
	t    *testing.T
	ctx  context.Context
	opts core.Options
	// ahead is how far the service's clock is from the real one.
	ahead atomic.Int64
}

func newRig(t *testing.T, options ...func(*core.Options)) *rig {
	t.Helper()
	r := &rig{t: t, ctx: t.Context(), opts: core.Options{Home: home.Dir(filepath.Join(t.TempDir(), "home")), Models: t.TempDir(), Offline: true, Curator: settings.Off}}
	r.opts.Clock = func() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) }
	for _, option := range options {
		option(&r.opts)
	}
	r.Service = must(Open(r.ctx, r.opts))(t)
	t.Cleanup(func() {
		if verdict, err := r.Verify(context.Background(), wire.Owner(), wire.VerifyRequest{}); !verdict.OK {
			t.Errorf("verify: %v %v", verdict.Problems, err)
		}
		check(t, r.Close())
	})
	return r
}

func realEmbedder(t *testing.T) func(*core.Options) {
	_, models := llmtest.Assets(t)
	return func(opts *core.Options) { opts.Models = models }
}

func (r *rig) restart() {
	r.t.Helper()
	check(r.t, r.Close())
	r.Service = must(Open(r.ctx, r.opts))(r.t)
}

// andAfterRestart checks what is in RAM, and then what is read back from the vault.
func (r *rig) andAfterRestart(checks func()) {
	r.t.Helper()
	checks()
	r.restart()
	checks()
}

func (r *rig) pass(d time.Duration) { r.ahead.Add(int64(d)) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

// refused returns a check that a call failed with this code, and named a next step.
func refused[T any](_ T, err error) func(*testing.T, memory.Code) (hint string) {
	return func(t *testing.T, want memory.Code) string {
		t.Helper()
		known, ok := errors.AsType[*memory.Error](err)
		if !ok || known.Code != want || known.Hint == "" {
			t.Fatalf("got %v (%s), want %s with a hint", err, memory.CodeOf(err), want)
		}
		return known.Hint
	}
}

func equal[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func ref(id memory.ID) wire.Target { return wire.Target{string(id)} }

func (r *rig) blocks(names ...string) {
	r.t.Helper()
	for _, name := range names {
		must(r.CreateBlock(r.ctx, wire.Owner(), wire.CreateBlockRequest{Name: name}))(r.t)
	}
}

func (r *rig) set(block, key, value string) {
	r.t.Helper()
	must(r.Set(r.ctx, wire.Owner(), wire.SetRequest{wire.Target{key}, value, block}))(r.t)
}

func (r *rig) client(name string, right memory.Right, blocks ...string) wire.Caller {
	r.t.Helper()
	for _, block := range blocks {
		must(r.Grant(r.ctx, wire.Owner(), wire.GrantRequest{Target: wire.Target{name}, Block: block, Right: right}))(r.t)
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

// chat returns a batch of one conversation whose turns alternate, the user first.
func chat(key, folder string, texts ...string) memory.Batch {
	t := memory.Transcript{Format: "test", Key: key, Folder: folder}
	for i, text := range texts {
		id := fmt.Sprint("m", i+1)
		t.Turns = append(t.Turns, memory.Turn{ID: id, Key: key + id, Role: []memory.Role{memory.User, memory.Assistant}[i%2], Text: text})
	}
	return memory.Batch{Transcripts: []memory.Transcript{t}}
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
				return embedders[i], nil
			}
			return nil, errors.New("the file is cut off")
		}
	})
	r.set("", settings.EmbedderKey, file)
	r.wait()
	return r, file
}
