package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"cairn/backend/memory"
)

const (
	defaultImportance = 0.5
	maxPriority       = 1000
	maxSources        = 100
)

// A RememberRequest offers one statement.
type RememberRequest struct {
	Text string `json:"text"`
	// Block defaults to that of the memory replaced, or else the caller's active one.
	Block      string            `json:"block,omitempty"`
	Type       memory.Type       `json:"type,omitempty"`
	Tags       []string          `json:"tags,omitempty"`
	Metadata   map[string]string `json:"metadata,omitempty"`
	Scope      memory.Scope      `json:"scope,omitzero" required:"false"`
	Confidence *float64          `json:"confidence,omitempty"`
	Importance *float64          `json:"importance,omitempty"`
	Pinned     bool              `json:"pinned,omitempty"`
	Core       bool              `json:"core,omitempty"`
	Label      string            `json:"label,omitempty"`
	Priority   int               `json:"priority,omitempty"`
	// ValidFrom is since when the statement has held. It defaults to now.
	ValidFrom time.Time `json:"valid_from,omitzero" required:"false"`
	ExpiresAt time.Time `json:"expires_at,omitzero" required:"false"`
	// Replaces is the id of a memory that this one supersedes.
	Replaces string `json:"replaces,omitempty"`
	// Sources are the ids of the messages and memories that it was drawn from.
	Sources []string `json:"sources,omitempty"`
	// General keeps it out of the project that it is remembered in. Folder is where the owner is working.
	General bool   `json:"general,omitempty"`
	Folder  string `json:"folder,omitempty"`
	// Access restricts it from its first moment.
	Access MemoryAccess `json:"access,omitzero" required:"false"`
}

// What Remember did.
const (
	ActionAdded     = "added"
	ActionDuplicate = "duplicate"
)

// Remembered is the result of Remember.
type Remembered struct {
	ID       memory.ID `json:"id"`
	Block    string    `json:"block"`
	Action   string    `json:"action" enum:"added,duplicate"`
	Core     bool      `json:"core"`
	Replaced memory.ID `json:"replaced,omitempty"`
	// Project names the one that it holds for, if it is not general.
	Project string `json:"project,omitempty"`
	Effects
	// Similar are current memories that the text may contradict.
	Similar []Similar `json:"similar,omitempty"`
	// UnknownClients are the denied names that no client has.
	UnknownClients []string `json:"unknown_clients,omitempty"`
	// UnknownMembers are the names in its audience that no member has.
	UnknownMembers []string `json:"unknown_members,omitempty"`
}

// Place says where the memory is, for a sentence.
func (r *Remembered) Place() string {
	if r.Project == "" {
		return r.Block
	}
	return r.Block + ", for the project " + r.Project
}

// Effects are what a write did beyond what it was asked.
type Effects struct {
	// Redacted lists the kinds of thing that were taken out of the text.
	Redacted []string `json:"redacted,omitempty"`
	// Demoted are the core entries that became ordinary memories for lack of room.
	Demoted []memory.ID `json:"demoted,omitempty"`
}

// Remember stores a statement word for word, but for redaction. It is on disk before any model sees it.
func (s *Service) Remember(ctx context.Context, caller Caller, req RememberRequest) (Remembered, error) {
	// Or the curator might retire what the reply is about to name as similar.
	defer s.holdBackground()()
	var done Remembered
	var m *memory.Memory
	var v *view
	err := s.change(ctx, caller, func(e *edit) (err error) {
		v = e.view
		if m, done, err = e.remember(req); err != nil || m.ID == "" {
			return err
		}
		return e.withMemory(m.ID, func(stored *memory.Memory) error {
			err := e.setAccess(stored, req.Access)
			done.Core, done.UnknownClients = done.Core && stored.Core, e.unknownClients(req.Access.Deny)
			if req.Access.Audience != nil {
				done.UnknownMembers = s.strangersIn(ctx, e.fullReader, stored)
			}
			return err
		})
	})
	if err != nil {
		return Remembered{}, err
	}
	if done.Action == ActionAdded {
		done.Similar = s.similarTo(ctx, v, m)
	}
	return done, nil
}

func (e *edit) remember(req RememberRequest) (*memory.Memory, Remembered, error) {
	block, old, err := e.destination(req)
	if err != nil {
		return nil, Remembered{}, err
	}
	in := intakeFor(block)
	m, err := e.draft(block, in, req)
	if err != nil {
		return nil, Remembered{}, err
	}
	if old != nil {
		inherit(m, old, req)
	} else if err := e.giveProject(m, req); err != nil {
		return nil, Remembered{}, err
	}
	done := Remembered{Block: block.Name, Effects: Effects{Redacted: in.kinds()}}
	if m, done.Action, err = e.addOrMerge(m, old != nil); err != nil {
		return nil, done, err
	}
	if done.Action == ActionAdded {
		err = e.derive(memory.MemoryKind, m.ID, block, m.Text, req.Sources)
	}
	if err == nil && old != nil && old.ID != m.ID {
		done.Replaced, err = old.ID, e.supersede(old, m, "")
	}
	if err == nil && m.Core {
		done.Demoted, err = e.fitCore(block)
	}
	if memory.IsFolder(m.Scope.Project) {
		done.Project = e.projectName(m.Scope.Project)
	}
	done.ID, done.Core = m.ID, m.Core && !slices.Contains(done.Demoted, m.ID)
	return m, done, err
}

// destination returns the Block to write to, and the memory to replace if there is one.
func (e *edit) destination(req RememberRequest) (*memory.Block, *memory.Memory, error) {
	if req.Replaces == "" {
		block, err := e.block(req.Block, memory.Write)
		return block, nil, err
	}
	old, err := e.findMemory(req.Replaces, memory.Write)
	if err != nil {
		return nil, nil, err
	}
	block, err := e.block(cmp.Or(req.Block, string(old.BlockID)), memory.Write)
	if err == nil && block.ID != old.BlockID {
		err = memory.Errorf(memory.Invalid, "Memory %s is in another Block, and nothing crosses between Blocks.", old.ID.Short()).
			WithHint("Leave out the Block, and the new memory goes where the old one is.")
	}
	return block, old, err
}

// draft makes an unsaved memory of a request, through the intake.
func (e *edit) draft(block *memory.Block, in *intake, req RememberRequest) (*memory.Memory, error) {
	m := &memory.Memory{
		ID: memory.NewID(), BlockID: block.ID, State: memory.Current, Visibility: block.Visibility,
		Confidence: 1, Importance: defaultImportance, Scope: in.scope(req.Scope),
		Pinned: req.Pinned, Core: req.Core, Label: in.label(req.Label), Priority: req.Priority,
		ValidFrom: e.Now(), ExpiresAt: memory.StoredTime(req.ExpiresAt), CreatedAt: e.Now(),
		Origin: memory.Origin{Actor: e.actor, Author: memory.Assistant},
	}
	if e.caller.IsOwner() {
		m.Origin.Author = memory.User
	}
	if !req.ValidFrom.IsZero() {
		m.ValidFrom = memory.StoredTime(req.ValidFrom)
	}
	setIfGiven(&m.Confidence, req.Confidence)
	setIfGiven(&m.Importance, req.Importance)
	var textErr, typeErr, tagsErr, metadataErr error
	m.Text, textErr = in.statement(req.Text)
	m.Type, typeErr = parseType(req.Type)
	m.Tags, tagsErr = in.tags(req.Tags)
	m.Metadata, metadataErr = in.metadata(req.Metadata)
	return m, firstError(in.refusal(), textErr, typeErr, tagsErr, metadataErr, checkNumbers(m))
}

func checkNumbers(m *memory.Memory) error {
	return firstError(
		inRange("confidence", m.Confidence, 0, 1),
		inRange("importance", m.Importance, 0, 1),
		inRange("priority", m.Priority, -maxPriority, maxPriority),
	)
}

// inherit gives a replacement the standing and the visibility of what it replaces.
func inherit(m, old *memory.Memory, req RememberRequest) {
	m.Pinned, m.Core = m.Pinned || old.Pinned, m.Core || old.Core
	m.Label, m.Priority = cmp.Or(m.Label, old.Label), cmp.Or(m.Priority, old.Priority)
	m.Visibility, m.Audience = old.Visibility, old.Audience
	if m.Scope.Project == "" && !req.General && memory.IsFolder(old.Scope.Project) {
		m.Scope.Project = old.Scope.Project
	}
	if req.Type == "" {
		m.Type = old.Type
	}
	if len(m.Tags) == 0 {
		m.Tags = old.Tags
	}
}

// addOrMerge stores m, unless the Block already says the same. What happens then is a setting.
func (e *edit) addOrMerge(m *memory.Memory, replacing bool) (*memory.Memory, string, error) {
	twin, err := e.twin(m)
	switch policy := e.text(duplicatesSetting); {
	case err != nil:
		return nil, "", err
	case twin == nil:
		return m, ActionAdded, e.save(m, memory.Added, "")
	case policy == refuseDuplicates && !replacing:
		return nil, "", memory.Errorf(memory.Exists, "Nothing was stored: memory %s already says that.", twin.ID.Short()).WithHint("Update that one instead.")
	case policy == skipDuplicates && !replacing:
		return &memory.Memory{}, ActionDuplicate, nil
	}
	// The caller is told that it is known, so it must not go sooner than asked, nor with the ingest that brought it.
	merges := e.text(duplicatesSetting) == mergeDuplicates && !twin.IsSealed()
	if tags := slices.Compact(slices.Sorted(slices.Values(slices.Concat(twin.Tags, m.Tags)))); merges && len(tags) > memory.MaxTags {
		return nil, "", memory.Errorf(memory.TooLarge, "Nothing was stored: memory %s already says that, and would have %d tags.", twin.ID.Short(), len(tags)).
			WithHint("A memory can have %d. Update that one with the most useful.", memory.MaxTags)
	}
	gained := merges && gain(twin, m)
	onlyIngested := twin.Origin.Ingest != "" && (twin.Version.Actor == memory.CuratorActor || twin.Version.Change == memory.Added)
	if outlast(twin, m) || gained || onlyIngested {
		err = e.save(twin, memory.Edited, "remembered again")
	}
	return twin, ActionDuplicate, err
}

// outlast makes a memory expire no sooner than another, and reports whether that changed it.
func outlast(m, other *memory.Memory) bool {
	if m.ExpiresAt.IsZero() || !other.ExpiresAt.IsZero() && !other.ExpiresAt.After(m.ExpiresAt) {
		return false
	}
	m.ExpiresAt = other.ExpiresAt
	return true
}

// gain gives a memory the standing and the tags of another that says the same, and reports whether that changed it.
func gain(m, from *memory.Memory) bool {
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

// twin returns another memory in force, in m's Block and scope, that says the same and that the caller may see.
func (e *edit) twin(m *memory.Memory) (*memory.Memory, error) {
	same, err := e.Saying(m.BlockID, m.Text)
	return findIn(same, func(other *memory.Memory) bool {
		// Another member can take theirs back, so it does not stand in for one that the user keeps to themselves.
		lasts := !isAnothers(other) || m.Visibility != memory.Private
		// What holds everywhere holds in a project too.
		scope := m.Scope
		if other.Scope.Project == "" && memory.IsFolder(scope.Project) {
			scope.Project = ""
		}
		return lasts && other.ID != m.ID && other.Scope == scope && e.sees(other) && other.InForce(e.Now())
	}), err
}

func (e *edit) supersede(old, by *memory.Memory, reason string) error {
	if old.SupersededBy == by.ID {
		return nil
	}
	if err := mustBeCurrent(old); err != nil {
		return err
	}
	e.restrictions.pairs = append(e.restrictions.pairs, [2]memory.ID{old.ID, by.ID})
	old.State, old.SupersededBy, old.ValidTo, old.Core = memory.Superseded, by.ID, e.Now(), false
	if !by.ValidFrom.Before(old.ValidFrom) {
		old.ValidTo = by.ValidFrom
	}
	_, err := e.link(memory.Link{From: by.ID, To: old.ID, Type: memory.Supersedes})
	return firstError(err, e.save(old, memory.Replaced, reason))
}

func mustBeCurrent(m *memory.Memory) error {
	switch m.State {
	case memory.Current:
		return nil
	case memory.Superseded:
		return memory.Errorf(memory.Invalid, "Memory %s has been superseded.", m.ID.Short()).WithHint("Recall the current one, and change that.")
	default:
		return memory.Errorf(memory.Invalid, "Memory %s is %s.", m.ID.Short(), m.State).WithHint("Bring it back first with `cairn restore %s`.", m.ID.Short())
	}
}
