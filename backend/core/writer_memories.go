package core

import (
	"cmp"
	"slices"

	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

// MustBeUnsealed refuses a sealed memory, and says how to unseal it.
func MustBeUnsealed(m *memory.Memory) error {
	if m.IsSealed() {
		return memory.Errorf(memory.Invalid, "Memory %s is sealed.", m.ID.Short()).
			WithHint("Unseal it first with `cairn unseal %s`.", m.ID.Short())
	}
	return nil
}

// RecordDecision keeps a decision. Its reason may be a model's words, so it goes through the intake too.
func (w *Writer) RecordDecision(decision memory.CuratorDecision) error {
	decision.ID, decision.CreatedAt, decision.Reason = memory.NewID(), w.Now(), intake.SecretsOnly().Label(decision.Reason)
	return w.PutDecision(decision)
}

// AddLink adds a link, unless there is one of that type and label between the two already.
func (w *Writer) AddLink(l memory.Link) (memory.Link, error) {
	links, err := w.Links(l.From)
	if known := lists.Find(links, func(k *memory.Link) bool {
		return k.From == l.From && k.To == l.To && k.Type == l.Type && k.Label == l.Label
	}); err != nil || known != nil {
		lists.SetIfGiven(&l, known)
		return l, err
	}
	l.ID, l.Actor, l.CreatedAt = memory.NewID(), w.Actor, w.Now()
	return l, w.PutLink(l)
}

// FitCore makes ordinary memories of the core entries that do not fit under the Block's cap, and returns
// their ids. It is done before any write commits, so only a use case that reports them has to ask.
func (w *Writer) FitCore(block *memory.Block) ([]memory.ID, error) {
	core, err := w.Core(block.ID)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(core, func(a, b memory.Memory) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(Claim(&b), Claim(&a)), cmp.Compare(b.ID, a.ID))
	})
	var demoted []memory.ID
	room := block.CoreCap
	for i := range core {
		m := &core[i]
		if cost := recall.CoreTokens(m); cost <= room {
			room -= cost
			continue
		}
		m.Core = false
		if err := w.Save(m, memory.Demoted, "core was full"); err != nil {
			return nil, err
		}
		if w.Sees(m) {
			demoted = append(demoted, m.ID)
		}
	}
	return demoted, nil
}

// Claim breaks ties in priority, so that a client cannot crowd out what the user pinned or wrote.
func Claim(m *memory.Memory) int {
	switch {
	case m.Pinned:
		return 2
	case m.Origin.Actor == memory.OwnerActor:
		return 1
	default:
		return 0
	}
}

const defaultImportance = 0.5

// Draft makes an unsaved memory of a request, through the intake.
func (w *Writer) Draft(block *memory.Block, in *intake.Intake, req wire.RememberRequest) (*memory.Memory, error) {
	m := &memory.Memory{
		ID: memory.NewID(), BlockID: block.ID, State: memory.Current, Visibility: block.Visibility,
		Confidence: 1, Importance: defaultImportance, Scope: in.Scope(req.Scope),
		Pinned: req.Pinned, Core: req.Core, Label: in.Label(req.Label), Priority: req.Priority,
		ValidFrom: w.Now(), ExpiresAt: memory.StoredTime(req.ExpiresAt), CreatedAt: w.Now(),
		Origin: memory.Origin{Actor: w.Actor, Author: memory.Assistant},
	}
	if w.Caller.IsOwner() {
		m.Origin.Author = memory.User
	}
	if !req.ValidFrom.IsZero() {
		m.ValidFrom = memory.StoredTime(req.ValidFrom)
	}
	lists.SetIfGiven(&m.Confidence, req.Confidence)
	lists.SetIfGiven(&m.Importance, req.Importance)
	var textErr, typeErr, tagsErr, metadataErr error
	m.Text, textErr = in.Statement(req.Text)
	m.Type, typeErr = wire.ParseType(req.Type)
	m.Tags, tagsErr = in.Tags(req.Tags)
	m.Metadata, metadataErr = in.Metadata(req.Metadata)
	return m, lists.FirstError(in.Refusal(), textErr, typeErr, tagsErr, metadataErr, intake.CheckNumbers(m))
}

// Outlast makes a memory expire no sooner than another, and reports whether that changed it.
func Outlast(m, other *memory.Memory) bool {
	if m.ExpiresAt.IsZero() || !other.ExpiresAt.IsZero() && !other.ExpiresAt.After(m.ExpiresAt) {
		return false
	}
	m.ExpiresAt = other.ExpiresAt
	return true
}

// Gain gives a memory the pin, the place in core and the tags of another that says the same, and reports whether that changed it.
func Gain(m, from *memory.Memory) bool {
	promoted := from.Core && (!m.Core || from.Priority > m.Priority)
	changed := promoted || from.Pinned && !m.Pinned
	if m.Pinned = m.Pinned || from.Pinned; promoted {
		m.Core, m.Label, m.Priority = true, from.Label, from.Priority
	}
	for _, tag := range from.Tags {
		if !slices.Contains(m.Tags, tag) && len(m.Tags) < memory.MaxTags {
			m.Tags, changed = append(m.Tags, tag), true
		}
	}
	return changed
}

// Twin returns another memory in force, in m's Block and scope, that says the same and that the caller may see.
func (w *Writer) Twin(m *memory.Memory) (*memory.Memory, error) {
	same, err := w.Saying(m.BlockID, m.Text)
	return lists.Find(same, func(other *memory.Memory) bool {
		// Another member can take theirs back, so it does not stand in for one that the user keeps to themselves.
		lasts := !memory.IsAnothers(other) || m.Visibility != memory.Private
		// What holds everywhere holds in a project too.
		scope := m.Scope
		if other.Scope.Project == "" && memory.IsFolder(scope.Project) {
			scope.Project = ""
		}
		return lasts && other.ID != m.ID && other.Scope == scope && w.Sees(other) && other.InForce(w.Now())
	}), err
}

// Supersede retires old in favour of by, and links the two. Doing so again changes nothing.
func (w *Writer) Supersede(old, by *memory.Memory, reason string) error {
	if old.SupersededBy == by.ID {
		return nil
	}
	if err := MustBeCurrent(old); err != nil {
		return err
	}
	w.restrictions.pairs = append(w.restrictions.pairs, [2]memory.ID{old.ID, by.ID})
	old.State, old.SupersededBy, old.ValidTo, old.Core = memory.Superseded, by.ID, w.Now(), false
	if !by.ValidFrom.Before(old.ValidFrom) {
		old.ValidTo = by.ValidFrom
	}
	if _, err := w.AddLink(memory.Link{From: by.ID, To: old.ID, Type: memory.Supersedes}); err != nil {
		return err
	}
	return w.Save(old, memory.Replaced, reason)
}

// MustBeCurrent refuses a memory in any other state, and says what to do instead.
func MustBeCurrent(m *memory.Memory) error {
	switch m.State {
	case memory.Current:
		return nil
	case memory.Superseded:
		return memory.Errorf(memory.Invalid, "Memory %s has been superseded.", m.ID.Short()).
			WithHint("Recall the current one, and change that.")
	default:
		return memory.Errorf(memory.Invalid, "Memory %s is %s.", m.ID.Short(), m.State).
			WithHint("Bring it back first with `cairn restore %s`.", m.ID.Short())
	}
}

// MustBeNew fails with memory.Exists if m has a Twin.
func (w *Writer) MustBeNew(m *memory.Memory) error {
	twin, err := w.Twin(m)
	if err != nil || twin == nil {
		return err
	}
	return memory.Errorf(memory.Exists, "Memory %s in %q already says that.", twin.ID.Short(), w.BlockByID(m.BlockID).Name).
		WithHint("Keep that one, and forget %s if it is no longer needed.", m.ID.Short())
}
