package service

import (
	"context"
	"errors"

	"cairn/backend/memory"
)

// Reasons why the service leaves out what a reader found.
const (
	skipExcluded      = "its project is excluded by a rule"
	skipDeletedBlock  = "its Block has been deleted"
	skipArchivedBlock = "its Block is archived"
	skipPrivate       = "it was marked <private>, or was Cairn's own output"
	skipPersonal      = "its Block refuses personal data"
	skipForgotten     = "it was forgotten"
	skipErased        = "it was erased"
	skipExpired       = "it was older than its Block keeps messages"
	skipPaused        = "it was said while capture was paused"
	skipRewound       = "it was rewound"
	skipTooLarge      = "it is past a size limit"
	skipMalformed     = "it has no valid role or key"
)

var errDryRun = errors.New("dry run")

// IngestOptions say where a run puts what it is given.
type IngestOptions struct {
	// Block takes everything that is not excluded. Without it a conversation stays where it is, or
	// follows its project's rule, or goes to Fallback, or to the Block for repositories, or else to the inbox.
	Block    string `json:"block,omitempty"`
	Fallback string `json:"fallback,omitempty"`
	// Label names the run in the list of ingests.
	Label string `json:"label,omitempty"`
	// Automatic marks capture that the user did not start. It obeys the pause, and adds to the standing run of its Label.
	Automatic bool `json:"automatic,omitempty"`
	DryRun    bool `json:"dry_run,omitempty"`
}

// A Tally counts what a run has stored that was new.
type Tally struct {
	// Ingest is the id to undo the run by. It is empty when nothing was stored.
	Ingest        memory.ID `json:"ingest,omitempty"`
	Conversations int       `json:"conversations"`
	Messages      int       `json:"messages"`
	Memories      int       `json:"memories"`
	// Steps counts the commands, changed files and commits of episodes.
	Steps int `json:"steps"`
	// Known counts what the vault had already, and Extended the messages that had grown since.
	Known    int `json:"known"`
	Extended int `json:"extended"`
	// Retired counts the memories of notes files whose sections have been changed or deleted.
	Retired int `json:"retired"`
	// Blocks counts new items by Block, LeftOut items by reason, and Redacted removals by kind.
	Blocks   map[string]int `json:"blocks"`
	LeftOut  map[string]int `json:"left_out"`
	Redacted map[string]int `json:"redacted"`
}

func newTally() Tally {
	return Tally{Blocks: map[string]int{}, LeftOut: map[string]int{}, Redacted: map[string]int{}}
}

func (t *Tally) add(more Tally) {
	t.Conversations += more.Conversations
	t.Messages += more.Messages
	t.Memories += more.Memories
	t.Steps += more.Steps
	t.Known += more.Known
	t.Extended += more.Extended
	t.Retired += more.Retired
	addCounts(t.Blocks, more.Blocks)
	addCounts(t.LeftOut, more.LeftOut)
	addCounts(t.Redacted, more.Redacted)
}

func (t *Tally) any() bool { return t.Messages+t.Memories+t.Steps > 0 }

func (t *Tally) leftOut() (total int) {
	for _, count := range t.LeftOut {
		total += count
	}
	return total
}

func addCounts(total, more map[string]int) {
	for key, count := range more {
		total[key] += count
	}
}

// An Ingestion is one run. It stores each batch in a transaction of its own, so that a run which
// is cut short keeps what it has, and the next goes on from there.
type Ingestion struct {
	service *Service
	caller  Caller
	opts    IngestOptions
	id      memory.ID
	tally   Tally
	release func()
	// reached is, for each conversation, the position of the last turn that this run has met.
	reached map[memory.ID]int
	// counted is what earlier batches of a dry run would have stored.
	counted map[string]bool
	// files holds, by their paths, what has been found in notes files.
	files map[string]*sections
}

// BeginIngest starts a run, which must be ended with End. Only the owner ingests files.
func (s *Service) BeginIngest(ctx context.Context, caller Caller, opts IngestOptions) (*Ingestion, error) {
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		_, err := v.markTarget(opts.Block)
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.beginIngest(caller, opts), nil
}

func (s *Service) beginIngest(caller Caller, opts IngestOptions) *Ingestion {
	opts.Label = secretsOnly().label(opts.Label)
	return &Ingestion{
		service: s, caller: caller, opts: opts, id: memory.NewID(), tally: newTally(), release: s.holdBackground(),
		reached: map[memory.ID]int{}, counted: map[string]bool{}, files: map[string]*sections{},
	}
}

// End finishes the run, and returns what it stored, which can be searched by then.
func (in *Ingestion) End() Tally {
	in.service.awaitWrites()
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
	var w *batchWriter
	err := in.service.changeInBulk(ctx, in.caller, func(e *edit) error {
		w = &batchWriter{edit: e, run: in, tally: newTally()}
		if err := w.store(batch); err != nil || !in.opts.DryRun {
			return err
		}
		return errDryRun
	})
	if err != nil && !errors.Is(err, errDryRun) {
		return err
	}
	if in.tally.add(w.tally); !in.opts.DryRun && in.tally.any() {
		in.tally.Ingest = in.id
	}
	return nil
}

// markTarget returns the key under which file marks are kept for a run into the named Block.
func (v *view) markTarget(block string) (memory.ID, error) {
	if block == "" || memory.NameKey(block) == memory.InboxBlock && named(v.reachable, block) == nil {
		return "", nil
	}
	b, err := v.required(block, memory.Write)
	if err != nil {
		return "", err
	}
	return b.ID, nil
}

// A MarksRequest asks how far files have been read into a Block or, without one, to wherever the rules say.
type MarksRequest struct {
	Block string `query:"block"`
	// Path narrows the answer to one file.
	Path string `query:"path"`
}

// Marks is the result of FileMarks.
type Marks struct {
	Marks map[string]memory.FileMark `json:"marks"`
}

// FileMarks returns what lets a reader skip the parts of files that earlier runs stored.
func (s *Service) FileMarks(ctx context.Context, caller Caller, req MarksRequest) (marks Marks, err error) {
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		target, err := v.markTarget(req.Block)
		if err == nil {
			marks.Marks, err = v.FileMarks(target, req.Path)
		}
		return err
	})
	return marks, err
}
