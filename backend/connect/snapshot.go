package connect

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"

	"cairn/backend/charset"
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
	// text is raw without its encoding and its byte order mark. UTF-8 and code pages pass through byte for byte.
	text, mark string
	encoding   encoding.Encoding
}

func readSnapshot(path string) (snapshot, error) {
	file := snapshot{path: path, realPath: followLinks(path), mode: ownerOnly, encoding: encoding.Nop}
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
	file.exists, file.mode, file.encoding = true, info.Mode().Perm(), charset.Of(file.raw)
	// A decoder replaces what it cannot read, so damage shows only in writing the text back.
	file.text, _ = file.encoding.NewDecoder().String(string(file.raw))
	if text, marked := strings.CutPrefix(file.text, charset.Mark); marked {
		file.text, file.mark = text, charset.Mark
	}
	if again, err := file.encode(file.text); err != nil || !bytes.Equal(again, file.raw) {
		return file, memory.Errorf(memory.Invalid, "Cairn left %s alone: it is not valid UTF-16.", path).
			WithHint("Save it as UTF-8, then run the command again.")
	}
	return file, nil
}

// encode returns text as this file stores it.
func (s snapshot) encode(text string) ([]byte, error) {
	return s.encoding.NewEncoder().Bytes([]byte(s.mark + text))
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
