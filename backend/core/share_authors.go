package core

import (
	"reflect"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/share"
)

// saveAnothers deals with a change to another member's memory, unless it is one that should be saved and sent to them.
// Its pin, its place in core, its denials and its seal are this vault's own business, and make no version.
func (w *Writer) saveAnothers(was, m *memory.Memory) (handled bool, err error) {
	if m.Core && !was.Core && memory.ByMember(was) && w.Actor != memory.OwnerActor {
		return true, memory.Errorf(memory.Denied, "Memory %s is from %s, and only the user can put that in core.",
			m.ID.Short(), was.Author()).
			WithHint("Ask the user to accept it in Cairn's window, or with `cairn share accept`.")
	}
	if !memory.IsAnothers(was) {
		return false, nil
	}
	stored, err := w.ShareOf(was.BlockID)
	owner := was.Origin.Actor.Member()
	then, now := share.ForOthers(was), share.ForOthers(m)
	then.Core, then.Tags, then.Metadata = now.Core, OrNil(then.Tags, now.Tags), OrNil(then.Metadata, now.Metadata)
	switch unchanged := reflect.DeepEqual(then, now) && m.BlockID == was.BlockID; {
	case err != nil:
		return true, err
	case w.Actor == memory.CuratorActor && !unchanged:
		*m = *was
		return true, nil
	case stored == nil || stored.Role == "" || share.SameName(owner, stored.Name):
		return false, nil
	case unchanged:
		return true, w.keepLocalFields(m)
	case m.BlockID != was.BlockID || m.Visibility != was.Visibility || !reflect.DeepEqual(m.Audience, was.Audience):
		return true, memory.Errorf(memory.Denied, "Memory %s is %s's, and only they can move it or change who gets it.",
			m.ID.Short(), owner).
			WithHint("Ask them, or remember it in your own words.")
	case stored.Role == string(memory.ReaderRole):
		return true, memory.Errorf(memory.Denied, "Memory %s is %s's, and you are a reader of this shared Block.", m.ID.Short(), owner).
			WithHint("Ask them to change it. You can pin it, seal it, deny it to clients or erase your copy.")
	}
	return false, nil
}

// OrNil returns other if both are empty, so that nil and empty compare as equal.
func OrNil[T []string | map[string]string](value, other T) T {
	if len(value)+len(other) == 0 {
		return other
	}
	return value
}

func (w *Writer) keepLocalFields(m *memory.Memory) error {
	before, err := w.OpenedHistory(m.ID)
	if err != nil {
		return err
	}
	source, err := w.Opened(*m)
	if err != nil {
		return err
	}
	after, err := WithStanding(before, &source, true)
	if err != nil {
		return err
	}
	w.reindex(m.BlockID, m.ID, index.MemoryItem(m))
	if m.Core {
		if err := w.SetOffer(m.ID, false); err != nil {
			return err
		}
	}
	return w.tx.RewriteHistory(before, after)
}

// WithStanding gives the heads that other members made, or all heads, what source says of the memory in this vault alone.
// Every head gets the same denials: they count in choosing between heads, and the other members do not know of them.
func WithStanding(versions []memory.Memory, source *memory.Memory, all bool) (*memory.Lineage, error) {
	lineage, err := memory.NewLineage(append([]memory.Memory(nil), versions...))
	if err != nil || source == nil {
		return lineage, err
	}
	isHead, denied := map[memory.ID]bool{}, memory.Restriction{}
	for _, head := range lineage.Heads {
		isHead[head.Version.ID] = true
		if all || head.Version.Actor.Member() != "" {
			head = source
		}
		denied = denied.With(memory.Restriction{Denied: head.DeniedClients})
	}
	versions = lineage.Versions
	for i := range versions {
		m := &versions[i]
		if !isHead[m.Version.ID] {
			continue
		}
		if m.DeniedClients = denied.Denied; all || m.Version.Actor.Member() != "" {
			m.Pinned, m.Label, m.Priority, m.Origin = source.Pinned, source.Label, source.Priority, source.Origin
			m.Scope = share.WithLocalScope(m.Scope, source.Scope)
			// Consent is to the words.
			m.Core = source.Core && m.Text == source.Text && m.State == memory.Current
		}
		if all && source.IsSealed() && !m.IsSealed() {
			m.MarkSealed()
		}
	}
	return memory.NewLineage(versions)
}
