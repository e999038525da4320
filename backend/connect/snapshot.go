package connect

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"cairn/backend/memory"
)

const ownerOnly fs.FileMode = 0o600

// A snapshot is a file as it was read.
type snapshot struct {
	// realPath is path with links followed.
	path, realPath string
	exists, linked bool
	mode           fs.FileMode
	raw            []byte
	encoding       encoding
	text           string
}

func readSnapshot(path string) (snapshot, error) {
	file := snapshot{path: path, realPath: followLinks(path), mode: ownerOnly}
	file.linked = file.realPath != path
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return file, memory.Errorf(memory.Invalid, "%s is not a regular file.", path).
			WithHint("Move it out of the way, then run the command again.")
	}
	if err == nil {
		file.raw, err = os.ReadFile(path)
	}
	if err != nil {
		return file, memory.Errorf(memory.Unavailable, "Cairn cannot read %s: %w.", path, err).
			WithHint("Check the permissions of the file and its folders.")
	}
	file.exists, file.mode, file.encoding = true, info.Mode().Perm(), encodingOf(file.raw)
	file.text = file.encoding.decode(file.raw)
	if file.encoding.wide != nil && !bytes.Equal(file.encoding.encode(file.text), file.raw) {
		return file, memory.Errorf(memory.Invalid, "Cairn left %s alone: it is not valid UTF-16.", path).
			WithHint("Save it as UTF-8, then run the command again.")
	}
	return file, nil
}

// followLinks also follows a link to a file that is yet to be made, which filepath.EvalSymlinks does not.
func followLinks(path string) string {
	const mostLinks = 40
	for range mostLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(next) {
			next = filepath.Join(folder, next)
		}
		path = next
	}
	return path
}

// isCurrent compares content, because a time stamp can be too coarse to show a rewrite.
func (s snapshot) isCurrent() bool {
	now, err := os.ReadFile(s.path)
	if err != nil {
		return !s.exists && errors.Is(err, fs.ErrNotExist)
	}
	return s.exists && bytes.Equal(now, s.raw)
}

// checkWritable honours a read-only file, which a rename would replace all the same.
func (s snapshot) checkWritable() error {
	if s.mode&0o200 == 0 {
		return memory.Errorf(memory.Denied, "Cairn left %s alone: it is read-only.", s.path).
			WithHint("Make it writable. If a tool such as Nix generates it, make the change there.")
	}
	return nil
}
