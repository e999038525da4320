package sharing

import (
	"cmp"
	"path"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/phrase"
	"cairn/backend/share"
)

// takeVersions adds to the replica the edits that may be stored.
func (a *arrival) takeVersions(t *replica, records []*share.Record) error {
	if len(records) == 0 {
		return nil
	}
	if open, err := a.isOpen(t); err != nil || !open {
		a.clashed, a.leftOut = true, a.leftOut+len(records)
		return lists.FirstError(err, a.placeOwn(t, records))
	}
	t.owner = cmp.Or(t.owner, records[0].Owner)
	a.noteFork(t, records)
	outcome, opened := t.fold(), map[memory.ID]bool{}
	for _, r := range records {
		opened[epochOf(r)] = opened[epochOf(r)] || opens(r)
	}
	var taken []*share.Record
	var fresh []memory.Memory
	for _, r := range records {
		switch {
		case !a.mayTake(t, r):
			a.leftOut++
		case t.mine() && a.sibling && r.AlsoWhole:
			// To show it before it has come whole would be to show it without its denials.
			if row := t.rowOf(r.ID); row != nil && row.Line == "" {
				row.Line = r.Line
				t.save(row)
			}
			if err := a.place(t, r); err != nil {
				return err
			}
		case outcome.Waits(epochOf(r)) && !opened[epochOf(r)]:
			a.clashed = true
		default:
			if err := a.admit(t, r); err != nil {
				return err
			}
			if taken = append(taken, r); r.Version != nil && t.versions.Find(r.ID) == nil {
				fresh = append(fresh, *r.Version)
			}
		}
	}
	if len(fresh) > 0 {
		if _, err := a.PlanMerge(fresh); memory.CodeOf(err) == memory.Invalid || memory.CodeOf(err) == memory.TooLarge {
			a.leftOut += len(taken)
			return a.placeOwn(t, taken)
		} else if err != nil {
			return err
		}
	}
	return lists.Each(taken, func(r *share.Record) error { return a.takeVersion(t, r) })
}

func epochOf(r *share.Record) memory.ID {
	if r.Header == nil {
		return r.Line
	}
	return r.Header.Epoch
}

func opens(r *share.Record) bool {
	if r.Header == nil {
		return opensLine(r.Line, r.Version)
	}
	return r.Header.Opens && share.SameName(r.Author, r.Owner)
}

// isOpen reports whether the sender may add to a memory. No id gives a way into another Block, or to what has always been private.
func (a *arrival) isOpen(t *replica) (bool, error) {
	if len(t.stored) == 0 {
		messages, err := a.FindMessages(string(t.id))
		return len(messages) == 0, err
	}
	if t.elsewhere() {
		return a.sibling && t.mine() && t.hasTravelled(), nil
	}
	return a.sibling || t.known() || memory.IsAnothers(t.stored.Head()), nil
}

// mayTake reports whether a record fits what is known of its memory and its version.
func (a *arrival) mayTake(t *replica, r *share.Record) bool {
	author := r.Author
	if row, held := t.rowOf(r.ID), t.versions.Find(r.ID); row != nil && !adopted(held, r) {
		author = row.Author
	} else if held != nil {
		author = cmp.Or(held.Version.Actor.Member(), t.me)
	}
	travels := r.Line != "" && r.Line == epochOf(r) && r.Version.Visibility != memory.Private
	return share.SameName(r.Owner, t.owner) && share.SameName(author, r.Author) && (a.whole || travels) && !a.impersonates(t, r)
}

// adopted reports whether a record is the member's own of a version that the user answered for while they were out of the share.
func adopted(held *memory.Memory, r *share.Record) bool {
	return held != nil && held.Version.Actor.Member() != "" && share.SameName(held.Version.Actor.Member(), r.Author)
}

// impersonates reports whether someone else, who may be an admin, makes a new operation in the user's name on a memory of theirs.
func (a *arrival) impersonates(t *replica, r *share.Record) bool {
	return !a.sibling && t.mine() && t.isMe(r.Author) && t.rows[t.key(r.Kind, r.ID)] == nil &&
		slices.ContainsFunc(t.rowsOf(share.VersionRecord), func(row *schema.ShareRecord) bool { return row.Whole })
}

// admit makes a record's version one of this vault's. It leaves the record without one if that is unfit to be stored.
func (a *arrival) admit(t *replica, r *share.Record) (err error) {
	m := r.Version
	if !a.sibling && share.SameName(r.Author, t.owner) {
		a.offers[r.ID] = m.Core
	}
	if !a.whole {
		m = share.ForOthers(m)
		m.Version.Device, m.Version.Actor, m.Origin.Actor = memory.ID(a.sender.ID.Short()), a.actorFor(t, r.Author), a.actorFor(t, t.owner)
		if m.Core = false; t.isOwnFork() {
			m.Origin.Actor = memory.OwnerActor
		}
	}
	m.BlockID, m.Origin.Ingest, r.Version = t.block, "", nil
	if m.Scope.Project, err = a.projectFor(m.Scope.Project, r.Remote); err != nil {
		return err
	}
	clean, err := a.intake.Admit([]memory.Memory{*m})
	if err != nil {
		a.leftOut++
		return nil //nolint:nilerr // one unfit record does not hold up the others
	}
	m = &clean[0]
	digest := a.x.s.digestOfVersion(m)
	fit, err := a.bar.AdmitMemory(clean)
	// An erasure could miss a fork on another of the user's devices. That gets the cut from this one.
	if err != nil || !fit && len(t.stored) == 0 && !t.isOwnFork() {
		a.leftOut++
		return err
	}
	if !fit {
		// The memory stays, so its history must be whole, though without the words.
		m.Text, m.Version.Reason, m.Origin.Source, m.Origin.Ref = phrase.Mark, "", "", ""
		if fit, err = a.bar.AdmitMemory(clean); err != nil {
			return err
		} else if !fit {
			m.Label, m.Tags, m.Metadata, m.Scope = "", nil, nil, memory.Scope{}
		}
		if t.mine() || t.isMe(r.Author) {
			a.uncut[r.ID] = digest
		}
	}
	if r.Version = m; a.whole && r.Sealed {
		m.MarkSealed()
	}
	return nil
}

// unseenClones is where a repository is said to be until a clone of it is seen on this machine.
const unseenClones = "/repositories"

// projectFor returns the label that a version has here. Its repository is known by its remote, wherever its clone lies.
func (a *arrival) projectFor(label, remote string) (string, error) {
	if remote = intake.SecretsOnly().Label(remote); remote == "" || label != "" && !memory.IsFolder(label) {
		return label, nil
	}
	if clone := lists.Find(a.Projects, func(p *memory.Project) bool { return p.Remote == remote }); clone != nil && label == "" {
		return clone.Label, nil
	}
	label = cmp.Or(label, unseenClones+path.Clean("/"+remote))
	return label, a.AdoptProject(label, remote)
}

// actorFor takes only the user's own devices at their word that something is the user's.
func (a *arrival) actorFor(t *replica, name string) memory.Actor {
	if a.sibling && t.isMe(name) {
		return memory.OwnerActor
	}
	return memory.MemberActor(name)
}

func (a *arrival) takeVersion(t *replica, r *share.Record) error {
	held, row := t.versions.Find(r.ID), t.rowOf(r.ID)
	if row != nil && !share.SameName(row.Author, r.Author) {
		delete(t.rows, row.ShareKey)
		row = nil
	}
	newer := row != nil && int(r.Revision) > row.Revision
	if newer && held != nil && r.Version != nil && a.noteCut(held.Text, r.Version.Text) {
		a.cutMemories = append(a.cutMemories, t.id)
	}
	switch {
	case r.Version == nil:
		return a.note(t, r, nil)
	case held == nil:
		t.versions = append(t.versions, *r.Version)
	case a.whole && (newer || row != nil && int(r.Revision) == row.Revision && !row.Whole):
		*held = *r.Version
	case newer:
		held.Text, held.Tags, held.Metadata = r.Version.Text, r.Version.Tags, r.Version.Metadata
		held.Scope = r.Version.Scope.WithLocal(held.Scope)
	case row != nil:
		// Its digest stays, in case words have been cut from it here that the others have yet to hear of.
		return a.note(t, r, nil)
	}
	if digest := a.uncut[r.ID]; digest != nil {
		return a.note(t, r, digest)
	}
	return a.note(t, r, a.x.s.digestOfVersion(r.Version))
}
