package service

import (
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"cairn/backend/bundle"
	"cairn/backend/memory"
)

// contents puts every text of a bundle through the intake, in place.
func (in *intake) contents(c *bundle.Contents) error {
	err := inParallel(in, c.Memories, func(in *intake, h *memory.History) error {
		_, err := in.admit(*h)
		return err
	})
	if err != nil {
		return err
	}
	_ = inParallel(in, c.Messages, func(in *intake, m *memory.Message) error {
		in.message(m)
		return nil
	})
	for i := range c.Conversations {
		in.conversation(&c.Conversations[i])
	}
	in.graph(c)
	names := in.names()
	for i := range c.Blocks {
		relabel(names, &c.Blocks[i].Name, &c.Blocks[i].Description)
	}
	for i := range c.Ingests {
		relabel(names, &c.Ingests[i].Label)
	}
	fitSpans(c)
	return nil
}

// inParallel gives each core a part of the list and an intake of its own.
func inParallel[T any](in *intake, list []T, visit func(*intake, *T) error) error {
	var workers errgroup.Group
	var parts []*intake
	for part := range slices.Chunk(list, len(list)/runtime.GOMAXPROCS(0)+1) {
		own := &intake{policy: in.policy, namesToo: in.namesToo, removed: map[string]int{}}
		parts = append(parts, own)
		workers.Go(func() (err error) {
			for i := 0; i < len(part) && err == nil; i++ {
				err = visit(own, &part[i])
			}
			return err
		})
	}
	err := workers.Wait()
	for _, own := range parts {
		addCounts(in.removed, own.removed)
	}
	return err
}

// rewritten is the Length of a message whose text has changed since its bundle was read, until fitSpans has seen it.
const rewritten = -1

func (in *intake) message(m *memory.Message) {
	if text := in.text(m.Text); text != m.Text {
		m.Text, m.Length = text, rewritten
	}
	relabel(in, &m.Speaker)
	relabel(in.names(), &m.SourceID, &m.Branch)
	relabel(in.names(), &m.Device)
	roundTimes(&m.Time, &m.RecordedAt)
}

func (in *intake) conversation(c *memory.Conversation) {
	key := c.Key
	relabel(in, &c.Title)
	relabel(in.names(), &c.Format, &c.Key, &c.Folder, &c.Project, &c.Remote)
	relabel(in.names(), &c.Actor)
	if c.Key != key {
		c.Key += "~" + c.ID.Short()
	}
}

func (in *intake) graph(c *bundle.Contents) {
	for i := range c.Entities {
		relabel(in, &c.Entities[i].Name, &c.Entities[i].Type)
		relabelAll(in, c.Entities[i].Aliases)
	}
	for i := range c.Links {
		relabel(in, &c.Links[i].Label)
		relabel(in.names(), &c.Links[i].Actor)
	}
	for i := range c.Summaries {
		s := &c.Summaries[i]
		s.Text = in.text(s.Text)
		relabel(in, &s.Topic)
		relabel(in.names(), &s.Actor)
	}
	for i := range c.Conflicts {
		relabel(in, &c.Conflicts[i].Reason)
	}
	for i := range c.Rulings {
		relabel(in, &c.Rulings[i].Reason, &c.Rulings[i].Curator)
	}
}

// fitSpans makes a quotation rest on the whole of its message when its offsets no longer fit, and removes messages that are left empty.
func fitSpans(c *bundle.Contents) {
	messages := make(map[memory.ID]*memory.Message, len(c.Messages))
	for i := range c.Messages {
		messages[c.Messages[i].ID] = &c.Messages[i]
	}
	for i := range c.Derivations {
		d := &c.Derivations[i]
		if m := messages[d.SourceID]; m == nil || m.Length == rewritten || !fits(d.Span, m.Text) {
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
