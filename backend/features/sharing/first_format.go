package sharing

import (
	"maps"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/merge"
	"cairn/backend/share"
)

// A record of format 1 has no header. What it would say follows from its line, which is an epoch, and from the history,
// so vaults that have the same records agree on it.

func opensLine(line memory.ID, v *memory.Memory) bool {
	return v.Version.ID == line || len(v.Version.Parents) == 0
}

// firstFormatOps returns the operations that the rows without a header stand for.
func (t *replica) firstFormatOps() (ops []merge.Op) {
	rows := slices.DeleteFunc(t.rowsOf(share.VersionRecord), func(row *schema.ShareRecord) bool { return row.Header != nil })
	if len(rows) == 0 {
		return nil
	}
	made := map[memory.ID]merge.Header{}
	if len(t.versions) > 0 {
		// A cycle is refused before it is stored.
		lineage, _ := memory.NewLineage(t.versions)
		for i := range lineage.Versions {
			if row := t.rowOf(lineage.Versions[i].Version.ID); row != nil && row.Header == nil {
				made[row.ID] = t.firstFormatHeader(&lineage.Versions[i], row.Line, made)
			}
		}
	}
	opened := map[memory.ID]bool{}
	for _, header := range made {
		opened[header.Epoch] = opened[header.Epoch] || header.Opens
	}
	for _, row := range t.rowsOf(share.VersionRecord) {
		if header := headerOf(row); header != nil && header.Opens {
			opened[header.Epoch] = true
		}
	}
	for _, row := range rows {
		op := merge.Op{ID: row.ID, Author: t.author(row.Author), Body: t.versions.Find(row.ID), Header: made[row.ID]}
		if op.Body == nil {
			op.Header = merge.Header{Epoch: row.Line, Depth: depthOf(row.ID), Sets: []merge.Part{merge.Words}}
		}
		if !opened[op.Epoch] && op.Epoch != "" {
			// Its line's first version is gone, or never travelled, as a fork's did not.
			op.Opens, op.Author.IsOwner, opened[op.Epoch] = true, true, true
		}
		ops = append(ops, op)
	}
	return ops
}

func depthOf(version memory.ID) int64 { return max(0, version.Time().UnixMilli()) }

// firstFormatHeader is given those of the versions before v.
func (t *replica) firstFormatHeader(v *memory.Memory, line memory.ID, made map[memory.ID]merge.Header) merge.Header {
	h := merge.Header{
		Epoch: line, Depth: depthOf(v.Version.ID), Opens: opensLine(line, v), Sealed: line == "" && v.IsSealed(),
		Sets: []merge.Part{merge.Details, merge.Life, merge.Standing, merge.Denials},
		Life: &merge.LifeState{State: v.State, SupersededBy: v.SupersededBy, ValidTo: v.ValidTo},
	}
	var parent *memory.Memory
	if len(v.Version.Parents) > 0 {
		parent = t.versions.Find(v.Version.Parents[0])
	}
	if line == "" {
		// What went to the user's own devices alone had no line.
		changes := []memory.Change{memory.SealSet, memory.SealLifted, memory.Moved}
		h.Opens = parent == nil || made[parent.Version.ID].Epoch == "" || slices.Contains(changes, v.Version.Change) ||
			!merge.ReachOf(parent).Equal(merge.ReachOf(v))
		if h.Epoch = v.Version.ID; !h.Opens {
			h.Epoch = made[parent.Version.ID].Epoch
		}
	}
	// Not every vault has a fork's first version.
	if h.Opens || parent == nil || parent.Version.Change == memory.Forked || parent.Text != v.Text {
		h.Sets = append(h.Sets, merge.Words)
	}
	if len(v.Version.Parents) == 0 || v.Version.Change == memory.Moved {
		h.Sets = append(h.Sets, merge.Place)
	}
	ancestors := slices.Collect(maps.Keys(t.versions.Ancestors(v)))
	h.Replaces = map[merge.Part][]memory.ID{}
	for _, part := range h.Sets {
		h.Replaces[part] = ancestors
	}
	h.Succeeds = append(slices.Clone(ancestors), t.id)
	for _, id := range ancestors {
		h.Depth, h.Succeeds = max(h.Depth, made[id].Depth+1), append(h.Succeeds, made[id].Epoch)
	}
	return h
}
