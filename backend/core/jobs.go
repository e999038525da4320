package core

import (
	"cmp"
	"time"

	"cairn/backend/core/access"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/settings"
)

// QuietSpell is how long a live conversation must rest before the curator reads it.
const QuietSpell = 2 * time.Minute

// MaxAttempts is how often a job is tried before it is set aside.
const MaxAttempts = 2

// Enqueue adds a job, unless its Block is the inbox: what waits there is curated when it has been placed.
func (w *Writer) Enqueue(job memory.Job) error {
	if w.BlockByID(job.BlockID).IsInbox() {
		return w.FinishJob(job.Kind, job.Subject)
	}
	return w.Ledger.Enqueue(job)
}

// CuratorMode is the setting, unless the environment overrides it.
func (s *Store) CuratorMode(c *access.Catalog) string {
	return cmp.Or(s.Curator, c.Value(settings.Curator))
}

// QueueResolve has the curator compare a memory with the others of its Block.
func (w *Writer) QueueResolve(m *memory.Memory) error {
	return w.Enqueue(memory.Job{Kind: schema.ResolveJob, Subject: string(m.ID), BlockID: m.BlockID, Rank: m.ValidFrom})
}

// QueueNote is for a long text that was remembered. The sections of an ingested document are left whole.
func (w *Writer) QueueNote(m *memory.Memory, before string) error {
	if len(m.Text) <= memory.LongNoteBytes || m.Origin.Ingest != "" || m.Origin.Actor == memory.CuratorActor {
		return nil
	}
	if m.Text != before {
		if err := w.SetReading(m.ID, 0); err != nil {
			return err
		}
	}
	return w.Enqueue(memory.Job{Kind: schema.NoteJob, Subject: string(m.ID), BlockID: m.BlockID, Rank: m.CreatedAt})
}

// queueCuration leaves the curator a memory in force that used to say before.
func (w *Writer) queueCuration(m *memory.Memory, before string) error {
	if err := w.QueueResolve(m); err != nil {
		return err
	}
	return w.QueueNote(m, before)
}

// QueueUnread has the part of a conversation that the curator has not read yet read at once.
func (w *Writer) QueueUnread(c *memory.Conversation) error {
	extent, extentErr := w.Extent(c.ID)
	read, err := w.Reading(c.ID)
	if err := lists.FirstError(extentErr, err); err != nil {
		return err
	}
	if err := w.FinishJob(schema.ExtractJob, string(c.ID)); err != nil || read >= extent.NextPosition {
		return err
	}
	return w.Enqueue(memory.Job{
		Kind: schema.ExtractJob, Subject: string(c.ID), BlockID: c.BlockID, Rank: extent.LastTime, Size: extent.NextPosition - read,
	})
}

// QueueSummary has the summary of a conversation, or without one of a Block, brought up to date.
func (w *Writer) QueueSummary(block, conversation memory.ID, said time.Time) error {
	return w.Enqueue(memory.Job{Kind: schema.SummariseJob, Subject: string(cmp.Or(conversation, block)), BlockID: block, Rank: said})
}

// rebuildSummariesOf queues the summaries that a change to a memory has left withheld.
func (w *Writer) rebuildSummariesOf(id memory.ID) error {
	affected, err := w.SummariesFrom(id)
	if err != nil {
		return err
	}
	return lists.Each(affected, func(s memory.Summary) error {
		if s.Topic != "" || s.Actor != memory.CuratorActor {
			return nil
		}
		return w.QueueSummary(s.BlockID, s.ConversationID, s.CreatedAt)
	})
}
