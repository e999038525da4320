package core

import (
	"slices"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/share"
)

// saveAnothers deals with a change to another member's memory, unless it is one that should be saved and sent to them.
// Its pin, its place in core, its denials and its seal are this vault's own business, and make no version.
func (w *Writer) saveAnothers(was, m *memory.Memory) (handled bool, err error) {
	if m.Core && !was.Core && memory.ByMember(was) && w.Actor != memory.OwnerActor {
		return true, memory.Errorf(memory.Denied, "Memory %s is from %s, and only the user can put that in core.",
			m.ID.Short(), was.Contributor()).
			WithHint("Ask the user to accept it in Cairn's window, or with `cairn share accept`.")
	}
	if !memory.IsAnothers(was) {
		return false, nil
	}
	stored, err := w.ShareOf(was.BlockID)
	owner := was.Origin.Actor.Member()
	then, now := *share.ForOthers(was), *share.ForOthers(m)
	then.Core = now.Core
	switch unchanged := memory.SameState(then, now) && m.BlockID == was.BlockID && slices.Equal(m.Rivals, was.Rivals); {
	case err != nil:
		return true, err
	case w.Actor == memory.CuratorActor && !unchanged:
		*m = *was
		return true, nil
	case stored == nil || stored.Role == "" || share.SameName(owner, stored.Name):
		return false, nil
	case unchanged:
		return true, w.keepLocalFields(m)
	case m.BlockID != was.BlockID || m.Visibility != was.Visibility || !slices.Equal(m.Audience, was.Audience):
		return true, memory.Errorf(memory.Denied, "Memory %s is %s's, and only they can move it or change who gets it.",
			m.ID.Short(), owner).
			WithHint("Ask them, or remember it in your own words.")
	case stored.Role == string(memory.ReaderRole):
		return true, memory.Errorf(memory.Denied, "Memory %s is %s's, and you are a reader of this shared Block.", m.ID.Short(), owner).
			WithHint("Ask them to change it. You can pin it, seal it, deny it to clients or erase your copy.")
	}
	return false, nil
}

func (w *Writer) keepLocalFields(m *memory.Memory) error {
	before, err := w.OpenedHistory(m.ID)
	if err != nil {
		return err
	}
	after := &memory.Lineage{Versions: slices.Clone(before)}
	if *after.Head(), err = w.Opened(*m); err != nil {
		return err
	}
	after.Head().Version = before[len(before)-1].Version
	w.reindex(m.BlockID, m.ID, index.MemoryItem(m))
	if m.Core {
		if err := w.SetOffer(m.ID, false); err != nil {
			return err
		}
	}
	return w.tx.RewriteHistory(before, after)
}
