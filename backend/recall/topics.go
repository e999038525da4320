package recall

import (
	"slices"
	"strings"

	"cairn/backend/index"
	"cairn/backend/memory"
)

// A Topic is a summary of what a Block knows about one entity, or one kind of entity.
type Topic struct {
	memory.Summary
	Sources []memory.ID
	name    []index.Term
}

// NewTopic returns the topic for a summary and the memories that it was drawn from.
func NewTopic(summary memory.Summary, sources []memory.ID) Topic {
	t := Topic{Summary: summary, Sources: sources}
	t.name = index.Terms(t.title())
	return t
}

func (t *Topic) title() string {
	if _, entity, ok := strings.Cut(t.Topic, "/"); ok {
		return entity
	}
	return t.Topic
}

// topicsFor returns the topics that a broad question is about: it names them, and little else.
func (b *Block) topicsFor(q *Query) (topics []Topic) {
	for _, topic := range b.Topics {
		unnamed := slices.ContainsFunc(topic.name, func(word index.Term) bool { return !hasTerm(q.Terms, word) })
		if len(topic.name) > 0 && !unnamed && q.subjects() <= len(topic.name) && b.stillHolds(&topic, &q.Filter) {
			topics = append(topics, topic)
		}
	}
	return topics
}

// stillHolds reports whether all that a topic was drawn from is as it was, and open to the caller.
func (b *Block) stillHolds(topic *Topic, filter *Filter) bool {
	return !slices.ContainsFunc(topic.Sources, func(id memory.ID) bool {
		item := b.Index.Get(id)
		return item == nil || !filter.Accepts(item) || item.Recorded > topic.CreatedAt.UnixMilli()
	})
}
