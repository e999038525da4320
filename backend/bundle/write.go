package bundle

import (
	"archive/zip"
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/klauspost/compress/flate"
)

const bufferBytes = 64 << 10

func writeBundle(w io.Writer, c *Contents) error {
	archive := newArchive(w, c.CreatedAt)
	err := archive.add(pageName, func(w io.Writer) error { return writePage(w, c) })
	for _, s := range layOut(c).sections() {
		if err == nil {
			err = archive.add(s.name, func(w io.Writer) error { return s.write(newEncoder(w, "")) })
		}
	}
	if err == nil {
		m := manifest{formatName, Version, c.About, archive.files}
		err = archive.add(manifestName, func(w io.Writer) error { return newEncoder(w, "  ").Encode(m) })
	}
	if err != nil {
		return err
	}
	return archive.Close()
}

func newEncoder(w io.Writer, indent string) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder
}

// An archive is a zip that is being written, with the digests of its files.
type archive struct {
	*zip.Writer
	modified time.Time
	buffer   *bufio.Writer
	files    []listedFile
}

func newArchive(w io.Writer, modified time.Time) *archive {
	a := &archive{Writer: zip.NewWriter(w), modified: modified, buffer: bufio.NewWriterSize(nil, bufferBytes)}
	a.RegisterCompressor(zip.Deflate, newModestDeflater)
	return a
}

func (a *archive) create(name string, method uint16) (io.Writer, error) {
	header := &zip.FileHeader{Name: name, Method: method, Modified: a.modified}
	header.SetMode(0o600)
	return a.CreateHeader(header)
}

func (a *archive) add(name string, write func(io.Writer) error) error {
	file, err := a.create(name, zip.Deflate)
	if err != nil {
		return err
	}
	digest := sha256.New()
	counted := &counter{to: io.MultiWriter(file, digest)}
	a.buffer.Reset(counted)
	err = errors.Join(write(a.buffer), a.buffer.Flush())
	a.files = append(a.files, listedFile{name, counted.bytes, hex.EncodeToString(digest.Sum(nil))})
	return err
}

type counter struct {
	to    io.Writer
	bytes int64
}

func (c *counter) Write(p []byte) (int, error) {
	c.bytes += int64(len(p))
	return c.to.Write(p)
}

// A modestDeflater stops looking for repeats once a file has shrunk so much that it would be taken for a zip bomb.
type modestDeflater struct {
	*flate.Writer
	out    *counter
	in     int64
	modest bool
}

func newModestDeflater(w io.Writer) (io.WriteCloser, error) {
	out := &counter{to: w}
	deflater, err := flate.NewWriter(out, flate.DefaultCompression)
	return &modestDeflater{Writer: deflater, out: out}, err
}

func (d *modestDeflater) Write(p []byte) (int, error) {
	// At most 8 to 1 from then on. The margin is for what the deflater has yet to put out.
	if d.in += int64(len(p)); !d.modest && d.in > freeBytes/maxFiles+d.out.bytes*maxRatio/2 {
		if err := d.Flush(); err != nil {
			return 0, err
		}
		if d.modest = d.in > freeBytes/maxFiles+d.out.bytes*maxRatio/2; d.modest {
			d.Writer, _ = flate.NewWriter(d.out, flate.HuffmanOnly) // fails only for an unknown level
		}
	}
	return d.Writer.Write(p)
}
