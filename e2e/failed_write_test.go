//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// The undo outgrows SQLite's cache, so the disk refuses it halfway rather than at its commit.
func TestUndoThatTheDiskRefusesChangesNothing(t *testing.T) {
	const messages = 12_000
	m := newMachine(t).withoutEmbedder()
	var lines strings.Builder
	filler := strings.Repeat("Pears ripen late. ", 110)
	for i := range messages {
		fmt.Fprintf(&lines, `{"conversation":"c%d","role":"user","text":"%d %s"}`+"\n", i/100, i, filler)
	}
	m.json("ingest", "--block", "personal", m.write("history.jsonl", lines.String()))
	m.json("stop")

	owner := m.spawn(m.command("sh", "-c", `ulimit -f 2048 && exec "$0" serve`, m.binary))
	m.awaitServing(owner)
	contains(t, m.fails("ingest", "--undo", "last").stderr, "disk I/O error")
	m.json("stop")
	owner.wait()

	equal(t, "memories and messages", m.counts(), fmt.Sprintf("[0,%d]", messages))
	equal(t, "verified", m.json("verify").Get("ok").Bool(), true)
	equal(t, "undone once there is room", m.json("ingest", "--undo", "last").Get("messages").Int(), messages)
}
