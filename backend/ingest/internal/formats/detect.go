package formats

import (
	"bytes"
	"context"
	"io"

	"cairn/backend/ingest/internal/scan"
)

// A recordFormat is a format made of JSON records.
type recordFormat struct {
	name string
	open func(f *File) recordReader
	// live is set where a program may be in the middle of writing the last line.
	live bool
}

// Read reads a text file of any format and returns the format's name, which is "" for an empty file.
// The error is a *Refusal if the file is of no known format.
func Read(ctx context.Context, f *File, r io.Reader, seekable bool) (format string, err error) {
	f.Memo.Format, f.Memo.At, f.Memo.State = "", scan.Position{}, nil
	text := scan.Decode(r)
	if layout := text.Layout(); layout != scan.NotJSON {
		file := recordFile{File: f, layout: layout, seekable: seekable && layout == scan.Lines && text.Verbatim()}
		return file.readAll(ctx, text)
	}
	if head := text.Head(); len(head) < scan.HeadBytes && len(bytes.TrimSpace(head)) == 0 {
		_, err := io.Copy(io.Discard, text)
		return "", err
	}
	return "", &Refusal{Reason: "it is of no known format"}
}

func formatOf(o object, layout scan.Layout) *recordFormat {
	switch {
	case o.has("type") && o.hasAny("sessionId", "parentUuid", "leafUuid") && !o.hasAny("text", "role"):
		return tailFormat(ClaudeCode)
	case isMessage(o, layout == scan.Lines) || isMessageList(o):
		return &recordFormat{name: Generic, open: func(f *File) recordReader { return newMessages(f, Generic) }}
	}
	return nil
}

// tailFormat returns the append-only format of that name, or nil.
func tailFormat(name string) *recordFormat {
	if name == ClaudeCode {
		return &recordFormat{name: name, open: newClaudeCode, live: true}
	}
	return nil
}
