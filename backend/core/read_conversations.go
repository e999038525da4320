package core

import (
	"slices"
	"strings"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/index"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

// seesConversation reports whether the caller may know that a conversation exists: not if restrictions take all of its messages.
func (r *Reader) seesConversation(c *memory.Conversation) (bool, error) {
	if !r.Reaches(c.BlockID) || r.Caller.IsOwner() {
		return r.Reaches(c.BlockID), nil
	}
	hidden, err := r.all.HiddenMessages(c.BlockID, r.Caller.Client)
	if _, some := hidden[c.ID]; err != nil || !some {
		return err == nil, err
	}
	extent, err := r.all.Extent(c.ID)
	return err == nil && extent.Messages > hidden[c.ID], err
}

// hiddenMessages counts, by conversation, the messages of a Block that are kept from the caller.
func (r *Reader) hiddenMessages(block memory.ID) (map[memory.ID]int, error) {
	if r.Caller.IsOwner() {
		return nil, nil
	}
	return r.all.HiddenMessages(block, r.Caller.Client)
}

// withoutHidden describes a conversation by the messages that the caller sees. It has no title, which may repeat any of the others.
func (r *Reader) withoutHidden(info wire.ConversationInfo) (wire.ConversationInfo, []memory.Message, error) {
	messages, err := r.all.Messages(info.ID, -1)
	messages = slices.DeleteFunc(messages, func(m memory.Message) bool { return m.Forgotten || m.Work || !r.SeesMessage(&m, info.BlockID) })
	info.Title, info.Messages, info.LastTime = "", len(messages), time.Time{}
	for i := range messages {
		if messages[i].Time.After(info.LastTime) {
			info.LastTime = messages[i].Time
		}
	}
	return info, messages, err
}

const openingTokens = 24

// EachConversation visits a Block's conversations, each with those of its first messages that are not forgotten.
func (r *Reader) EachConversation(block *memory.Block, first int, visit func(wire.ConversationInfo, []memory.Message)) error {
	all, err := r.all.Conversations(block.ID)
	if err != nil {
		return err
	}
	return r.EachOfConversations(block, all, first, visit)
}

// EachOfConversations is EachConversation for some of them. It skips one that restrictions keep wholly from the caller.
func (r *Reader) EachOfConversations(
	block *memory.Block, all []memory.Conversation, first int, visit func(wire.ConversationInfo, []memory.Message),
) error {
	hidden, err := r.hiddenMessages(block.ID)
	if err != nil {
		return err
	}
	for _, c := range all {
		extent, extentErr := r.all.Extent(c.ID)
		messages, err := r.all.Messages(c.ID, first)
		if err = lists.FirstError(extentErr, err); err == nil {
			c.Title, err = r.all.ShownTitle(c.ID)
		}
		if err != nil {
			return err
		}
		info := wire.ConversationInfo{Conversation: c, Block: block.Name, Messages: extent.Messages, LastTime: extent.LastTime}
		if _, some := hidden[c.ID]; some {
			if info, messages, err = r.withoutHidden(info); err != nil {
				return err
			} else if len(messages) == 0 {
				continue
			}
		}
		if messages = slices.DeleteFunc(messages, func(m memory.Message) bool { return m.Forgotten }); len(messages) > 0 {
			info.Opening, info.Opener = recall.Excerpt(messages[0].VisibleText(), nil, openingTokens), messages[0].ID
		}
		visit(info, messages)
	}
	return nil
}

// SelectConversations returns one conversation, wherever it is unless a Block is named, or else all of a Block's.
// They have no titles, which may repeat what is withheld. EachOfConversations gives those that may be shown.
func (r *Reader) SelectConversations(blockName, ref string) (*memory.Block, []memory.Conversation, error) {
	block, err := r.Block(blockName, memory.Read)
	if err != nil {
		return nil, nil, err
	}
	if ref == "" {
		all, err := r.all.Conversations(block.ID)
		return block, untitled(all), err
	}
	within := r
	if blockName != "" {
		within = r.all.SeenBy(r.Within(block))
	}
	c, err := within.FindConversation(ref, memory.Read)
	if err != nil {
		return nil, nil, err
	}
	return r.BlockByID(c.BlockID), untitled([]memory.Conversation{*c}), nil
}

func untitled(all []memory.Conversation) []memory.Conversation {
	for i := range all {
		all[i].Title = ""
	}
	return all
}

// EachMessage visits a conversation's messages as the caller may read them.
func (r *Reader) EachMessage(c *memory.Conversation, visit func(*index.Item)) error {
	messages, err := r.all.Messages(c.ID, -1)
	shared := index.ConversationOf(c)
	for i := range messages {
		if item := index.MessageItem(&messages[i], shared); item != nil && r.Reaches(c.BlockID) && r.SeesItem(item) {
			visit(item)
		}
	}
	return err
}

// An Activity is a conversation with where it last stood.
type Activity struct {
	memory.Conversation
	schema.LastTurn
}

// ActiveIn returns some conversations of some Blocks, the latest to be active first.
func (r *Reader) ActiveIn(blocks []*memory.Block, wanted func(*memory.Conversation) bool) (active []Activity, err error) {
	for _, b := range blocks {
		all, err := r.all.Conversations(b.ID)
		if err != nil {
			return nil, err
		}
		for _, c := range slices.DeleteFunc(all, func(c memory.Conversation) bool { return !wanted(&c) }) {
			last, err := r.all.LastTurn(c.ID)
			if err != nil {
				return nil, err
			}
			if !last.Time.IsZero() {
				active = append(active, Activity{c, last})
			}
		}
	}
	slices.SortStableFunc(active, func(a, b Activity) int { return b.Time.Compare(a.Time) })
	return active, nil
}

// EpisodesOf returns a conversation from a position on, with only the words that the caller may see.
func (r *Reader) EpisodesOf(c *memory.Conversation, from int) ([]recall.Episode, error) {
	messages, err := r.all.MessagesFrom(c.ID, from, -1)
	return recall.EpisodesOf(c, messages, func(m *memory.Message) bool {
		return !m.Forgotten && !m.WhollyWithheld() && r.SeesMessage(m, c.BlockID)
	}), err
}

// LearntFrom returns a conversation's summary, and the memories drawn from it that still hold.
func (r *Reader) LearntFrom(c *memory.Conversation) (string, []wire.MemoryInfo, error) {
	ids, err := r.all.DerivedFromConversation(c.ID)
	if err != nil || !r.Reaches(c.BlockID) {
		return "", nil, err
	}
	memories := []wire.MemoryInfo{}
	for _, id := range slices.Sorted(slices.Values(ids)) {
		m, err := r.all.CurrentMemory(id)
		if err != nil {
			return "", nil, err
		}
		if m != nil && r.Sees(m) && m.InForce(r.Clock()) {
			memories = append(memories, r.Describe(*m))
		}
	}
	summary, err := r.all.Summary(c.BlockID, c.ID)
	return summary.Text, memories, err
}

// EvidenceFor quotes what a record was drawn from, with a mark in place of words that are withheld.
func (r *Reader) EvidenceFor(id memory.ID) ([]wire.Evidence, error) {
	all := []wire.Evidence{}
	sources, sourcesErr := r.all.Sources(id)
	runs, err := r.all.Ingests()
	if err := lists.FirstError(sourcesErr, err); err != nil {
		return nil, err
	}
	for _, source := range sources {
		found, err := r.all.LookUp(string(source.SourceID))
		if err != nil {
			return nil, err
		}
		if len(found) == 0 || !r.Caller.IsOwner() && !r.Shows(found[0]) {
			continue
		}
		if c := found[0].Conversation; c != nil {
			if c.Title, err = r.all.ShownTitle(c.ID); err != nil {
				return nil, err
			}
		}
		evidence := evidenceOf(found[0], source.Span, runs)
		if !r.Caller.IsOwner() {
			evidence.Source, evidence.Title = "", ""
		}
		all = append(all, evidence)
	}
	return all, nil
}

func evidenceOf(r memory.Record, span memory.Span, runs []memory.Ingest) wire.Evidence {
	if r.Memory != nil {
		return wire.Evidence{
			Source: r.Memory.Origin.Source, Kind: memory.MemoryKind, ID: r.ID(),
			Time: r.Memory.ValidFrom, Quote: memory.ShownText(r.Memory),
		}
	}
	m := r.Message
	quoted := span.Within(m.Text)
	evidence := wire.Evidence{
		Source: r.Conversation.Format, Conversation: r.Conversation.Key, ConversationID: r.Conversation.ID, Title: r.Conversation.Title,
		Kind: memory.MessageKind, ID: m.ID, Role: m.Role, Time: m.Time, Quote: m.Text[quoted.Start:quoted.End],
	}
	if run := lists.Find(runs, func(run *memory.Ingest) bool { return run.ID == m.Ingest }); run != nil && run.Label != "" {
		evidence.Source = run.Label
	}
	if m.Forgotten || !strings.Contains(m.VisibleText(), evidence.Quote) {
		evidence.Quote = memory.WithheldMark
		if at := slices.IndexFunc(m.Withheld, func(gap memory.Gap) bool { return gap.Overlaps(span) }); at >= 0 && !m.Forgotten {
			evidence.Quote = m.Withheld[at].Mark
		}
	}
	return evidence
}
