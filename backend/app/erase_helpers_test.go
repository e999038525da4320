package app

import (
	"slices"

	"cairn/backend/core/vaulttest"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (r *rig) erase(kind memory.ErasureKind, target string) wire.ErasureDone {
	r.t.Helper()
	done := must(r.Erase(r.ctx, wire.Owner(), wire.EraseRequest{Kind: kind, Target: target}))(r.t)
	if done.Problem != "" {
		r.t.Fatal(done.Problem)
	}
	return done
}

func (r *rig) preview(kind memory.ErasureKind, target string) wire.ErasurePreview {
	r.t.Helper()
	return must(r.PreviewErasure(r.ctx, wire.Owner(), wire.EraseRequest{Kind: kind, Target: target}))(r.t)
}

func (r *rig) traces(word string, folders ...string) []string {
	r.t.Helper()
	return vaulttest.Traces(r.t, string(r.opts.Home), word, folders...)
}

// leavesNoTrace runs erase between a scan that must find the words and one that must not.
func (r *rig) leavesNoTrace(erase func(), words ...string) {
	r.t.Helper()
	r.snapshot()
	for _, word := range words {
		if places := r.traces(word); !slices.Contains(places, "snapshots") || len(places) < 2 {
			r.t.Fatalf("before erasure, %q is only in %q", word, places)
		}
	}
	erase()
	for _, word := range words {
		if places := r.traces(word); len(places) > 0 {
			r.t.Errorf("%q is still in %q", word, places)
		}
	}
	r.verifySnapshots()
}

func (r *rig) verifySnapshots() {
	r.t.Helper()
	for _, s := range r.snapshotList().Snapshots {
		if verdict := must(r.VerifySnapshot(r.ctx, wire.Owner(), wire.SnapshotRequest{Snapshot: string(s.ID)}))(r.t); !verdict.OK {
			r.t.Errorf("snapshot %s: %v", s.ID, verdict.Problems)
		}
	}
}
