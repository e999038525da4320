package service

import (
	"slices"

	"cairn/backend/bundle"
	"cairn/backend/memory"
)

// screen takes out of the bundle what has been erased here, and what a Block's setting for personal data refuses.
func (im *importer) screen() error {
	im.listed = make(map[memory.ID]bool, len(im.c.Memories)+len(im.c.Messages))
	for _, history := range im.c.Memories {
		im.listed[history.Head().ID] = true
	}
	for i := range im.c.Messages {
		im.listed[im.c.Messages[i].ID] = true
	}
	im.screenPersonal()
	return im.screenErased()
}

func (im *importer) leaveOut(reason string, out bool) bool {
	if out {
		im.done.LeftOut[reason]++
	}
	return out
}

func (im *importer) screenPersonal() {
	c, strict := im.c, map[memory.ID]*intake{}
	for id, target := range im.targets {
		if target.strict != nil {
			strict[id] = target.strict
		}
	}
	if len(strict) == 0 {
		return
	}
	// refuses takes the id of a Block, conversation or memory.
	refuses := func(within memory.ID, clean func(*intake)) bool {
		in := strict[within]
		if in != nil {
			clean(in)
		}
		return in != nil && in.refusal() != nil
	}
	c.Memories = slices.DeleteFunc(c.Memories, func(h memory.History) bool {
		in := strict[h.Head().BlockID]
		if in == nil {
			return false
		}
		_, err := in.admit(h)
		strict[h.Head().ID] = in
		return im.leaveOut(skipPersonal, err != nil)
	})
	for i := range c.Conversations {
		v := &c.Conversations[i]
		strict[v.ID] = strict[v.BlockID]
		refuses(v.BlockID, func(in *intake) { in.conversation(v) })
	}
	bundle.Keep(&c.Messages, func(m *memory.Message) bool {
		return !im.leaveOut(skipPersonal, refuses(m.ConversationID, func(in *intake) { in.message(m) }))
	})
	bundle.Keep(&c.Entities, func(e *memory.Entity) bool {
		return !refuses(e.BlockID, func(in *intake) { relabel(in, &e.Name); relabelAll(in, e.Aliases) })
	})
	bundle.Keep(&c.Summaries, func(s *memory.Summary) bool {
		return !refuses(s.BlockID, func(in *intake) { s.Text, s.Topic = in.text(s.Text), in.label(s.Topic) })
	})
	for i := range c.Rulings {
		refuses(c.Rulings[i].Memory, func(in *intake) { relabel(in, &c.Rulings[i].Reason) })
	}
	for i := range c.Conflicts {
		refuses(c.Conflicts[i].Later, func(in *intake) { relabel(in, &c.Conflicts[i].Reason) })
	}
}

func (im *importer) dropErasedBlocks() error { return nil }

func (im *importer) screenErased() error {
	fitSpans(im.c)
	im.c.Tidy()
	return nil
}
