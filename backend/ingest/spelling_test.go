package ingest_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"cairn/backend/ingest"
	"cairn/backend/memory"
)

func encoded(e encoding.Encoding) func(string) (string, error) { return e.NewEncoder().String }

func lineEnds(end string) func(string) (string, error) {
	return func(text string) (string, error) { return strings.ReplaceAll(text, "\n", end), nil }
}

func TestAFileSavedAnotherWayAddsNothing(t *testing.T) {
	ways := map[string]func(string) (string, error){
		"BOM":             encoded(unicode.UTF8BOM),
		"UTF-16":          encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16, no BOM":  encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
		"UTF-16 BE":       encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
		"Windows-1252":    encoded(charmap.Windows1252),
		"CRLF":            lineEnds("\r\n"),
		"CR":              lineEnds("\r"),
		"no last newline": func(text string) (string, error) { return strings.TrimSpace(text), nil },
		"blank lines":     func(text string) (string, error) { return text + "\n \n\n", nil },
	}
	for _, want := range fixtures {
		for way, save := range ways {
			content, err := save(fixture(t, want.name))
			if err != nil {
				continue // not every character exists in Windows-1252
			}
			t.Run(want.name+"/"+way, func(t *testing.T) {
				s := read(t, file(t, "copy-"+want.name, content))
				s.wantSaid(t, want.said...)
				s.notes = nil
				s.read(t, "testdata/"+want.name).wantSaid(t, want.said...)
			})
		}
	}
}

func TestGenericSpellings(t *testing.T) {
	want := memory.Turn{ID: "7", Role: memory.Assistant, Time: time.Date(2026, 3, 14, 16, 5, 0, 0, time.UTC), Text: " Hi "}
	for _, content := range []string{
		`{"conversation":"3","id":"7","role":"assistant","time":"2026-03-14T17:05:00+01:00","text":" Hi "}`,
		`{"Conversation":3,"ID":7,"Role":"AI","Timestamp":1773504300,"Content":" Hi "}`,
		`{"conversation_id":3.0,"id":7,"role":" Bot ","created_at":"1773504300000","content":[{"type":"text","text":" Hi "}],}`,
		"```json\n[{\n\"conversation\":\"3\",\"id\":\"7\",\"role\":\"model\",\n\"date\":\"14/03/2026 16:05\",\"text\":\" Hi \"}]\n```",
		`{"id":"3","messages":[{"id":"7","role":"assistant","time":"March 14, 2026 4:05 PM","content":" Hi "}]}`,
	} {
		s := read(t, file(t, "chat.json", content))
		got := s.turns()[0]
		if got.Key = ""; !reflect.DeepEqual(got, want) || s.chats[0].Key != "3" || s.report.Skipped != 0 {
			t.Errorf("%s\ngave %+v in %q, %+v", content, got, s.chats[0].Key, s.report.Skips)
		}
	}
	read(t, file(t, "chat.jsonl", `{"time":"soonish","text":"Kept"}`)).wantSaid(t, "user: Kept")
}

func TestAmbiguousDates(t *testing.T) {
	const ambiguous = `{"time":"2024-05-05","text":"first"}` + "\n" + `{"time":"01/02/2024","text":"second"}` + "\n"
	path := file(t, "chat.jsonl", ambiguous)
	s := read(t, path)
	s.wantSaid(t, "user: first")
	s.wantSkip(t, 2, "--date-order dmy|mdy")

	must(t, s.run(t.Context(), ingest.Options{DateOrder: ingest.MonthFirst}, path))
	s.wantSaid(t, "user: first", "user: second")
	if got := s.turns()[1].Time; got.Month() != time.January {
		t.Errorf("with mdy: got %v", got)
	}

	s = read(t, file(t, "chat.jsonl", ambiguous+`{"time":"25/02/2024","text":"third"}`))
	s.wantSaid(t, "user: first", "user: second", "user: third")
	if got := s.turns()[1].Time; got.Month() != time.February {
		t.Errorf("settled by a later row: got %v", got)
	}
}
