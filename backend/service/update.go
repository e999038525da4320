package service

import (
	"context"
	"reflect"
	"slices"
	"time"

	"cairn/backend/memory"
)

// An UpdateRequest changes the fields that it sets, and leaves all else as it is.
type UpdateRequest struct {
	Target
	Text       *string            `json:"text,omitempty"`
	Type       *memory.Type       `json:"type,omitempty"`
	Tags       *[]string          `json:"tags,omitempty"`
	Metadata   *map[string]string `json:"metadata,omitempty"`
	Confidence *float64           `json:"confidence,omitempty"`
	Importance *float64           `json:"importance,omitempty"`
	Pinned     *bool              `json:"pinned,omitempty"`
	Core       *bool              `json:"core,omitempty"`
	Label      *string            `json:"label,omitempty"`
	Priority   *int               `json:"priority,omitempty"`
	Scope      *memory.Scope      `json:"scope,omitempty"`
	// ExpiresAt is Never to take an expiry away.
	ExpiresAt *time.Time `json:"expires_at,omitempty" doc:"0001-01-01T00:00:00Z takes the expiry away"`
}

// Never is the expiry of a memory that has none.
var Never time.Time

// Updated is a memory after a change.
type Updated struct {
	MemoryInfo
	Effects
	// Echoes is about the Block that a move has left.
	Echoes *Echoes `json:"echoes,omitempty"`
}

// A changer is change or withholding.
type changer func(context.Context, Caller, func(*edit) error) error

type memoryEdit func(*edit, *memory.Memory) (*intake, error)

// changeMemory runs apply on a memory, holds the core cap, and describes the outcome.
func (s *Service) changeMemory(ctx context.Context, caller Caller, ref string, change changer, apply memoryEdit) (Updated, error) {
	var done Updated
	reworded := false
	err := change(ctx, caller, func(e *edit) error {
		m, err := e.findMemory(ref, memory.Write)
		if err != nil {
			return err
		}
		before := m.Text
		in, err := apply(e, m)
		if err != nil {
			return err
		}
		reworded, done.Redacted = m.Text != before, in.kinds()
		if m.Core {
			if done.Demoted, err = e.fitCore(e.blockByID(m.BlockID)); err != nil {
				return err
			}
		}
		if slices.Contains(done.Demoted, m.ID) {
			if m, err = e.findMemory(string(m.ID), memory.Read); err != nil {
				return err
			}
		}
		done.MemoryInfo = e.describe(*m)
		return nil
	})
	if err == nil && reworded {
		s.embedNow(ctx, &done.Memory)
	}
	return done, err
}

// Update stores a new version of a current memory.
func (s *Service) Update(ctx context.Context, caller Caller, req UpdateRequest) (Updated, error) {
	return s.changeMemory(ctx, caller, req.Ref, s.change, func(e *edit, m *memory.Memory) (*intake, error) {
		before := *m
		in := intakeFor(e.blockByID(m.BlockID))
		if err := firstError(mustBeCurrent(m), mustBeUnsealed(m), applyFields(m, in, req)); err != nil {
			return nil, err
		}
		if reflect.DeepEqual(*m, before) {
			return in, nil
		}
		if m.Text != before.Text || m.Scope != before.Scope {
			if err := e.mustBeNew(m); err != nil {
				return nil, err
			}
		}
		if m.Text != before.Text {
			if err := e.retireUnsupported(m, before.Text); err != nil {
				return nil, err
			}
		}
		return in, e.save(m, memory.Edited, "")
	})
}

func applyFields(m *memory.Memory, in *intake, req UpdateRequest) error {
	var textErr, typeErr, tagsErr, metadataErr error
	if req.Text != nil {
		m.Text, textErr = in.statement(*req.Text)
	}
	if req.Type != nil {
		m.Type, typeErr = parseType(*req.Type)
	}
	if req.Tags != nil {
		m.Tags, tagsErr = in.tags(*req.Tags)
	}
	if req.Metadata != nil {
		m.Metadata, metadataErr = in.metadata(*req.Metadata)
	}
	if req.Label != nil {
		m.Label = in.label(*req.Label)
	}
	if req.Scope != nil {
		m.Scope = in.scope(*req.Scope)
	}
	if req.ExpiresAt != nil {
		m.ExpiresAt = memory.StoredTime(*req.ExpiresAt)
	}
	setIfGiven(&m.Confidence, req.Confidence)
	setIfGiven(&m.Importance, req.Importance)
	setIfGiven(&m.Pinned, req.Pinned)
	setIfGiven(&m.Core, req.Core)
	setIfGiven(&m.Priority, req.Priority)
	return firstError(in.refusal(), textErr, typeErr, tagsErr, metadataErr, checkNumbers(m))
}

func (e *edit) mustBeNew(m *memory.Memory) error {
	twin, err := e.twin(m)
	if err != nil || twin == nil {
		return err
	}
	return memory.Errorf(memory.Exists, "Memory %s in %q already says that.", twin.ID.Short(), e.blockByID(m.BlockID).Name).
		WithHint("Keep that one, and forget %s if it is no longer needed.", m.ID.Short())
}

// A MoveRequest names the Block to move something to.
type MoveRequest struct {
	Target
	Block string `json:"block"`
}

// Move takes a memory to another Block. Only the owner moves things.
func (s *Service) Move(ctx context.Context, caller Caller, req MoveRequest) (Updated, error) {
	if err := caller.mustOwn(); err != nil {
		return Updated{}, err
	}
	done, err := s.changeMemory(ctx, caller, req.Ref, s.withholding, func(e *edit, m *memory.Memory) (*intake, error) {
		to, err := e.required(req.Block, memory.Write)
		if err != nil {
			return nil, err
		}
		in := intakeFor(to)
		if to.ID == m.BlockID {
			return in, nil
		}
		mined, err := e.minedFrom(m)
		if err := firstError(err, e.moveMemory(m, to, in, ""), e.moveMemories(mined, to, sortedReason)); err != nil {
			return nil, err
		}
		if m.State == memory.Current {
			err = e.mustBeNew(m)
		}
		return in, err
	})
	if err == nil {
		done.Echoes = s.echoesOf(ctx, caller, done.ID)
	}
	return done, err
}

// moveMemory puts m through the intake of its new Block, which may be stricter than its old one.
func (e *edit) moveMemory(m *memory.Memory, to *memory.Block, in *intake, reason string) error {
	opened, err := e.Opened(*m)
	*m = opened
	m.BlockID = to.ID
	if err := firstError(err, readmit(m, in)); err != nil {
		return err
	}
	return e.save(m, memory.Moved, reason)
}

// readmit puts all of a stored memory's text through an intake.
func readmit(m *memory.Memory, in *intake) error {
	return applyFields(m, in, UpdateRequest{Scope: &m.Scope, Text: &m.Text, Tags: &m.Tags, Metadata: &m.Metadata, Label: &m.Label})
}

// moveVector saves embedding a moved item again, unless its text has changed.
func (e *edit) moveVector(from, to, item memory.ID, sameText bool) error {
	if !sameText {
		return e.tx.RemoveVector(from, item)
	}
	model := ""
	if embedder := e.service.loadedEmbedder(); embedder != nil {
		model = embedder.ID()
	}
	vectors, err := e.tx.MoveVectors(from, to, item, model)
	e.afterCommit(to, func(sh *shelf) { sh.index.SetVectors(item, model, vectors...) })
	return err
}

// cutCrossingLinks removes m's links to memories that are now in another Block.
func (e *edit) cutCrossingLinks(m *memory.Memory) error {
	links, err := e.Links(m.ID)
	if err != nil {
		return err
	}
	for _, link := range links {
		found, err := e.FindMemories(string(link.OtherEnd(m.ID)))
		if err == nil && (len(found) == 0 || found[0].BlockID != m.BlockID) {
			err = e.tx.RemoveLink(link.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
