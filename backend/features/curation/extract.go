package curation

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"cairn/backend/core"
	"cairn/backend/curate"
	"cairn/backend/lists"
	"cairn/backend/local"
	"cairn/backend/memory"
)

const (
	// A passage has this many turns of context, and this many new ones for a model or for the rules.
	contextTurns = 4
	modelTurns   = 100
	rulesTurns   = 400
	// notePiece is how much of a note a model is given at a time.
	notePiece = 3000
)

// A reading is a passage, with the records that its turns came from.
type reading struct {
	curate.Passage
	block memory.ID
	// scope is the project that what is said holds for, if any.
	scope   string
	sources []memory.Record
}

// extract reads the next stretch of a conversation, and returns how many messages that was.
func (s *Service) extract(ctx context.Context, job memory.Job, p panel) (int, error) {
	id, turns := memory.ID(job.Subject), rulesTurns
	if p.slow {
		turns = modelTurns
	}
	read := reading{block: job.BlockID}
	var from, to int
	err := s.Inspect(ctx, func(r *core.FullReader) (err error) {
		if from, err = r.Reading(id); err == nil {
			to, err = read.readConversation(r, id, from, turns)
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	read.Embedder = s.AwaitEmbedder(ctx)
	found, err := p.decides.Extract(ctx, read.Passage)
	if err != nil {
		return 0, err
	}
	return to - from, s.Curate(ctx, func(w *core.Writer) error {
		extent, extentErr := w.Extent(id)
		now, err := w.Reading(id)
		if err := lists.FirstError(extentErr, err); err != nil || now != from {
			return cmp.Or(err, core.ErrStale)
		}
		added, err := adoptAll(w, &read, found, p)
		if err == nil && added > 0 {
			err = queueSummaries(w, job, read.scope, p)
		}
		if err != nil {
			return err
		}
		return readTo(w, job, to, max(extent.NextPosition-to, 0))
	})
}

// readTo notes how far a job's conversation or note has been read.
func readTo(w *core.Writer, job memory.Job, position, left int) error {
	if err := w.SetReading(memory.ID(job.Subject), position); err != nil {
		return err
	}
	return advance(w, job, left)
}

// readConversation takes in the turns from a position on, and returns the position after them.
func (read *reading) readConversation(r *core.FullReader, id memory.ID, from, turns int) (int, error) {
	start := max(from-contextTurns, 0)
	messages, err := r.MessagesFrom(id, start, from-start+turns)
	if err != nil || len(messages) == 0 {
		return from, err
	}
	conversation, err := r.Conversation(id)
	if err != nil {
		return from, err
	}
	if conversation.BlockID != read.block {
		return from, core.ErrStale
	}
	read.scope, read.Project = conversation.Project, memory.FolderName(cmp.Or(conversation.Project, conversation.Folder))
	for i := range messages {
		if m := &messages[i]; !m.Forgotten {
			read.Turns = append(read.Turns, curate.Turn{
				Role: m.Role, Speaker: m.Speaker, Time: local.Time(m.Time), Text: m.OpenText(), Work: m.Work,
			})
			if read.sources = append(read.sources, memory.Record{Message: m, Conversation: &conversation}); m.Position < from {
				read.New++
			}
		}
	}
	return max(from, messages[len(messages)-1].Position+1), nil
}

// readNote draws statements from the next piece of a long note. The note itself stays as it is.
func (s *Service) readNote(ctx context.Context, job memory.Job, p panel) error {
	id := memory.ID(job.Subject)
	var note *memory.Memory
	var from int
	err := s.Inspect(ctx, func(r *core.FullReader) (err error) {
		if note, err = r.CurrentMemory(id); err == nil {
			from, err = r.Reading(id)
		}
		return err
	})
	if err != nil {
		return err
	}
	if note == nil || from >= len(note.Text) {
		return s.finishUnless(ctx, job, note)
	}
	if note.BlockID != job.BlockID {
		return s.redirect(ctx, job, note.BlockID)
	}
	piece := note.Text[from:]
	if p.slow && len(piece) > notePiece {
		piece = memory.Head(piece, notePiece)
		if end := strings.LastIndexAny(piece, "\n.!?"); end > notePiece/2 {
			piece = piece[:end+1]
		}
	}
	read := reading{block: note.BlockID, scope: note.Scope.Project, sources: []memory.Record{{Memory: note}}}
	read.Turns = []curate.Turn{{Role: memory.User, Time: local.Time(note.ValidFrom), Text: piece}}
	read.Embedder = s.AwaitEmbedder(ctx)
	found, err := p.decides.Extract(ctx, read.Passage)
	if err != nil {
		return err
	}
	return s.Curate(ctx, func(w *core.Writer) error {
		if _, err := adoptAll(w, &read, found, p); err != nil {
			return err
		}
		to := from + len(piece)
		return readTo(w, job, to, (len(note.Text)-to+notePiece-1)/notePiece)
	})
}

// embedded returns m as a statement, with the vector that its Block's index has for it, if any.
func (s *Service) embedded(ctx context.Context, m *memory.Memory) curate.Statement {
	statement := statementOf(m)
	if ix, err := s.IndexOf(ctx, m.BlockID, nil); err == nil {
		statement.Vector, statement.Model = ix.Vector(m.ID)
	}
	return statement
}

// finishUnless drops a job that has nothing to do, unless its memory has changed since it was seen, or was seen to be gone.
func (s *Service) finishUnless(ctx context.Context, job memory.Job, seen *memory.Memory) error {
	return s.Curate(ctx, func(w *core.Writer) error {
		now, err := w.CurrentMemory(memory.ID(job.Subject))
		if err != nil || now != nil && (seen == nil || now.Version.ID != seen.Version.ID) {
			return cmp.Or(err, core.ErrStale)
		}
		return advance(w, job, 0)
	})
}

// stillStands fails with core.ErrStale if anything that was read has been changed, forgotten or moved since.
func stillStands(w *core.Writer, r *reading) error {
	for _, was := range r.sources {
		found, err := w.LookUp(string(was.ID()))
		if err != nil {
			return err
		}
		if len(found) == 0 || found[0].IsForgotten() || found[0].Block() != r.block || found[0].VisibleText() != was.VisibleText() ||
			was.Message != nil && found[0].Message.OpenText() != was.Message.OpenText() {
			return core.ErrStale
		}
	}
	return nil
}

func adoptAll(w *core.Writer, r *reading, found []curate.Candidate, p panel) (added int, err error) {
	if len(found) == 0 {
		return 0, nil
	}
	if err := stillStands(w, r); err != nil {
		return 0, err
	}
	// Newest turn last, so that of two statements with one time the later has the later id.
	slices.SortStableFunc(found, func(a, b curate.Candidate) int { return lastQuote(a) - lastQuote(b) })
	for _, candidate := range found {
		stored, err := adopt(w, r, candidate, p.decides.Name())
		if err != nil {
			return 0, err
		}
		if stored {
			added++
		}
	}
	return added, nil
}

func lastQuote(c curate.Candidate) (turn int) {
	for _, quote := range c.Quotes {
		turn = max(turn, quote.Turn)
	}
	return turn
}

// saidAt is when a candidate was established.
func (read *reading) saidAt(c curate.Candidate) time.Time { return read.Turns[lastQuote(c)].Time }
