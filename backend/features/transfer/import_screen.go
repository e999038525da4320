package transfer

import (
	"slices"

	"cairn/backend/bundle"
	"cairn/backend/core/schema"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// screen comes once the Blocks are placed, since their settings for personal data, and some erasures, hold for one Block.
func (im *importer) screen() error {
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
	c, strict := im.c, map[memory.ID]*intake.Intake{}
	for id, target := range im.targets {
		if target.strict != nil {
			strict[id] = target.strict
		}
	}
	if len(strict) == 0 {
		return
	}
	// refuses takes the id of a Block, conversation or memory.
	refuses := func(within memory.ID, clean func(*intake.Intake)) bool {
		in := strict[within]
		if in != nil {
			clean(in)
		}
		return in != nil && in.Refusal() != nil
	}
	c.Memories = slices.DeleteFunc(c.Memories, func(h memory.History) bool {
		in := strict[h.Head().BlockID]
		if in == nil {
			return false
		}
		_, err := in.Admit(h)
		strict[h.Head().ID] = in
		return im.leaveOut(wire.SkipPersonal, err != nil)
	})
	for i := range c.Conversations {
		v := &c.Conversations[i]
		strict[v.ID] = strict[v.BlockID]
		refuses(v.BlockID, func(in *intake.Intake) { in.Conversation(v) })
	}
	bundle.Keep(&c.Messages, func(m *memory.Message) bool {
		return !im.leaveOut(wire.SkipPersonal, refuses(m.ConversationID, func(in *intake.Intake) { in.Message(m) }))
	})
	bundle.Keep(&c.Entities, func(e *memory.Entity) bool {
		return !refuses(e.BlockID, func(in *intake.Intake) { intake.Relabel(in, &e.Name); intake.RelabelAll(in, e.Aliases) })
	})
	bundle.Keep(&c.Summaries, func(s *memory.Summary) bool {
		return !refuses(s.BlockID, func(in *intake.Intake) { s.Text, s.Topic = in.Text(s.Text), in.Label(s.Topic) })
	})
	for i := range c.Decisions {
		refuses(c.Decisions[i].Memory, func(in *intake.Intake) { intake.Relabel(in, &c.Decisions[i].Reason) })
	}
	for i := range c.Conflicts {
		refuses(c.Conflicts[i].Later, func(in *intake.Intake) { intake.Relabel(in, &c.Conflicts[i].Reason) })
	}
}

// screenErased leaves out what has been erased here, cuts erased words from the rest, and drops all that hung on either.
func (im *importer) screenErased() error {
	bar, err := im.Barrier()
	if err != nil {
		return err
	}
	admitted := func(ok bool, failure error) bool {
		err = lists.FirstError(err, failure)
		return ok
	}
	unerased := func(id memory.ID) bool {
		erased, failure := bar.Erased(id)
		return admitted(!erased, failure)
	}
	c, blockOf := im.c, map[memory.ID]memory.ID{}
	bundle.Keep(&c.Blocks, func(b *memory.Block) bool {
		b.Name, b.Description = bar.Key(b.Name), bar.Text(b.Description)
		return unerased(b.ID)
	})
	bundle.Keep(&c.Memories, func(h *memory.History) bool {
		return !im.leaveOut(wire.SkipErased, !unerased(h.Head().BlockID) || !admitted(bar.AdmitMemory(*h)))
	})
	bundle.Keep(&c.Conversations, func(v *memory.Conversation) bool {
		if unerased(v.BlockID) && admitted(bar.AdmitConversation(v)) {
			blockOf[v.ID] = v.BlockID
		}
		return blockOf[v.ID] != ""
	})
	bundle.Keep(&c.Messages, func(m *memory.Message) bool {
		text, block := m.Text, blockOf[m.ConversationID]
		kept := block != "" && admitted(bar.AdmitMessage(block, m))
		if m.Text != text {
			m.Length = intake.Rewritten
		}
		return !im.leaveOut(wire.SkipErased, !kept)
	})
	bundle.Keep(&c.Entities, func(e *memory.Entity) bool { return unerased(e.ID) && bar.AdmitEntity(e) })
	bundle.Keep(&c.Summaries, func(s *memory.Summary) bool { return !bar.Holds(s.BlockID, s.Topic+"\n"+s.Text) })
	bundle.Keep(&c.Rules, func(r *memory.Rule) bool { return bar.Name(r.Project) == r.Project })
	bundle.Keep(&c.Ingests, func(run *memory.Ingest) bool {
		run.Label = bar.Name(run.Label)
		return unerased(run.ID)
	})
	cutReasons(c, bar)
	intake.FitSpans(c)
	c.Tidy()
	return err
}

func cutReasons(c *bundle.Contents, bar schema.Barrier) {
	for i := range c.Links {
		c.Links[i].Label = bar.Text(c.Links[i].Label)
	}
	for i := range c.Conflicts {
		c.Conflicts[i].Reason = bar.Text(c.Conflicts[i].Reason)
	}
	for i := range c.Decisions {
		c.Decisions[i].Reason = bar.Text(c.Decisions[i].Reason)
	}
}
