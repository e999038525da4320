package ingest

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"cairn/backend/ingest/internal/formats"
)

// content is the bytes of a file, which may still be packed.
type content struct {
	io.Reader
	// random is the same bytes, if they can be read in any order.
	random *io.SectionReader
	// depth counts the layers that were taken off to get here.
	depth  int
	budget *budget
}

// A budget bounds all that one input unpacks to, through every layer, by the input's own size.
type budget struct{ packed, unpacked int64 }

func (b *budget) allows(more int64) bool {
	return more >= 0 && more <= freeExpansionBytes+MaxExpansion*b.packed-b.unpacked
}

func (b *budget) watch(r io.Reader) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		if b.unpacked += int64(n); !b.allows(0) {
			return 0, bombRefusal()
		}
		return n, err
	})
}

func bombRefusal() error {
	return &formats.Refusal{
		Reason: fmt.Sprintf("it unpacks to over %d times its size, like a zip bomb", MaxExpansion),
		Hint:   "If you trust it, unpack it yourself and ingest the result.",
	}
}

const readerFault = "the reader failed on it; please report this as a bug"

// readContent reads a file of any kind and records the outcome. An error means that it was not read to its end.
func (r *run) readContent(ctx context.Context, f *formats.File, c content) (err error) {
	format, archive := "", false
	defer func() {
		// A hostile file must not end the process that owns the vault.
		if recover() != nil {
			err = errors.New(readerFault)
		}
		// An archive is understood only through its members.
		if !archive || err != nil {
			r.settle(ctx, f, format, err)
		}
	}()
	for {
		buffered := bufio.NewReader(c.Reader)
		magic, peekErr := buffered.Peek(len(sqliteMagic))
		if peekErr != nil && !errors.Is(peekErr, io.EOF) {
			return peekErr
		}
		c.Reader = buffered
		archive = isZip(magic) && formats.KindOf(f.Name) != formats.Media
		switch packed := isGzip(magic) || isZstd(magic); {
		case (archive || packed) && c.depth == MaxNesting:
			return &formats.Refusal{Reason: fmt.Sprintf("it is packed more than %d layers deep", MaxNesting), Hint: "Unpack it first."}
		case archive:
			return r.readZip(ctx, f, c)
		case packed:
			unpacked, err := decompress(magic, buffered)
			if err != nil {
				return err
			}
			defer unpacked.Close()
			c = content{Reader: c.budget.watch(unpacked), depth: c.depth + 1, budget: c.budget}
		case string(magic) == sqliteMagic:
			format, err = readDatabase(ctx, f, c)
			return err
		default:
			format, err = formats.Read(ctx, f, buffered, c.depth == 0)
			return err
		}
	}
}

const sqliteMagic = "SQLite format 3\x00"

func isZip(magic []byte) bool {
	return bytes.HasPrefix(magic, []byte("PK\x03\x04")) || bytes.HasPrefix(magic, []byte("PK\x05\x06"))
}
func isGzip(magic []byte) bool { return bytes.HasPrefix(magic, []byte("\x1f\x8b\x08")) }
func isZstd(magic []byte) bool { return bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")) }

func decompress(magic []byte, r io.Reader) (io.ReadCloser, error) {
	if isGzip(magic) {
		return gzip.NewReader(r)
	}
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true),
		zstd.WithDecoderMaxWindow(maxZstdWindowBytes))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func readDatabase(ctx context.Context, f *formats.File, c content) (format string, err error) {
	if f.Local && c.depth == 0 {
		return formats.ReadDatabase(ctx, f, nil)
	}
	err = c.withRandomAccess(func(database *io.SectionReader) (err error) {
		format, err = formats.ReadDatabase(ctx, f, database)
		return err
	})
	return format, err
}
