package service

import (
	"context"
	"slices"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

const maxBlocks = 1000

// A BlockInfo is a Block as one caller sees it.
type BlockInfo struct {
	memory.Block
	schema.Counts
	CoreTokens int          `json:"core_tokens"`
	Summary    string       `json:"summary,omitempty"`
	Right      memory.Right `json:"right" enum:"read,write"`
	// Active says that the caller's writes go here, and Attached that its recall reads here, unless it names a Block.
	Active   bool `json:"active"`
	Attached bool `json:"attached"`
}

// BlockList is the result of Blocks.
type BlockList struct {
	Blocks []BlockInfo `json:"blocks"`
}

// A BlocksRequest asks for the caller's Blocks.
type BlocksRequest struct {
	// Deleted asks for the deleted Blocks instead, which only the owner may.
	Deleted bool `query:"deleted"`
	// SkipSummaries is for a caller that will not pass them on, so that the access log does not say that they were given.
	SkipSummaries bool `query:"skip_summaries"`
}

// Blocks lists the Blocks that the caller can reach.
func (s *Service) Blocks(ctx context.Context, caller Caller, req BlocksRequest) (BlockList, error) {
	list := BlockList{Blocks: []BlockInfo{}}
	err := s.look(ctx, caller, func(v *reader) error {
		blocks := v.reachable
		if req.Deleted {
			if err := caller.mustOwn(); err != nil {
				return err
			}
			blocks = v.deletedBlocks()
		}
		for _, b := range blocks {
			info, err := describeBlock(v, b)
			if err != nil {
				return err
			}
			if req.SkipSummaries {
				info.Summary = ""
			}
			list.Blocks = append(list.Blocks, info)
		}
		return nil
	})
	return list, err
}

// Block describes one Block that the caller can reach.
func (s *Service) Block(ctx context.Context, caller Caller, req Target) (info BlockInfo, err error) {
	err = s.look(ctx, caller, func(v *reader) error {
		b, err := v.required(req.Ref, memory.Read)
		if err == nil {
			info, err = describeBlock(v, b)
		}
		return err
	})
	return info, err
}

func describeBlock(v *reader, b *memory.Block) (BlockInfo, error) {
	info := BlockInfo{Block: *b, Right: v.rights[b.ID], Active: b == v.active, Attached: slices.Contains(v.attached, b)}
	current, err := v.all.readStanding(b.ID)
	if err != nil {
		return info, err
	}
	info.Summary = v.summaryOf(current)
	for i := range current.core {
		if v.caller.IsOwner() || v.sees(&current.core[i]) {
			info.CoreTokens += recall.CoreTokens(&current.core[i])
		}
	}
	if v.caller.IsOwner() {
		info.Counts, err = v.all.Counts(b.ID)
	} else {
		info.Counts, err = v.all.CountsFor(b.ID, v.caller.Client)
	}
	return info, err
}

// changeBlock stores the Block that apply returns, and describes it.
func (s *Service) changeBlock(ctx context.Context, caller Caller, apply func(*edit) (memory.Block, error)) (info BlockInfo, err error) {
	err = s.changeAsOwner(ctx, caller, func(e *edit) error {
		b, err := apply(e)
		if err == nil {
			err = e.putBlock(b)
		}
		if err == nil {
			err = e.settle()
		}
		if err == nil {
			info, err = describeBlock(e.reader, e.blockByID(b.ID))
		}
		return err
	})
	return info, err
}

// A CreateBlockRequest names a new Block.
type CreateBlockRequest struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

// CreateBlock makes a Block.
func (s *Service) CreateBlock(ctx context.Context, caller Caller, req CreateBlockRequest) (BlockInfo, error) {
	return s.changeBlock(ctx, caller, func(e *edit) (memory.Block, error) {
		if len(e.reachable) >= maxBlocks {
			return memory.Block{}, memory.Errorf(memory.TooLarge, "A vault can have %d Blocks.", maxBlocks).WithHint("Delete one that you no longer need.")
		}
		name, err := e.freeBlockName(req.Name, "")
		b := memory.NewBlock(name, e.Now())
		b.Description = secretsOnly().label(req.Description)
		return b, err
	})
}

func (e *edit) freeBlockName(name string, self memory.ID) (string, error) {
	name, err := checkName("Block", name)
	if err != nil {
		return "", err
	}
	if other := named(e.reachable, name); other != nil && other.ID != self {
		return "", memory.Errorf(memory.Exists, "There is already a Block named %q.", other.Name).WithHint("Use that one, or choose another name.")
	}
	return name, nil
}

// An UpdateBlockRequest changes the fields that it sets.
type UpdateBlockRequest struct {
	Target
	Name         *string              `json:"name,omitempty"`
	Description  *string              `json:"description,omitempty"`
	Everywhere   *bool                `json:"everywhere,omitempty"`
	Endpoint     *bool                `json:"endpoint,omitempty"`
	CoreCap      *int                 `json:"core_cap,omitempty"`
	PersonalData *memory.PersonalData `json:"personal_data,omitempty"`
	// MessageDays limits how long messages are kept. Older ones go at once, for good. 0 lifts the limit.
	MessageDays *int `json:"message_days,omitempty"`
	// Visibility is the one that new memories get.
	Visibility *memory.Visibility `json:"visibility,omitempty" enum:"private,shared,org,public"`
	// Summary replaces the Block's summary. It is withheld once any of SummarySources, which are ids, is forgotten.
	Summary        *string  `json:"summary,omitempty"`
	SummarySources []string `json:"summary_sources,omitempty"`
	// Active, if true, makes this the user's active Block.
	Active bool `json:"active,omitempty"`
}

// UpdateBlock renames, describes, sets up or activates a Block.
func (s *Service) UpdateBlock(ctx context.Context, caller Caller, req UpdateBlockRequest) (BlockInfo, error) {
	return s.changeBlock(ctx, caller, func(e *edit) (memory.Block, error) {
		found, err := e.required(req.Ref, memory.Write)
		if err != nil {
			return memory.Block{}, err
		}
		b := *found
		if err := e.applyBlockFields(&b, req); err != nil {
			return b, err
		}
		if (b.IsInbox() || found.IsInbox()) && (req.Active || b.Everywhere || b.IsInbox() != found.IsInbox()) {
			return b, ErrInbox()
		}
		if req.Active {
			err = e.putSetting(activeBlockKey, string(b.ID))
		}
		if err == nil && req.Summary != nil {
			err = e.setSummary(&b, *req.Summary, req.SummarySources)
		}
		if err == nil && req.MessageDays != nil {
			err = e.limitMessages(&b, *req.MessageDays)
		}
		if err == nil && b.PersonalData != found.PersonalData {
			// What a strict setting refused may be welcome now.
			err = e.ClearFileMarks()
		}
		return b, err
	})
}

func (e *edit) applyBlockFields(b *memory.Block, req UpdateBlockRequest) (err error) {
	if req.Name != nil {
		if b.Name, err = e.freeBlockName(*req.Name, b.ID); err != nil {
			return err
		}
	}
	if req.Description != nil {
		b.Description = secretsOnly().label(*req.Description)
	}
	setIfGiven(&b.Everywhere, req.Everywhere)
	setIfGiven(&b.Endpoint, req.Endpoint)
	setIfGiven(&b.CoreCap, req.CoreCap)
	if setIfGiven(&b.Visibility, req.Visibility); req.Visibility != nil {
		err = oneOf("visibility", b.Visibility, memory.Visibilities...)
	}
	setIfGiven(&b.PersonalData, req.PersonalData)
	if b.CoreCap < 0 || b.CoreCap > memory.MaxCoreCap {
		return memory.Errorf(memory.Invalid, "Core cannot be capped at %d tokens.", b.CoreCap).WithHint("Choose a number from 0 to %d.", memory.MaxCoreCap)
	}
	return firstError(err, oneOf("setting for personal data", b.PersonalData, memory.KeepPersonal, memory.RedactPersonal, memory.RefusePersonal))
}

// ErrInbox is the refusal to treat the inbox as any other Block.
func ErrInbox() error {
	return memory.Errorf(memory.Invalid, "The inbox only holds what is waiting to be sorted: it keeps its name, and no client reads or writes it.").
		WithHint("Sort it into other Blocks with `cairn inbox`.")
}

// DeleteBlock puts a Block and all in it out of reach, and ends its grants. RestoreBlock brings it back.
func (s *Service) DeleteBlock(ctx context.Context, caller Caller, req Target) (BlockInfo, error) {
	return s.changeBlock(ctx, caller, func(e *edit) (memory.Block, error) {
		found, err := e.required(req.Ref, memory.Read)
		if err != nil {
			return memory.Block{}, err
		}
		b := *found
		if err := e.mustLeaveAnother(found); err != nil {
			return b, err
		}
		b.DeletedAt = e.Now()
		return b, e.removeGrants(func(g memory.Grant) bool { return g.BlockID == b.ID })
	})
}

// RestoreBlock brings back the Block of this name or id that was deleted last, without its grants.
func (s *Service) RestoreBlock(ctx context.Context, caller Caller, req Target) (BlockInfo, error) {
	return s.changeBlock(ctx, caller, func(e *edit) (memory.Block, error) {
		found := named(e.deletedBlocks(), req.Ref)
		if found == nil {
			return memory.Block{}, memory.Errorf(memory.NotFound, "No deleted Block has that name.").WithHint("`cairn block list --deleted` shows them.")
		}
		b := *found
		b.DeletedAt = time.Time{}
		if named(e.reachable, b.Name) != nil {
			return b, memory.Errorf(memory.Exists, "Another Block is named %q now.", b.Name).WithHint("Rename that one first.")
		}
		return b, e.ClearFileMarks()
	})
}

// deletedBlocks returns the latest to be deleted first.
func (c *catalog) deletedBlocks() []*memory.Block {
	var deleted []*memory.Block
	for i := range c.Blocks {
		if !c.Blocks[i].DeletedAt.IsZero() {
			deleted = append(deleted, &c.Blocks[i])
		}
	}
	slices.SortFunc(deleted, func(a, b *memory.Block) int { return b.DeletedAt.Compare(a.DeletedAt) })
	return deleted
}
