package history

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/core/schema"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	// A suggestion is made from a conversation's first few messages.
	telltaleMessages = 6
	telltaleBytes    = 1500
	// sortBatch is how many entries move in one transaction, so that other writes get a turn.
	sortBatch = 50
)

// Inbox lists what no rule has placed, each entry with a suggested Block.
func (s *Service) Inbox(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.InboxList, error) {
	entries, c, err := s.inboxEntries(ctx, caller)
	if err == nil && len(entries) > 0 {
		err = s.suggest(ctx, c, entries)
	}
	projectOf := projectRoots(s.Catalog())
	for i := range entries {
		entries[i].Project = projectOf(entries[i].Folder)
	}
	return wire.InboxList{Entries: lists.OrEmpty(entries)}, err
}

func (s *Service) inboxEntries(ctx context.Context, caller wire.Caller) (entries []wire.InboxEntry, c *access.Catalog, err error) {
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		c = r.Catalog
		inbox := access.Named(r.Reachable, memory.InboxBlock)
		if inbox == nil {
			return nil
		}
		err := r.EachConversation(inbox, telltaleMessages, func(info wire.ConversationInfo, messages []memory.Message) {
			entry := wire.InboxEntry{
				ID: info.ID, Kind: "conversation", Title: cmp.Or(info.Title, info.Opening),
				Format: info.Format, Folder: info.Folder, Items: info.Messages, Time: info.LastTime, Telltale: info.Title,
				Said: info.Conversation,
			}
			for _, m := range messages {
				if entry.OnBranch = entry.OnBranch || m.Branch != ""; m.Role == memory.User {
					addTelltale(&entry, m.VisibleText())
				}
			}
			entries = append(entries, entry)
		})
		notes, notesErr := noteEntries(r, inbox)
		slices.Reverse(entries)
		entries = append(entries, notes...)
		return lists.FirstError(err, notesErr)
	})
	return entries, c, err
}

func addTelltale(entry *wire.InboxEntry, text string) {
	if room := telltaleBytes - len(entry.Telltale); room > 0 {
		entry.Telltale += "\n" + memory.Head(text, room)
	}
}

// noteEntries groups the inbox's memories by the file that they came from. Those drawn from a conversation go with it.
func noteEntries(r *core.FullReader, inbox *memory.Block) ([]wire.InboxEntry, error) {
	var entries []wire.InboxEntry
	bySource := map[string]int{}
	err := r.EachMemory(schema.MemoryFilter{Block: inbox.ID}, func(m memory.Memory) error {
		sources, err := r.Sources(m.ID)
		if err != nil || slices.ContainsFunc(sources, func(d memory.Derivation) bool { return !d.Mention }) {
			return err
		}
		key := m.Origin.Source + "\x00" + m.Scope.Project
		if _, ok := bySource[key]; !ok {
			bySource[key] = len(entries)
			title := cmp.Or(m.Origin.Source, "Memories")
			entries = append(entries, wire.InboxEntry{ID: m.ID, Kind: "notes", Title: title, Folder: m.Scope.Project})
		}
		entry := &entries[bySource[key]]
		if entry.Notes = append(entry.Notes, m.ID); m.State != memory.Forgotten {
			entry.Items++
			if m.CreatedAt.After(entry.Time) {
				entry.Time = m.CreatedAt
			}
			addTelltale(entry, m.Text)
			entry.Sample = strings.TrimSpace(entry.Telltale)
		}
		return nil
	})
	return slices.DeleteFunc(entries, func(entry wire.InboxEntry) bool { return entry.Items == 0 }), err
}

// SortInbox moves entries to their Blocks.
func (s *Service) SortInbox(ctx context.Context, caller wire.Caller, req wire.SortRequest) (wire.Sorted, error) {
	entries, err := s.sortable(ctx, caller, req)
	if err != nil {
		return wire.Sorted{}, err
	}
	v, err := s.Admit(ctx, caller)
	if err != nil {
		return wire.Sorted{}, err
	}
	chosen, err := choose(v, entries, req)
	if err != nil {
		return wire.Sorted{}, err
	}
	if req.Block != "" {
		to, err := v.NamedBlock(req.Block, memory.Write)
		if err != nil {
			return wire.Sorted{}, err
		}
		for i := range chosen {
			chosen[i].Suggested = to.Name
		}
	}
	return s.moveEntries(ctx, chosen)
}

// sortable returns the entries that a request may mean. Conversations that are named by their whole ids, with their
// Block, need no listing: that reads the start of every conversation.
func (s *Service) sortable(ctx context.Context, caller wire.Caller, req wire.SortRequest) (entries []wire.InboxEntry, err error) {
	if len(req.IDs) > 0 && req.Block != "" {
		err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
			for _, ref := range req.IDs {
				if c, err := r.Conversation(memory.ID(ref)); err == nil && r.Reaches(c.BlockID) && r.BlockByID(c.BlockID).IsInbox() {
					entries = append(entries, wire.InboxEntry{ID: c.ID})
				}
			}
			return nil
		})
		if err != nil || len(entries) == len(req.IDs) {
			return entries, err
		}
	}
	entries, c, err := s.inboxEntries(ctx, caller)
	if err == nil && (req.Block == "" || len(req.IDs) == 0) {
		err = s.suggest(ctx, c, entries)
	}
	return entries, err
}

func choose(v *access.View, entries []wire.InboxEntry, req wire.SortRequest) ([]wire.InboxEntry, error) {
	switch {
	case len(req.IDs) > 0:
		byRef := make(map[string]*wire.InboxEntry, 2*len(entries))
		for i, entry := range slices.Backward(entries) {
			byRef[string(entry.ID)], byRef[entry.ID.Short()] = &entries[i], &entries[i]
		}
		var chosen []wire.InboxEntry
		taken := map[memory.ID]bool{}
		for _, ref := range req.IDs {
			ref = wire.CleanRef(ref)
			entry := byRef[ref]
			if entry == nil {
				return nil, memory.Errorf(memory.NotFound, "Nothing in the inbox has the id %q.", memory.Head(ref, memory.MaxNameRunes)).
					WithHint("`cairn inbox` lists what is there.")
			}
			if !taken[entry.ID] {
				chosen, taken[entry.ID] = append(chosen, *entry), true
			}
		}
		return chosen, nil
	case req.Suggested != "":
		block, err := v.NamedBlock(req.Suggested, memory.Write)
		if err != nil {
			return nil, err
		}
		return slices.DeleteFunc(entries, func(e wire.InboxEntry) bool { return e.KeptOut || e.Suggested != block.Name }), nil
	case req.All:
		return slices.DeleteFunc(entries, func(e wire.InboxEntry) bool { return e.KeptOut }), nil
	default:
		return nil, memory.Errorf(memory.Invalid, "Nothing was chosen.").WithHint("Give ids, a suggested Block, or all.")
	}
}

func (s *Service) moveEntries(ctx context.Context, entries []wire.InboxEntry) (wire.Sorted, error) {
	sorted := wire.Sorted{Blocks: map[string]int{}}
	for batch := range slices.Chunk(entries, sortBatch) {
		err := s.Write(ctx, wire.Owner(), func(w *core.Writer) error {
			w.Undoable("Moved", english.Plural(len(entries), "entry", "entries"), "of the inbox")
			for _, entry := range batch {
				switch err := moveEntry(w, entry); memory.CodeOf(err) {
				case "":
					sorted.Blocks[entry.Suggested]++
					if sorted.Moved.Notes = append(sorted.Moved.Notes, entry.Notes...); entry.Notes == nil {
						sorted.Moved.Conversations = append(sorted.Moved.Conversations, entry.ID)
					}
				case memory.Invalid:
					sorted.Refused++
				default:
					return err
				}
			}
			return nil
		})
		if err != nil {
			return wire.Sorted{}, err
		}
	}
	return sorted, nil
}

func moveEntry(w *core.Writer, entry wire.InboxEntry) error {
	to, err := w.NamedBlock(entry.Suggested, memory.Write)
	if err != nil {
		return err
	}
	if entry.Notes == nil {
		c, err := w.FindConversation(string(entry.ID), memory.Write)
		if err != nil {
			return err
		}
		return w.MoveConversation(c, to)
	}
	var notes []*memory.Memory
	for _, id := range entry.Notes {
		err := w.WithRecord(id, func(r memory.Record) error {
			notes = append(notes, r.Memory)
			return intake.Readmit(new(*r.Memory), intake.For(to))
		})
		if err != nil {
			return err
		}
	}
	for _, m := range notes {
		// The Block has had this statement, and may have been told to forget it.
		earlier, err := w.EverSaid(to.ID, m.Text)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(earlier, func(other memory.Memory) bool { return other.ID != m.ID }) && m.State == memory.Current {
			m.State = memory.Archived
		}
	}
	return w.MoveMemories(notes, to, memory.SortedReason)
}

// ReturnToInbox undoes a sorting. What a Block redacted on the way in stays redacted.
func (s *Service) ReturnToInbox(ctx context.Context, caller wire.Caller, req wire.Placed) (wire.Nothing, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.Nothing{}, err
	}
	var entries []wire.InboxEntry
	inbox := wire.Suggestion{Suggested: memory.InboxBlock}
	for _, id := range req.Conversations {
		entries = append(entries, wire.InboxEntry{ID: id, Suggestion: inbox})
	}
	if len(req.Notes) > 0 {
		entries = append(entries, wire.InboxEntry{Notes: slices.Compact(slices.Sorted(slices.Values(req.Notes))), Suggestion: inbox})
	}
	_, err := s.moveEntries(ctx, entries)
	return wire.Nothing{}, err
}

// InboxProjects reads no message, so it is far quicker than Inbox.
func (s *Service) InboxProjects(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.InboxProjects, error) {
	var waiting []memory.Conversation
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) (err error) {
		if inbox := access.Named(r.Reachable, memory.InboxBlock); inbox != nil {
			waiting, err = r.Conversations(inbox.ID)
		}
		return err
	})
	counts, projectOf := map[string]int{}, projectRoots(s.Catalog())
	for _, c := range waiting {
		if root := projectOf(c.Folder); root != "" {
			counts[root]++
		}
	}
	return wire.InboxProjects{Projects: counts}, err
}

// projectRoots returns a function that gives a folder's project as a rule would name it. One of another system has none.
func projectRoots(c *access.Catalog) func(folder string) string {
	locate := c.Locator()
	return func(folder string) string {
		if checkFolder(folder) != nil {
			return ""
		}
		return locate(folder).Root()
	}
}
