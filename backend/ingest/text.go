package ingest

import (
	"io"

	"cairn/backend/ingest/internal/scan"
)

// ReadText reads at most limit bytes of text, in any of the encodings that files are read in, as UTF-8.
func ReadText(r io.Reader, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(scan.Decode(r), limit))
	return scan.Repair(string(data)), err
}

// Decode is ReadText for a stream. It leaves bytes that are not UTF-8 as they are.
func Decode(r io.Reader) io.Reader { return scan.Decode(r) }
