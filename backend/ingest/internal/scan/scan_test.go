package scan

import (
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tidwall/gjson"
)

func recordsOf(t *testing.T, input string, layout Layout) (raws []string) {
	// One byte at a time puts a chunk's edge at every place.
	records := Continue(iotest.OneByteReader(strings.NewReader(input)), Position{}).Records(layout)
	for {
		record, err := records.Next()
		if errors.Is(err, io.EOF) {
			return raws
		}
		if err != nil || record.Fault != Sound {
			t.Fatalf("%q gave %v, %v", input, record.Fault, err)
		}
		raws = append(raws, record.Raw)
	}
}

func decode(value gjson.Result) any {
	members, elements := map[string]any{}, []any{}
	Members(value, func(name string, member gjson.Result) bool { members[name] = decode(member); return true })
	Elements(value, func(element gjson.Result) bool { elements = append(elements, decode(element)); return true })
	switch {
	case value.IsObject():
		return members
	case value.IsArray():
		return elements
	}
	return value.Value()
}

// FuzzObjects compares the hand-made scanners with encoding/json.
func FuzzObjects(f *testing.F) {
	for _, seed := range []string{
		`{}`, `{"cut":["\ud83d\u00e9\ud83d\ude00\n",1,[],null]}`,
		`{"a":"]}\\","b\"":[{"c":"\\\""}] , "d" : -1.5e3,"e":null}`, "{\n\"\":true,\"é\":\"\\u00e9\"}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		object := strings.TrimSpace(Repair(input))
		if !strings.HasPrefix(object, "{") || !json.Valid([]byte(object)) || tooDeep([]byte(object)) {
			t.Skip()
		}
		want := []string{object, object}
		if got := recordsOf(t, "[ "+object+",\n"+object+"]", Array); !slices.Equal(got, want) {
			t.Errorf("records: got %q, want %q", got, want)
		}
		var decoded map[string]any
		if json.Unmarshal([]byte(object), &decoded) != nil {
			t.Skip() // a number beyond float64
		}
		if got := decode(gjson.Parse(object)); !reflect.DeepEqual(got, decoded) {
			t.Errorf("members: got %#v, want %#v", got, decoded)
		}
	})
}

func TestLayout(t *testing.T) {
	for input, want := range map[string]Layout{
		`{"a":1}` + "\n" + `{"a":2}`:    Lines,
		`{"a":1,` + "\n" + `{"a":2}`:    Lines,
		"My chats\n" + `{"a":1}`:        Lines,
		"{\n" + `"a":1}`:                Values,
		`{"a":[` + "\n" + `{"b":2}]}`:   Values,
		` [{"a":1}]`:                    Array,
		`{"conversations":[{"a":1}]}`:   Wrapped,
		"[a link](b) and text":          NotJSON,
		"[ ] buy clay":                  NotJSON,
		"{{title}}":                     NotJSON,
		"```\n" + `{"a":1}` + "\n```\n": NotJSON,
	} {
		if got := Decode(strings.NewReader(input)).Layout(); got != want {
			t.Errorf("%q: got layout %d, want %d", input, got, want)
		}
	}
}
