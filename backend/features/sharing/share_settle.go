package sharing

import (
	"maps"
	"reflect"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/share"
)

// settle makes the vault hold what it may of a replica, given the versions that it has stored.
func (a *arrival) settle(t *replica, before []memory.Memory) error {
	if t.erased() {
		if len(t.rowsOf(share.VersionRecord)) > 0 || len(before) > 0 {
			a.toErase = append(a.toErase, t.id)
			a.stored += min(len(before), 1)
		}
		return a.eraseForks(before)
	}
	merge, err := a.outcome(t, before)
	if err != nil || merge.Before == merge.After || merge.After != nil && reflect.DeepEqual(before, merge.After.Versions) {
		return err
	}
	a.stored++
	if err := a.keepCrossedEdit(t, before); err != nil {
		return err
	}
	if merge.After == nil {
		t.versions = nil
		return a.drop(merge.Before)
	}
	t.versions = merge.After.Versions
	if merge.After, err = a.ReplaceHistory(before, merge); err != nil {
		return err
	}
	return lists.FirstError(a.noteHead(merge), a.reweighConflict(t, merge), a.MakeForks(merge),
		lists.Each(merge.After.Forks(), a.settleFork))
}

// outcome returns a replica's versions as they are stored, and as they should be.
func (a *arrival) outcome(t *replica, before []memory.Memory) (merge schema.Merge, err error) {
	var source *memory.Memory
	if len(before) > 0 {
		if merge.Before, err = a.Lineage(t.id); err != nil {
			return merge, err
		}
		source = &before[len(before)-1]
	}
	if len(t.versions) == 0 {
		return merge, nil
	}
	all, err := memory.NewLineage(t.versions)
	if err != nil {
		return merge, err
	}
	t.versions = all.Versions
	kept := t.remaining()
	if len(kept) == 0 {
		return merge, nil
	}
	if latest := lists.Find(kept, func(v *memory.Memory) bool { return v.Version.Actor.Member() == "" }); t.mine() && latest != nil {
		source = new(*latest)
	}
	if sealed, decided := all.Sealed(); decided && t.mine() {
		for i := range kept {
			if !sealed {
				kept[i].Sealed = nil
			} else if !kept[i].IsSealed() {
				kept[i].MarkSealed()
			}
		}
	}
	merge.After, err = core.WithStanding(kept, source, !t.mine())
	return merge, err
}

func (a *arrival) noteHead(merge schema.Merge) (err error) {
	was, head := memory.Memory{}, merge.After.Head()
	if merge.Before != nil {
		was = *merge.Before.Head()
	}
	if reflect.DeepEqual(&was, head) {
		return nil
	}
	offered, byOwner := a.offers[head.Version.ID]
	if offered = offered || was.Core && !head.Core && head.Version.Actor.Member() != ""; offered || byOwner {
		err = a.SetOffer(head.ID, offered)
	}
	if head.State == memory.Current && !head.IsSealed() && (head.Text != was.Text || was.State != head.State) {
		err = lists.FirstError(err, a.QueueResolve(head))
	}
	return err
}

// drop removes a memory, and the forks of it that nobody has touched.
func (a *arrival) drop(was *memory.Lineage) error {
	m := was.Head()
	return lists.FirstError(lists.Each(forksAmong(was.Versions), a.WithdrawFork), a.DropSummariesFrom(m.ID),
		a.SetOffer(m.ID, false), a.RemoveMemory(m))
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
			if err := a.retractSubject(id, rows); err != nil {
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

func (a *arrival) retractSubject(id memory.ID, rows []schema.ShareRecord) error {
	t, err := loadReplica(a.FullReader, &a.x.stored, id)
	if err != nil {
		return err
	}
	before, here := slices.Clone(t.versions), t.here()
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
	if !here {
		return nil
	}
	return a.settle(t, before)
}
