package bundle

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"cairn/backend/memory"
)

// maxNameBytes keeps a note's path well within the 260 characters of Windows.
const maxNameBytes = 60

var deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])$`)

// fileNames counts the uses of each path, as a file system that ignores case and Unicode form sees it.
type fileNames map[string]int

// next returns an unused path that Linux, macOS, Windows and Obsidian's links all take.
func (used fileNames) next(folder, text string) string {
	words := strings.FieldsFunc(norm.NFC.String(memory.Head(text, 4*maxNameBytes)), func(r rune) bool {
		return !unicode.IsGraphic(r) || unicode.IsSpace(r) || strings.ContainsRune("<>:\"/\\|?*#^[].~`%", r)
	})
	name := strings.TrimSpace(memory.Head(strings.Join(words, " "), maxNameBytes))
	if name == "" || deviceName.MatchString(name) {
		name = strings.TrimSpace(name + " note")
	}
	first := path.Join(folder, name)
	for free := first; ; free = first + " " + strconv.Itoa(used[memory.NameKey(first)]) {
		if used[memory.NameKey(free)] == 0 {
			used[memory.NameKey(free)] = 1
			return free
		}
		used[memory.NameKey(first)]++
	}
}

// Unfold makes a folder of a Markdown export. The folder appears whole or not at all, and must be new or empty.
func Unfold(ctx context.Context, notes io.ReaderAt, size int64, folder string) error {
	archive, err := zip.NewReader(notes, size)
	if err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(folder), "."+filepath.Base(folder)+".*.tmp")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	root, err := os.OpenRoot(draft)
	if err != nil {
		return err
	}
	for _, note := range archive.File {
		if err := errors.Join(ctx.Err(), unfoldNote(root, note)); err != nil {
			return errors.Join(err, root.Close())
		}
	}
	if err := root.Close(); err != nil {
		return err
	}
	if info, err := os.Lstat(folder); err == nil && info.IsDir() {
		_ = os.Remove(folder) // only an empty one goes, and the rename reports any other
	}
	return os.Rename(draft, folder)
}

func unfoldNote(root *os.Root, note *zip.File) error {
	if err := root.MkdirAll(path.Dir(note.Name), 0o700); err != nil {
		return err
	}
	file, err := root.OpenFile(note.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	content, err := note.Open()
	if err == nil {
		_, err = io.Copy(file, content)
	}
	return errors.Join(err, file.Close())
}
