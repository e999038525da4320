package bundle

import (
	"slices"

	"cairn/backend/memory"
)

// A chapter is a Block as a person reads it: without what is forgotten or sealed, or the words of messages that say it.
type chapter struct {
	memory.Block
	Summary       string
	Current, Past []memory.History
	Conversations []*talk
	Entities      []memory.Entity
	// Forgotten and Sealed count the memories that are not shown.
	Forgotten, Sealed int
}

type talk struct {
	memory.Conversation
	Messages []memory.Message
}

// outline sorts c into chapters, but for deleted Blocks.
func outline(c *Contents) (chapters []*chapter) {
	byID := map[memory.ID]*chapter{}
	for _, b := range c.Blocks {
		if byID[b.ID] = (&chapter{Block: b}); b.DeletedAt.IsZero() {
			chapters = append(chapters, byID[b.ID])
		}
	}
	hidden, stale := map[memory.ID]bool{}, map[memory.ID]bool{}
	for _, history := range c.Memories {
		m := history.Head()
		hidden[m.ID], stale[m.ID] = m.State == memory.Forgotten || m.IsSealed(), m.State != memory.Current
		switch in := byID[m.BlockID]; {
		case m.State == memory.Forgotten:
			in.Forgotten++
		case m.IsSealed():
			in.Sealed++
		case m.State == memory.Current:
			in.Current = append(in.Current, history)
		default:
			in.Past = append(in.Past, history)
		}
	}
	withheld := addTalks(c, byID, hidden)
	for _, d := range c.Derivations {
		if d.DerivedKind == memory.SummaryKind && (hidden[d.SourceID] || stale[d.SourceID] || withheld[d.SourceID]) {
			hidden[d.DerivedID] = true
		}
	}
	for _, s := range c.Summaries {
		if s.ConversationID == "" && s.Topic == "" && !hidden[s.ID] {
			byID[s.BlockID].Summary = s.Text
		}
	}
	each(c.Entities, func(e *memory.Entity) { byID[e.BlockID].Entities = append(byID[e.BlockID].Entities, *e) })
	return chapters
}

// addTalks returns the messages of which some or all is not shown.
func addTalks(c *Contents, chapters map[memory.ID]*chapter, hidden map[memory.ID]bool) map[memory.ID]bool {
	spans, withheld := map[memory.ID][]memory.Span{}, map[memory.ID]bool{}
	for _, d := range c.Derivations {
		if hidden[d.DerivedID] || d.DerivedKind == memory.MessageKind {
			spans[d.SourceID] = append(spans[d.SourceID], d.Span)
		}
	}
	talks := map[memory.ID]*talk{}
	for _, conversation := range c.Conversations {
		talks[conversation.ID] = &talk{Conversation: conversation}
		in := chapters[conversation.BlockID]
		in.Conversations = append(in.Conversations, talks[conversation.ID])
	}
	for _, m := range c.Messages {
		t := talks[m.ConversationID]
		if m.Withheld = memory.Gaps(spans[m.ID]); m.Forgotten || len(m.Withheld) > 0 {
			withheld[m.ID], t.Title = true, ""
		}
		if m.Text = m.VisibleText(); !m.Forgotten {
			t.Messages = append(t.Messages, m)
		}
	}
	for _, in := range chapters {
		in.Conversations = slices.DeleteFunc(in.Conversations, func(t *talk) bool { return len(t.Messages) == 0 })
	}
	return withheld
}

// A Tally counts what an export holds.
type Tally struct {
	Blocks        int `json:"blocks"`
	Memories      int `json:"memories"`
	Versions      int `json:"versions"`
	Sealed        int `json:"sealed"`
	Conversations int `json:"conversations"`
	Messages      int `json:"messages"`
}

// Tally counts what is written in a format.
func (c *Contents) Tally(format Format) (t Tally) {
	if format == Zip {
		t = Tally{Blocks: len(c.Blocks), Memories: len(c.Memories), Conversations: len(c.Conversations), Messages: len(c.Messages)}
		for _, history := range c.Memories {
			t.Versions, t.Sealed = t.Versions+len(history), t.Sealed+min(len(history.Head().Sealed), 1)
		}
		return t
	}
	for _, in := range outline(c) {
		t.Blocks, t.Memories, t.Versions = t.Blocks+1, t.Memories+len(in.Current), t.Versions+len(in.Current)
		for i := 0; i < len(in.Conversations) && format == Markdown; i++ {
			t.Conversations, t.Messages = t.Conversations+1, t.Messages+len(in.Conversations[i].Messages)
		}
	}
	return t
}
