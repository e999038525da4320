package history

import (
	"context"
	"errors"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

var errDryRun = errors.New("dry run")

func newTally() wire.Tally {
	return wire.Tally{Blocks: map[string]int{}, LeftOut: map[string]int{}, Redacted: map[string]int{}}
}

func addTally(t *wire.Tally, more wire.Tally) {
	t.Conversations += more.Conversations
	t.Messages += more.Messages
	t.Memories += more.Memories
	t.Steps += more.Steps
	t.Known += more.Known
	t.Extended += more.Extended
	t.Retired += more.Retired
	lists.AddCounts(t.Blocks, more.Blocks)
	lists.AddCounts(t.LeftOut, more.LeftOut)
	lists.AddCounts(t.Redacted, more.Redacted)
}

func storedAny(t *wire.Tally) bool { return t.Messages+t.Memories+t.Steps > 0 }

func leftOutCount(t *wire.Tally) (total int) {
	for _, count := range t.LeftOut {
		total += count
	}
	return total
}

// An Ingestion is one run. It stores each batch in a transaction of its own, so that a run which
// is cut short keeps what it has, and the next goes on from there.
type Ingestion struct {
	service *Service
	caller  wire.Caller
	opts    wire.IngestOptions
	id      memory.ID
	tally   wire.Tally
	release func()
	// reached is, for each conversation, the position of the last turn that this run has met.
	reached map[memory.ID]int
	// counted is what earlier batches of a dry run would have stored.
	counted map[string]bool
	// files holds, by their paths, what has been found in notes files.
	files map[string]*sections
}

// BeginIngest starts a run, which must be ended with End. Only the owner ingests files.
func (s *Service) BeginIngest(ctx context.Context, caller wire.Caller, opts wire.IngestOptions) (*Ingestion, error) {
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		_, err := markTarget(r.View, opts.Block)
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.beginIngest(caller, opts), nil
}

func (s *Service) beginIngest(caller wire.Caller, opts wire.IngestOptions) *Ingestion {
	opts.Label = intake.SecretsOnly().Label(opts.Label)
	return &Ingestion{
		service: s, caller: caller, opts: opts, id: memory.NewID(), tally: newTally(), release: s.HoldBackground(),
		reached: map[memory.ID]int{}, counted: map[string]bool{}, files: map[string]*sections{},
	}
}

// End finishes the run, and returns what it stored, which can be searched by then.
func (in *Ingestion) End() wire.Tally {
	in.service.AwaitWrites()
	in.release()
	return in.tally
}

// Put stores a batch, whole or not at all.
func (in *Ingestion) Put(ctx context.Context, batch memory.Batch) error {
	items := len(batch.Notes)
	for _, t := range batch.Transcripts {
		items += len(t.Turns)
	}
	if items > memory.MaxBatchItems {
		return memory.Errorf(memory.TooLarge, "One call can store %d messages, and this has %d.", memory.MaxBatchItems, items).
			WithHint("Send them in parts.")
	}
	var writer *batchWriter
	err := in.service.WriteInBulk(ctx, in.caller, func(w *core.Writer) error {
		if !in.opts.Automatic {
			w.NotUndoable("Ingested files")
		}
		writer = &batchWriter{Writer: w, run: in, tally: newTally()}
		if err := writer.store(batch); err != nil || !in.opts.DryRun {
			return err
		}
		return errDryRun
	})
	if err != nil && !errors.Is(err, errDryRun) {
		return err
	}
	if addTally(&in.tally, writer.tally); !in.opts.DryRun && storedAny(&in.tally) {
		in.tally.Ingest = in.id
	}
	return nil
}

// markTarget returns the key under which file marks are kept for a run into the named Block.
func markTarget(v *access.View, block string) (memory.ID, error) {
	if block == "" || memory.NameKey(block) == memory.InboxBlock && access.Named(v.Reachable, block) == nil {
		return "", nil
	}
	b, err := v.NamedBlock(block, memory.Write)
	if err != nil {
		return "", err
	}
	return b.ID, nil
}

// FileMarks returns what lets a reader skip the parts of files that earlier runs stored.
func (s *Service) FileMarks(ctx context.Context, caller wire.Caller, req wire.MarksRequest) (marks wire.Marks, err error) {
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		target, err := markTarget(r.View, req.Block)
		if err == nil {
			marks.Marks, err = r.FileMarks(target, req.Path)
		}
		return err
	})
	return marks, err
}

func (in *Ingestion) sectionsOf(source string) *sections {
	if in.files[source] == nil {
		in.files[source] = &sections{map[memory.ID]bool{}, map[memory.ID]bool{}, map[string]memory.ID{}}
	}
	return in.files[source]
}
