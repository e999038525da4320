package history

import (
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// rewind takes back turns that the user went back over. They are forgotten, not removed, so that no later reading stores them again.
func (th *thread) rewind(rewind memory.Rewind) error {
	known, err := th.KnownTurns("turn", th.conversation.Format, rewind.From)
	first := lists.Find(known, func(k *schema.KnownTurn) bool { return k.Conversation == th.conversation.ID })
	if err != nil || first == nil {
		return err
	}
	messages, err := th.MessagesFrom(th.conversation.ID, first.Position, -1)
	if err != nil {
		return err
	}
	messages = messages[max(0, slices.IndexFunc(messages, func(m memory.Message) bool { return m.ID == first.ID })):]
	for i := range messages {
		m := &messages[i]
		if m.Forgotten || m.Rewound || !m.Time.Before(memory.StoredTime(rewind.Before)) {
			continue
		}
		if m.Forgotten, m.Rewound = true, true; m.RecordedAt.Equal(th.Now()) && !m.Work {
			th.tally.Messages--
			th.tally.Blocks[th.block.Name]--
			th.tally.LeftOut[wire.SkipRewound]++
		}
		if err := th.SaveMessage(m, &th.conversation); err != nil {
			return err
		}
		if err := retireDrawnFrom(th.Writer, m.ID, "the turn that said it was rewound"); err != nil {
			return err
		}
	}
	return nil
}

// disown is for a turn that an earlier release took for the user's, and that was the model's own.
func (th *thread) disown(id memory.ID) error {
	return th.WithRecord(id, func(r memory.Record) error {
		r.Message.Role = memory.Assistant
		if err := th.SaveMessage(r.Message, r.Conversation); err != nil {
			return err
		}
		return retireDrawnFrom(th.Writer, id, "the words that said it were not yours")
	})
}

// retireDrawnFrom archives the curator's memories that rested on a message, unless other words of the user's support them.
// They are not forgotten, which would keep the user from ever saying the same again.
func retireDrawnFrom(w *core.Writer, message memory.ID, reason string) error {
	return w.EachDerived(message, func(r memory.Record) error {
		if r.Memory.Origin.Actor != memory.CuratorActor || r.Memory.State != memory.Current {
			return nil
		}
		sources, err := w.Sources(r.ID())
		if err != nil {
			return err
		}
		for _, source := range sources {
			found, err := w.FindMessages(string(source.SourceID))
			if err != nil || len(found) > 0 && !found[0].Forgotten && found[0].Role == memory.User {
				return err
			}
		}
		if err := w.Archive(r.Memory, reason); err != nil {
			return err
		}
		return w.ReinstateVictims(r.Memory)
	})
}
