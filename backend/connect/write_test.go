package connect

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"cairn/backend/memory"
)

func needUnix(t *testing.T) {
	t.Helper()
	if runtime.GOOS == windows {
		t.Skip("needs Unix modes, links and shells")
	}
}

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	check(t, err)
	if info.Mode().Perm() != want {
		t.Fatalf("%s has mode %v, want %v", path, info.Mode(), want)
	}
}

func TestBackupsArePrivateAndBounded(t *testing.T) {
	needUnix(t)
	env := testEnv(t, "linux")
	path := put(t, env, cursorFile, `{"a": 1}`)
	check(t, os.Chmod(path, 0o644))
	for i := range 5 {
		before := read(t, path)
		backup := mustConnect(t, env, "cursor", Options{Binary: fmt.Sprintf("/v%d/cairn", i)}).Changes[0].Backup
		wantText(t, read(t, backup), before)
		wantMode(t, backup, 0o600)
	}
	wantMode(t, path, 0o644)
	wantText(t, read(t, path+originalSuffix), `{"a": 1}`)
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 3 {
		t.Fatalf("want the file and two backups, got %v", entries)
	}
}

func TestLinksAreFollowed(t *testing.T) {
	needUnix(t)
	for _, dangling := range []bool{false, true} {
		env := testEnv(t, "linux")
		kept, link := put(t, env, "dotfiles/mcp.json", "{}\n"), put(t, env, cursorFile, "")
		check(t, os.Remove(link))
		check(t, os.Symlink("../dotfiles/mcp.json", link))
		if dangling {
			check(t, os.Remove(kept))
		}
		mustConnect(t, env, "cursor", Options{})
		wantPhrases(t, read(t, kept), testBinary)
		mustDisconnect(t, env, "cursor")
		wantText(t, read(t, kept), "{}\n")
		_, err := os.Readlink(link)
		check(t, err)
		if entries, _ := os.ReadDir(filepath.Dir(kept)); len(entries) != 1 {
			t.Fatalf("a backup went into the dotfiles: %v", entries)
		}
	}
}

func TestReadOnlyFileStopsEveryWrite(t *testing.T) {
	env := testEnv(t, "linux")
	path := put(t, env, ".cursor/hooks.json", "{}")
	check(t, os.Chmod(path, 0o400))
	_, err := client(t, "cursor").Connect(env, Options{Binary: testBinary, Hooks: true})
	wantError(t, err, memory.Denied, path, "read-only")
	if exists(env.inHome(cursorFile)) {
		t.Fatal("the other file was written")
	}
}

func TestRewriteByARunningClientIsKept(t *testing.T) {
	// connectDuring rewrites the file between planning and writing, the given number of times.
	connectDuring := func(rewrites int) (string, error) {
		env := testEnv(t, "linux")
		path := put(t, env, ".claude.json", `{"starts": 0}`)
		known, err := client(t, "claude-code").profile()
		check(t, err)
		starts := 0
		_, err = carryOut(known.targets(env, Options{Binary: testBinary})[:1], func(file target) (plan, error) {
			planned, err := file.planConnect()
			if starts < rewrites {
				starts++
				put(t, env, ".claude.json", fmt.Sprintf(`{"starts": %d}`, starts))
			}
			return planned, err
		}, false)
		return read(t, path), err
	}
	text, err := connectDuring(2)
	check(t, err)
	wantPhrases(t, text, `"starts": 2`, testBinary)

	text, err = connectDuring(100)
	wantError(t, err, memory.Unavailable, "keeps rewriting")
	wantText(t, text, fmt.Sprintf(`{"starts": %d}`, mostAttempts))
}

func BenchmarkConnectAndDisconnectWith50MB(b *testing.B) {
	env := Env{GOOS: "linux", Home: b.TempDir()}
	const item = "    {\n      \"display\": \"a prompt with \\\"quotes\\\" in it\",\n      \"pasted\": {}\n    },\n"
	text := "{\n  \"history\": [\n" + strings.Repeat(item, 50<<20/len(item)) + "    {}\n  ]\n}\n"
	path := put(b, env, ".claude.json", text)
	for b.Loop() {
		mustConnect(b, env, "claude-code", Options{Hooks: true})
		mustDisconnect(b, env, "claude-code")
	}
	if read(b, path) != text {
		b.Fatal("the file changed")
	}
}
