package sharing

import (
	"bytes"
	"encoding/json"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/share"
)

// offersOf returns all that this device should have on the carrier of one subject.
func (o *outbox) offersOf(r *core.FullReader, t *replica) ([]offer, error) {
	o.giveNotice(t)
	offers, err := o.deviceOffers(r, t)
	offers = append(o.versionOffers(t), offers...)
	for _, row := range t.rowsOf(share.WithdrawalRecord, share.ErasureRecord, share.DepartureRecord) {
		circle := o.circleFor(share.Reach{}, "")
		if row.Kind == string(share.DepartureRecord) || row.Whole && !t.known("") {
			circle = o.own
		}
		if o.answersFor(t, row) || o.passesOn(t, row) {
			offers = append(offers, offer{row: row, circle: circle})
		}
	}
	return slices.DeleteFunc(offers, func(offer offer) bool { return offer.circle.ID == "" }), err
}

// giveNotice notes what the user has erased, narrowed or moved out of the Block.
func (o *outbox) giveNotice(t *replica) {
	note := func(kind share.RecordKind, line memory.ID, ownOnly bool) {
		if key := t.noticeKey(kind, line, t.me); t.rows[key] == nil {
			o.save(t, &schema.ShareRecord{
				ShareKey: key, Line: line, Author: t.me, Admin: o.Me().Role == memory.AdminRole, Whole: ownOnly, Device: string(o.Self),
				NotedAt: o.now(),
			})
		}
	}
	travelled := t.rowsOf(share.VersionRecord, forkNote)
	if o.erased[t.id] && len(t.versions) == 0 {
		// Erasing one's copy of a whole Block does not erase what others wrote in it.
		if len(travelled) > 0 && (t.mine() || !t.erased() && o.s.Catalog().BlockByID(t.block) != nil) {
			note(share.ErasureRecord, "", !t.known(""))
		}
		return
	}
	if !t.mine() {
		return
	}
	for line := range t.withdrawn(t.lines()) {
		if t.known(line) {
			note(share.WithdrawalRecord, line, false)
		}
	}
	if len(t.versions) == 0 {
		travelled = t.rowsOf(share.VersionRecord) // a fork comes and goes by itself
	}
	if last := len(travelled) - 1; last >= 0 && !t.here() && travelled[last].ID > t.departed() {
		note(share.DepartureRecord, travelled[last].ID, true)
	}
}

func (o *outbox) save(t *replica, row *schema.ShareRecord) {
	t.rows[row.ShareKey], o.rows = row, append(o.rows, *row)
}

// answersFor reports whether this device keeps a record on the carrier. It takes over, if it may, from one that has been removed.
func (o *outbox) answersFor(t *replica, row *schema.ShareRecord) bool {
	if !o.Active(share.ID(row.Device)) && o.speaksFor(t, row) {
		row.Device = string(o.Self)
		o.save(t, row)
	}
	return row.Device == string(o.Self)
}

// passesOn reports whether this device has sent others a memory that the user erased on another, which may not know to tell them.
func (o *outbox) passesOn(t *replica, notice *schema.ShareRecord) bool {
	return notice.Kind == string(share.ErasureRecord) && t.isMe(notice.Author) &&
		slices.ContainsFunc(t.rowsOf(share.VersionRecord), func(row *schema.ShareRecord) bool {
			return row.Line != "" && row.Device == string(o.Self)
		})
}

func (o *outbox) speaksFor(t *replica, row *schema.ShareRecord) bool {
	return t.isMe(row.Author) || o.Me().Role == memory.AdminRole
}

// revise notes that a record has been changed in place, and takes it over if this device may.
func (o *outbox) revise(t *replica, row *schema.ShareRecord, digest []byte) {
	if bytes.Equal(row.Digest, digest) {
		return
	}
	if row.Digest = digest; o.speaksFor(t, row) {
		row.Revision, row.Device = max(row.Revision+1, int(o.now().UnixMilli())), string(o.Self)
	}
	o.save(t, row)
}

func (o *outbox) versionOffers(t *replica) (offers []offer) {
	if !t.here() {
		return nil
	}
	lines, travelling, departed := t.lines(), t.travelling(), t.departed()
	for i := range t.versions {
		v := &t.versions[i]
		var circles []offer
		if t.isMe(t.authorOf(v)) && v.BlockID == t.block && v.Version.ID > departed && o.own.ID != "" {
			whole := *v
			whole.BlockID = ""
			circles = append(circles, offer{Record: share.Record{Version: &whole, Sealed: v.IsSealed() && t.mine()}, circle: o.own})
		}
		if slices.Contains(travelling, v) {
			stripped := share.ForOthers(v)
			stripped.Core = stripped.Core && t.mine()
			circles = append(circles, offer{Record: share.Record{Version: stripped}, circle: o.circleFor(t.reach(v), t.owner)})
		}
		if row := o.rowFor(t, v, lines[v.Version.ID], circles); row != nil && o.answersFor(t, row) {
			for _, offer := range circles {
				offer.row = row
				offers = append(offers, offer)
			}
		}
	}
	return offers
}

// rowFor returns nil for a version that goes nowhere, or that is not this Block's to send.
func (o *outbox) rowFor(t *replica, v *memory.Memory, line memory.ID, offers []offer) *schema.ShareRecord {
	row, digest := t.rowOf(v), o.s.digestOfVersion(v)
	switch {
	case !slices.ContainsFunc(offers, func(offer offer) bool { return offer.circle.ID != "" }):
		return nil
	case row == nil && (v.Version.Actor.Member() != "" || v.Version.Change == memory.Forked):
		return nil
	case row == nil:
		row = &schema.ShareRecord{
			ShareKey: t.key(share.VersionRecord, v.Version.ID), Line: line, Author: t.me, Owner: t.owner, Whole: true,
			Device: string(o.Self), Digest: digest,
		}
		o.save(t, row)
	case row.Line != line && line != "":
		row.Line = line
		o.save(t, row)
	}
	o.revise(t, row, digest)
	return row
}

// circleFor returns the readers of a reach. The zero Reach gives the widest circle, for notices.
func (o *outbox) circleFor(reach share.Reach, owner string) share.Circle {
	key := string(reach.Tier)
	if len(reach.Audience) > 0 {
		names, _ := json.Marshal([]any{owner, reach.Audience})
		key = string(names)
	}
	circle, known := o.circles[key]
	switch {
	case known:
	case len(reach.Audience) > 0:
		circle = o.Audience(append(reach.Audience, owner))
	case reach.Tier == memory.Shared:
		circle = o.Everyone()
	default:
		circle = o.Widest()
	}
	o.circles[key] = circle
	return circle
}

// digestOfVersion covers what an erasure may cut words from.
func (s *Service) digestOfVersion(v *memory.Memory) []byte {
	m := share.ForOthers(v)
	return s.digestOf([]any{m.Text, core.OrNil(m.Tags, nil), core.OrNil(m.Metadata, nil), m.Scope})
}

func (s *Service) digestOf(content any) []byte {
	encoded, _ := json.Marshal(content) // of strings, numbers and times that were stored
	return s.Identity("shared", string(encoded))
}
