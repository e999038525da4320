package sharing

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/phrase"
	"cairn/backend/share"
	"cairn/backend/wire"
)

// An arrival is one edit that stores a segment's records, or takes back those of segments that no longer count.
// Nothing in a record is trusted but that its sender signed it.
type arrival struct {
	*core.Receiver
	x      *syncTurn
	intake *intake.Intake
	bar    schema.Barrier

	segment share.ID
	sender  *share.Member
	// sibling says that the sender is the user's own device, and whole that it wrote for their devices alone.
	sibling, whole bool
	// clashed says that a record names something which is, for now, not this Block's to change.
	clashed bool

	// offers says, of each version by its memory's owner, whether they have it in core.
	offers map[memory.ID]bool
	// uncut has the digests of the user's versions as they came, before erased words were cut, so that the cut travels.
	uncut                  map[memory.ID][]byte
	toErase, eraseMessages []memory.ID
	stored, leftOut        int
}

func (x *syncTurn) arrive(apply func(*arrival) error) error {
	var a *arrival
	err := x.s.Write(x.ctx, wire.Owner(), func(w *core.Writer) error {
		block := w.BlockByID(x.stored.Block)
		if block == nil {
			return errNotShared(x.stored.Block.Short())
		}
		bar, err := w.Barrier()
		if err != nil {
			return err
		}
		a = &arrival{
			Receiver: w.NewReceiver(false), x: x, intake: intake.For(block), bar: bar, offers: map[memory.ID]bool{},
			uncut: map[memory.ID][]byte{},
		}
		if err := apply(a); err != nil {
			return err
		}
		return lists.FirstError(a.Finish(), a.EraseForPeer(block.ID, a.toErase), a.EraseMessagesForPeer(a.eraseMessages))
	})
	if err == nil {
		x.report.Received, x.report.LeftOut = x.report.Received+a.stored, x.report.LeftOut+a.leftOut
		x.s.sharing.arrivals.Add(int64(a.stored))
	}
	return err
}

// receive reads the segments that are new on the carrier.
func (x *syncTurn) receive() error {
	passed := map[share.ID]finding{}
	defer func() { x.state.passed = passed }()
	roster := x.State()
	for _, id := range x.listing.IDs(share.SegmentFile) {
		known := x.segments[id]
		if known != nil && known.State != schema.SegmentUnread {
			continue
		}
		v := finding{given: fmt.Sprint(roster, x.listing[id])}
		if known != nil {
			v.given = fmt.Sprint(v.given, x.s.sharing.arrivals.Load())
		}
		if before := x.state.passed[id]; before.given == v.given {
			v = before
		} else if err := x.receiveSegment(id, &v); err != nil {
			return err
		}
		passed[id] = v
		x.report.Refused += v.refused
		x.report.Waiting += v.waiting
		x.report.Damaged += v.damaged
	}
	return nil
}

// A finding on a segment that was not stored stands while what it was given is the same.
type finding struct {
	given                     string
	refused, waiting, damaged int
}

func (x *syncTurn) receiveSegment(id share.ID, v *finding) error {
	segment, _, err := share.Fetch(x.ctx, x.carrier, x.Share, x.listing[id])
	var payload *share.Payload
	if err == nil && x.Accepts(segment.Author, id) {
		payload, err = x.Open(segment)
	}
	switch unopened := errors.Is(err, share.ErrNoKey); {
	case unopened && (segment.Kind == share.ForNamed || x.Self == ""):
		// It is for others. It is noted all the same, so that it still counts for them if its author is removed.
		return x.write(func(books *core.Ledger) error { return x.noteSegment(books, segment, "", schema.SegmentRead) })
	case unopened || errors.Is(err, share.ErrNewer):
		v.waiting++
	case share.Unusable(err):
		v.damaged++
	case err != nil:
		return err
	case payload == nil:
		v.refused++
	default:
		return x.arrive(func(a *arrival) error { return a.take(segment, payload) })
	}
	return nil
}

func (a *arrival) take(segment *share.Segment, payload *share.Payload) (err error) {
	x := a.x
	a.segment, a.sender = segment.ID, x.Member(segment.Author)
	a.sibling = x.Me() != nil && a.sender.Person == x.Me().Person
	a.whole = a.sibling && share.IsOwn(payload.Circle)
	bySubject := map[memory.ID][]*share.Record{}
	for i := range payload.Records {
		if r := &payload.Records[i]; share.SameName(r.Author, a.sender.Name) || a.sender.Role == memory.AdminRole {
			bySubject[r.Subject] = append(bySubject[r.Subject], r)
		} else {
			a.leftOut++
		}
	}
	for _, id := range slices.Sorted(maps.Keys(bySubject)) {
		if err := a.takeSubject(id, bySubject[id]); err != nil {
			return err
		}
	}
	state := schema.SegmentRead
	if a.clashed {
		state = schema.SegmentUnread
	}
	replaced := slices.DeleteFunc(payload.Replaces, func(id share.ID) bool {
		return x.segments[id] == nil || x.segments[id].Author != string(a.sender.ID)
	})
	return lists.FirstError(x.noteSegment(a.Ledger, segment, payload.Circle, state), x.noteReplaced(a.Ledger, replaced))
}

func (a *arrival) takeSubject(id memory.ID, records []*share.Record) error {
	t, err := loadReplica(a.FullReader, &a.x.stored, id)
	if err != nil {
		return err
	}
	before, ours := slices.Clone(t.versions), len(t.versions) == 0 || t.here()
	erasures := len(t.rowsOf(share.ErasureRecord))
	var versions []*share.Record
	for _, r := range records {
		switch {
		case err != nil:
		case r.Kind.IsNotice():
			err = a.takeNotice(t, r)
		case r.Kind == share.VersionRecord:
			versions = append(versions, r)
		default:
			err = a.takeForDevice(t, r)
		}
	}
	if err == nil {
		err = a.takeVersions(t, versions)
	}
	if err != nil || !ours {
		return err
	}
	if err := a.settle(t, before); err != nil || !t.mine() || t.erased() ||
		len(t.rowsOf(share.ErasureRecord)) == erasures || len(t.travelling()) == 0 {
		return err
	}
	// Only its owner or an admin destroys a memory for everyone.
	return a.WithRecord(id, func(found memory.Record) error { return a.Forget(found, a.sender.Name+" erased their copy") })
}

// note records that the segment holds a record. The sender takes over from a device that has been removed.
func (a *arrival) note(t *replica, r *share.Record, digest []byte) error {
	key := t.key(r.Kind, r.ID)
	row := t.rows[key]
	if row == nil {
		row = &schema.ShareRecord{
			ShareKey: key, Author: r.Author, Admin: r.Admin && a.sender.Role == memory.AdminRole, Revision: -1, NotedAt: a.Now(),
		}
		t.rows[key] = row
	}
	orphaned := !a.x.Active(share.ID(row.Device)) && (a.sibling || !t.isMe(row.Author))
	if int(r.Revision) > row.Revision || int(r.Revision) == row.Revision && orphaned {
		row.Revision, row.Device = int(r.Revision), string(a.sender.ID)
	}
	if row.Line == "" {
		row.Line = r.Line
	}
	if r.Kind == share.VersionRecord {
		row.Owner = t.owner
	}
	if row.Whole = row.Whole || a.whole || a.sibling && r.Kind == share.ErasureRecord; digest != nil {
		row.Digest = digest
	}
	return lists.FirstError(a.PutShareRecord(*row), a.PutSharePlacement(schema.SharePlacement{
		ShareKey: key, Segment: string(a.segment), Revision: int(r.Revision),
	}))
}

func (a *arrival) takeNotice(t *replica, r *share.Record) error {
	key := t.noticeKey(r.Kind, r.Line, r.Author)
	if key.ID != r.ID || r.Kind == share.DepartureRecord && !a.whole {
		a.leftOut++
		return nil
	}
	return a.note(t, r, nil)
}

// takeVersions adds to the replica the versions that may be stored.
func (a *arrival) takeVersions(t *replica, records []*share.Record) error {
	if len(records) == 0 {
		return nil
	}
	if open, err := a.isOpen(t); err != nil || !open {
		a.clashed, a.leftOut = true, a.leftOut+len(records)
		return lists.FirstError(err, a.noteOwn(t, records))
	}
	if t.owner == "" {
		t.owner = records[0].Owner
	}
	var fresh []memory.Memory
	var taken, dropped []*share.Record
	for _, r := range records {
		if fit, err := a.admit(t, r); err != nil {
			return err
		} else if !fit {
			dropped = append(dropped, r)
		} else if taken = append(taken, r); t.version(r.ID) == nil {
			fresh = append(fresh, *r.Version)
		}
	}
	if len(fresh) > 0 {
		if _, err := a.PlanMerge(fresh); isRefusal(err) {
			taken, dropped = nil, records
		} else if err != nil {
			return err
		}
	}
	a.leftOut += len(dropped)
	return lists.FirstError(lists.Each(taken, func(r *share.Record) error { return a.takeVersion(t, r) }), a.noteOwn(t, dropped))
}

func isRefusal(err error) bool {
	return memory.CodeOf(err) == memory.Invalid || memory.CodeOf(err) == memory.TooLarge
}

// noteOwn notes what this device once wrote and no longer keeps, as after a restore, so that it takes it off the carrier.
func (a *arrival) noteOwn(t *replica, records []*share.Record) error {
	if a.sender.ID != a.x.Self {
		return nil
	}
	return lists.Each(records, func(r *share.Record) error { return a.note(t, r, nil) })
}

// isOpen reports whether the sender may add to a memory. No id gives a way into another Block, or to what has always been private.
func (a *arrival) isOpen(t *replica) (bool, error) {
	if len(t.versions) == 0 {
		messages, err := a.FindMessages(string(t.id))
		return len(messages) == 0, err
	}
	return t.here() && (a.sibling || t.known("") || len(t.travelling()) > 0), nil
}

// admit makes a record's version one of this vault's, and reports whether it is fit to be stored.
func (a *arrival) admit(t *replica, r *share.Record) (bool, error) {
	held := t.version(r.ID)
	if !share.SameName(r.Owner, t.owner) || held != nil && !share.SameName(t.authorOf(held), r.Author) ||
		r.Version.Version.Change == memory.Forked {
		return false, nil
	}
	m := r.Version
	if !a.whole {
		m = share.ForOthers(m)
		m.Version.Device, m.Version.Actor, m.Origin.Actor = memory.ID(a.sender.ID.Short()), a.actorFor(t, r.Author), a.actorFor(t, t.owner)
		m.Core = m.Core && a.sibling && t.mine()
		if m.BlockID = t.block; r.Line == "" || share.ReachOf(m, t.block).Tier == memory.Private {
			return false, nil
		}
	}
	m.BlockID, m.Origin.Ingest = t.block, ""
	clean, err := a.intake.Admit([]memory.Memory{*m})
	if err != nil {
		return false, nil //nolint:nilerr // one unfit record does not hold up the others
	}
	digest := a.x.s.digestOfVersion(&clean[0])
	fit, err := a.bar.AdmitMemory(clean)
	if err == nil && !fit && len(t.versions) > 0 {
		// The memory stays, so its history must be whole, though without the words.
		m := &clean[0]
		fit, m.Text, m.Label, m.Tags, m.Metadata, m.Scope, m.Version.Reason = true, phrase.Mark, "", nil, nil, memory.Scope{}, ""
		if m.Origin.Source, m.Origin.Ref = "", ""; t.mine() || t.isMe(r.Author) {
			a.uncut[r.ID] = digest
		}
	}
	if a.whole && r.Sealed {
		clean[0].MarkSealed()
	}
	if !a.sibling && share.SameName(r.Author, t.owner) {
		a.offers[r.ID] = r.Version.Core
	}
	r.Version = &clean[0]
	return fit, err
}

// actorFor takes only the user's own devices at their word that something is the user's.
func (a *arrival) actorFor(t *replica, name string) memory.Actor {
	if a.sibling && t.isMe(name) {
		return memory.OwnerActor
	}
	return memory.MemberActor(name)
}

func (a *arrival) takeVersion(t *replica, r *share.Record) error {
	held, row := t.version(r.ID), t.rows[t.key(r.Kind, r.ID)]
	newer := row != nil && int(r.Revision) > row.Revision
	switch {
	case held == nil:
		t.versions = append(t.versions, *r.Version)
	case a.whole && (newer || row != nil && int(r.Revision) == row.Revision && !row.Whole):
		*held = *r.Version
	case newer:
		held.Core, r.Version.Scope = held.Core && held.Text == r.Version.Text, share.WithLocalScope(r.Version.Scope, held.Scope)
		held.Text, held.Tags, held.Metadata, held.Scope = r.Version.Text, r.Version.Tags, r.Version.Metadata, r.Version.Scope
	case row != nil:
		// Its digest stays, in case words have been cut from it here that the others have yet to hear of.
		return a.note(t, r, nil)
	}
	if digest := a.uncut[r.ID]; digest != nil {
		return a.note(t, r, digest)
	}
	return a.note(t, r, a.x.s.digestOfVersion(r.Version))
}
