//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
)

var buildNewer = sync.OnceValue(func() error {
	return build(binary+"-newer", "-ldflags", "-X cairn/backend/version.number=9.0.0")
})

func newerBinary(t *testing.T) string {
	must(t, buildNewer())
	return binary + "-newer"
}

func TestUpgradeReplacesTheServiceUnderAConnectedClient(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	m.binary = m.path("cairn")
	must(t, os.Link(binary, m.binary))
	m.json("grant", "ide", "personal", "write")
	first := m.owner()
	input, requests := m.pipe()
	bridge := m.start(input, "mcp", "--client", "ide")
	remember := func(id int, text string) {
		_, err := fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"remember","arguments":{"text":%q}}}`+"\n", id, text)
		must(t, err)
		eventually(t, "the bridge answers", func() bool { return strings.Count(bridge.stdout.String(), "\n") == id })
	}
	remember(1, "Before the upgrade")

	must(t, os.Link(newerBinary(t), m.path("cairn.new")))
	must(t, os.Rename(m.path("cairn.new"), m.binary))
	// Nothing calls the service meanwhile.
	m.awaitExit(first)
	remember(2, "After the upgrade")

	m.json("stop")
	remember(3, "After a stop")
	older := m.with()
	older.binary = binary
	equal(t, "version that the old bridge started", older.json("status").Get("version").String(), "9.0.0")
	equal(t, "memories", len(m.memories()), 3)
}
