package recall

import (
	"slices"
	"strings"
	"time"

	"cairn/backend/index"
	"cairn/backend/memory"
)

// A Filter says which items a query may see.
type Filter struct {
	Now time.Time
	// AsOf, if set, selects what held at that time, superseded memories included.
	AsOf time.Time
	// KnownAt, if set, leaves out what the vault has learnt or changed since.
	KnownAt time.Time
	// Only, if set, selects one kind.
	Only memory.Kind
	// Client is the caller's name, and empty for the owner.
	Client string
	// SkipConversation, if set, leaves out the conversation with this key.
	SkipConversation string
	Projects         Projects
	// Narrowing is nil for most queries.
	Narrowing *Narrowing
}

// A Narrowing selects by facets. Its zero fields select everything. Messages have only a time, an actor and a conversation.
type Narrowing struct {
	Since, Until time.Time
	Actor        memory.Actor
	// ForUser leaves out the memories whose scope names another user.
	ForUser string
	// An item must have one of the Types, and all of the rest.
	Types         []memory.Type
	Tags          []string
	Metadata      map[string]string
	Scope         memory.Scope
	MinConfidence float64
}

// Accepts reports whether the item passes.
func (f *Filter) Accepts(item *index.Item) bool {
	switch {
	case f.Only != "" && item.Kind() != f.Only,
		!f.AsOf.IsZero() && item.Time.After(f.AsOf),
		!f.KnownAt.IsZero() && item.Recorded > f.KnownAt.UnixMilli(),
		len(f.Projects.Only) > 0 && !f.Projects.Accepts(item.Project()),
		f.Narrowing != nil && !f.Narrowing.accepts(item):
		return false
	}
	m := item.Memory
	if m == nil {
		return (f.SkipConversation == "" || item.Conversation.Key != f.SkipConversation) &&
			!slices.Contains(item.Conversation.DeniedClients, f.Client)
	}
	at := f.AsOf
	if at.IsZero() {
		if m.State != memory.Current {
			return false
		}
		at = f.Now
	}
	return lastsPast(m.ValidTo, at) && lastsPast(m.ExpiresAt, at) && !slices.Contains(m.DeniedClients, f.Client)
}

func lastsPast(end, at time.Time) bool { return end.IsZero() || end.After(at) }

// past says that the query is about an earlier state of things, for which nothing is outdated yet.
func (f *Filter) past() bool { return !f.AsOf.IsZero() || !f.KnownAt.IsZero() }

func (n *Narrowing) accepts(item *index.Item) bool {
	if item.Time.Before(n.Since) || !n.Until.IsZero() && item.Time.After(n.Until) {
		return false
	}
	m := item.Memory
	if m == nil {
		return len(n.Types)+len(n.Tags)+len(n.Metadata) == 0 && n.MinConfidence == 0 && unsetOr(n.Actor, item.Conversation.Actor) &&
			within(n.Scope, memory.Scope{Conversation: item.Conversation.Key})
	}
	for _, tag := range n.Tags {
		if !slices.ContainsFunc(m.Tags, func(has string) bool { return strings.EqualFold(has, tag) }) {
			return false
		}
	}
	for key, wanted := range n.Metadata {
		if value, ok := m.Metadata[key]; !ok || value != wanted {
			return false
		}
	}
	return (len(n.Types) == 0 || slices.Contains(n.Types, m.Type)) && m.Confidence >= float32(n.MinConfidence) &&
		unsetOr(n.Actor, m.Actor) && within(n.Scope, m.Scope) && (m.Scope.User == "" || unsetOr(n.ForUser, m.Scope.User))
}

func unsetOr[T ~string](wanted, has T) bool { return wanted == "" || wanted == has }

func within(wanted, has memory.Scope) bool {
	return unsetOr(wanted.Org, has.Org) && unsetOr(wanted.Project, has.Project) && unsetOr(wanted.User, has.User) &&
		unsetOr(wanted.Agent, has.Agent) && unsetOr(wanted.Conversation, has.Conversation)
}
