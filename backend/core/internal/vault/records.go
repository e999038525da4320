package vault

import (
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// These lists define the canonical encoding of every logged record. Tag 1 is always the id.

var blocks = newTable("block", "blocks", func(b *memory.Block) []field {
	return []field{
		{1, "id", &b.ID},
		{2, "name", &b.Name},
		{3, "description", &b.Description},
		{4, "everywhere", &b.Everywhere},
		{5, "core_cap", &b.CoreCap},
		{6, "visibility", &b.Visibility},
		{7, "personal_data", &b.PersonalData},
		{8, "created_at", &b.CreatedAt},
		{9, "archived_at", &b.ArchivedAt},
		{10, "deleted_at", &b.DeletedAt},
		{11, "endpoint", &b.Endpoint},
		{20, "message_days", &b.MessageDays},
	}
})

var clients = newTable("client", "clients", func(c *memory.Client) []field {
	return []field{{1, "id", &c.ID}, {2, "name", &c.Name}, {3, "state", &c.State}, {4, "created_at", &c.CreatedAt}}
})

var grants = newTable("grant", "grants", func(g *memory.Grant) []field {
	return []field{
		{1, "id", &g.ID},
		{2, "client_id", &g.ClientID},
		{3, "block_id", &g.BlockID},
		{4, "access", &g.Right},
		{5, "created_at", &g.CreatedAt},
		{6, "expires_at", &g.ExpiresAt},
	}
})

var rules = newTable("rule", "rules", func(r *memory.Rule) []field {
	return []field{{1, "id", &r.ID}, {2, "project", &r.Project}, {3, "block_id", &r.BlockID}, {4, "created_at", &r.CreatedAt}}
})

type setting struct{ key, value string }

func (s setting) String() string { return "the setting " + s.key }

var settings = newTable("setting", "settings", func(s *setting) []field {
	return []field{{1, "id", &s.key}, {2, "value", &s.value}}
})

var tokens = newTable("token", "tokens", func(t *memory.Token) []field {
	return []field{{1, "id", &t.ID}, {2, "client_id", &t.ClientID}, {3, "digest", &t.Digest}, {4, "created_at", &t.CreatedAt}}
})

type tombstone struct {
	digest    string
	reason    schema.TombstoneReason
	createdAt time.Time
}

var tombstones = newTable("tombstone", "tombstones", func(t *tombstone) []field {
	return []field{{1, "id", &t.digest}, {2, "reason", &t.reason}, {3, "created_at", &t.createdAt}}
})

var versions = newTable("version", "versions", func(m *memory.Memory) []field {
	return []field{
		{1, "id", &m.Version.ID},
		{2, "memory_id", &m.ID},
		{3, "block_id", &m.BlockID},
		{4, "parents", &m.Version.Parents},
		{5, "device", &m.Version.Device},
		{6, "actor", &m.Version.Actor},
		{7, "change", &m.Version.Change},
		{8, "reason", &m.Version.Reason},
		{9, "recorded_at", &m.Version.RecordedAt},
		{10, "text", &m.Text},
		{11, "type", &m.Type},
		{12, "state", &m.State},
		{13, "confidence", &m.Confidence},
		{14, "importance", &m.Importance},
		{15, "tags", &m.Tags},
		{16, "metadata", &m.Metadata},
		{17, "scope_org", &m.Scope.Org},
		{18, "scope_project", &m.Scope.Project},
		{19, "scope_user", &m.Scope.User},
		{20, "scope_agent", &m.Scope.Agent},
		{21, "scope_conversation", &m.Scope.Conversation},
		{22, "pinned", &m.Pinned},
		{23, "core", &m.Core},
		{24, "label", &m.Label},
		{25, "priority", &m.Priority},
		{26, "visibility", &m.Visibility},
		{27, "audience", &m.Audience},
		{28, "denied_clients", &m.DeniedClients},
		{29, "sealed", &m.Sealed},
		{30, "valid_from", &m.ValidFrom},
		{31, "valid_to", &m.ValidTo},
		{32, "expires_at", &m.ExpiresAt},
		{33, "superseded_by", &m.SupersededBy},
		{34, "created_at", &m.CreatedAt},
		{35, "origin_actor", &m.Origin.Actor},
		{36, "origin_author", &m.Origin.Author},
		{37, "origin_source", &m.Origin.Source},
		{38, "origin_ref", &m.Origin.Ref},
		{39, "origin_ingest", &m.Origin.Ingest},
		{40, "rivals", &m.Rivals},
		{41, "worded_by", &m.Version.WordedBy},
	}
})

var conversations = newTable("conversation", "conversations", func(c *memory.Conversation) []field {
	return []field{
		{1, "id", &c.ID},
		{2, "block_id", &c.BlockID},
		{3, "format", &c.Format},
		{4, "source_key", &c.Key},
		{5, "title", &c.Title},
		{6, "folder", &c.Folder},
		{7, "actor", &c.Actor},
		{8, "created_at", &c.CreatedAt},
		{9, "project", &c.Project},
		{10, "remote", &c.Remote},
		{11, "placed", &c.Placed},
	}
})

var messages = newTable("message", "messages", func(m *memory.Message) []field {
	return []field{
		{1, "id", &m.ID},
		{2, "conversation_id", &m.ConversationID},
		{3, "position", &m.Position},
		{4, "source_id", &m.SourceID},
		{5, "role", &m.Role},
		{6, "speaker", &m.Speaker},
		{7, "text", &m.Text},
		{8, "time", &m.Time},
		{9, "recorded_at", &m.RecordedAt},
		{10, "device", &m.Device},
		{11, "ingest", &m.Ingest},
		{12, "forgotten", &m.Forgotten},
		{13, "turn_key", &m.Key},
		{14, "turn_digest", &m.Digest},
		{15, "turn_length", &m.Length},
		{16, "work", &m.Work},
		{17, "branch", &m.Branch},
		{18, "rewound", &m.Rewound},
	}
})

var links = newTable("link", "links", func(l *memory.Link) []field {
	return []field{
		{1, "id", &l.ID},
		{2, "from_id", &l.From},
		{3, "to_id", &l.To},
		{4, "type", &l.Type},
		{5, "label", &l.Label},
		{6, "weight", &l.Weight},
		{7, "actor", &l.Actor},
		{8, "created_at", &l.CreatedAt},
	}
}).watchedBy(watchLink)

var derivations = newTable("derivation", "derivations", func(d *memory.Derivation) []field {
	return []field{
		{1, "id", &d.ID},
		{2, "derived_kind", &d.DerivedKind},
		{3, "derived_id", &d.DerivedID},
		{4, "source_kind", &d.SourceKind},
		{5, "source_id", &d.SourceID},
		{6, "span_start", &d.Span.Start},
		{7, "span_end", &d.Span.End},
		{8, "mention", &d.Mention},
		{9, "echo", &d.Echo},
	}
})

var summaries = newTable("summary", "summaries", func(s *memory.Summary) []field {
	return []field{
		{1, "id", &s.ID},
		{2, "block_id", &s.BlockID},
		{3, "conversation_id", &s.ConversationID},
		{4, "topic", &s.Topic},
		{5, "text", &s.Text},
		{6, "actor", &s.Actor},
		{7, "created_at", &s.CreatedAt},
	}
})

var entities = newTable("entity", "entities", func(e *memory.Entity) []field {
	return []field{
		{1, "id", &e.ID},
		{2, "block_id", &e.BlockID},
		{3, "name", &e.Name},
		{4, "type", &e.Type},
		{5, "aliases", &e.Aliases},
		{6, "created_at", &e.CreatedAt},
	}
}).watchedBy(watchEntity)

var conflicts = newTable("conflict", "conflicts", func(c *memory.Conflict) []field {
	return []field{
		{1, "id", &c.ID},
		{2, "earlier", &c.Earlier},
		{3, "later", &c.Later},
		{4, "reason", &c.Reason},
		{5, "created_at", &c.CreatedAt},
	}
})

var decisions = newTable("decision", "rulings", func(r *memory.CuratorDecision) []field {
	return []field{
		{1, "id", &r.ID},
		{2, "action", &r.Action},
		{3, "memory_id", &r.Memory},
		{4, "other_id", &r.Other},
		{5, "curator", &r.Curator},
		{6, "reason", &r.Reason},
		{7, "proposed", &r.Proposed},
		{8, "created_at", &r.CreatedAt},
		{9, "undone_at", &r.UndoneAt},
		{10, "pair", &r.Pair},
	}
})

var ingests = newTable("ingest", "ingests", func(i *memory.Ingest) []field {
	return []field{
		{1, "id", &i.ID},
		{2, "label", &i.Label},
		{3, "automatic", &i.Automatic},
		{4, "conversations", &i.Conversations},
		{5, "messages", &i.Messages},
		{6, "memories", &i.Memories},
		{7, "started_at", &i.StartedAt},
		{8, "undone_at", &i.UndoneAt},
	}
})

var loggedTables = []loggedTable{
	blocks, clients, grants, tokens, rules, settings, tombstones, versions, conversations, messages,
	links, derivations, summaries, entities, conflicts, decisions, ingests,
	erasures, receipts,
	seals,
	identityKeys,
}
