package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// converse runs setup on a terminal. Each exchange is part of a question, then what is typed.
func converse(m *machine, exchanges ...[2]string) outcome {
	m.Helper()
	needs(m, "script")
	r, w := m.pipe()
	cmd := m.command("script", "--quiet", "--return", "--command", "exec cairn setup", "/dev/null")
	cmd.Stdin = r
	terminal := m.spawn(cmd)
	for _, exchange := range exchanges {
		eventually(m, "it asks: "+exchange[0], func() bool { return strings.Contains(terminal.stdout.String(), exchange[0]) })
		_, err := w.WriteString(exchange[1])
		must(m, err)
	}
	return terminal.wait()
}

func TestSetupAsksOnATerminal(t *testing.T) {
	m := newMachine(t)
	var downloads atomic.Int32
	serveHub(m, func(w http.ResponseWriter, r *http.Request) {
		downloads.Add(1)
		http.NotFound(w, r)
	})
	m.write(".claude/projects/kiln/one.jsonl", claudePrompt("one", m.home, "Fire the kiln"))
	m.write(".cursor/mcp.json", "{}")
	got := converse(m,
		[2]string{"from Hugging Face", "n\n"}, [2]string{"history of your repositories", "\n"}, [2]string{"Follow the history of Claude Code", "\n"},
		[2]string{"Connect Claude Code", "y\n"}, [2]string{"Add hooks", "n\n"}, [2]string{"Connect Cursor", "no\n"})
	equal(t, "status", got.status, 0)
	m.json("wait")
	equal(t, "downloads after a no", downloads.Load(), 0)
	equal(t, "messages", m.messages("inbox"), []string{"Fire the kiln"})
	equal(t, "clients", m.json("clients").Get("clients.#.name").Raw, `["claude-code"]`)
	equal(t, "Cursor's file", m.read(".cursor/mcp.json"), "{}")

	again := converse(m, [2]string{"from Hugging Face", "n\n"}, [2]string{"Connect Cursor", "\x03"})
	lacks(t, again.stdout, "Follow the history", "Connect Claude Code")
	contains(t, again.stdout, "Interrupted")
	equal(t, "status after Ctrl+C", again.status, 1)
}

func TestSetupFetchesTheChatModelOnlyWhenAsked(t *testing.T) {
	hub := httptest.NewServer(http.NotFoundHandler())
	defer hub.Close()
	m := newMachine(t).with("CAIRN_CURATOR=auto", "HF_ENDPOINT="+hub.URL)
	chatSteps := `steps.#(kind=="model")#.result`
	agreed := m.json("setup", "--yes")
	equal(t, "with --yes", agreed.Get(chatSteps).Raw, `["already"]`)
	equal(t, "offered", agreed.Get("chat_offer.model.default").Bool(), true)

	contains(t, converse(m, [2]string{"Fetch it now? [y/N]", "\n"}).stdout, "on disk", "cairn setup --chat-model")
	// The hub has nothing, so a failure shows that it tried.
	equal(t, "status after a yes", converse(m, [2]string{"Fetch it now?", "y\n"}).status, 1)
	contains(t, m.fails("setup", "--yes", "--chat-model").stdout, "failed")
}

func TestSetupFetchesNothingWhileOffline(t *testing.T) {
	m := newMachine(t)
	serveHub(m, func(http.ResponseWriter, *http.Request) { t.Error("the hub was called") })
	got := m.with("HF_HUB_OFFLINE=1").json("setup", "--yes")
	equal(t, "the embedder's step", got.Get("steps.0.result").String(), "skipped")
}
