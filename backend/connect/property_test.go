package connect

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A documentMaker draws JSON in any layout, with comments and trailing commas if loose.
type documentMaker struct {
	*rapid.T
	loose    bool
	comments []string
}

func (m *documentMaker) pick(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(m.T, "text")
}

func (m *documentMaker) filler() string {
	text := m.pick("", "", " ", "\n", "\n  ", "\r\n\t", " \n\n    ")
	if m.loose && m.pick("", "", "", "comment") != "" {
		comment := fmt.Sprintf(m.pick("// %d, \"}\n", "/* %d ],\n // */", "/*%d*/"), len(m.comments))
		m.comments = append(m.comments, strings.TrimSpace(comment))
		text += comment + m.pick("", " ", "\n")
	}
	return text
}

func (m *documentMaker) enclose(opener string, items []string, closer string) string {
	text := opener + strings.Join(items, ",")
	if m.loose && len(items) > 0 {
		text += m.pick("", ",")
	}
	return text + m.filler() + closer
}

func (m *documentMaker) array(depth int) string {
	var items []string
	for range rapid.IntRange(0, 2).Draw(m.T, "elements") {
		items = append(items, m.filler()+m.value(depth)+m.filler())
	}
	return m.enclose("[", items, "]")
}

// object holds some of the given keys, each with what its function draws.
func (m *documentMaker) object(keys []string, value func(key string) string) string {
	var items []string
	for _, key := range rapid.Permutation(keys).Draw(m.T, "keys")[:rapid.IntRange(0, len(keys)).Draw(m.T, "members")] {
		items = append(items, m.filler()+`"`+key+`"`+m.filler()+":"+m.filler()+value(key)+m.filler())
	}
	return m.enclose("{", items, "}")
}

func (m *documentMaker) value(depth int) string {
	switch kind := m.pick("scalar", "object", "array"); {
	case depth == 0 || kind == "scalar":
		return m.pick("null", "true", "-1.50e3", `""`, `"// \" }, \\"`, `"Zoë \u00eb"`)
	case kind == "array":
		return m.array(depth - 1)
	}
	return m.object([]string{"cairn", "mcpServers", "a.b"}, func(string) string { return m.value(depth - 1) })
}

func (m *documentMaker) settings() string {
	return m.filler() + m.object([]string{"mcpServers", "hooks", "projects"}, func(key string) string {
		switch key {
		case "mcpServers":
			return m.object([]string{"other", "Cairn"}, func(string) string { return m.value(1) })
		case "hooks":
			return m.object([]string{"SessionStart", "BeforeTool"}, func(string) string { return m.array(1) })
		}
		return m.value(2)
	}) + m.filler()
}

// withoutCairn strips what Cairn adds from parsed settings, and the containers that are then empty.
func withoutCairn(settings map[string]any) map[string]any {
	servers, _ := settings["mcpServers"].(map[string]any)
	delete(servers, "cairn")
	hooks, _ := settings["hooks"].(map[string]any)
	for name, value := range hooks {
		list := value.([]any)
		if len(list) > 0 && strings.Contains(fmt.Sprint(list[len(list)-1]), testBinary) {
			list = list[:len(list)-1]
		}
		if hooks[name] = list; len(list) == 0 {
			delete(hooks, name)
		}
	}
	for key, container := range map[string]map[string]any{"mcpServers": servers, "hooks": hooks} {
		if len(container) == 0 {
			delete(settings, key)
		}
	}
	return settings
}

func TestConnectAndDisconnectChangeNothingElse(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		check(t, seed.Value.Set("20261"))
	}
	env := testEnv(t, "linux")
	rapid.Check(t, func(t *rapid.T) {
		check(t, os.RemoveAll(env.Home))
		maker := &documentMaker{T: t, loose: rapid.Bool().Draw(t, "loose")}
		before := maker.settings()
		path := put(t, env, ".gemini/settings.json", before)
		wantRestKept := func() {
			text := read(t, path)
			wantPhrases(t, text, maker.comments...)
			if !reflect.DeepEqual(withoutCairn(meaning(t, path, text)), withoutCairn(meaning(t, path, before))) {
				t.Fatalf("the meaning of\n%s\nchanged to\n%s", before, text)
			}
			if json.Valid([]byte(before)) && !json.Valid([]byte(text)) {
				t.Fatalf("no longer strict JSON:\n%s", text)
			}
		}

		hooks := rapid.Bool().Draw(t, "hooks")
		mustConnect(t, env, "gemini-cli", Options{Hooks: hooks})
		wantRestKept()
		if setup := configured(t, env, "gemini-cli"); len(setup.Launches) != 1 || setup.Hooks != hooks {
			t.Fatalf("got %+v", setup)
		}

		// A change in the meantime rules out going back to the saved original.
		later := maker.pick("", "\n")
		put(t, env, ".gemini/settings.json", read(t, path)+later)
		mustDisconnect(t, env, "gemini-cli")
		wantRestKept()
		if after := read(t, path); later == "" {
			wantText(t, after, before)
		} else if !reflect.DeepEqual(meaning(t, path, after), meaning(t, path, before)) {
			t.Fatalf("disconnect turned\n%s\ninto\n%s", before, after)
		}
	})
}
