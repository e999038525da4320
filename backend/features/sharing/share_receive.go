package sharing

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/merge"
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
	// clashed says that a record has to wait: it names what is for now not this Block's to change, or an epoch that has yet to come.
	clashed bool

	// offers says, of each version by its memory's owner, whether they have it in core.
	offers map[memory.ID]bool
	// uncut has the digests of the user's versions as they came, before erased words were cut, so that the cut travels.
	uncut                  map[memory.ID][]byte
	toErase, eraseMessages []memory.ID
	// keptBeside is read when an erasure first needs it.
	keptBeside map[memory.ID][]memory.ID
	// cutWordings are texts as they were before another of the user's devices erased words from them, and cutMemories have some.
	cutWordings     []string
	cutMemories     []memory.ID
	stored, leftOut int
}

func (x *syncTurn) arrive(apply func(*arrival) error) error {
	var a *arrival
	// What arrives is not the user's to undo, even if they asked for the sync.
	err := x.s.Write(core.Unprompted(x.ctx), wire.Owner(), func(w *core.Writer) error {
		block := w.BlockByID(x.stored.Block)
		if block == nil {
			return errNotShared(x.stored.Block.Short())
		}
		bar, err := w.Barrier()
		if err != nil {
			return err
		}
		a = &arrival{
			Receiver: w.NewReceiver(), x: x, intake: intake.For(block), bar: bar, offers: map[memory.ID]bool{},
			uncut: map[memory.ID][]byte{},
		}
		if err := apply(a); err != nil {
			return err
		}
		return lists.FirstError(a.Finish(), a.EraseForPeer(block.ID, a.toErase), a.EraseMessagesForPeer(a.eraseMessages),
			a.EraseWordingsForPeer(block.ID, a.cutWordings, a.cutMemories))
	})
	if err == nil {
		x.report.Received, x.report.LeftOut = x.report.Received+a.stored, x.report.LeftOut+a.leftOut
		x.s.sharing.arrivals.Add(int64(a.stored))
	}
	return err
}

// receive reads the segments that are new on the carrier, and again those that were waiting for what the others have brought.
func (x *syncTurn) receive() error {
	for range receivePasses {
		before := x.report.Received
		x.report.Refused, x.report.Waiting, x.report.Damaged = 0, 0, 0
		if err := x.receiveOnce(); err != nil || x.report.Received == before {
			return err
		}
	}
	return nil
}

// receivePasses is more than the longest usual chain of waiting. The next sync goes on with a longer one.
const receivePasses = 4

func (x *syncTurn) receiveOnce() error {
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
		if r := &payload.Records[i]; share.SameName(r.Author, a.sender.Name) || a.whole || a.sender.Role == memory.AdminRole {
			bySubject[r.Subject] = append(bySubject[r.Subject], r)
		} else {
			a.leftOut++
		}
	}
	for _, id := range slices.Sorted(maps.Keys(bySubject)) {
		if err := a.withReplica(id, func(t *replica) error { return a.takeRecords(t, bySubject[id]) }); err != nil {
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

// withReplica uses a subject once all that the user has done to it has its operations.
func (a *arrival) withReplica(id memory.ID, use func(*replica) error) error {
	t, err := loadReplica(a.FullReader, &a.x.stored, id)
	if err == nil {
		err = a.x.catchUp(t, a.bar)
	}
	if err != nil {
		return err
	}
	a.x.touched = append(a.x.touched, id)
	return lists.FirstError(use(t), a.saveRows(t))
}

func (a *arrival) takeRecords(t *replica, records []*share.Record) error {
	var notices, versions, others []*share.Record
	for _, r := range records {
		switch {
		case r.Kind.IsNotice():
			notices = append(notices, r)
		case r.Kind == share.VersionRecord:
			versions = append(versions, r)
		default:
			others = append(others, r)
		}
	}
	err := lists.Each(notices, func(r *share.Record) error { return a.takeNotice(t, r) })
	if err == nil {
		err = a.takeVersions(t, versions)
	}
	if err == nil && len(others) < len(records) {
		err = a.settle(t)
	}
	if err != nil {
		return err
	}
	return lists.Each(others, func(r *share.Record) error { return a.takeForDevice(t, r) })
}

func (a *arrival) takeNotice(t *replica, r *share.Record) error {
	fit := t.noticeKey(r.Kind, r.Line, r.Author).ID == r.ID && r.Header == nil
	switch r.Kind {
	case share.LifeRecord:
		fit = r.Header != nil && r.Header.Life != nil && !a.impersonates(t, r)
	case share.DepartureRecord:
		fit = a.whole && (fit || r.Header != nil)
	}
	if row := t.rows[t.key(r.Kind, r.ID)]; !fit || row != nil && !share.SameName(row.Author, r.Author) {
		a.leftOut++
		return nil
	}
	return a.note(t, r, nil)
}

// note records that the segment holds a record. The sender takes over from a device that has been removed.
func (a *arrival) note(t *replica, r *share.Record, digest []byte) error {
	row := t.rows[t.key(r.Kind, r.ID)]
	if row == nil {
		row = &schema.ShareRecord{
			ShareKey: t.key(r.Kind, r.ID), Author: r.Author, Admin: r.Admin && a.sender.Role == memory.AdminRole, Revision: -1,
			Header: encodeHeader(r.Header),
		}
	}
	// Two vaults that had a version before they shared it have each made an operation of it, and all keep the same one.
	if order := bytes.Compare(sharedPart(r.Header), sharedPart(headerOf(row))); order < 0 || order == 0 && a.whole && !row.Whole {
		row.Header, row.Line = encodeHeader(r.Header), cmp.Or(r.Line, row.Line)
	}
	orphaned := !a.x.Active(share.ID(row.Device)) && (a.sibling || !t.isMe(row.Author))
	if int(r.Revision) > row.Revision || int(r.Revision) == row.Revision && orphaned {
		row.Revision, row.Device = int(r.Revision), string(a.sender.ID)
	}
	if row.Line = cmp.Or(row.Line, r.Line); r.Kind == share.VersionRecord {
		row.Owner = t.owner
	}
	if row.Whole = row.Whole || a.whole || a.sibling && r.Kind.IsNotice(); digest != nil {
		row.Digest = digest
	}
	t.save(row)
	return a.place(t, r)
}

// noteCut reports whether a text's new form shows that the user has erased words from it.
func (a *arrival) noteCut(was, now string) bool {
	cut := a.sibling && strings.Count(now, phrase.Mark) > strings.Count(was, phrase.Mark)
	if cut {
		a.cutWordings = append(a.cutWordings, was)
	}
	return cut
}

func sharedPart(header *merge.Header) []byte {
	if header == nil {
		return nil
	}
	return encodeHeader(new(header.ForOthers()))
}

func (a *arrival) place(t *replica, r *share.Record) error {
	return a.PutSharePlacement(schema.SharePlacement{ShareKey: t.key(r.Kind, r.ID), Segment: string(a.segment), Revision: int(r.Revision)})
}

// placeOwn notes what this device once wrote and no longer keeps, as after a restore, so that it takes it off the carrier.
func (a *arrival) placeOwn(t *replica, records []*share.Record) error {
	if a.sender.ID != a.x.Self {
		return nil
	}
	return lists.Each(records, func(r *share.Record) error { return a.place(t, r) })
}
