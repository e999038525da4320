package sharing

import (
	"cmp"
	"maps"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/share"
)

// A replica is one subject of a shared Block: what the vault holds of it, and what has travelled.
//
// A memory's versions fall into lines. A line is a run of versions with the same readers, and is withdrawn as a whole
// when its owner narrows them. So an edit that crosses a withdrawal is void everywhere, whichever comes first.
type replica struct {
	block, id memory.ID
	// me is the user's name among the members, and owner that of the person whose memory it is.
	me, owner string
	// versions are opened, and the head is last.
	versions []memory.Memory
	rows     map[schema.ShareKey]*schema.ShareRecord
}

func loadReplica(r *core.FullReader, stored *schema.Share, id memory.ID) (*replica, error) {
	t := &replica{block: stored.Block, id: id, me: stored.Name, rows: map[schema.ShareKey]*schema.ShareRecord{}}
	rows, rowsErr := r.ShareRecords(t.block, id)
	for i := range rows {
		t.rows[rows[i].ShareKey], t.owner = &rows[i], cmp.Or(t.owner, rows[i].Owner)
	}
	var err error
	if t.versions, err = r.OpenedHistory(id); len(t.versions) > 0 {
		t.owner = cmp.Or(t.owner, t.head().Origin.Actor.Member(), t.me)
	}
	return t, lists.FirstError(rowsErr, err)
}

// head returns nil if the vault has no such memory.
func (t *replica) head() *memory.Memory {
	if len(t.versions) == 0 {
		return nil
	}
	return &t.versions[len(t.versions)-1]
}

func (t *replica) here() bool { return len(t.versions) > 0 && t.head().BlockID == t.block }

func (t *replica) isMe(name string) bool { return name != "" && share.SameName(name, t.me) }

func (t *replica) mine() bool { return t.isMe(t.owner) }

func (t *replica) key(kind share.RecordKind, id memory.ID) schema.ShareKey {
	return schema.ShareKey{Block: t.block, Subject: t.id, Kind: string(kind), ID: id}
}

func (t *replica) rowOf(v *memory.Memory) *schema.ShareRecord {
	return t.rows[t.key(share.VersionRecord, v.Version.ID)]
}

func (t *replica) rowsOf(kinds ...share.RecordKind) []*schema.ShareRecord {
	rows := slices.SortedFunc(maps.Values(t.rows), func(a, b *schema.ShareRecord) int { return cmp.Compare(a.ID, b.ID) })
	return slices.DeleteFunc(rows, func(row *schema.ShareRecord) bool { return !slices.Contains(kinds, share.RecordKind(row.Kind)) })
}

func (t *replica) version(id memory.ID) *memory.Memory {
	return lists.Find(t.versions, func(v *memory.Memory) bool { return v.Version.ID == id })
}

func (t *replica) authorOf(v *memory.Memory) string {
	if row := t.rowOf(v); row != nil {
		return row.Author
	}
	return cmp.Or(v.Version.Actor.Member(), t.me)
}

// reach does not count the user's seal on another's memory, which is their own business.
func (t *replica) reach(v *memory.Memory) share.Reach {
	if t.mine() {
		return share.ReachOf(v, t.block)
	}
	return share.ReachOf(&memory.Memory{BlockID: v.BlockID, Visibility: v.Visibility, Audience: v.Audience}, t.block)
}

// known reports whether other members may have a line.
func (t *replica) known(line memory.ID) bool {
	return slices.ContainsFunc(t.rowsOf(share.VersionRecord, forkNote), func(row *schema.ShareRecord) bool {
		return row.Line != "" && cmp.Or(line, row.Line) == row.Line
	})
}

// lines returns the line of each version that has readers. What was forgotten before it ever travelled has none.
func (t *replica) lines() map[memory.ID]memory.ID {
	lines := map[memory.ID]memory.ID{}
	if len(t.versions) == 0 || t.head().State == memory.Forgotten && !t.known("") {
		return lines
	}
	for i := range t.versions {
		v := &t.versions[i]
		if row := t.rowOf(v); row != nil && row.Line != "" {
			lines[v.Version.ID] = row.Line
		} else if note := t.rows[t.key(forkNote, v.Version.ID)]; note != nil && note.Line != "" {
			lines[v.Version.ID] = note.Line
		} else if t.reach(v).Tier != memory.Private {
			lines[v.Version.ID] = t.newLine(v, lines)
		}
	}
	return lines
}

func (t *replica) newLine(v *memory.Memory, lines map[memory.ID]memory.ID) memory.ID {
	if len(v.Version.Parents) == 0 {
		return t.id
	}
	line := lines[v.Version.Parents[0]]
	if !t.mine() {
		return line
	}
	notice := t.rows[t.noticeKey(share.WithdrawalRecord, line, t.owner)]
	changed := slices.ContainsFunc(v.Version.Parents, func(id memory.ID) bool {
		parent := t.version(id)
		return parent != nil && !t.reach(parent).Equal(t.reach(v))
	})
	if line == "" || changed || v.Version.Change == memory.SealLifted || notice != nil && v.Version.RecordedAt.After(notice.NotedAt) {
		return v.Version.ID
	}
	return line
}

func (t *replica) noticeKey(kind share.RecordKind, line memory.ID, author string) schema.ShareKey {
	return t.key(kind, memory.DerivedID(t.id, string(kind)+" "+string(line)+" "+memory.NameKey(author)))
}

// withdrawn returns the lines that the owner has taken back, including those that the user has yet to tell of.
func (t *replica) withdrawn(lines map[memory.ID]memory.ID) map[memory.ID]bool {
	withdrawn := t.narrowed(lines)
	for _, row := range t.rowsOf(share.WithdrawalRecord, share.VersionRecord) {
		if row.Kind == string(share.WithdrawalRecord) && share.SameName(row.Author, t.owner) ||
			row.Kind == string(share.VersionRecord) && t.mine() && t.isMe(row.Author) && t.version(row.ID) == nil {
			withdrawn[row.Line] = true
		}
	}
	delete(withdrawn, "")
	return withdrawn
}

// narrowed returns the lines of the user's memory whose readers a later version leaves out.
func (t *replica) narrowed(lines map[memory.ID]memory.ID) map[memory.ID]bool {
	narrowed := map[memory.ID]bool{}
	for i := 0; i < len(t.versions) && t.mine(); i++ {
		v := &t.versions[i]
		if reach := t.reach(v); reach.Tier == memory.Private || !t.reach(t.head()).Covers(reach) {
			narrowed[lines[v.Version.ID]] = true
		}
		for _, id := range v.Version.Parents {
			if parent := t.version(id); parent != nil && t.isMe(t.authorOf(v)) && !t.reach(v).Covers(t.reach(parent)) {
				narrowed[lines[id]] = true
			}
		}
	}
	return narrowed
}

// erased reports whether the owner or an admin has erased the memory. Of one that was never shared, only the user's own devices can say so.
func (t *replica) erased() bool {
	return slices.ContainsFunc(t.rowsOf(share.ErasureRecord), func(row *schema.ShareRecord) bool {
		return (row.Admin || share.SameName(row.Author, t.owner)) && (row.Whole || t.known("") || len(t.rowsOf(forkNote)) > 0)
	})
}

// departed returns the last version with which the user's memory has left the Block, or "".
func (t *replica) departed() (last memory.ID) {
	for _, row := range t.rowsOf(share.DepartureRecord) {
		last = max(last, row.Line)
	}
	return last
}

// left returns the versions that another of the user's devices has moved out of the Block, and those made without knowing of that.
func (t *replica) left() map[memory.ID]bool {
	left, departed := map[memory.ID]bool{}, t.departed()
	if !t.mine() || slices.ContainsFunc(t.versions, func(v memory.Memory) bool { return v.BlockID != t.block }) {
		return left
	}
	for _, v := range t.versions {
		follows := slices.ContainsFunc(v.Version.Parents, func(id memory.ID) bool { return id <= departed || left[id] })
		left[v.Version.ID] = v.Version.ID <= departed || follows && v.Version.Change != memory.Moved
	}
	return left
}

// disowned reports whether all that is here of the memory was written by another member, who has since erased their copy.
func (t *replica) disowned() bool {
	return slices.ContainsFunc(t.rowsOf(share.ErasureRecord), func(row *schema.ShareRecord) bool {
		return !t.isMe(row.Author) &&
			!slices.ContainsFunc(t.versions, func(v memory.Memory) bool { return !share.SameName(t.authorOf(&v), row.Author) })
	})
}

// remaining returns the versions that the vault may keep. Of a withdrawn line, the owner keeps what their own versions follow.
func (t *replica) remaining() []memory.Memory {
	if t.disowned() {
		return nil
	}
	lines, left := t.lines(), t.left()
	withdrawn, followed := t.withdrawn(lines), map[memory.ID]bool{}
	var kept []memory.Memory
	for _, v := range slices.Backward(t.versions) {
		id := v.Version.ID
		if !left[id] && (!withdrawn[lines[id]] || t.mine() && (followed[id] || t.isMe(t.authorOf(&v)))) {
			kept = append(kept, v)
			for _, parent := range v.Version.Parents {
				followed[parent] = true
			}
		}
	}
	return kept
}

// travelling returns the versions that other members are to have.
func (t *replica) travelling() (versions []*memory.Memory) {
	lines := t.lines()
	withdrawn := t.withdrawn(lines)
	for i := range t.versions {
		v := &t.versions[i]
		if line := lines[v.Version.ID]; line != "" && !withdrawn[line] && t.reach(v).Tier != memory.Private {
			versions = append(versions, v)
		}
	}
	return versions
}
