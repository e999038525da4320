package service

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

const (
	// A suggestion is made from a conversation's first few messages.
	telltaleMessages = 6
	telltaleBytes    = 1500
	// sortBatch is how many entries move in one transaction, so that other writes get a turn.
	sortBatch = 50
)

// An InboxEntry is a conversation, or the notes of one file, that waits for its Block.
type InboxEntry struct {
	ID   memory.ID `json:"id"`
	Kind string    `json:"kind" enum:"conversation,notes"`
	// Title is the conversation's title or opening, or the name of the file.
	Title  string `json:"title"`
	Format string `json:"format,omitempty"`
	Folder string `json:"folder,omitempty"`
	// Project is the folder as a rule would name it.
	Project string `json:"project,omitempty"`
	// Items counts its messages or notes.
	Items int `json:"items"`
	// Time is when it was last added to.
	Time time.Time `json:"time,omitzero" required:"false"`
	// Sample is the start of a file's notes. A conversation has none, since its messages can be listed.
	Sample string `json:"sample,omitempty"`
	Suggestion

	notes    []memory.ID
	telltale string
	onBranch bool
	// said is empty for notes.
	said memory.Conversation
}

// InboxList is the result of Inbox.
type InboxList struct {
	Entries []InboxEntry `json:"entries"`
}

// Inbox lists what no rule has placed, each entry with a suggested Block.
func (s *Service) Inbox(ctx context.Context, caller Caller, _ Nothing) (InboxList, error) {
	entries, c, err := s.inboxEntries(ctx, caller)
	if err == nil && len(entries) > 0 {
		err = s.suggest(ctx, c, entries)
	}
	projectOf := s.currentCatalog().projectRoots()
	for i := range entries {
		entries[i].Project = projectOf(entries[i].Folder)
	}
	return InboxList{orEmpty(entries)}, err
}

func (s *Service) inboxEntries(ctx context.Context, caller Caller) (entries []InboxEntry, c *catalog, err error) {
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		c = v.catalog
		inbox := named(v.reachable, memory.InboxBlock)
		if inbox == nil {
			return nil
		}
		err := v.eachConversation(inbox, telltaleMessages, func(info ConversationInfo, messages []memory.Message) {
			entry := InboxEntry{
				ID: info.ID, Kind: "conversation", Title: cmp.Or(info.Title, info.Opening),
				Format: info.Format, Folder: info.Folder, Items: info.Messages, Time: info.LastTime, telltale: info.Title,
				said: info.Conversation,
			}
			for _, m := range messages {
				if entry.onBranch = entry.onBranch || m.Branch != ""; m.Role == memory.User {
					entry.addTelltale(m.VisibleText())
				}
			}
			entries = append(entries, entry)
		})
		notes, notesErr := noteEntries(v, inbox)
		slices.Reverse(entries)
		entries = append(entries, notes...)
		return firstError(err, notesErr)
	})
	return entries, c, err
}

func (entry *InboxEntry) addTelltale(text string) {
	if room := telltaleBytes - len(entry.telltale); room > 0 {
		entry.telltale += "\n" + memory.Head(text, room)
	}
}

// noteEntries groups the inbox's memories by the file that they came from. Those drawn from a conversation go with it.
func noteEntries(tx *fullReader, inbox *memory.Block) ([]InboxEntry, error) {
	var entries []InboxEntry
	bySource := map[string]int{}
	err := tx.EachMemory(schema.MemoryFilter{Block: inbox.ID}, func(m memory.Memory) error {
		sources, err := tx.Sources(m.ID)
		if err != nil || slices.ContainsFunc(sources, func(d memory.Derivation) bool { return !d.Mention }) {
			return err
		}
		key := m.Origin.Source + "\x00" + m.Scope.Project
		if _, ok := bySource[key]; !ok {
			bySource[key] = len(entries)
			entries = append(entries, InboxEntry{ID: m.ID, Kind: "notes", Title: cmp.Or(m.Origin.Source, "Memories"), Folder: m.Scope.Project})
		}
		entry := &entries[bySource[key]]
		if entry.notes = append(entry.notes, m.ID); m.State != memory.Forgotten {
			entry.Items++
			if m.CreatedAt.After(entry.Time) {
				entry.Time = m.CreatedAt
			}
			entry.addTelltale(m.Text)
			entry.Sample = strings.TrimSpace(entry.telltale)
		}
		return nil
	})
	return slices.DeleteFunc(entries, func(entry InboxEntry) bool { return entry.Items == 0 }), err
}

// A SortRequest takes entries out of the inbox: those with the given IDs, or those suggested for one Block, or All.
type SortRequest struct {
	IDs       []string `json:"ids,omitempty"`
	Suggested string   `json:"suggested,omitempty"`
	All       bool     `json:"all,omitempty"`
	// Block is where they go. It defaults to each entry's suggestion.
	Block string `json:"block,omitempty"`
}

// Sorted is the result of SortInbox.
type Sorted struct {
	// Blocks counts the entries that moved, by Block.
	Blocks map[string]int `json:"blocks"`
	// Refused counts those that stay, because their Block refuses the personal data in them.
	Refused int `json:"refused"`
	// Moved is what ReturnToInbox takes to undo it.
	Moved Placed `json:"moved"`
}

// Placed lists what has left the inbox.
type Placed struct {
	Conversations []memory.ID `json:"conversations,omitempty"`
	Notes         []memory.ID `json:"notes,omitempty"`
}

func (p *Placed) add(entry InboxEntry) {
	if p.Notes = append(p.Notes, entry.notes...); entry.notes == nil {
		p.Conversations = append(p.Conversations, entry.ID)
	}
}

// SortInbox moves entries to their Blocks.
func (s *Service) SortInbox(ctx context.Context, caller Caller, req SortRequest) (Sorted, error) {
	entries, err := s.sortable(ctx, caller, req)
	if err != nil {
		return Sorted{}, err
	}
	v, err := s.admit(ctx, caller)
	if err != nil {
		return Sorted{}, err
	}
	chosen, err := v.choose(entries, req)
	if err != nil {
		return Sorted{}, err
	}
	if req.Block != "" {
		to, err := v.required(req.Block, memory.Write)
		if err != nil {
			return Sorted{}, err
		}
		for i := range chosen {
			chosen[i].Suggested = to.Name
		}
	}
	return s.moveEntries(ctx, chosen)
}

// sortable returns the entries that a request may mean. Conversations that are named by their whole ids, with their
// Block, need no listing: that reads the start of every conversation.
func (s *Service) sortable(ctx context.Context, caller Caller, req SortRequest) (entries []InboxEntry, err error) {
	if len(req.IDs) > 0 && req.Block != "" {
		err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
			for _, ref := range req.IDs {
				if c, err := v.Conversation(memory.ID(ref)); err == nil && v.reaches(c.BlockID) && v.blockByID(c.BlockID).IsInbox() {
					entries = append(entries, InboxEntry{ID: c.ID})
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

func (v *view) choose(entries []InboxEntry, req SortRequest) ([]InboxEntry, error) {
	switch {
	case len(req.IDs) > 0:
		byRef := make(map[string]*InboxEntry, 2*len(entries))
		for i, entry := range slices.Backward(entries) {
			byRef[string(entry.ID)], byRef[entry.ID.Short()] = &entries[i], &entries[i]
		}
		var chosen []InboxEntry
		taken := map[memory.ID]bool{}
		for _, ref := range req.IDs {
			ref = cleanRef(ref)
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
		block, err := v.required(req.Suggested, memory.Write)
		if err != nil {
			return nil, err
		}
		return slices.DeleteFunc(entries, func(e InboxEntry) bool { return e.KeptOut || e.Suggested != block.Name }), nil
	case req.All:
		return slices.DeleteFunc(entries, func(e InboxEntry) bool { return e.KeptOut }), nil
	default:
		return nil, memory.Errorf(memory.Invalid, "Nothing was chosen.").WithHint("Give ids, a suggested Block, or all.")
	}
}

func (s *Service) moveEntries(ctx context.Context, entries []InboxEntry) (Sorted, error) {
	sorted := Sorted{Blocks: map[string]int{}}
	for batch := range slices.Chunk(entries, sortBatch) {
		err := s.change(ctx, Owner(), func(e *edit) error {
			for _, entry := range batch {
				switch err := e.moveEntry(entry); memory.CodeOf(err) {
				case "":
					sorted.Blocks[entry.Suggested]++
					sorted.Moved.add(entry)
				case memory.Invalid:
					sorted.Refused++
				default:
					return err
				}
			}
			return nil
		})
		if err != nil {
			return Sorted{}, err
		}
	}
	return sorted, nil
}

func (e *edit) moveEntry(entry InboxEntry) error {
	to, err := e.required(entry.Suggested, memory.Write)
	if err != nil {
		return err
	}
	if entry.notes == nil {
		c, err := e.findConversation(string(entry.ID), memory.Write)
		if err != nil {
			return err
		}
		return e.moveConversation(c, to)
	}
	var notes []*memory.Memory
	for _, id := range entry.notes {
		err := e.withRecord(id, func(r record) error {
			notes = append(notes, r.memory)
			return readmit(new(*r.memory), intakeFor(to))
		})
		if err != nil {
			return err
		}
	}
	for _, m := range notes {
		// The Block has had this statement, and may have been told to forget it.
		earlier, err := e.EverSaid(to.ID, m.Text)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(earlier, func(other memory.Memory) bool { return other.ID != m.ID }) && m.State == memory.Current {
			m.State = memory.Archived
		}
	}
	return e.moveMemories(notes, to, sortedReason)
}

// folderWords returns the last two names in a path, from whichever system.
func folderWords(folder string) string {
	names := strings.FieldsFunc(folder, func(r rune) bool { return r == '/' || r == '\\' })
	return strings.Join(names[max(0, len(names)-2):], " ")
}
