package vault

import (
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/memory"
)

func TestVerifyNamesEachKindOfTampering(t *testing.T) {
	for name, c := range map[string]struct{ sql, want string }{
		"changed text":      {"UPDATE versions SET text = 'Rent is 1' WHERE text = 'Rent is 950'", "differs from what the log recorded"},
		"changed Block":     {"UPDATE blocks SET everywhere = 1", "block "},
		"removed version":   {"DELETE FROM versions WHERE text = 'Rent is 900'", "missing from the vault"},
		"added client":      {"INSERT INTO clients VALUES ('x', 'spy', 'approved', 1, x'00')", "client x is not in the log"},
		"older head":        {"UPDATE memories SET head = (SELECT id FROM versions WHERE text = 'Rent is 900')", "does not show its newest version"},
		"hidden memory":     {"DELETE FROM memories", "does not show its newest version"},
		"state of the head": {"UPDATE memories SET state = 'forgotten'", "does not show its newest version"},
		"changed entry":     {"UPDATE log SET time = 1 WHERE seq = 2", "log entry 2 was altered"},
		"removed entry":     {"DELETE FROM log WHERE seq = 2", "log entries 2 to 2 are missing"},
		"cut-off tail": {`UPDATE memories SET head = (SELECT id FROM versions WHERE text = 'Rent is 900');
			DELETE FROM versions WHERE text = 'Rent is 950'; DELETE FROM log WHERE seq = 3`, "cut short"},
	} {
		t.Run(name, func(t *testing.T) {
			v, block := seeded(t, Options{})
			m := add(t, v, block, "Rent is 900")
			m.Text = "Rent is 950"
			put(t, v, m)
			wantSound(t, v)
			must(v.writer.Exec(c.sql))(t)
			wantProblem(t, v, c.want)
		})
	}
}

func TestVerifyFindsADamagedPage(t *testing.T) {
	v, block := seeded(t, Options{})
	add(t, v, block, strings.Repeat("long text ", 5000))
	check(t, v.Close())
	data := must(os.ReadFile(v.Path()))(t)
	data[len(data)-2000] ^= 1
	check(t, os.WriteFile(v.Path(), data, 0o600))
	wantProblem(t, open(t, v.dir, Options{}), "page")
}

func TestAnOlderCopyIsNoticedUntilItIsAccepted(t *testing.T) {
	v, block := seeded(t, Options{})
	check(t, v.Close())
	older := must(os.ReadFile(v.Path()))(t)
	v = open(t, v.dir, Options{})
	add(t, v, block, "lost with the newer copy")
	check(t, v.Close())
	check(t, os.WriteFile(v.Path(), older, 0o600))

	v = open(t, v.dir, Options{})
	for _, text := range []string{"one", "two", "three"} {
		add(t, v, block, text)
		wantProblem(t, v, "older copy")
	}
	check(t, v.AcceptLog(t.Context()))
	add(t, v, block, "four")
	wantSound(t, v)
}

func TestAHeadThatLagsAfterACrashIsSound(t *testing.T) {
	v, block := seeded(t, Options{})
	path := filepath.Join(v.dir, anchorName)
	lagging := must(os.ReadFile(path))(t)
	add(t, v, block, "committed just before the crash")
	check(t, v.Close())
	check(t, os.WriteFile(path, lagging, 0o600))
	wantSound(t, open(t, v.dir, Options{}))
}

func TestAFailedChangeLeavesNothing(t *testing.T) {
	v, block := seeded(t, Options{})
	failure := errors.New("changed my mind")
	err := v.Write(t.Context(), func(tx *Tx) error {
		m := memory.Memory{ID: memory.NewID(), BlockID: block, Text: "never"}
		return errors.Join(tx.PutMemory(&m, memory.OwnerActor, memory.Added, ""), failure)
	})
	add(t, v, block, "after")
	if got := texts(t, v, block); !errors.Is(err, failure) || !slices.Equal(got, []string{"after"}) {
		t.Fatalf("got %v and %q", err, got)
	}
	wantSound(t, v)
}

func TestAFullDiskGivesAClearErrorAndReadsWork(t *testing.T) {
	v, block := seeded(t, Options{})
	add(t, v, block, "before")
	must(v.writer.Exec("PRAGMA max_page_count = 1"))(t)
	err := v.Write(t.Context(), func(tx *Tx) error {
		m := memory.Memory{ID: memory.NewID(), BlockID: block, Text: strings.Repeat("x", 100_000)}
		return tx.PutMemory(&m, memory.OwnerActor, memory.Added, "")
	})
	if memory.CodeOf(err) != memory.Unavailable || !strings.Contains(err.Error(), "Free some disk space") {
		t.Errorf("got %v", err)
	}
	must(v.writer.Exec("PRAGMA max_page_count = 1000000"))(t)
	add(t, v, block, "after")
	if got := texts(t, v, block); !slices.Equal(got, []string{"after", "before"}) {
		t.Errorf("got %q", got)
	}
	wantSound(t, v)
}

func TestTheCanonicalEncodingNeverChanges(t *testing.T) {
	text, empty, number, fraction, yes := "é", "", -2, 0.5, true
	list, table, raw, when := []string{"a", "bc"}, map[string]string{"k": "v", "a": ""}, []byte{0xff}, time.UnixMilli(64)
	got := hex.EncodeToString(appendCanonical(nil, []field{
		{1, "", &text},
		{2, "", &empty},
		{3, "", &number},
		{4, "", &fraction},
		{5, "", &yes},
		{6, "", &list},
		{7, "", &table},
		{8, "", &raw},
		{9, "", &when},
	}))
	want := "0102c3a9" + "0303" + "043fe0000000000000" + "05" + "060161" + "06026263" + "07016100" + "07016b0176" + "0801ff" + "098001"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEveryColumnOfALoggedTableIsInTheLog(t *testing.T) {
	v, _ := seeded(t, Options{})
	check(t, v.Read(t.Context(), func(tx *Queries) error {
		salted := must(column[string](tx, "SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table' AND c.name = 'salt'"))(t)
		if len(salted) != len(loggedTables) {
			t.Errorf("%d tables have salts, and %d are verified", len(salted), len(loggedTables))
		}
		for _, logged := range loggedTables {
			name, fields := logged.(interface{ layout() (string, []field) }).layout()
			if columns := must(column[string](tx, "SELECT name FROM pragma_table_info(?)", name))(t); len(columns) != len(fields)+1 {
				t.Errorf("%s has %d columns and %d fields", name, len(columns), len(fields))
			}
			for i := 1; i < len(fields); i++ {
				if fields[i].tag <= fields[i-1].tag {
					t.Errorf("%s: tag %d is out of order", name, fields[i].tag)
				}
			}
		}
		return nil
	}))
}

func (t *table[T]) layout() (string, []field) { return t.name, t.fields(new(T)) }

func TestDamageIsNamedInAVaultThatDoesNotOpen(t *testing.T) {
	v, _ := seeded(t, Options{})
	check(t, v.Close())
	whole := must(os.ReadFile(v.Path()))(t)
	pages := len(whole) / pageBytes
	flipped := func(at int) []byte { return slices.Concat(whole[:at], []byte{^whole[at]}, whole[at+1:]) }
	for want, content := range map[string][]byte{
		"":                  whole,
		"page 1 is damaged": flipped(100),
		"page 3 is damaged": flipped(2*pageBytes + 100),
		"no page fits":      flipped(0),
		fmt.Sprintf("the file was cut short: it has %d of its %d pages", pages-1, pages): whole[:len(whole)-100],
	} {
		check(t, os.WriteFile(v.Path(), content, 0o600))
		if got := DamagedPages(v.keys); len(got) != min(len(want), 1) || !strings.HasPrefix(strings.Join(got, ""), want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestVerifySaysWhatItCouldNotCheckAndCountsWhatItLeavesOut(t *testing.T) {
	v, block := seeded(t, Options{})
	check(t, v.Write(t.Context(), func(tx *Tx) (err error) {
		for range 50 + 3 {
			err = errors.Join(err, tx.PutMemory(&memory.Memory{ID: memory.NewID(), BlockID: block, Text: "true"}, "", "", ""))
		}
		return err
	}))
	must(v.writer.Exec("UPDATE versions SET text = 'false'"))(t)
	check(t, os.Remove(v.anchor.path))
	report := must(v.Verify(t.Context()))(t)
	same(t, report.Problems[50:], "and 3 more")
	same(t, report.Unchecked, "whether the log was cut short, since log-head is missing")
}
