package sharing

import (
	"maps"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/merge"
	"cairn/backend/share"
)

// settle makes the vault show what a memory's operations come to, and stores its rows.
func (a *arrival) settle(t *replica) (err error) {
	a.x.noteReaders(t)
	switch outcome := t.fold(); {
	case t.elsewhere() && (!t.mine() || !t.hasTravelled()):
	case !outcome.Erased:
		late := t.crossingUpgrade(a.x.Self, outcome)
		if err = a.show(t, outcome); err == nil {
			err = lists.FirstError(a.x.catchUp(t, a.bar), a.repeat(t, late))
		}
	case t.elsewhere():
		err = a.EraseForPeer(t.stored.Head().BlockID, []memory.ID{t.id})
	case len(t.rowsOf(share.VersionRecord)) > 0 || t.here():
		a.toErase = append(a.toErase, t.id)
		a.stored += min(len(t.stored), 1)
		err = a.eraseKeptBeside(t)
	}
	return lists.FirstError(err, a.saveRows(t))
}

func (a *arrival) saveRows(t *replica) error {
	return lists.Each(append([]*replica{t}, t.others...), func(held *replica) error {
		defer func() { held.unsaved = nil }()
		return lists.Each(held.unsaved, func(row *schema.ShareRecord) error { return a.PutShareRecord(*row) })
	})
}

func (a *arrival) show(t *replica, outcome *merge.Outcome) (err error) {
	local := &memory.Memory{}
	if len(t.stored) > 0 {
		local = t.stored.Head()
	} else if outcome.Shown != nil && !t.mine() {
		if local, err = a.formerStanding(t.id); err != nil {
			return err
		}
	}
	after, changed, err := t.history(outcome, local)
	gone, goneErr := a.hasGone(t, outcome)
	if err := lists.FirstError(err, goneErr); err != nil {
		return err
	}
	if gone {
		after, changed = nil, len(t.stored) > 0
	}
	before := t.stored
	t.stored, t.versions = after, slices.Clone(after)
	for _, held := range append([]*replica{t}, t.others...) {
		for _, row := range held.rowsOf(share.VersionRecord) {
			if row.Digest != nil && after.Find(row.ID) == nil {
				row.Digest = nil
				held.save(row)
			}
		}
	}
	if !changed {
		return nil
	}
	if a.stored++; len(after) == 0 {
		return a.drop(t, before.Head())
	}
	if err := a.ReplaceHistory(before, &memory.Lineage{Versions: after}); err != nil {
		return err
	}
	return a.noteHead(t, local, outcome.Shown.Version.ID)
}

// history returns the versions that the vault should have, and whether it has others. local is what the user has set on the memory.
func (t *replica) history(outcome *merge.Outcome, local *memory.Memory) (after memory.History, changed bool, err error) {
	kept, lost := t.remaining(outcome)
	if outcome.Shown == nil {
		if lost {
			return nil, len(t.stored) > 0, nil
		}
		return t.stored, false, nil
	}
	shown := *outcome.Shown
	if !t.mine() {
		// The user's pin, seal, denials and consent to core are their own business. Consent is to the words.
		giveStanding(&shown, local)
		shown.Core, shown.Sealed = local.Core && shown.Text == local.Text && shown.State == memory.Current, local.Sealed
	}
	// No fold reads these fields of such a version, so it need not be followed by one that differs in them alone.
	if top := kept.Find(shown.Version.ID); !t.mine() || !t.isUsers(top.Version.ID) {
		giveStanding(top, &shown)
		top.Origin, top.Scope = shown.Origin, top.Scope.WithLocal(shown.Scope)
	}
	for i := range kept {
		kept[i].Sealed = shown.Sealed
	}
	lineage, err := merge.WithHead(kept, &shown)
	if err != nil {
		return nil, false, err
	}
	return lineage.Versions, !slices.EqualFunc(t.stored, lineage.Versions, func(a, b memory.Memory) bool {
		return a.Version.ID == b.Version.ID && memory.SameState(a, b)
	}), nil
}

func (t *replica) isUsers(version memory.ID) bool {
	held := t.holder(version)
	return held.isMe(held.rowOf(version).Author)
}

func giveStanding(m, from *memory.Memory) {
	m.Pinned, m.Core, m.Label, m.Priority, m.DeniedClients = from.Pinned, from.Core, from.Label, from.Priority, from.DeniedClients
}

// remaining returns the versions that the vault may keep, and whether it has to give one up.
// The owner keeps a member's edit that no longer counts as history.
func (t *replica) remaining(outcome *merge.Outcome) (kept memory.History, lost bool) {
	void := map[memory.ID]bool{}
	for _, op := range t.edits() {
		history := t.mine() && !outcome.Destroys(op) && (t.stored.Find(op.ID) != nil || t.rowOf(op.ID).Whole)
		void[op.ID] = !history && !outcome.Counts(op)
	}
	// A version that combined others is made afresh. It is no operation, so no erasure by another would reach it in the history.
	combined := map[memory.ID][]memory.ID{}
	for _, v := range t.versions {
		var parents []memory.ID
		for _, id := range v.Version.Parents {
			if parents = append(parents, combined[id]...); combined[id] == nil {
				parents = append(parents, id)
			}
		}
		v.Version.Parents = parents[:min(len(parents), memory.MaxHeads)]
		if id := v.Version.ID; v.Version.Change == memory.Combined && t.holder(id) == nil {
			combined[id] = parents
		} else if !void[id] {
			kept = append(kept, v)
		}
	}
	return kept, slices.ContainsFunc(t.stored, func(v memory.Memory) bool { return void[v.Version.ID] || t.versions.Find(v.Version.ID) == nil })
}

func (a *arrival) formerStanding(id memory.ID) (*memory.Memory, error) {
	local := &memory.Memory{}
	former, err := a.TakeStanding(id)
	if former != nil {
		if local.Pinned, local.DeniedClients = former.Pinned, former.Denied; former.Sealed {
			local.MarkSealed()
		}
	}
	return local, err
}

// noteHead offers the user what its owner has in core, and has the curator weigh new words. top is the newest edit.
func (a *arrival) noteHead(t *replica, was *memory.Memory, top memory.ID) (err error) {
	head := t.stored.Head()
	offered, byOwner := a.offers[top]
	if offered = offered || was.Core && !head.Core && head.Version.Actor.Member() != ""; offered || byOwner {
		err = a.SetOffer(head.ID, offered)
	}
	if was.ID == "" {
		err = lists.FirstError(err, a.restrictLikeItsOrigin(head, t.isFork), a.giveWayTo(head))
	}
	if head.State == memory.Current && !head.IsSealed() && (head.Text != was.Text || was.State != head.State) {
		err = lists.FirstError(err, a.QueueResolve(head))
	}
	return err
}

// drop removes a memory that its owner has taken back, or has moved out of the Block on another device.
func (a *arrival) drop(t *replica, m *memory.Memory) error {
	ties, err := a.Ties(m.ID)
	if err == nil && !t.mine() && (m.Pinned || m.IsRestricted()) {
		err = a.PutStanding(schema.Standing{Memory: m.ID, Pinned: m.Pinned, Sealed: m.IsSealed(), Denied: m.DeniedClients})
	}
	if err := lists.FirstError(err, a.DropSummariesFrom(m.ID), a.SetOffer(m.ID, false), a.RemoveMemory(m)); err != nil || !t.mine() {
		return err
	}
	// What repeats it stays withheld, as it does on the device that moved it.
	ties = slices.DeleteFunc(ties, func(d memory.Derivation) bool { return !d.Echo.Withholds() || d.SourceKind != memory.MessageKind })
	return lists.Each(ties, func(d memory.Derivation) error { return a.PutTie(d, true) })
}

// settleAll is for memories whose operations, with nothing new having arrived, come to something other than what is shown.
func (x *syncTurn) settleAll(ids []memory.ID) error {
	return lists.Each(slices.Collect(slices.Chunk(ids, segmentRecords)), func(ids []memory.ID) error {
		return x.arrive(func(a *arrival) error {
			return lists.Each(ids, func(id memory.ID) error { return a.withReplica(id, a.settle) })
		})
	})
}

// retract takes back what came in segments that the roster turns out not to accept, as when their author was removed meanwhile.
func (x *syncTurn) retract() error {
	var refused []share.ID
	for id, segment := range x.segments {
		if segment.Entry == nil && segment.Author != string(x.Self) && !x.Accepts(share.ID(segment.Author), id) {
			refused = append(refused, id)
		}
	}
	if len(refused) == 0 {
		return nil
	}
	return x.arrive(func(a *arrival) error {
		bySubject := map[memory.ID][]schema.ShareRecord{}
		for _, id := range refused {
			orphans, err := a.RemoveShareSegment(x.stored.Block, string(id))
			if delete(x.segments, id); err != nil {
				return err
			}
			for _, row := range orphans {
				bySubject[row.Subject] = append(bySubject[row.Subject], row)
			}
		}
		for id, rows := range bySubject {
			if err := a.withReplica(id, func(t *replica) error { return a.retractRows(t, rows) }); err != nil {
				return err
			}
		}
		// What they withdrew or rewrote must come back.
		return lists.Each(slices.Collect(maps.Values(x.segments)), func(segment *schema.ShareSegment) error {
			if segment.Entry != nil || segment.Author == string(x.Self) {
				return nil
			}
			segment.State = schema.SegmentUnread
			return a.PutShareSegment(*segment)
		})
	})
}

func (a *arrival) retractRows(t *replica, rows []schema.ShareRecord) error {
	for _, row := range rows {
		if row.Device == string(a.x.Self) {
			continue
		}
		delete(t.rows, row.ShareKey)
		t.versions = slices.DeleteFunc(t.versions, func(v memory.Memory) bool {
			return v.Version.ID == row.ID && row.Kind == string(share.VersionRecord)
		})
		if _, err := a.removeForDevice(t, row.ShareKey, false); err != nil {
			return err
		}
		if err := a.RemoveShareRecord(row.ShareKey); err != nil {
			return err
		}
	}
	return a.settle(t)
}
