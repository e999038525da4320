package bundle

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"testing"

	"cairn/backend/memory"
)

const fixture = "testdata/version-1.zip"

// wantUsable takes what Read returned. A refusal must say what to do, and anything else must be fit to narrow, write and read again.
func wantUsable(t *testing.T, c *Contents, err error) {
	t.Helper()
	if err != nil {
		wantRefusal(t, "the refusal", err, "Nothing was imported")
		return
	}
	check(t, Markdown.Write(io.Discard, c))
	check(t, CSV.Write(io.Discard, c))
	c = must(read(written(t, Zip, c)))(t)
	c.Narrow(Filter{Since: noon})
	must(read(written(t, Zip, c)))(t)
}

func FuzzArchive(f *testing.F) {
	f.Add(must(os.ReadFile(fixture))(f))
	f.Add(zipped(f, zip.Store, relisted(f, nil)))
	f.Add([]byte(ageIntro + "v1\n-> X25519 a\n\n--- a\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Decrypt(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), func() (string, error) { return "", nil })
		if err == nil {
			c, err := Read(file, file.Size())
			wantUsable(t, c, err)
		} else if memory.CodeOf(err) == memory.Internal {
			t.Fatal(err)
		}
	})
}

// FuzzRecords changes one file and mends the manifest, which no random change to a zip would get past.
func FuzzRecords(f *testing.F) {
	entries := entriesOf(f, must(os.ReadFile(fixture))(f))
	for i, e := range entries {
		f.Add(uint8(i), e.content)
	}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		name := entries[int(which)%len(entries)].name
		changed := with(entries, name, content)
		if name != manifestName {
			changed = relisted(t, changed)
		}
		c, err := read(zipped(t, zip.Store, changed))
		wantUsable(t, c, err)
	})
}
