package app

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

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

// traces says where the decrypted pages hold a word, in any case: in the vault, its WAL, snapshots, backups or another folder.
func (r *rig) traces(word string, folders ...string) (places []string) {
	r.t.Helper()
	dir := string(r.opts.Home)
	look := func(place string, plain []byte) {
		if bytes.Contains(bytes.ToLower(plain), []byte(word)) && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	// Nothing is then half written.
	r.erasing.mu.Lock()
	defer r.erasing.mu.Unlock()
	look("vault", vaulttest.Decrypt(r.t, dir))
	look("wal", vaulttest.DecryptWAL(r.t, dir))
	for _, root := range append([]string{dir}, folders...) {
		check(r.t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch folder := filepath.Base(filepath.Dir(path)); {
			case err != nil || entry.IsDir():
				return nil //nolint:nilerr // a snapshot that is being taken has a folder that comes and goes
			case folder == "backups":
				look(folder, vaulttest.DecryptCopy(r.t, dir, path))
			case strings.HasSuffix(path, ".snapshot") && root == dir:
				look(folder, vaulttest.DecryptSnapshot(r.t, dir, path))
			case strings.HasSuffix(path, ".snapshot"):
				look("second folder", vaulttest.DecryptSnapshot(r.t, dir, path))
			}
			return nil
		}))
	}
	slices.Sort(places)
	return places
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
		if verdict := must(r.VerifySnapshot(r.ctx, wire.Owner(), wire.SnapshotRequest{string(s.ID)}))(r.t); !verdict.OK {
			r.t.Errorf("snapshot %s: %v", s.ID, verdict.Problems)
		}
	}
}
