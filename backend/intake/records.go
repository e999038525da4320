package intake

import (
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"cairn/backend/bundle"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// Contents puts every text of a bundle through the intake, in place.
func (in *Intake) Contents(c *bundle.Contents) error {
	err := inParallel(in, c.Memories, func(in *Intake, h *memory.History) error {
		_, err := in.Admit(*h)
		return err
	})
	if err != nil {
		return err
	}
	_ = inParallel(in, c.Messages, func(in *Intake, m *memory.Message) error {
		in.Message(m)
		return nil
	})
	for i := range c.Conversations {
		in.Conversation(&c.Conversations[i])
	}
	in.graph(c)
	names := in.names()
	for i := range c.Blocks {
		Relabel(names, &c.Blocks[i].Name, &c.Blocks[i].Description)
	}
	for i := range c.Ingests {
		Relabel(names, &c.Ingests[i].Label)
	}
	FitSpans(c)
	return nil
}

// inParallel gives each core a part of the list and an intake of its own.
func inParallel[T any](in *Intake, list []T, visit func(*Intake, *T) error) error {
	var workers errgroup.Group
	var parts []*Intake
	for part := range slices.Chunk(list, len(list)/runtime.GOMAXPROCS(0)+1) {
		own := &Intake{Policy: in.Policy, NamesToo: in.NamesToo, Removed: map[string]int{}}
		parts = append(parts, own)
		workers.Go(func() error {
			for i := range part {
				if err := visit(own, &part[i]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := workers.Wait()
	for _, own := range parts {
		lists.AddCounts(in.Removed, own.Removed)
	}
	return err
}

// Rewritten is the Length of a message whose text has changed since its bundle was read, until FitSpans has seen it.
const Rewritten = -1

// Message cleans one from another vault in place.
func (in *Intake) Message(m *memory.Message) {
	if text := in.Text(m.Text); text != m.Text {
		m.Text, m.Length = text, Rewritten
	}
	Relabel(in, &m.Speaker)
	Relabel(in.names(), &m.SourceID, &m.Branch)
	Relabel(in.names(), &m.Device)
	roundTimes(&m.Time, &m.RecordedAt)
}

// Conversation cleans one from another vault in place. A key that this changes stays unlike others.
func (in *Intake) Conversation(c *memory.Conversation) {
	key := c.Key
	Relabel(in, &c.Title)
	Relabel(in.names(), &c.Format, &c.Key, &c.Folder, &c.Project, &c.Remote)
	Relabel(in.names(), &c.Actor)
	if c.Key != key {
		c.Key += "~" + c.ID.Short()
	}
}

func (in *Intake) graph(c *bundle.Contents) {
	for i := range c.Entities {
		Relabel(in, &c.Entities[i].Name, &c.Entities[i].Type)
		RelabelAll(in, c.Entities[i].Aliases)
	}
	for i := range c.Links {
		Relabel(in, &c.Links[i].Label)
		Relabel(in.names(), &c.Links[i].Actor)
	}
	for i := range c.Summaries {
		s := &c.Summaries[i]
		s.Text = in.Text(s.Text)
		Relabel(in, &s.Topic)
		Relabel(in.names(), &s.Actor)
	}
	for i := range c.Conflicts {
		Relabel(in, &c.Conflicts[i].Reason)
	}
	for i := range c.Decisions {
		Relabel(in, &c.Decisions[i].Reason, &c.Decisions[i].Curator)
	}
}

// FitSpans makes a quotation rest on the whole of its message when its offsets no longer fit, and removes messages that are left empty.
func FitSpans(c *bundle.Contents) {
	messages := make(map[memory.ID]*memory.Message, len(c.Messages))
	for i := range c.Messages {
		messages[c.Messages[i].ID] = &c.Messages[i]
	}
	for i := range c.Derivations {
		d := &c.Derivations[i]
		if m := messages[d.SourceID]; m == nil || m.Length == Rewritten || !fits(d.Span, m.Text) {
			d.Span = memory.Span{}
		}
	}
	for _, m := range messages {
		m.Length = max(m.Length, 0)
	}
	c.Messages = slices.DeleteFunc(c.Messages, func(m memory.Message) bool { return strings.TrimSpace(m.Text) == "" })
}

func fits(span memory.Span, text string) bool {
	between := func(at int) bool { return at == len(text) || at < len(text) && utf8.RuneStart(text[at]) }
	return between(span.Start) && between(span.End)
}
