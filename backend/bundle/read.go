package bundle

import (
	"archive/zip"
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
	"golang.org/x/sync/errgroup"

	"cairn/backend/memory"
)

// Limits on what is read. A million memories take about 100 MiB, and 1 GiB unpacked.
const (
	MaxBytes         = 2 << 30
	maxUnpackedBytes = 8 << 30
	// A bundle may unpack to freeBytes, and maxRatio times its own size.
	freeBytes = 16 << 20
	maxRatio  = 100

	maxFiles          = 32
	maxDirectoryBytes = 256 << 10
	maxManifestBytes  = 64 << 10
	maxBlocks         = 2000
)

// Read checks a bundle's size, names and digests, then each record, then how they refer to each other.
func Read(from io.ReaderAt, size int64) (*Contents, error) {
	files, err := openArchive(from, size)
	if err != nil {
		return nil, err
	}
	l := &layout{Contents: &Contents{}}
	sections := l.sections()
	m, err := l.readManifest(files[manifestName])
	if err == nil {
		err = verify(m, files, sections)
	}
	if err != nil {
		return nil, err
	}
	var reading errgroup.Group
	for _, s := range sections {
		if file := files[s.name]; file != nil {
			reading.Go(func() error { return s.readFile(file) })
		}
	}
	if err := reading.Wait(); err != nil {
		return nil, err
	}
	if len(l.Blocks) > maxBlocks {
		return nil, errTooLarge("it has more than %d Blocks", maxBlocks)
	}
	if err := l.join(); err != nil {
		return nil, err
	}
	return l.Contents, l.sweep()
}

func errNotABundle() error {
	return memory.Errorf(memory.Invalid, "That is not a Cairn bundle, or it has been cut short.").
		WithHint("Nothing was imported. `cairn export FILE.zip` makes a bundle, and `cairn ingest` reads other tools' exports.")
}

// A rationedReader keeps a directory of millions of entries from being read into RAM.
type rationedReader struct {
	io.ReaderAt
	left   int
	lifted bool
}

var errRationed = errors.New("the directory is too long")

func (r *rationedReader) ReadAt(p []byte, offset int64) (int, error) {
	if !r.lifted {
		if r.left -= len(p); r.left < 0 {
			return 0, errRationed
		}
	}
	return r.ReaderAt.ReadAt(p, offset)
}

// openArchive goes by the sizes that the zip declares, which its reader enforces. No name is ever used as a path.
func openArchive(from io.ReaderAt, size int64) (map[string]*zip.File, error) {
	if size > MaxBytes {
		return nil, errTooLarge("it is over %d GiB", MaxBytes>>30)
	}
	rationed := &rationedReader{ReaderAt: from, left: maxDirectoryBytes}
	archive, err := zip.NewReader(rationed, size)
	if err != nil {
		return nil, errNotABundle()
	}
	members := unwrapped(archive.File)
	if !slices.ContainsFunc(members, func(f *zip.File) bool { return f.Name == manifestName }) {
		return nil, errNotABundle()
	}
	if rationed.lifted = true; len(members) > maxFiles {
		return nil, errTooLarge("it has more than %d files", maxFiles)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	files, room := map[string]*zip.File{}, uint64(min(freeBytes+size*maxRatio, maxUnpackedBytes))
	for _, file := range members {
		if files[file.Name] != nil {
			return nil, errDamaged("it has two files named %q", shortName(file.Name))
		}
		if file.UncompressedSize64 > room {
			return nil, errTooLarge("it unpacks to more than %d times its size, or to over %d GiB", maxRatio, maxUnpackedBytes>>30)
		}
		files[file.Name], room = file, room-file.UncompressedSize64
	}
	return files, nil
}

func shortName(name string) string { return memory.Head(name, memory.MaxNameRunes) }

func unpack(file *zip.File, to io.Writer) error {
	content, err := file.Open()
	if err == nil {
		_, err = io.Copy(to, content)
		_ = content.Close()
	}
	if err != nil {
		return errDamaged("%q cannot be unpacked", shortName(file.Name))
	}
	return nil
}

var byteOrderMark = []byte("\xef\xbb\xbf")

func (l *layout) readManifest(file *zip.File) (m manifest, err error) {
	if file.UncompressedSize64 > maxManifestBytes {
		return m, errNotABundle()
	}
	var data bytes.Buffer
	if err := unpack(file, &data); err != nil {
		return m, err
	}
	// A later version may give other fields another shape, and these two are still filled in.
	err = json.Unmarshal(bytes.TrimPrefix(data.Bytes(), byteOrderMark), &m)
	switch {
	case m.Format != formatName:
		return m, errNotABundle()
	case m.Version > Version:
		return m, memory.Errorf(memory.Invalid, "The bundle is of version %d, and this Cairn reads up to %d.", m.Version, Version).
			WithHint("Nothing was imported. Upgrade Cairn, and import it again.")
	case err != nil || m.Version < 1 || len(m.Cairn) > memory.MaxNameRunes || !times(m.CreatedAt) ||
		slices.ContainsFunc(m.NarrowedBy, func(by string) bool { return !among(by, byBlock, byUser, byDate, byVisibility) }):
		return m, errDamaged("its manifest cannot be read")
	}
	digest := sha256.Sum256(data.Bytes())
	l.About, l.Digest = m.About, hex.EncodeToString(digest[:])
	return m, nil
}

func verify(m manifest, files map[string]*zip.File, sections []section) error {
	listed, known := map[string]bool{manifestName: true}, fileNamesOf(sections)
	for _, want := range m.Files {
		switch {
		case !slices.Contains(known, want.Name) || listed[want.Name]:
			return errDamaged("%q has no place in a bundle", shortName(want.Name))
		case files[want.Name] == nil:
			return errDamaged("%q is missing", want.Name)
		}
		listed[want.Name] = true
	}
	for name := range files {
		if !listed[name] {
			return errDamaged("%q is not in its manifest", shortName(name))
		}
	}
	var hashing errgroup.Group
	for _, want := range m.Files {
		hashing.Go(func() error {
			digest := sha256.New()
			counted := &counter{to: digest}
			err := unpack(files[want.Name], counted)
			if err == nil && (counted.bytes != want.Bytes || hex.EncodeToString(digest.Sum(nil)) != want.SHA256) {
				err = errDamaged("%q does not have the SHA-256 that its manifest gives", want.Name)
			}
			return err
		})
	}
	return hashing.Wait()
}

func (s section) readFile(file *zip.File) error {
	content, err := file.Open()
	if err != nil {
		return errDamaged("%q cannot be unpacked", s.name)
	}
	defer content.Close()
	scanner := bufio.NewScanner(content)
	scanner.Buffer(make([]byte, min(bufferBytes, file.UncompressedSize64+1)), s.lineBytes)
	for number := 1; scanner.Scan(); number++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(scanner.Bytes(), byteOrderMark))
		if len(line) == 0 {
			continue
		}
		if err := s.read(line); err != nil {
			return errDamaged("line %d of %s %v", number, s.name, err)
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return errTooLarge("a line of %s is over %d MiB", s.name, s.lineBytes>>20)
	} else if scanner.Err() != nil {
		return errDamaged("%q cannot be unpacked", s.name)
	}
	return nil
}

// ReadStream holds a bundle that comes in one pass in RAM, since a zip is read from its end and no plain text may touch the disk.
func ReadStream(from io.Reader) (*bytes.Reader, error) {
	data, err := io.ReadAll(io.LimitReader(from, MaxBytes+1))
	if len(data) > MaxBytes {
		err = errTooLarge("it is over %d GiB", MaxBytes>>30)
	} else if err != nil {
		err = memory.Errorf(memory.Invalid, "The bundle did not arrive whole: %w.", err).WithHint("Try again.")
	}
	return bytes.NewReader(data), err
}
