package service

import (
	"errors"
	"slices"
	"strings"
	"time"

	"cairn/backend/memory"
)

// grown allows for what redaction has made longer than the limit that it was stored under.
const grown = 2

// admitted are versions of one memory that have been through an intake.
type admitted []memory.Memory

// admit checks and cleans, in place, one or more versions of a memory that was made in another vault. It needs no transaction.
// A sealed one must come opened. Its error has no hint, since the next step depends on how the versions came.
func (in *intake) admit(versions []memory.Memory) (admitted, error) {
	for i := range versions {
		m := &versions[i]
		if err := firstError(checkVersion(m), in.version(m)); err != nil {
			return nil, memory.Errorf(memory.CodeOf(err), "Memory %q cannot be stored. %s", memory.Head(m.ID.Short(), memory.ShortIDLength), messageOf(err))
		}
	}
	return versions, nil
}

func messageOf(err error) string {
	if known, ok := errors.AsType[*memory.Error](err); ok {
		return known.Message
	}
	return err.Error()
}

func checkVersion(m *memory.Memory) error {
	v := &m.Version
	if len(v.Parents) > memory.MaxHeads || len(m.Audience) > maxBlocks || len(m.DeniedClients) > maxBlocks {
		return memory.Errorf(memory.TooLarge, "It names too many parents, members or clients.")
	}
	if !validIDs(m.ID, m.BlockID, v.ID) || !validIDs(v.Parents...) || !validOrNone(m.SupersededBy, m.Origin.Ingest) {
		return memory.Errorf(memory.Invalid, "One of its ids is not a UUID.")
	}
	size := 0
	for key, value := range m.Metadata {
		size += len(key) + len(value)
	}
	if len(m.Text) > grown*memory.MaxMemoryBytes || size > grown*memory.MaxMetadataBytes || len(m.Tags) > memory.MaxTags {
		return memory.Errorf(memory.TooLarge, "Its text, tags or metadata are beyond the limits of a memory.")
	}
	return firstError(
		oneOf("type of memory", m.Type, memory.Types...),
		oneOf("state", m.State, memory.States...),
		oneOf("visibility", m.Visibility, memory.Private, memory.Shared, memory.Org, memory.Public),
		oneOf("author", m.Origin.Author, memory.User, memory.Assistant),
		checkNumbers(m),
	)
}

func validIDs(ids ...memory.ID) bool {
	return !slices.ContainsFunc(ids, func(id memory.ID) bool { return !id.Valid() })
}

func validOrNone(ids ...memory.ID) bool {
	return !slices.ContainsFunc(ids, func(id memory.ID) bool { return id != "" && !id.Valid() })
}

func (in *intake) version(m *memory.Memory) error {
	if m.Text = in.text(m.Text); strings.TrimSpace(m.Text) == "" {
		return memory.Errorf(memory.Invalid, "It has no text.")
	}
	if len(m.Metadata) > 0 {
		clean := make(map[string]string, len(m.Metadata))
		for key, value := range m.Metadata {
			clean[in.label(key)] = in.field(key, value)
		}
		m.Metadata = clean
	}
	scope, names := &m.Scope, in.names()
	relabel(in, &m.Label, &m.Version.Reason, &scope.Org, &scope.User, &scope.Agent, &scope.Conversation)
	relabel(names, &scope.Project, &m.Origin.Source, &m.Origin.Ref)
	relabel(names, &m.Version.Actor, &m.Origin.Actor)
	relabel(names, &m.Version.Change)
	relabel(names, &m.Version.Device)
	relabelAll(in, m.Tags)
	relabelAll(names, m.Audience)
	relabelAll(names, m.DeniedClients)
	roundTimes(&m.ValidFrom, &m.ValidTo, &m.ExpiresAt, &m.CreatedAt, &m.Version.RecordedAt)
	return in.refusal()
}

// names returns the intake for paths, ids and names, which a Block's setting for personal data leaves usable.
func (in *intake) names() *intake {
	if in.policy == memory.KeepPersonal || in.namesToo {
		return in
	}
	return &intake{policy: memory.KeepPersonal, removed: in.removed}
}

func roundTimes(times ...*time.Time) {
	for _, t := range times {
		*t = memory.StoredTime(*t)
	}
}

// relabel puts short fields through an intake. Most are empty, ids, or the same in every record.
func relabel[T ~string](in *intake, fields ...*T) {
	const remembered = 1000
	for _, field := range fields {
		given := string(*field)
		if given == "" || in.harmless[given] || memory.ID(given).Valid() {
			continue
		}
		if *field = T(in.label(given)); string(*field) == given && len(in.harmless) < remembered {
			if in.harmless == nil {
				in.harmless = map[string]bool{}
			}
			in.harmless[given] = true
		}
	}
}

func relabelAll(in *intake, list []string) {
	for i := range list {
		relabel(in, &list[i])
	}
}
