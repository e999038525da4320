//go:build unix

package e2e

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/unix"
)

const counts = "[conversations,messages,memories,skipped]"

// readerFixtures has a small file of every text format.
const readerFixtures = "../backend/ingest/testdata"

func jsonLine(value map[string]any) string {
	line, _ := json.Marshal(value)
	return string(line) + "\n"
}

// claudePrompt is a line of a Claude Code transcript, said now.
func claudePrompt(session, folder, text string) string {
	return jsonLine(map[string]any{
		"type": "user", "uuid": text, "sessionId": session, "cwd": folder, "timestamp": time.Now(),
		"message": map[string]any{"role": "user", "content": text},
	})
}

func (m *machine) appendTo(name, text string) { m.write(name, m.read(name)+text) }

func manyMessages(from, to int) string {
	var lines strings.Builder
	for i := from; i < to; i++ {
		lines.WriteString(jsonLine(map[string]any{"conversation": fmt.Sprint("c", i/50), "id": fmt.Sprint(i), "text": fmt.Sprint("Tray ", i, " is glazed")}))
	}
	return lines.String()
}

// assertFolderFlows takes a folder through a dry run, an ingest, a second one and an undo.
func assertFolderFlows(m *machine, source string) {
	folder := m.path("history")
	must(m, os.CopyFS(folder, os.DirFS(source)))
	planned := m.json("ingest", "--dry-run", folder).Get(counts).Raw
	equal(m, "Blocks after a dry run", m.json("block").Get("blocks.#.[name,messages,memories]").Raw, `[["personal",0,0]]`)
	equal(m, "ingests after a dry run", m.json("ingests").Get("ingests.#").Int(), 0)

	first := m.json("ingest", folder)
	equal(m, "counts against the dry run's", first.Get(counts).Raw, planned)
	equal(m, "messages", len(m.messages("inbox")), int(first.Get("messages").Int()))
	if first.Get("messages").Int() == 0 || first.Get("memories").Int() == 0 {
		m.Errorf("too little was stored: %s", first.Raw)
	}
	for _, again := range []string{"--again=false", "--again"} {
		equal(m, "new with "+again, m.json("ingest", again, folder).Get("[conversations,messages,memories]").Raw, "[0,0,0]")
	}

	m.json("ingest", "--undo", first.Get("ingest").String())
	equal(m, "left after the undo", append(m.messages("inbox"), m.memories("--block", "inbox")...), nil)
	equal(m, "counts after the undo", m.json("ingest", folder).Get(counts).Raw, planned)
	m.json("verify")
}

func TestIngestAFolderOfEveryFormat(t *testing.T) {
	assertFolderFlows(newMachine(t).withoutEmbedder(), readerFixtures)
}

func TestGrownFileAddsOnlyItsTail(t *testing.T) {
	m := newMachine(t)
	tail := claudePrompt("s", m.home, "Then stack the shelves")
	// The client is halfway through its second line.
	file := m.write("chat.jsonl", claudePrompt("s", m.home, "Fire the kiln")+tail[:40])
	equal(t, "first", m.json("ingest", file).Get("[conversations,messages]").Raw, "[1,1]")
	m.appendTo("chat.jsonl", tail[40:])
	equal(t, "second", m.json("ingest", file).Get("[conversations,messages,known]").Raw, "[0,1,0]")
	equal(t, "messages", m.messages("inbox"), []string{"Fire the kiln", "Then stack the shelves"})
	contains(t, m.json("recall", "kiln").Get("results.0.text").String(), "Fire the kiln")
}

func TestIngestFromStandardInputAndURL(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	equal(t, "piped", m.jsonFrom(manyMessages(0, 3), "ingest", "-").Get(counts).Raw, "[1,3,0,0]")
	equal(t, "piped again", m.jsonFrom(manyMessages(0, 4), "ingest", "-").Get(counts).Raw, "[0,1,0,0]")

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/chat.jsonl":
			_, _ = io.WriteString(w, manyMessages(50, 52))
		case "/export.zip":
			archive := zip.NewWriter(w)
			member, _ := archive.Create("chat.jsonl")
			_, _ = io.WriteString(member, manyMessages(100, 105))
			_ = archive.Close()
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	equal(t, "fetched", m.json("ingest", server.URL+"/chat.jsonl?signature=quillwort").Get(counts).Raw, "[1,2,0,0]")
	equal(t, "fetched zip", m.json("ingest", server.URL+"/export.zip").Get(counts).Raw, "[1,5,0,0]")
	missing := m.fails("ingest", server.URL+"/gone?signature=quillwort")
	contains(t, missing.stderr, "nothing at")
	lacks(t, missing.stderr+m.json("ingests").Raw, "quillwort")
}

func TestInterruptedIngestResumes(t *testing.T) {
	const total = 30_000
	m := newMachine(t).withoutEmbedder()
	file := m.write("chat.jsonl", manyMessages(0, total))
	stored := func() int64 { return m.json("block").Get(`blocks.#(name=="personal").messages`).Int() }
	r, w := m.pipe()
	// Standard input comes second and never ends, so the run cannot finish before it is interrupted.
	running := m.start(r, "ingest", "--json", "--block", "personal", file, "-")
	eventually(t, "some are stored", func() bool { return stored() > 0 })
	got := running.interrupt()
	must(t, w.Close())
	equal(t, "status", got.status, 1)
	contains(t, got.stderr, "Reading", "Interrupted")
	first := gjson.Parse(got.stdout)
	equal(t, "reported as stored", first.Get("messages").Int(), stored())

	second := m.json("ingest", "--block", "personal", file)
	for field, want := range map[string]int64{"messages": total, "conversations": total / 50} {
		equal(t, field, first.Get(field).Int()+second.Get(field).Int(), want)
	}
	equal(t, "stored", stored(), total)
}

func TestCtrlCEndsAWaitForInput(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	for _, command := range []string{"remember", "ingest"} {
		input, typing := m.pipe()
		_, err := typing.WriteString("The kiln")
		must(t, err)
		running := m.start(input, command, "-")
		eventually(t, "it has begun to read", func() bool {
			ready, err := unix.Poll([]unix.PollFd{{Fd: int32(input.Fd()), Events: unix.POLLIN}}, 0)
			return err == nil && ready == 0
		})
		contains(t, running.interrupt().stderr, "Interrupted")
	}
	equal(t, "memories", m.memories(), nil)
}

func TestFollowedSourceArrivesByItself(t *testing.T) {
	m := newMachine(t)
	const file = ".claude/projects/kiln/one.jsonl"
	m.write(file, claudePrompt("one", m.home, "Fire the kiln"))
	equal(t, "found", m.json("sources").Get("sources.#.[id,files,following]").Raw, `[["claude-code",1,false]]`)
	m.json("rules", "add", m.home, "personal")
	m.json("sources", "follow", "claude-code")
	arrives := func(text string) {
		eventually(t, text+" arrives", func() bool { return slices.Contains(m.messages("personal"), text) })
	}
	arrives("Fire the kiln")
	m.appendTo(file, claudePrompt("one", m.home, "Stack the shelves"))
	arrives("Stack the shelves")

	m.json("capture", "pause")
	m.appendTo(file, claudePrompt("one", m.home, "Said during the pause"))
	m.json("wait")
	m.json("capture", "resume")
	m.json("stop")
	m.write(".claude/projects/glaze/two.jsonl", claudePrompt("two", m.home, "Said while it was stopped"))
	arrives("Said while it was stopped")

	m.json("sources", "unfollow", "claude-code")
	m.appendTo(file, claudePrompt("one", m.home, "Said after unfollowing"))
	m.json("wait")
	equal(t, "messages", m.messages("personal"), []string{"Fire the kiln", "Stack the shelves", "Said while it was stopped"})
}
