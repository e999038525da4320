package service

import (
	"errors"
	"slices"
	"time"

	"cairn/backend/memory"
)

// maxSealedBytes has room for a memory's text, tags and metadata, encoded and encrypted.
const maxSealedBytes = 8 * memory.MaxMemoryBytes

// admitted are versions of one memory that have been through an intake.
type admitted []memory.Memory

// admit checks and cleans, in place, one or more versions of a memory that was made in another vault. It needs no transaction.
// Its error has no hint, since the next step depends on how the versions came.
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
	if len(v.Parents) > memory.MaxHeads || len(m.Audience) > maxBlocks || len(m.DeniedClients) > maxBlocks || len(m.Sealed) > maxSealedBytes {
		return memory.Errorf(memory.TooLarge, "It names too many parents, members or clients, or its sealed text is too long.")
	}
	if !validIDs(m.ID, m.BlockID, v.ID) || !validIDs(v.Parents...) || !validOrNone(m.SupersededBy, m.Origin.Ingest) {
		return memory.Errorf(memory.Invalid, "One of its ids is not a UUID.")
	}
	if len(m.Sealed) > 0 && m.Text != "" {
		return memory.Errorf(memory.Invalid, "It is both sealed and in the clear.")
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
	req := UpdateRequest{Tags: &m.Tags, Metadata: &m.Metadata, Label: &m.Label}
	if len(m.Sealed) == 0 {
		req.Text = &m.Text
	}
	m.Scope, m.Version.Reason = in.scope(m.Scope), in.label(m.Version.Reason)
	err := applyFields(m, in, req)
	names := secretsOnly()
	relabel(names, &m.Version.Actor, &m.Origin.Actor)
	relabel(names, &m.Origin.Source, &m.Origin.Ref)
	relabel(names, &m.Version.Change)
	relabel(names, &m.Version.Device)
	for _, list := range [][]string{m.Audience, m.DeniedClients} {
		for i := range list {
			relabel(names, &list[i])
		}
	}
	for _, t := range []*time.Time{&m.ValidFrom, &m.ValidTo, &m.ExpiresAt, &m.CreatedAt, &m.Version.RecordedAt} {
		*t = toMillis(*t)
	}
	return err
}

// relabel puts short fields through an intake. Most are empty or ids, which can hold no secret.
func relabel[T ~string](in *intake, fields ...*T) {
	for _, field := range fields {
		if *field != "" && !memory.ID(*field).Valid() {
			*field = T(in.label(string(*field)))
		}
	}
}
