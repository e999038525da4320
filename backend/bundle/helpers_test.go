package bundle

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"slices"
	"testing"
	"time"

	"cairn/backend/memory"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// sample has a memory for each text, the first with an earlier version, and a conversation in which each was said.
func sample(texts ...string) *Contents {
	c := &Contents{About: About{CreatedAt: noon, Cairn: "0.1.0"}}
	block := memory.NewBlock("work", noon)
	talk := memory.Conversation{ID: memory.NewID(), BlockID: block.ID, Format: "test", Key: "c", Title: texts[0], CreatedAt: noon}
	c.Blocks, c.Conversations = []memory.Block{block}, []memory.Conversation{talk}
	for i, text := range texts {
		m := memory.Memory{
			ID: memory.NewID(), BlockID: block.ID, Text: text, Type: memory.Fact, State: memory.Current, Visibility: memory.Private, ValidFrom: noon,
			Tags: []string{memory.Head(text, 40)}, Version: memory.Version{ID: memory.NewID()},
		}
		said := memory.Message{
			ID: memory.NewID(), ConversationID: talk.ID, Position: i, Role: memory.User,
			Text: text, Length: len(text), Device: talk.ID, Time: noon,
		}
		c.Memories, c.Messages = append(c.Memories, memory.History{m}), append(c.Messages, said)
		c.Derivations = append(c.Derivations, memory.Derivation{
			ID: memory.NewID(), DerivedKind: memory.MemoryKind, DerivedID: m.ID, SourceKind: memory.MessageKind, SourceID: said.ID,
		})
	}
	next := c.Memories[0][0]
	next.Pinned, next.Version = true, memory.Version{ID: memory.NewID(), Parents: []memory.ID{next.Version.ID}}
	c.Memories[0] = append(c.Memories[0], next)
	return c
}

func written(t testing.TB, format Format, c *Contents) []byte {
	t.Helper()
	var out bytes.Buffer
	check(t, format.Write(&out, c))
	return out.Bytes()
}

func read(data []byte) (*Contents, error) { return Read(bytes.NewReader(data), int64(len(data))) }

type entry struct {
	name    string
	content []byte
}

func entriesOf(t testing.TB, data []byte) (entries []entry) {
	t.Helper()
	for _, f := range must(zip.NewReader(bytes.NewReader(data), int64(len(data))))(t).File {
		entries = append(entries, entry{f.Name, must(io.ReadAll(must(f.Open())(t)))(t)})
	}
	return entries
}

func zipped(t testing.TB, method uint16, entries []entry) []byte {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, e := range entries {
		must(must(w.CreateHeader(&zip.FileHeader{Name: e.name, Method: method}))(t).Write(e.content))(t)
	}
	check(t, w.Close())
	return out.Bytes()
}

// with replaces or adds a file.
func with(entries []entry, name string, content []byte) []entry {
	return append(slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.name == name }), entry{name, content})
}

func contentOf(entries []entry, name string) []byte {
	return entries[slices.IndexFunc(entries, func(e entry) bool { return e.name == name })].content
}

// relisted gives the files a manifest that is true of them, as anyone can.
func relisted(t testing.TB, entries []entry) []entry {
	t.Helper()
	m := manifest{Format: formatName, Version: Version}
	for _, e := range entries {
		if digest := sha256.Sum256(e.content); e.name != manifestName {
			m.Files = append(m.Files, listedFile{e.name, int64(len(e.content)), hex.EncodeToString(digest[:])})
		}
	}
	return with(entries, manifestName, must(json.Marshal(m))(t))
}
