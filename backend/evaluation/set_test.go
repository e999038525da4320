package evaluation

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"cairn/backend/memory"
)

const smallSuite = `# A comment.
=== home | 2026-06-17 10:00
== flat | 2026-01-05 09:00
user @old: The rent is 900.
assistant: Noted.

== café | 2026-04-01 09:00
Noor @new: The rent is now 950.
  It includes water.
memory @bike: The bike lock's code is 4471
? updates | What is the rent? | new=950 | old
? codes | bike lock | bike=4471
? no-answer | Who painted Guernica?
`

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "set")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func sample(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func read(t *testing.T, content string, format Format) (histories []History, err error) {
	t.Helper()
	set, err := Open(write(t, content), format)
	if err == nil {
		err = set.Each(func(h History) error {
			histories = append(histories, h)
			return nil
		})
	}
	return histories, err
}

func mustRead(t *testing.T, content string) []History {
	t.Helper()
	histories, err := read(t, content, "")
	if err != nil {
		t.Fatal(err)
	}
	return histories
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\ngot  %+v\nwant %+v", what, got, want)
	}
}

func TestLoCoMoIsReadAsItIsScored(t *testing.T) {
	h := mustRead(t, sample(t, "locomo.json"))[0]
	same(t, "the first turn", h.Messages[0],
		Message{"session_2", "D2:1", memory.User, "Noor", time.Date(2023, 5, 8, 13, 56, 0, 0, time.UTC), "I started cello lessons."})
	same(t, "now", h.Now, time.Date(2023, 10, 2, 9, 5, 0, 0, time.UTC))
	same(t, "mended labels", h.Questions[1], Question{Text: "What about the cello?", Category: "multi-hop", Evidence: []Evidence{{ID: "D2:1"}, {ID: "D10:2"}}})
	same(t, "counts", []int{len(h.Messages), len(h.Questions), h.Skipped}, []int{4, 3, 1})
}

func TestLongMemEvalIsReadTurnByTurn(t *testing.T) {
	histories := mustRead(t, sample(t, "longmemeval.json"))
	same(t, "an assistant's turn", histories[0].Messages[3],
		Message{"session-2", "2:2", memory.Assistant, "", time.Date(2023, 5, 21, 10, 0, 0, 0, time.UTC), "Enjoy the river!"})
	same(t, "now", histories[0].Now, time.Date(2023, 5, 30, 23, 40, 0, 0, time.UTC))
	same(t, "an abstention", []int{len(histories[1].Questions), histories[1].Skipped}, []int{0, 1})
	same(t, "evidence", histories[2].Questions[0].Evidence, []Evidence{{ID: "1:1"}, {ID: "2:1"}})
}

func TestASuiteIsRead(t *testing.T) {
	h := mustRead(t, smallSuite)[0]
	same(t, "a named speaker", h.Messages[2],
		Message{"café", "new", memory.User, "Noor", time.Date(2026, 4, 1, 9, 1, 0, 0, time.UTC), "The rent is now 950.\nIt includes water."})
	same(t, "a memory", h.Memories[0].ID, "bike")
	same(t, "an update", h.Questions[0], Question{"What is the rent?", "updates", []Evidence{{"new", "950"}}, []string{"old"}})
}

func TestFilesAsEditorsSaveThemReadAlike(t *testing.T) {
	for _, clean := range []string{sample(t, "locomo.json"), sample(t, "longmemeval.json"), smallSuite} {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		old, _ := charmap.Windows1252.NewEncoder().String(clean)
		for name, saved := range map[string]string{
			"BOM": "\ufeff" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16": wide, "Windows-1252": old,
			"blank lines": "\n\n" + strings.ReplaceAll(clean, "\n", "\n\n"),
			"decimals":    strings.ReplaceAll(clean, `"category": 4`, `"category": 4.0`),
			"no array":    strings.ReplaceAll(strings.Trim(clean, "[]\n"), "},\n  {", "}\n{"),
		} {
			same(t, name, mustRead(t, saved), mustRead(t, clean))
		}
	}
}

func TestAFaultIsNamed(t *testing.T) {
	locomo, long := sample(t, "locomo.json"), sample(t, "longmemeval.json")
	for _, c := range []struct {
		content string
		format  Format
		want    string
	}{
		{" \n", "", "empty"},
		{"[]", "", "no first item"},
		{`{"text":"hello"}`, "", "no first item"},
		{"[1]", "", "unexpected number"},
		{"Dear diary", "", "Line 1"},
		{locomo, LongMemEval, "format locomo"},
		{locomo + "]", "", "follows the last"},
		{strings.Replace(locomo, "1:56 pm on 8 May", "08/05", 1), "", `session_2 cannot be read: its date is "08/05, 2023"`},
		{strings.Replace(locomo, `["D10:1"]`, "7", 1), "", "unexpected number qa.evidence"},
		{long[:len(long)-40], "", "Item 3 cannot be read: the file is cut short"},
		{strings.TrimSuffix(long, "]\n"), "", "cut short"},
		{strings.Replace(long, `"2023/06/02 (Fri) 18:00", `, "", 1), "", `Item 3 has 2 "haystack_sessions" and 1`},
		{strings.Replace(smallSuite, "new=950", "new=960", 1), "", `Line 11 has the key "960"`},
		{strings.Replace(smallSuite, "| old", "| older", 1), "", `Line 11 names "older"`},
		{strings.Replace(smallSuite, "@bike", "@new", 1), "", "used twice"},
		{strings.Replace(smallSuite, "2026-01-05", "01/05/2026", 1), "", "Line 3"},
	} {
		_, err := read(t, c.content, c.format)
		if known, ok := errors.AsType[*memory.Error](err); !ok || known.Hint == "" || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q with a hint", err, c.want)
		}
	}
}
