package bundle

import (
	"encoding/hex"
	"math"
	"slices"
	"time"

	"cairn/backend/memory"
)

// These check each record by itself. Texts are left to the service's intake.

const (
	digestBytes = 16
	keyBytes    = 32
	maxNames    = 1000
	maxDays     = 36_500
)

func ids(list ...memory.ID) bool {
	return !slices.ContainsFunc(list, func(id memory.ID) bool { return !id.Valid() })
}

func idOrNone(id memory.ID) bool { return id == "" || id.Valid() }

// times refuses what JSON could not carry again once it is in UTC.
func times(list ...time.Time) bool {
	return !slices.ContainsFunc(list, func(t time.Time) bool { return t.UTC().Year() < 0 || t.UTC().Year() > 9999 })
}

func counts(list ...int) bool {
	return !slices.ContainsFunc(list, func(n int) bool { return n < 0 || n > math.MaxInt32 })
}

func among[T comparable](value T, allowed ...T) bool { return slices.Contains(allowed, value) }

func digestOrNone(digest []byte) bool { return len(digest) == 0 || len(digest) == digestBytes }

func soundBlock(b *memory.Block) bool {
	return ids(b.ID) && times(b.CreatedAt, b.ArchivedAt, b.DeletedAt) && b.CoreCap >= 0 && b.CoreCap <= memory.MaxCoreCap &&
		b.MessageDays >= 0 && b.MessageDays <= maxDays &&
		among(b.Visibility, memory.Private, memory.Shared, memory.Org, memory.Public) &&
		among(b.PersonalData, memory.KeepPersonal, memory.RedactPersonal, memory.RefusePersonal)
}

func soundVersion(m *memory.Memory) bool {
	return m.Text != "" && ids(m.ID, m.BlockID, m.Version.ID) && ids(m.Version.Parents...) && len(m.Version.Parents) <= memory.MaxHeads &&
		len(m.Tags) <= memory.MaxTags && len(m.Metadata) <= memory.MaxMetadataBytes &&
		len(m.Audience) <= maxNames && len(m.DeniedClients) <= maxNames &&
		times(m.ValidFrom, m.ValidTo, m.ExpiresAt, m.CreatedAt, m.Version.RecordedAt)
}

func soundConversation(c *memory.Conversation) bool {
	return ids(c.ID, c.BlockID) && times(c.CreatedAt)
}

func soundMessage(m *memory.Message) bool {
	return ids(m.ID, m.ConversationID) && idOrNone(m.Ingest) && counts(m.Position) && among(m.Role, memory.User, memory.Assistant) &&
		m.Device != "" && len(m.Text) <= 2*memory.MaxMessageBytes && digestOrNone(m.Key) && times(m.Time, m.RecordedAt)
}

func soundEntity(e *memory.Entity) bool {
	return ids(e.ID, e.BlockID) && e.Name != "" && len(e.Aliases) <= maxNames && times(e.CreatedAt)
}

func soundLink(l *memory.Link) bool {
	return ids(l.ID, l.From, l.To) && among(l.Type, memory.LinkTypes...) && math.Abs(l.Weight) <= math.MaxInt32 && times(l.CreatedAt)
}

func soundSummary(s *memory.Summary) bool {
	return ids(s.ID, s.BlockID) && idOrNone(s.ConversationID) && len(s.Text) <= 2*memory.MaxMemoryBytes && times(s.CreatedAt)
}

func soundDerivation(d *memory.Derivation) bool {
	return ids(d.ID, d.DerivedID, d.SourceID) && counts(d.Span.Start, d.Span.End) && (d.Span.End == 0 || d.Span.End >= d.Span.Start) &&
		among(d.DerivedKind, memory.MemoryKind, memory.SummaryKind, memory.EntityKind, memory.LinkKind, memory.MessageKind) &&
		among(d.Echo, memory.Echoes...) && (d.Echo == "" || d.Mention) && (d.DerivedKind != memory.MessageKind || d.Echo.Withholds()) &&
		among(d.SourceKind, memory.MemoryKind, memory.MessageKind)
}

func soundConflict(c *memory.Conflict) bool {
	return ids(c.ID, c.Earlier, c.Later) && c.Earlier != c.Later && times(c.CreatedAt)
}

func soundDecision(r *memory.CuratorDecision) bool {
	alone := among(r.Action, memory.ActAdd, memory.ActPromote, memory.ActPrune, memory.ActExpire, memory.ActMerge, memory.ActSupersede)
	return ids(r.ID, r.Memory) && idOrNone(r.Other) && r.Other != r.Memory && (alone || r.Action == memory.ActFlag && r.Other != "") &&
		digestOrNone(r.Pair) && times(r.CreatedAt, r.UndoneAt)
}

func soundIngest(i *memory.Ingest) bool {
	return ids(i.ID) && counts(i.Conversations, i.Messages, i.Memories) && times(i.StartedAt, i.UndoneAt)
}

func soundStrength(s *memory.Strength) bool {
	return ids(s.Item) && counts(s.Uses, max(s.Feedback, -s.Feedback)) && times(s.LastUsed)
}

func soundReading(r *memory.Reading) bool { return ids(r.Subject) && counts(r.Position) }

func soundKey(key *[]byte) bool { return len(*key) == keyBytes }

func soundTombstone(t *memory.Tombstone) bool {
	digest, err := hex.DecodeString(t.Digest)
	return err == nil && len(digest) == digestBytes && hex.EncodeToString(digest) == t.Digest &&
		among(t.Reason, "erased", "paused", "expired", "spared") && times(t.CreatedAt)
}

func soundRule(r *memory.Rule) bool {
	return ids(r.ID) && idOrNone(r.BlockID) && r.Project != "" && times(r.CreatedAt)
}

func soundSetting(s *memory.Setting) bool { return s.Key != "" }

func soundAccess(a *memory.Access) bool {
	return a.Client != "" && !slices.ContainsFunc(a.Items, func(item memory.ID) bool {
		id, _ := item.Summarised()
		return !id.Valid()
	})
}

func soundReceipt(r *memory.Receipt) bool { return r.ID.Valid() && r.Kind != "" }
