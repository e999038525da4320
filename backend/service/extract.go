package service

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"cairn/backend/curate"
	"cairn/backend/local"
	"cairn/backend/memory"
)

const (
	// A passage has this many turns of context, and this many new ones for a model or for the rules.
	contextTurns = 4
	modelTurns   = 100
	rulesTurns   = 400
	// A memory longer than this is a note: it is mined for statements, and not compared with others.
	longNoteBytes = 500
	// minePiece is how much of a note a model is given at a time.
	minePiece = 3000
)

// A reading is a passage, with the records that its turns came from.
type reading struct {
	curate.Passage
	block memory.ID
	// scope is the project that what is said holds for, if any.
	scope   string
	sources []record
}

// queueUnread has the part of a conversation that the curator has not read yet read at once.
func (e *edit) queueUnread(c *memory.Conversation) error {
	extent, extentErr := e.Extent(c.ID)
	read, err := e.Reading(c.ID)
	if err := firstError(extentErr, err, e.FinishJob(extractJob, string(c.ID))); err != nil || read >= extent.NextPosition {
		return err
	}
	return e.enqueue(memory.Job{Kind: extractJob, Subject: string(c.ID), BlockID: c.BlockID, Rank: extent.LastTime, Size: extent.NextPosition - read})
}

// extract reads the next stretch of a conversation, and returns how many messages that was.
func (s *Service) extract(ctx context.Context, job memory.Job, p panel) (int, error) {
	id, turns := memory.ID(job.Subject), rulesTurns
	if p.slow {
		turns = modelTurns
	}
	r := reading{block: job.BlockID}
	var from, to int
	err := s.inspect(ctx, func(tx *fullReader) (err error) {
		if from, err = tx.Reading(id); err == nil {
			to, err = r.readConversation(tx, id, from, turns)
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	r.Embedder = s.awaitEmbedder(ctx)
	found, err := p.decides.Extract(ctx, r.Passage)
	if err != nil {
		return 0, err
	}
	return to - from, s.curate(ctx, func(e *edit) error {
		extent, extentErr := e.Extent(id)
		now, err := e.Reading(id)
		if err := firstError(extentErr, err); err != nil || now != from {
			return cmp.Or(err, errStale)
		}
		added, err := e.adoptAll(&r, found, p)
		if err == nil && added > 0 {
			err = firstError(e.queueSummary(r.block, id, job.Rank), e.queueSummary(r.block, "", job.Rank))
			if p.slow && r.scope != "" {
				err = firstError(err, e.queueProjectSummary(r.block, r.scope, job.Rank))
			}
		}
		return firstError(err, e.SetReading(id, to), e.advance(job, max(extent.NextPosition-to, 0)))
	})
}

// readConversation fills r with the turns from a position on, and returns the position after them.
func (r *reading) readConversation(tx *fullReader, id memory.ID, from, turns int) (int, error) {
	start := max(from-contextTurns, 0)
	messages, err := tx.MessagesFrom(id, start, from-start+turns)
	if err != nil || len(messages) == 0 {
		return from, err
	}
	conversation, err := tx.Conversation(id)
	if err != nil {
		return from, err
	}
	if conversation.BlockID != r.block {
		return from, errStale
	}
	r.scope, r.Project = conversation.Project, memory.FolderName(cmp.Or(conversation.Project, conversation.Folder))
	for i := range messages {
		if m := &messages[i]; !m.Forgotten {
			r.Turns = append(r.Turns, curate.Turn{Role: m.Role, Speaker: m.Speaker, Time: local.Time(m.Time), Text: m.OpenText(), Work: m.Work})
			if r.sources = append(r.sources, record{message: m, conversation: &conversation}); m.Position < from {
				r.New++
			}
		}
	}
	return max(from, messages[len(messages)-1].Position+1), nil
}

// mine draws statements from the next piece of a long note. The note itself stays as it is.
func (s *Service) mine(ctx context.Context, job memory.Job, p panel) error {
	id := memory.ID(job.Subject)
	var note *memory.Memory
	var from int
	err := s.inspect(ctx, func(tx *fullReader) (err error) {
		if note, err = tx.currentMemory(id); err == nil {
			from, err = tx.Reading(id)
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
	if p.slow && len(piece) > minePiece {
		piece = memory.Head(piece, minePiece)
		if end := strings.LastIndexAny(piece, "\n.!?"); end > minePiece/2 {
			piece = piece[:end+1]
		}
	}
	r := reading{block: note.BlockID, scope: note.Scope.Project, sources: []record{{memory: note}}}
	r.Turns = []curate.Turn{{Role: memory.User, Time: local.Time(note.ValidFrom), Text: piece}}
	r.Embedder = s.awaitEmbedder(ctx)
	found, err := p.decides.Extract(ctx, r.Passage)
	if err != nil {
		return err
	}
	return s.curate(ctx, func(e *edit) error {
		_, err := e.adoptAll(&r, found, p)
		to := from + len(piece)
		return firstError(err, e.SetReading(id, to), e.advance(job, (len(note.Text)-to+minePiece-1)/minePiece))
	})
}

// embedded returns m as a statement, with the vector that its Block's index has for it, if any.
func (s *Service) embedded(ctx context.Context, m *memory.Memory) curate.Statement {
	statement := statementOf(m)
	if ix, err := s.indexOf(ctx, m.BlockID, nil); err == nil {
		statement.Vector, statement.Model = ix.Vector(m.ID)
	}
	return statement
}

// finishUnless drops a job that has nothing to do, unless its memory has changed since it was seen, or was seen to be gone.
func (s *Service) finishUnless(ctx context.Context, job memory.Job, seen *memory.Memory) error {
	return s.curate(ctx, func(e *edit) error {
		now, err := e.currentMemory(memory.ID(job.Subject))
		if err == nil && now != nil && (seen == nil || now.Version.ID != seen.Version.ID) {
			return errStale
		}
		return firstError(err, e.advance(job, 0))
	})
}

// stillStands fails with errStale if anything that was read has been changed, forgotten or moved since.
func (e *edit) stillStands(r *reading) error {
	for _, was := range r.sources {
		found, err := e.lookUp(string(was.id()))
		if err != nil {
			return err
		}
		if len(found) == 0 || found[0].forgotten() || found[0].block() != r.block || found[0].visibleText() != was.visibleText() ||
			was.message != nil && found[0].message.OpenText() != was.message.OpenText() {
			return errStale
		}
	}
	return nil
}

func (e *edit) adoptAll(r *reading, found []curate.Candidate, p panel) (added int, err error) {
	if len(found) == 0 {
		return 0, nil
	}
	if err := e.stillStands(r); err != nil {
		return 0, err
	}
	// Newest turn last, so that of two statements with one time the later has the later id.
	slices.SortStableFunc(found, func(a, b curate.Candidate) int { return lastQuote(a) - lastQuote(b) })
	for _, candidate := range found {
		stored, err := e.adopt(r, candidate, p.decides.Name())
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
func (r *reading) saidAt(c curate.Candidate) time.Time { return r.Turns[lastQuote(c)].Time }

// currentMemory returns nil for a memory that is gone, sealed or not current.
func (tx *fullReader) currentMemory(id memory.ID) (*memory.Memory, error) {
	found, err := tx.FindMemories(string(id))
	return findIn(found, func(m *memory.Memory) bool { return m.State == memory.Current && !m.IsSealed() }), err
}
