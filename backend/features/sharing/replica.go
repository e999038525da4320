package sharing

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/merge"
	"cairn/backend/share"
)

// A replica is one subject of a shared Block: what the vault holds of it, and what has travelled.
// A memory's operations are its rows, and their bodies are its versions.
type replica struct {
	block, id memory.ID
	// me is the user's name among the members, and owner that of the person whose memory it is.
	me, owner string
	// stored are the versions in the vault, opened and with the head last. versions has those that have just arrived too.
	stored, versions memory.History
	rows             map[schema.ShareKey]*schema.ShareRecord
	// share is the Block's. others are the same memory in the other Blocks of its history, if it is the user's.
	share  string
	others []*replica
	// isFork says that release 0.1.0 made it of another memory's wording. It is set when versions arrive.
	isFork bool
	// unsaved are the rows that have changed since it was loaded.
	unsaved []*schema.ShareRecord
}

func loadReplica(r *core.FullReader, stored *schema.Share, id memory.ID) (*replica, error) {
	t := &replica{block: stored.Block, id: id, me: stored.Name, share: stored.ID}
	err := lists.FirstError(t.loadRows(r), t.loadVersions(r))
	if len(t.stored) > 0 {
		t.owner = cmp.Or(t.owner, t.stored.Head().Origin.Actor.Member(), t.me)
	}
	if err == nil && t.mine() {
		err = t.loadOtherBlocks(r)
	}
	return t, err
}

func (t *replica) loadVersions(r *core.FullReader) (err error) {
	t.stored, err = r.OpenedHistory(t.id)
	t.versions = slices.Clone(t.stored)
	return err
}

func (t *replica) loadRows(r *core.FullReader) error {
	rows, err := r.ShareRecords(t.block, t.id)
	t.rows = make(map[schema.ShareKey]*schema.ShareRecord, len(rows))
	for i := range rows {
		t.rows[rows[i].ShareKey], t.owner = &rows[i], cmp.Or(t.owner, rows[i].Owner)
	}
	return err
}

func (t *replica) here() bool { return len(t.stored) > 0 && t.stored.Head().BlockID == t.block }

// elsewhere reports whether the vault has the memory in another Block.
func (t *replica) elsewhere() bool { return len(t.stored) > 0 && !t.here() }

func (t *replica) isMe(name string) bool { return name != "" && share.SameName(name, t.me) }

func (t *replica) mine() bool { return t.isMe(t.owner) }

func (t *replica) author(name string) merge.Author {
	return merge.Author{Name: memory.NameKey(name), IsOwner: t.owner != "" && share.SameName(name, t.owner)}
}

func (t *replica) key(kind share.RecordKind, id memory.ID) schema.ShareKey {
	return schema.ShareKey{Block: t.block, Subject: t.id, Kind: string(kind), ID: id}
}

func (t *replica) noticeKey(kind share.RecordKind, line memory.ID, author string) schema.ShareKey {
	return t.key(kind, memory.DerivedID(t.id, string(kind)+" "+string(line)+" "+memory.NameKey(author)))
}

func (t *replica) rowOf(version memory.ID) *schema.ShareRecord {
	return t.rows[t.key(share.VersionRecord, version)]
}

func (t *replica) rowsOf(kinds ...share.RecordKind) []*schema.ShareRecord {
	rows := slices.DeleteFunc(slices.Collect(maps.Values(t.rows)), func(row *schema.ShareRecord) bool {
		return !slices.Contains(kinds, share.RecordKind(row.Kind))
	})
	slices.SortFunc(rows, func(a, b *schema.ShareRecord) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Kind, b.Kind))
	})
	return rows
}

func (t *replica) save(row *schema.ShareRecord) {
	if t.rows[row.ShareKey] = row; !slices.Contains(t.unsaved, row) {
		t.unsaved = append(t.unsaved, row)
	}
}

// known reports whether other members may have the memory.
func (t *replica) known() bool {
	for _, row := range t.rows {
		if row.Kind == string(share.VersionRecord) && row.Line != "" {
			return true
		}
	}
	return false
}

// headerOf returns nil for a row that has none.
func headerOf(row *schema.ShareRecord) (header *merge.Header) {
	_ = json.Unmarshal(row.Header, &header) // it is empty, or was written by encodeHeader
	return header
}

func encodeHeader(header *merge.Header) []byte {
	if header == nil {
		return nil
	}
	encoded, _ := json.Marshal(header) // of ids, numbers and a time that was stored
	return encoded
}

// ops returns all the memory's operations.
func (t *replica) ops() []merge.Op {
	ops := t.opsOfBlock()
	for _, other := range t.others {
		other.stored, other.versions = t.stored, t.versions
		ops = append(ops, other.opsOfBlock()...)
	}
	return ops
}

// opsOfBlock returns those made in this Block. Of a memory that has never been shared, only the user's own devices can say anything.
func (t *replica) opsOfBlock() []merge.Op {
	ops, known := t.firstFormatOps(), t.known()
	for _, row := range t.rows {
		op := merge.Op{ID: row.ID, Author: t.author(row.Author)}
		header := headerOf(row)
		if header != nil {
			op.Header = *header
		}
		switch kind := share.RecordKind(row.Kind); {
		case kind == share.VersionRecord && header != nil:
			op.Body, op.Life = t.versions.Find(row.ID), nil
		case !known && !row.Whole:
			continue
		case kind == share.LifeRecord:
			op.Kind = merge.SetLife
		case kind == share.WithdrawalRecord:
			op.Kind, op.Epoch = merge.Close, row.Line
		case kind == share.ErasureRecord && (!t.elsewhere() || t.isMe(row.Author)):
			op.Kind, op.Final = merge.Erase, row.Admin || op.Author.IsOwner || t.isMe(row.Author)
		default:
			continue
		}
		ops = append(ops, op)
	}
	return ops
}

func (t *replica) fold() *merge.Outcome { return merge.Fold(t.ops(), t.mine()) }

// edits returns this Block's operations whose versions are here, in the order of the history.
func (t *replica) edits() (edits []*merge.Op) {
	ops, byID := t.opsOfBlock(), map[memory.ID]*merge.Op{}
	for i := range ops {
		if ops[i].Body != nil {
			byID[ops[i].ID] = &ops[i]
		}
	}
	for i := range t.versions {
		if op := byID[t.versions[i].Version.ID]; op != nil {
			edits = append(edits, op)
		}
	}
	return edits
}

// travelling returns the edits that other members are to have. What was forgotten before it ever travelled stays here.
func (t *replica) travelling(outcome *merge.Outcome) []*merge.Op {
	if outcome.Shown == nil || outcome.Shown.State == memory.Forgotten && !t.known() {
		return nil
	}
	return slices.DeleteFunc(t.edits(), func(op *merge.Op) bool {
		_, read := outcome.Readers(op.Epoch)
		return !read || !outcome.Counts(op)
	})
}
