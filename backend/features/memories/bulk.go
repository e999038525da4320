package memories

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"cairn/backend/core"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// Bulk changes all of the memories or, if it fails, none. It passes over those that the action does not apply to.
func (s *Service) Bulk(ctx context.Context, caller wire.Caller, req wire.BulkRequest) (wire.BulkOutcome, error) {
	b := &bulk{req: req, done: wire.BulkOutcome{Changed: map[memory.ID][]memory.ID{}}}
	if err := caller.MustOwn(); err != nil {
		return b.done, err
	}
	err := s.WriteWithholding(ctx, caller, func(w *core.Writer) error {
		b.Writer = w
		if err := b.check(); err != nil {
			return err
		}
		err := lists.Each(req.IDs, b.applyTo)
		if err != nil {
			return err
		}
		if w.Undoable(b.name()...); req.Action == "forget" {
			b.done.Replaced, err = replacedBy(w, b.changed()...)
		}
		return err
	})
	if err != nil || req.Action != "forget" && req.Action != "move" || len(req.IDs) > core.MostWeighedAtOnce {
		return b.done, err
	}
	for _, id := range b.changed() {
		if echoes := s.EchoesOf(ctx, caller, id); echoes != nil {
			b.done.Echoes = append(b.done.Echoes, *echoes)
		}
	}
	return b.done, nil
}

type bulk struct {
	*core.Writer
	req  wire.BulkRequest
	to   *memory.Block
	done wire.BulkOutcome
}

func (b *bulk) changed() []memory.ID {
	return slices.Concat(slices.Collect(maps.Values(b.done.Changed))...)
}

func (b *bulk) check() (err error) {
	switch action := b.req.Action; {
	case len(b.req.IDs) > memory.MaxBulk:
		return memory.Errorf(memory.TooLarge, "One change can take %d memories.", memory.MaxBulk).WithHint("Select fewer, and repeat it.")
	case action == "move":
		b.to, err = b.NamedBlock(b.req.Block, memory.Write)
	case (action == "tag" || action == "untag") && memory.NameKey(b.req.Tag) == "":
		return memory.Errorf(memory.Invalid, "The tag is empty.").WithHint("Give it a name.")
	}
	return lists.FirstError(err, wire.OneOf("action", b.req.Action, "move", "tag", "untag", "pin", "unpin", "forget", "restore"))
}

func (b *bulk) applyTo(id string) error {
	r, err := b.Find(id, memory.Write)
	if err != nil {
		return err
	}
	from := r.Block()
	changed, err := b.change(r)
	if changed {
		b.done.Changed[from] = append(b.done.Changed[from], r.ID())
	}
	return err
}

func (b *bulk) change(r memory.Record) (bool, error) {
	switch m := r.Memory; {
	case b.req.Action == "forget":
		was := r.IsForgotten()
		return !was, b.Forget(r, "")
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

func (b *bulk) bringBack(r memory.Record) (bool, error) {
	if m := r.Memory; m == nil && !r.IsForgotten() || m != nil && m.State == memory.Current {
		return false, nil
	}
	if r.Memory != nil {
		if twice, err := b.saidIn(r.Block(), *r.Memory); twice || err != nil {
			return false, err
		}
	}
	return true, b.Restore(r)
}

func (b *bulk) saidIn(block memory.ID, m memory.Memory) (bool, error) {
	m.BlockID = block
	twin, err := b.Twin(&m)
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
	return true, moveWithDrawn(b.Writer, m, b.to, intake.For(b.to))
}

// mark pins or tags.
func (b *bulk) mark(m *memory.Memory) (bool, error) {
	pinned, tags := m.Pinned, slices.Clone(m.Tags)
	switch b.req.Action {
	case "pin", "unpin":
		pinned = b.req.Action == "pin"
	case "untag":
		tags = slices.DeleteFunc(tags, memory.SameTag(b.req.Tag))
	default:
		if !slices.ContainsFunc(tags, memory.SameTag(b.req.Tag)) {
			tags = append(tags, b.req.Tag)
		}
	}
	if m.State != memory.Current || m.IsSealed() || pinned == m.Pinned && len(tags) == len(m.Tags) {
		return false, nil
	}
	if err := intake.ApplyFields(m, intake.For(b.BlockByID(m.BlockID)), wire.UpdateRequest{Pinned: &pinned, Tags: &tags}); err != nil {
		return false, err
	}
	return true, b.Save(m, memory.Edited, "")
}

// name says what was done, for Undo.
func (b *bulk) name() []any {
	changed := b.changed()
	var what any = english.Plural(len(changed), "memory", "memories")
	if len(changed) == 1 {
		what = changed[0]
	}
	switch b.req.Action {
	case "move":
		return []any{"Moved", what, "to", strconv.Quote(b.to.Name)}
	case "tag":
		return []any{"Added a tag to", what}
	case "untag":
		return []any{"Took a tag from", what}
	}
	return []any{map[string]string{"pin": "Pinned", "unpin": "Unpinned", "forget": "Forgot", "restore": "Restored"}[b.req.Action], what}
}
