//go:build unix

package e2e

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func contains(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("%q is missing from %.2000q", part, text)
		}
	}
}

func lacks(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			tb.Errorf("%q should not be in %.2000q", part, text)
		}
	}
}

func eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting until %s", what)
		}
	}
}

func needs(tb testing.TB, programs ...string) {
	tb.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			tb.Skipf("%s is not installed", program)
		}
	}
}

func isObject(text string) bool { return gjson.Valid(text) && gjson.Parse(text).IsObject() }

func texts(list gjson.Result) (all []string) {
	for _, item := range list.Array() {
		all = append(all, item.String())
	}
	return all
}

// madeUpKey has the shape of a GitHub token. A literal would alarm secret scanners.
func madeUpKey() string {
	digest := sha256.Sum256([]byte("made up"))
	return "ghp" + "_" + hex.EncodeToString(digest[:18])
}

// filesUnder returns the content of each regular file, by its path under root.
func filesUnder(tb testing.TB, root string) map[string][]byte {
	tb.Helper()
	files := map[string][]byte{}
	must(tb, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[strings.TrimPrefix(path, root+"/")], err = os.ReadFile(path)
		}
		if os.IsNotExist(err) {
			return nil // a running service has removed it since
		}
		return err
	}))
	return files
}

func (m *machine) assertNotOnDisk(phrases ...string) {
	m.Helper()
	files := filesUnder(m, m.vault)
	if len(files["vault.db"]) == 0 {
		m.Fatal("there is no vault to search")
	}
	for name, content := range files {
		for _, phrase := range phrases {
			if bytes.Contains(content, []byte(phrase)) {
				m.Errorf("%s holds %q in the clear", name, phrase)
			}
		}
	}
}
