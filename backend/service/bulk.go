package service

import (
	"context"
	"maps"
	"slices"

	"cairn/backend/memory"
)

// maxBulk bounds how long one change keeps clients from writing.
const maxBulk = 5000

// A BulkRequest does one thing to many memories. Messages can only be forgotten and restored.
type BulkRequest struct {
	IDs    []string `json:"ids"`
	Action string   `json:"action" enum:"move,tag,untag,pin,unpin,forget,restore"`
	// Block is where to move them, and Tag what to add or remove.
	Block string `json:"block,omitempty"`
	Tag   string `json:"tag,omitempty"`
}

// A BulkOutcome has what is needed to undo the change.
type BulkOutcome struct {
	// Changed lists the ids that were changed, under the id of the Block that each was in.
	Changed map[memory.ID][]memory.ID `json:"changed"`
	// Duplicates were left as they were, because the Block would then have said the same thing twice.
	Duplicates int `json:"duplicates"`
	// Replaced are the memories that the forgotten ones had superseded.
	Replaced []Named `json:"replaced,omitempty"`
	// Echoes is for a change to a few memories, and has those of each that has any.
	Echoes []Echoes `json:"echoes,omitempty"`
}

// Bulk changes all of the memories or, if it fails, none. It passes over those that the action does not apply to.
func (s *Service) Bulk(ctx context.Context, caller Caller, req BulkRequest) (BulkOutcome, error) {
	b := &bulk{req: req, done: BulkOutcome{Changed: map[memory.ID][]memory.ID{}}}
	if err := caller.mustOwn(); err != nil {
		return b.done, err
	}
	err := s.withholding(ctx, caller, func(e *edit) error {
		b.edit = e
		err := b.check()
		for i := 0; i < len(req.IDs) && err == nil; i++ {
			err = b.applyTo(req.IDs[i])
		}
		if err == nil && req.Action == "forget" {
			b.done.Replaced, err = e.replacedBy(slices.Concat(slices.Collect(maps.Values(b.done.Changed))...)...)
		}
		return err
	})
	if err != nil || req.Action != "forget" && req.Action != "move" || len(req.IDs) > mostWeighedAtOnce {
		return b.done, err
	}
	for _, id := range slices.Concat(slices.Collect(maps.Values(b.done.Changed))...) {
		if echoes := s.echoesOf(ctx, caller, id); echoes != nil {
			b.done.Echoes = append(b.done.Echoes, *echoes)
		}
	}
	return b.done, nil
}

type bulk struct {
	*edit
	req  BulkRequest
	to   *memory.Block
	done BulkOutcome
}

func (b *bulk) check() (err error) {
	switch action := b.req.Action; {
	case len(b.req.IDs) > maxBulk:
		return memory.Errorf(memory.TooLarge, "One change can take %d memories.", maxBulk).WithHint("Select fewer, and repeat it.")
	case action == "move":
		b.to, err = b.required(b.req.Block, memory.Write)
	case (action == "tag" || action == "untag") && memory.NameKey(b.req.Tag) == "":
		return memory.Errorf(memory.Invalid, "The tag is empty.").WithHint("Give it a name.")
	}
	return firstError(err, oneOf("action", b.req.Action, "move", "tag", "untag", "pin", "unpin", "forget", "restore"))
}

func (b *bulk) applyTo(id string) error {
	r, err := b.find(id, memory.Write)
	if err != nil {
		return err
	}
	from := r.block()
	changed, err := b.change(r)
	if changed {
		b.done.Changed[from] = append(b.done.Changed[from], r.id())
	}
	return err
}

func (b *bulk) change(r record) (bool, error) {
	switch m := r.memory; {
	case b.req.Action == "forget":
		was := r.forgotten()
		return !was, b.forget(r, "")
	case b.req.Action == "restore":
		return b.bringBack(r)
	case m == nil:
		return false, nil
	case b.req.Action == "move":
		return b.move(m)
	default:
		return b.mark(m)
	}
}

func (b *bulk) bringBack(r record) (bool, error) {
	if m := r.memory; m == nil && !r.forgotten() || m != nil && m.State == memory.Current {
		return false, nil
	}
	if r.memory != nil {
		if twice, err := b.saidIn(r.block(), *r.memory); twice || err != nil {
			return false, err
		}
	}
	return true, b.restore(r)
}

func (b *bulk) saidIn(block memory.ID, m memory.Memory) (bool, error) {
	m.BlockID = block
	twin, err := b.twin(&m)
	if twin != nil {
		b.done.Duplicates++
	}
	return twin != nil, err
}

func (b *bulk) move(m *memory.Memory) (bool, error) {
	if m.BlockID == b.to.ID {
		return false, nil
	}
	if m.State == memory.Current {
		if twice, err := b.saidIn(b.to.ID, *m); twice || err != nil {
			return false, err
		}
	}
	mined, err := b.minedFrom(m)
	return true, firstError(err, b.moveMemory(m, b.to, intakeFor(b.to), ""), b.moveMemories(mined, b.to, sortedReason))
}

// mark pins or tags.
func (b *bulk) mark(m *memory.Memory) (bool, error) {
	pinned, tags := m.Pinned, slices.Clone(m.Tags)
	switch b.req.Action {
	case "pin", "unpin":
		pinned = b.req.Action == "pin"
	case "untag":
		tags = slices.DeleteFunc(tags, sameTag(b.req.Tag))
	default:
		if !slices.ContainsFunc(tags, sameTag(b.req.Tag)) {
			tags = append(tags, b.req.Tag)
		}
	}
	if m.State != memory.Current || m.IsSealed() || pinned == m.Pinned && len(tags) == len(m.Tags) {
		return false, nil
	}
	if err := applyFields(m, intakeFor(b.blockByID(m.BlockID)), UpdateRequest{Pinned: &pinned, Tags: &tags}); err != nil {
		return false, err
	}
	return true, b.save(m, memory.Edited, "")
}
