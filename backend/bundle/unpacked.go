package bundle

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"cairn/backend/memory"
)

// People unzip a bundle to read its page, and Safari does so unasked. What is left is a folder, or another program's zip of one.

// unwrapped returns a zip's files without what a desktop adds, and without the folder that they were put in.
func unwrapped(files []*zip.File) []*zip.File {
	files = slices.DeleteFunc(files, func(f *zip.File) bool {
		f.Name = strings.ReplaceAll(f.Name, `\`, "/")
		name := path.Base(f.Name)
		return strings.HasSuffix(f.Name, "/") || strings.HasPrefix(name, "._") || among(name, ".DS_Store", "Thumbs.db", "desktop.ini")
	})
	if at := slices.IndexFunc(files, func(f *zip.File) bool { return path.Base(f.Name) == manifestName }); at >= 0 {
		folder := strings.TrimSuffix(files[at].Name, manifestName)
		for _, f := range files {
			f.Name = strings.TrimPrefix(f.Name, folder)
		}
	}
	return files
}

// Pack zips, in RAM, the files of a folder that belong in a bundle. Read then checks them.
func Pack(folder fs.FS) (*bytes.Reader, error) {
	if _, err := fs.Stat(folder, manifestName); errors.Is(err, fs.ErrNotExist) {
		return nil, errNotABundle()
	}
	var packed bytes.Buffer
	archive, room := newArchive(&packed, time.Time{}), int64(maxUnpackedBytes)
	for _, name := range fileNamesOf(layOut(&Contents{}).sections()) {
		info, err := fs.Stat(folder, name)
		if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
			continue
		}
		if err == nil {
			if room -= info.Size(); room < 0 {
				return nil, errTooLarge("its files take over %d GiB", maxUnpackedBytes>>30)
			}
			err = archive.add(name, func(w io.Writer) error { return copyFile(w, folder, name) })
		}
		if err != nil {
			return nil, memory.Errorf(memory.Invalid, "The bundle cannot be read: %w.", err).
				WithHint("Nothing was imported. Check that you may read its files.")
		}
	}
	err := archive.Close()
	return bytes.NewReader(packed.Bytes()), err
}

func copyFile(to io.Writer, folder fs.FS, name string) error {
	file, err := folder.Open(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, file)
	return cmp.Or(err, file.Close())
}
