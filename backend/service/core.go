package service

import (
	"cmp"
	"context"
	"slices"

	"cairn/backend/memory"
	"cairn/backend/recall"
)

// A CoreEntry is a core memory, with what it takes of the cap.
type CoreEntry struct {
	ID     memory.ID   `json:"id"`
	Text   string      `json:"text"`
	Type   memory.Type `json:"type"`
	Label  string      `json:"label,omitempty"`
	Tokens int         `json:"tokens"`
}

// CoreList is the result of Core.
type CoreList struct {
	Entries []CoreEntry `json:"entries"`
	// Beside are the other Blocks with core that a tool reads along with this one, if it is granted them.
	Beside []CoreShare `json:"beside"`
}

// A CoreShare is what one Block's core adds to a context.
type CoreShare struct {
	Block  string `json:"block"`
	Tokens int    `json:"tokens"`
}

// Core lists a Block's core in the order that a context gives it.
func (s *Service) Core(ctx context.Context, caller Caller, req Target) (CoreList, error) {
	list := CoreList{Entries: []CoreEntry{}, Beside: []CoreShare{}}
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		block, err := v.required(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		if list.Beside, err = v.coreBeside(block); err != nil {
			return err
		}
		core, err := v.Core(block.ID)
		for _, m := range core {
			list.Entries = append(list.Entries, CoreEntry{m.ID, m.Text, m.Type, m.Label, recall.CoreTokens(&m)})
		}
		return err
	})
	return list, err
}

// coreBeside follows attach, for a client that is granted every Block.
func (v *fullReader) coreBeside(block *memory.Block) ([]CoreShare, error) {
	usual := []*memory.Block{v.activeBlock(), v.repositoriesBlock()}
	withUsual := block.Everywhere || slices.Contains(usual, block)
	shares := []CoreShare{}
	for _, other := range v.openBlocks() {
		attached := other.Everywhere || withUsual && slices.Contains(usual, other)
		if other == block || !attached {
			continue
		}
		core, err := v.Core(other.ID)
		if err != nil {
			return nil, err
		}
		share := CoreShare{Block: other.Name}
		for i := range core {
			share.Tokens += recall.CoreTokens(&core[i])
		}
		if share.Tokens > 0 {
			shares = append(shares, share)
		}
	}
	return shares, nil
}

// fitCore makes ordinary memories of the core entries that do not fit under the Block's cap, and returns
// their ids. It is done before any edit commits, so only a use case that reports them has to ask.
func (e *edit) fitCore(block *memory.Block) ([]memory.ID, error) {
	core, err := e.Core(block.ID)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(core, func(a, b memory.Memory) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(claim(&b), claim(&a)), cmp.Compare(b.ID, a.ID))
	})
	var demoted []memory.ID
	room := block.CoreCap
	for i := range core {
		m := &core[i]
		if cost := recall.CoreTokens(m); cost <= room {
			room -= cost
			continue
		}
		m.Core = false
		if err := e.save(m, memory.Demoted, "core was full"); err != nil {
			return nil, err
		}
		if e.sees(m) {
			demoted = append(demoted, m.ID)
		}
	}
	return demoted, nil
}

// claim breaks ties in priority, so that a client cannot crowd out what the user pinned or wrote.
func claim(m *memory.Memory) int {
	switch {
	case m.Pinned:
		return 2
	case m.Origin.Actor == memory.OwnerActor:
		return 1
	default:
		return 0
	}
}

func (e *edit) setSummary(block *memory.Block, text string, sources []string) error {
	if len(text) > memory.MaxMemoryBytes {
		return tooLarge("A summary", len(text), memory.MaxMemoryBytes).WithHint("Shorten it.")
	}
	in := intakeFor(block)
	summary := memory.Summary{ID: memory.NewID(), BlockID: block.ID, Text: in.text(text), Actor: e.actor, CreatedAt: e.Now()}
	if err := in.refusal(); err != nil {
		return err
	}
	if err := e.putSummary(summary); err != nil || summary.Text == "" {
		// Without the user's own, the curator writes one again.
		return firstError(err, e.queueSummary(block.ID, "", e.Now()))
	}
	return firstError(e.derive(memory.SummaryKind, summary.ID, block, summary.Text, sources), e.withholdSummary(block.ID))
}
