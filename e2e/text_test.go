//go:build unix

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"cairn/backend/home"
	"cairn/backend/socket"
)

const accented = "Đà Nẵng → café ★"

func TestStandardInputInAnyEncoding(t *testing.T) {
	m := newMachine(t)
	id := m.json("remember", accented).Get("id").String()
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(accented + "\r\n")
		must(t, err)
		return encoded
	}
	for _, input := range []string{accented, accented + "\n", "\ufeff" + accented + "\r\n", utf16(unicode.LittleEndian), utf16(unicode.BigEndian)} {
		got := m.jsonFrom(input, "remember", "-")
		equal(t, "result for "+input, got.Get("[action,id]").Raw, `["duplicate","`+id+`"]`)
	}
	equal(t, "listed", m.memories(), []string{accented})
	equal(t, "recalled", m.json("recall", "da nang").Get("results.0.text").String(), accented)
	contains(t, m.run("get", id).stdout, accented+"\n")
}

func TestBrokenTextGetsAnAnswer(t *testing.T) {
	m := newMachine(t)
	owner := m.owner()
	m.jsonFrom("The kiln \xff\xfe fires on Friday", "remember", "-")
	m.jsonFrom("The boiler \x00 code is amber", "remember", "-")
	m.json("remember", "The ladder \xc3\x28 is in the shed")
	m.json("wait")
	for _, word := range []string{"kiln", "boiler", "ladder"} {
		text := m.jsonFrom(word+" \x00\xff", "recall", "-").Get("results.0.text").String()
		contains(t, text, word)
		equal(t, "valid UTF-8", utf8.ValidString(text), true)
	}
	tooLong := m.start(strings.NewReader(strings.Repeat("word ", 1<<18)), "remember", "-").wait()
	contains(t, tooLong.stderr, "cairn ingest -")
	equal(t, "owner", m.owner(), owner)
}

func TestTextCannotSteerTheTerminal(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	const text = "Paint it \x1b[31mred\x1b]0;title\a and \u009b2J\rdone"
	id := m.json("remember", "--core", text).Get("id").String()
	for _, args := range [][]string{{"list"}, {"list", "--json"}, {"core"}, {"get", id}, {"recall", "paint"}, {"recall", "--context", "paint"}} {
		shown := m.run(args...).stdout
		contains(t, shown, "Paint it")
		lacks(t, shown, "\x1b", "\a", "\u009b", "\r")
	}
	lacks(t, m.run("list", "--block", text).stderr, "\x1b", "\u009b")
	equal(t, "stored", m.memories(), []string{text})
}

func TestUnusualHomes(t *testing.T) {
	for name, folder := range map[string]string{
		"accents": "Zoë Test #1 100%",
		"query":   "what?mode=memory&a='b'",
		"long":    strings.Repeat("a long name ", 13) + "/" + strings.Repeat("é", 75),
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.useVault(m.path(folder))
			m.json("remember", accented)
			address := socket.Address(home.Dir(m.vault))
			for _, root := range []string{m.vault, address} {
				assertOwnerOnly(t, root)
			}
			m.json("stop")
			if _, err := os.Stat(address); !os.IsNotExist(err) {
				t.Errorf("the socket is left behind: %v", err)
			}
			equal(t, "after a restart", m.memories(), []string{accented})
			must(t, os.Symlink(m.vault, m.path("link")))
			equal(t, "owner through a link", m.with("CAIRN_HOME=link").owner(), m.owner())
			m.assertNotOnDisk(accented)
		})
	}
}

func assertOwnerOnly(t *testing.T, root string) {
	t.Helper()
	must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}
