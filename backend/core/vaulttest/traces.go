package vaulttest

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Traces says where the decrypted pages hold a word, in any case: in the vault, its WAL, snapshots, backups or another folder.
func Traces(tb testing.TB, dir, word string, folders ...string) (places []string) {
	tb.Helper()
	look := func(place string, plain []byte) {
		if bytes.Contains(bytes.ToLower(plain), []byte(word)) && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	look("vault", Decrypt(tb, dir))
	look("wal", DecryptWAL(tb, dir))
	for _, root := range append([]string{dir}, folders...) {
		must(0, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch folder := filepath.Base(filepath.Dir(path)); {
			case err != nil || entry.IsDir():
				return nil //nolint:nilerr // a snapshot that is being taken has a folder that comes and goes
			case folder == "backups":
				look(folder, DecryptCopy(tb, dir, path))
			case strings.HasSuffix(path, ".snapshot") && root == dir:
				look(folder, DecryptSnapshot(tb, dir, path))
			case strings.HasSuffix(path, ".snapshot"):
				look("second folder", DecryptSnapshot(tb, dir, path))
			}
			return nil
		}))(tb)
	}
	slices.Sort(places)
	return places
}
