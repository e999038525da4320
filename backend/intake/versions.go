package intake

import (
	"slices"
	"strings"
	"time"

	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// grown allows for what redaction has made longer than the limit that it was stored under.
const grown = 2

// Admitted are versions of one memory that have been through an intake.
type Admitted []memory.Memory

// Admit checks and cleans, in place, one or more versions of a memory that was made in another vault. It needs no transaction.
// A sealed one must come opened. Its error has no hint, since the next step depends on how the versions came.
func (in *Intake) Admit(versions []memory.Memory) (Admitted, error) {
	for i := range versions {
		m := &versions[i]
		err := checkVersion(m)
		if err == nil {
			err = in.version(m)
		}
		if err != nil {
			return nil, memory.Errorf(memory.CodeOf(err), "Memory %q cannot be stored. %s",
				memory.Head(m.ID.Short(), memory.ShortIDLength), wire.MessageOf(err))
		}
	}
	return versions, nil
}

func checkVersion(m *memory.Memory) error {
	v := &m.Version
	if max(len(v.Parents), len(m.Rivals)) > memory.MaxHeads || len(m.Audience) > memory.MaxBlocks || len(m.DeniedClients) > memory.MaxBlocks {
		return memory.Errorf(memory.TooLarge, "It names too many parents, members or clients.")
	}
	if !validIDs(m.ID, m.BlockID, v.ID) || !validIDs(v.Parents...) || !validIDs(m.Rivals...) ||
		!validOrNone(m.SupersededBy, m.Origin.Ingest) {
		return memory.Errorf(memory.Invalid, "One of its ids is not a UUID.")
	}
	size := 0
	for key, value := range m.Metadata {
		size += len(key) + len(value)
	}
	if len(m.Text) > grown*memory.MaxMemoryBytes || size > grown*memory.MaxMetadataBytes || len(m.Tags) > memory.MaxTags {
		return memory.Errorf(memory.TooLarge, "Its text, tags or metadata are beyond the limits of a memory.")
	}
	return lists.FirstError(
		wire.OneOf("type of memory", m.Type, memory.Types...),
		wire.OneOf("state", m.State, memory.States...),
		wire.OneOf("visibility", m.Visibility, memory.Private, memory.Shared, memory.Org, memory.Public),
		wire.OneOf("author", m.Origin.Author, memory.User, memory.Assistant),
		CheckNumbers(m),
	)
}

func validIDs(ids ...memory.ID) bool {
	return !slices.ContainsFunc(ids, func(id memory.ID) bool { return !id.Valid() })
}

func validOrNone(ids ...memory.ID) bool {
	return !slices.ContainsFunc(ids, func(id memory.ID) bool { return id != "" && !id.Valid() })
}

func (in *Intake) version(m *memory.Memory) error {
	if m.Text = in.Text(m.Text); strings.TrimSpace(m.Text) == "" {
		return memory.Errorf(memory.Invalid, "It has no text.")
	}
	if len(m.Metadata) > 0 {
		clean := make(map[string]string, len(m.Metadata))
		for key, value := range m.Metadata {
			clean[in.Label(key)] = in.field(key, value)
		}
		m.Metadata = clean
	}
	scope, names := &m.Scope, in.names()
	Relabel(in, &m.Label, &m.Version.Reason, &scope.Org, &scope.User, &scope.Agent, &scope.Conversation)
	Relabel(names, &scope.Project, &m.Origin.Source, &m.Origin.Ref)
	Relabel(names, &m.Version.Actor, &m.Version.WordedBy, &m.Origin.Actor)
	Relabel(names, &m.Version.Change)
	Relabel(names, &m.Version.Device)
	RelabelAll(in, m.Tags)
	RelabelAll(names, m.Audience)
	RelabelAll(names, m.DeniedClients)
	roundTimes(&m.ValidFrom, &m.ValidTo, &m.ExpiresAt, &m.CreatedAt, &m.Version.RecordedAt)
	return in.Refusal()
}

// names returns the intake for paths, ids and names, which a Block's setting for personal data leaves usable.
func (in *Intake) names() *Intake {
	if in.Policy == memory.KeepPersonal || in.NamesToo {
		return in
	}
	return &Intake{Policy: memory.KeepPersonal, Removed: in.Removed}
}

func roundTimes(times ...*time.Time) {
	for _, t := range times {
		*t = memory.StoredTime(*t)
	}
}

// Relabel puts short fields through an intake. Most are empty, ids, or the same in every record.
func Relabel[T ~string](in *Intake, fields ...*T) {
	const remembered = 1000
	for _, field := range fields {
		given := string(*field)
		if given == "" || in.harmless[given] || memory.ID(given).Valid() {
			continue
		}
		if *field = T(in.Label(given)); string(*field) == given && len(in.harmless) < remembered {
			if in.harmless == nil {
				in.harmless = map[string]bool{}
			}
			in.harmless[given] = true
		}
	}
}

// RelabelAll is Relabel for each of a list.
func RelabelAll(in *Intake, list []string) {
	for i := range list {
		Relabel(in, &list[i])
	}
}
