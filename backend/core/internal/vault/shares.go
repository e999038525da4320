package vault

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// A shareTable is a table outside the log, whose rows are replaced whole.
type shareTable[T any] struct {
	*table[T]
	replaceSQL string
}

func newShareTable[T any](name, columns string, targets func(*T) []any) shareTable[T] {
	names := strings.Fields(columns)
	fields := func(row *T) (fields []field) {
		for i, target := range targets(row) {
			fields = append(fields, field{column: names[i], target: target})
		}
		return fields
	}
	return shareTable[T]{
		// A table's rows end with a salt.
		&table[T]{name: name, fields: fields, selectSQL: fmt.Sprintf("SELECT r.%s, NULL FROM %s r ", strings.Join(names, ", r."), name)},
		fmt.Sprintf("INSERT OR REPLACE INTO %s (%s) VALUES (?%s)", name, strings.Join(names, ", "), strings.Repeat(", ?", len(names)-1)),
	}
}

func (l shareTable[T]) replace(tx *Queries, row T) error {
	var args []any
	for _, f := range l.fields(&row) {
		args = append(args, f)
	}
	return tx.exec(l.replaceSQL, args...)
}

var (
	shares = newShareTable("shares", "block share membership name role roster cursor", func(s *schema.Share) []any {
		return []any{&s.Block, &s.ID, &s.Membership, &s.Name, &s.Role, &s.Roster, &s.Cursor}
	})
	shareSegments = newShareTable("share_segments",
		"block id author circle state sequence size stamp entry", func(s *schema.ShareSegment) []any {
			return []any{&s.Block, &s.ID, &s.Author, &s.Circle, &s.State, &s.Sequence, &s.Size, &s.Stamp, &s.Entry}
		})
	shareRecords = newShareTable("share_records",
		"block subject kind id line author owner admin whole device revision digest header", func(r *schema.ShareRecord) []any {
			return []any{
				&r.Block, &r.Subject, &r.Kind, &r.ID, &r.Line, &r.Author, &r.Owner,
				&r.Admin, &r.Whole, &r.Device, &r.Revision, &r.Digest, &r.Header,
			}
		})
	sharePlacements = newShareTable("share_placements", "block subject kind id segment revision", func(p *schema.SharePlacement) []any {
		return []any{&p.Block, &p.Subject, &p.Kind, &p.ID, &p.Segment, &p.Revision}
	})
	shareStandings = newShareTable("share_standings", "memory_id pinned sealed denied_clients", func(s *schema.Standing) []any {
		return []any{&s.Memory, &s.Pinned, &s.Sealed, &s.Denied}
	})
)

// Shares returns every shared Block's.
func (tx *Queries) Shares() ([]schema.Share, error) { return shares.all(tx, "ORDER BY r.block") }

// ShareOf returns nil for a Block that is not shared.
func (tx *Queries) ShareOf(block memory.ID) (*schema.Share, error) {
	return shares.one(tx, "WHERE r.block = ?", block)
}

// PutShare adds or replaces a Share. The records that the Block had before it was in that share go.
func (tx *Ledger) PutShare(s schema.Share) error {
	mark := schema.ShareRecord{ShareKey: schema.ShareKey{Block: s.Block, Kind: "share", ID: memory.ID(s.ID)}}
	marks, err := tx.ShareRecords(s.Block, mark.Subject)
	if err == nil && !slices.ContainsFunc(marks, func(other schema.ShareRecord) bool { return other.ID == mark.ID }) {
		err = tx.exec("DELETE FROM share_records WHERE block = ?", s.Block)
	}
	return cmp.Or(err, shareRecords.replace(tx.Queries, mark), shares.replace(tx.Queries, s))
}

// RemoveShare forgets that a Block is shared, and the keys for it. Its memories stay, and so does the record of
// their operations, from which they carry on if the Block is joined to the same share again.
func (tx *Ledger) RemoveShare(block memory.ID) error {
	err := tx.exec("DELETE FROM share_records WHERE block = ?1 AND NOT EXISTS (SELECT 1 FROM blocks WHERE id = ?1)", block)
	return cmp.Or(err, lists.Each([]string{shares.name, shareSegments.name, sharePlacements.name}, func(name string) error {
		return tx.exec("DELETE FROM "+name+" WHERE block = ?", block)
	}))
}

// ShareSegments returns a Block's segments and the entries of its roster.
func (tx *Queries) ShareSegments(block memory.ID) ([]schema.ShareSegment, error) {
	return shareSegments.all(tx, "WHERE r.block = ?", block)
}

// PutShareSegment adds or replaces a segment. One that is replaced stops counting as the place of what another holds.
func (tx *Ledger) PutShareSegment(s schema.ShareSegment) error {
	if err := shareSegments.replace(tx.Queries, s); err != nil || s.State != schema.SegmentReplaced {
		return err
	}
	return tx.exec(`DELETE FROM share_placements AS p WHERE block = ?1 AND segment = ?2 AND EXISTS (
		SELECT 1 FROM share_placements o JOIN share_segments s ON s.block = o.block AND s.id = o.segment
		WHERE (o.block, o.subject, o.kind, o.id) = (p.block, p.subject, p.kind, p.id) AND s.author = ?3 AND s.state != 'replaced')`,
		s.Block, s.ID, s.Author)
}

// RemoveShareSegment removes a segment, and returns the records that no other segment has brought.
func (tx *Ledger) RemoveShareSegment(block memory.ID, segment string) ([]schema.ShareRecord, error) {
	orphans, err := shareRecords.all(tx, `JOIN share_placements p USING (block, subject, kind, id)
		WHERE p.block = ?1 AND p.segment = ?2 AND NOT EXISTS (
		SELECT 1 FROM share_placements o WHERE (o.block, o.subject, o.kind, o.id) = (r.block, r.subject, r.kind, r.id)
			AND o.segment != ?2 AND o.revision = r.revision)`,
		block, segment)
	if err != nil {
		return nil, err
	}
	if err := tx.exec("DELETE FROM share_placements WHERE block = ? AND segment = ?", block, segment); err != nil {
		return nil, err
	}
	return orphans, tx.exec("DELETE FROM share_segments WHERE block = ? AND id = ?", block, segment)
}

// ShareRecords returns the records of one subject.
func (tx *Queries) ShareRecords(block, subject memory.ID) ([]schema.ShareRecord, error) {
	return shareRecords.all(tx, "WHERE r.block = ? AND r.subject = ?", block, subject)
}

// UpgradeNotes returns, until a Block that was shared in format 1 has been upgraded, one record for it and one for each fork.
func (tx *Queries) UpgradeNotes(block memory.ID) ([]schema.ShareRecord, error) {
	return shareRecords.all(tx, "INDEXED BY share_records_of_forks WHERE r.block = ? AND r.kind = 'fork'", block)
}

// ForkedFrom returns the version that a fork was made from, or nil.
func (tx *Queries) ForkedFrom(fork memory.ID) (*memory.Memory, error) {
	found, err := versions.all(tx, "WHERE r.id BETWEEN ?1 AND ?1 || '~'", fork.Moment())
	return lists.Find(found, func(v *memory.Memory) bool { return memory.ForkID(v.Version.ID) == fork }), err
}

// DepartedElsewhere reports whether another of the user's devices has moved a memory out of a Block, with its history there.
func (tx *Queries) DepartedElsewhere(block, id memory.ID) (bool, error) {
	return scalar[bool](tx, `SELECT 1 FROM share_records WHERE block = ?1 AND subject = ?2 AND kind = 'departure'
		AND NOT EXISTS (SELECT 1 FROM versions WHERE memory_id = ?2 AND +block_id = ?1)`, block, id)
}

// PutShareRecord adds or replaces a record.
func (tx *Ledger) PutShareRecord(r schema.ShareRecord) error {
	return shareRecords.replace(tx.Queries, r)
}

// RemoveShareRecord removes a record.
func (tx *Ledger) RemoveShareRecord(k schema.ShareKey) error {
	return tx.exec("DELETE FROM share_records WHERE (block, subject, kind, id) = (?, ?, ?, ?)", k.Block, k.Subject, k.Kind, k.ID)
}

// SharePlacements returns where the records of one subject are.
func (tx *Queries) SharePlacements(block, subject memory.ID) ([]schema.SharePlacement, error) {
	return sharePlacements.all(tx, "WHERE r.block = ? AND r.subject = ?", block, subject)
}

// PutSharePlacement adds a placement.
func (tx *Ledger) PutSharePlacement(p schema.SharePlacement) error {
	return sharePlacements.replace(tx.Queries, p)
}

// SubjectsIn returns the subjects of a segment's records.
func (tx *Queries) SubjectsIn(block memory.ID, segment string) ([]memory.ID, error) {
	return column[memory.ID](tx, "SELECT DISTINCT subject FROM share_placements WHERE +block = ? AND segment = ?", block, segment)
}

// Subjects returns the memories and conversations that are in a shared Block, and those that have travelled from it.
func (tx *Queries) Subjects(block memory.ID) ([]memory.ID, error) {
	return column[memory.ID](tx, `SELECT id FROM memories WHERE block_id = ?1 UNION SELECT id FROM conversations WHERE block_id = ?1
		UNION SELECT subject FROM share_records WHERE block = ?1 AND subject != ''`, block)
}

// SubjectsChanged returns those of Subjects that the log has named since an entry, themselves or by a part.
func (tx *Queries) SubjectsChanged(block memory.ID, since int) ([]memory.ID, error) {
	return column[memory.ID](tx, `WITH changed (subject) AS (
			SELECT DISTINCT coalesce(CASE kind
				WHEN 'version' THEN (SELECT memory_id FROM versions WHERE id = record)
				WHEN 'message' THEN (SELECT conversation_id FROM messages WHERE id = record)
				WHEN 'derivation' THEN (SELECT derived_id FROM derivations WHERE id = record)
				WHEN 'link' THEN (SELECT from_id FROM links WHERE id = record)
				ELSE record END, (SELECT subject FROM share_records WHERE id = record AND +block = ?1))
			FROM log WHERE seq > ?2 AND kind IN ('version', 'conversation', 'message', 'derivation', 'link'))
		SELECT subject FROM changed c WHERE EXISTS (SELECT 1 FROM memories WHERE id = c.subject AND +block_id = ?1)
			OR EXISTS (SELECT 1 FROM conversations WHERE id = c.subject AND +block_id = ?1)
			OR EXISTS (SELECT 1 FROM share_records WHERE block = ?1 AND subject = c.subject) ORDER BY 1`, block, since)
}

// PutStanding keeps what the user had set on a memory that is being taken back.
func (tx *Ledger) PutStanding(s schema.Standing) error { return shareStandings.replace(tx.Queries, s) }

// TakeStanding returns that, or nil, and keeps it no longer.
func (tx *Ledger) TakeStanding(id memory.ID) (*schema.Standing, error) {
	kept, err := shareStandings.one(tx.Queries, "WHERE r.memory_id = ?", id)
	if kept == nil {
		return nil, err
	}
	return kept, tx.exec("DELETE FROM share_standings WHERE memory_id = ?", id)
}

// SetOffer notes whether a memory waits for the user's consent to enter core.
func (tx *Ledger) SetOffer(id memory.ID, offered bool) error {
	if offered {
		return tx.execOn("share_offers", "memory_id", id, "INSERT OR IGNORE INTO share_offers VALUES (?)", id)
	}
	return tx.execOn("share_offers", "memory_id", id, "DELETE FROM share_offers WHERE memory_id = ?", id)
}

// Offers returns a Block's memories that wait for it.
func (tx *Queries) Offers(block memory.ID) ([]memory.Memory, error) {
	return versions.all(tx, heads+"WHERE m.id IN (SELECT memory_id FROM share_offers) AND +m.block_id = ? "+
		"AND m.state = 'current' AND NOT m.core AND r.sealed IS NULL ORDER BY m.id", block)
}

// CarryShares gives an older copy of a vault today's memberships and rosters, so that it does not take back a member who
// has been removed, nor a Block that has been left. Whatever was exchanged since is read from the carrier again.
func CarryShares(ctx context.Context, older, present *Vault) error {
	return present.Read(ctx, func(from *Queries) error {
		return older.Write(ctx, func(to *Tx) error {
			now, nowErr := from.Shares()
			then, err := to.Shares()
			if err := cmp.Or(nowErr, err); err != nil {
				return err
			}
			for _, old := range then {
				if !slices.ContainsFunc(now, func(s schema.Share) bool { return s.Block == old.Block && s.ID == old.ID }) {
					if err := to.RemoveShare(old.Block); err != nil {
						return err
					}
				}
			}
			return lists.Each(now, func(s schema.Share) error { return to.carryShare(from, s) })
		})
	})
}

func (tx *Tx) carryShare(from *Queries, s schema.Share) error {
	had, hadErr := blocks.all(tx, "")
	block, blockErr := blocks.all(from, "WHERE r.id = ?", s.Block)
	known, knownErr := column[string](tx, "SELECT id FROM share_segments WHERE block = ?", s.Block)
	segments, err := from.ShareSegments(s.Block)
	if err := cmp.Or(hadErr, blockErr, knownErr, err); err != nil {
		return err
	}
	if len(block) > 0 && !slices.ContainsFunc(had, func(b memory.Block) bool { return b.ID == s.Block }) {
		if slices.ContainsFunc(had, func(b memory.Block) bool { return memory.NameKey(b.Name) == memory.NameKey(block[0].Name) }) {
			block[0].Name += " " + s.Block.Short()
		}
		if err := tx.PutBlock(block[0]); err != nil {
			return err
		}
	}
	slices.Sort(known)
	for _, segment := range segments {
		// Those since the snapshot are to be read again. Knowing of them, this device uses none of their numbers twice.
		if segment.Entry == nil && segment.State == schema.SegmentRead {
			segment.State = schema.SegmentUnread
		}
		if _, had := slices.BinarySearch(known, segment.ID); !had {
			if err := tx.PutShareSegment(segment); err != nil {
				return err
			}
		}
	}
	s.Roster, s.Cursor = "", 0
	return tx.PutShare(s)
}

// CarryOperations gives an older copy of a vault all that a later one knows of a memory's operations, and reports
// whether any was new to it.
func (tx *Tx) CarryOperations(later *Queries, subject memory.ID) (fresh bool, err error) {
	rows, err := shareRecords.all(later, "WHERE r.block IN (SELECT block FROM shares) AND r.subject = ? "+
		"AND r.kind IN ('version', 'life', 'withdrawal', 'departure')", subject)
	if err != nil {
		return false, err
	}
	err = lists.Each(rows, func(row schema.ShareRecord) error {
		had, err := scalar[bool](tx, "SELECT 1 FROM share_records WHERE (block, subject, kind, id) = (?, ?, ?, ?)",
			row.Block, row.Subject, row.Kind, row.ID)
		fresh = fresh || !had
		return cmp.Or(err, tx.PutShareRecord(row))
	})
	return fresh, err
}
