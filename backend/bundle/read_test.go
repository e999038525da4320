package bundle

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"filippo.io/age"
	"filippo.io/age/armor"

	"cairn/backend/memory"
)

func wantRefusal(t *testing.T, name string, err error, words string) {
	t.Helper()
	if code := memory.CodeOf(err); code != memory.Invalid && code != memory.TooLarge || !strings.Contains(err.Error(), words) {
		t.Errorf("%s: got %v, want a refusal with %q", name, err, words)
	}
}

func TestAHostileZipIsRefusedByName(t *testing.T) {
	good := entriesOf(t, written(t, Zip, sample("Rent is 900", "Tea, no sugar")))
	memories, listing := contentOf(good, "memories.jsonl"), contentOf(good, manifestName)
	many := slices.Clone(good)
	for i := range 20_000 {
		many = append(many, entry{name: fmt.Sprint(i)})
	}
	for words, entries := range map[string][]entry{
		"does not have the SHA-256":      with(good, "memories.jsonl", bytes.Replace(memories, []byte("900"), []byte("999"), 1)),
		`"extra.txt" is not in its`:      with(good, "extra.txt", nil),
		`"../../evil" has no place`:      relisted(t, with(good, "../../evil", nil)),
		`"grants.jsonl" has no place`:    relisted(t, with(good, "grants.jsonl", []byte("{}"))),
		`two files named "blocks.jsonl"`: append(slices.Clone(good), entry{"blocks.jsonl", nil}),
		`"index.html" is missing`:        good[1:],
		"Upgrade Cairn":                  with(good, manifestName, []byte(`{"format": "cairn-bundle", "version": 2, "files": "elsewhere"}`)),
		"manifest cannot be read":        with(good, manifestName, bytes.Replace(listing, []byte(`"version": 1`), []byte(`"version": -1`), 1)),
		"not a Cairn bundle":             with(good, manifestName, []byte(`{"name": "a browser extension"}`)),
		"or it has been cut short":       many,
		"more than 32 files":             many[:40],
		"100 times its size":             with(good, "messages.jsonl", make([]byte, 2*freeBytes)),
		"is over 4 MiB":                  relisted(t, with(good, "memories.jsonl", bytes.Repeat([]byte("a"), maxLineBytes+1))),
		"line 1 of links.jsonl":          relisted(t, with(good, "links.jsonl", bytes.Repeat([]byte("{}\n"), 1<<20))),
		"line 1 of history.jsonl":        relisted(t, with(good, "history.jsonl", bytes.Repeat([]byte("["), 1<<20))),
		"but not the memory":             relisted(t, with(good, "memories.jsonl", nil)),
	} {
		_, err := read(zipped(t, zip.Deflate, entries))
		wantRefusal(t, words, err, words)
	}
}

func TestRecordsThatDoNotFitTogetherAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(*Contents){
		"no such Block":        func(c *Contents) { c.Memories[1].Head().BlockID = memory.NewID() },
		"no such conversation": func(c *Contents) { c.Messages[0].ConversationID = memory.NewID() },
		"no such source":       func(c *Contents) { c.Derivations[0].SourceID = memory.NewID() },
		"a source's kind":      func(c *Contents) { c.Derivations[0].SourceKind = memory.MemoryKind },
		"one id twice":         func(c *Contents) { c.Messages[1].ID = c.Memories[1].Head().ID },
		"one memory twice":     func(c *Contents) { c.Memories = append(c.Memories, c.Memories[1]) },
		"a negative span":      func(c *Contents) { c.Derivations[0].Span.Start = -1 },
		"a circle of parents":  func(c *Contents) { c.Memories[0][0].Version.Parents = []memory.ID{c.Memories[0][1].Version.ID} },
		"a circle of successors": func(c *Contents) {
			a, b := c.Memories[0].Head(), c.Memories[1].Head()
			a.SupersededBy, b.SupersededBy = b.ID, a.ID
		},
		"a link across Blocks": func(c *Contents) {
			c.Blocks = append(c.Blocks, memory.NewBlock("health", noon))
			c.Memories[1].Head().BlockID = c.Blocks[1].ID
			c.Links = []memory.Link{{ID: memory.NewID(), From: c.Memories[0].Head().ID, To: c.Memories[1].Head().ID, Type: memory.Supports}}
		},
	} {
		c := sample("Rent is 900", "Tea, no sugar")
		spoil(c)
		var entries []entry
		for _, s := range layOut(c).sections() {
			var lines bytes.Buffer
			check(t, s.write(newEncoder(&lines, "")))
			entries = append(entries, entry{s.name, lines.Bytes()})
		}
		_, err := read(zipped(t, zip.Store, relisted(t, entries)))
		wantRefusal(t, name, err, "damaged")
	}
}

func TestNoCutOrFlippedByteChangesWhatIsRead(t *testing.T) {
	data := written(t, Zip, sample("Rent is 900"))
	want := must(read(data))(t)
	for at := 0; at < len(data); at += 7 {
		flipped := slices.Clone(data)
		flipped[at] ^= 0x10
		// Some bytes of a zip, such as its times, mean nothing here.
		if got, err := read(flipped); err == nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("byte %d was changed unnoticed", at)
		}
		if _, err := read(data[:at]); err == nil {
			t.Fatalf("%d of %d bytes passed for a bundle", at, len(data))
		}
	}
}

func TestLinesMayHaveBeenSavedByAnEditor(t *testing.T) {
	c := sample("Đà Nẵng → café ★", "Two\r\nlines\u2028")
	entries := entriesOf(t, written(t, Zip, c))
	for i, e := range entries {
		entries[i].content = slices.Concat(byteOrderMark, bytes.ReplaceAll(e.content, []byte("\n"), []byte(" \r\n\r\n")))
	}
	if got := must(read(zipped(t, zip.Deflate, relisted(t, entries))))(t); !reflect.DeepEqual(got.Records, c.Records) {
		t.Errorf("got %+v, want %+v", got.Records, c.Records)
	}
}

func TestABundleThatWasUnzippedIsStillRead(t *testing.T) {
	c := sample("Rent is 900")
	entries, folder := entriesOf(t, written(t, Zip, c)), fstest.MapFS{"my notes.txt": {}}
	finder, explorer := []entry{{name: "memory/"}, {name: "memory/.DS_Store"}}, []entry{{name: `memory\desktop.ini`}}
	for _, e := range entries {
		finder = append(finder, entry{name: "__MACOSX/memory/._" + e.name}, entry{"memory/" + e.name, e.content})
		explorer, folder[e.name] = append(explorer, entry{`memory\` + e.name, e.content}), &fstest.MapFile{Data: e.content}
	}
	packed := func() []byte { return must(io.ReadAll(must(Pack(folder))(t)))(t) }
	for _, data := range [][]byte{zipped(t, zip.Deflate, finder), zipped(t, zip.Store, explorer), packed()} {
		if got := must(read(data))(t); !reflect.DeepEqual(got.Records, c.Records) {
			t.Errorf("got %+v, want %+v", got.Records, c.Records)
		}
	}
	delete(folder, "history.jsonl")
	_, err := read(packed())
	wantRefusal(t, "a lost file", err, `"history.jsonl" is missing`)
	_, err = Pack(fstest.MapFS{"note.md": {}})
	wantRefusal(t, "a folder of notes", err, "not a Cairn bundle")
}

func TestItsOwnBundleIsNeverTakenForABomb(t *testing.T) {
	must(read(written(t, Zip, sample(slices.Repeat([]string{strings.Repeat("a", memory.MaxMemoryBytes)}, 20)...))))(t)
}

func TestAgeOpensWithTheRightSecretOnly(t *testing.T) {
	plain, key := written(t, Zip, sample("Rent is 900")), must(age.GenerateX25519Identity())(t)
	open := func(data []byte, secret string) (*Contents, error) {
		file, err := Decrypt(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), func() (string, error) { return secret, nil })
		if err != nil {
			return nil, err
		}
		return Read(file, file.Size())
	}
	toKey := must(Encrypt(plain, must(Recipients("", " # mine\r\n "+key.Recipient().String()+" \r\n"))(t)))(t)
	byPassphrase := must(Recipients("correct horse"))(t)
	byPassphrase[0].(*age.ScryptRecipient).SetWorkFactor(10)
	var armoured bytes.Buffer
	w := armor.NewWriter(&armoured)
	must(w.Write(must(Encrypt(plain, byPassphrase))(t)))(t)
	check(t, w.Close())
	for secret, data := range map[string][]byte{"\ufeff# created\r\n" + key.String() + "\r\n": toKey, "correct horse": armoured.Bytes()} {
		must(open(data, secret))(t)
		for _, wrong := range []string{"", "wrong horse", must(age.GenerateX25519Identity())(t).String()} {
			if _, err := open(data, wrong); memory.CodeOf(err) != memory.Denied {
				t.Errorf("with %q: got %v", wrong, err)
			}
		}
	}
	_, err := open(toKey[:len(toKey)-1], key.String())
	wantRefusal(t, "cut short", err, "cannot be decrypted")
	_, err = open(bytes.Replace(must(Encrypt(plain, byPassphrase))(t), []byte(" 10\n"), []byte(" 30\n"), 1), "correct horse")
	wantRefusal(t, "a terabyte of scrypt", err, "cannot be decrypted")
	if _, err := Recipients("x"); memory.CodeOf(err) != memory.Invalid {
		t.Errorf("a passphrase of one letter gave %v", err)
	}
	_, err = Recipients("", key.String())
	wantRefusal(t, "a secret key as a recipient", err, "not an age recipient")
}
