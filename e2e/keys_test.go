//go:build unix

package e2e

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

const passphrase = "tamarisk über dem Wehr"

func longMessages(count int) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, `{"conversation":"c%d","text":"Tray %d holds %s"}`+"\n", i/20, i, strings.Repeat("seedlings of quillwort ", 20))
	}
	return lines.String()
}

func TestOwnerKilledDuringAChangeOfKeysLosesNothing(t *testing.T) {
	const messages = 1000
	m := newMachine(t).withoutEmbedder()
	m.json("ingest", "--block", "personal", m.write("chat.jsonl", longMessages(messages)))
	recovery := m.json("recovery-key").Get("recovery_key").String()
	drafting := func() bool {
		drafts, _ := filepath.Glob(filepath.Join(m.vault, "vault.db.rotation-*"))
		return len(drafts) > 0
	}
	var before string
	keyringChanged := func() bool { return m.read("vault/keyring.json") != before }
	for _, round := range []struct {
		command []string
		when    func() bool
	}{
		{[]string{"keys", "rotate"}, drafting},
		{[]string{"keys", "rotate"}, keyringChanged},
		{[]string{"passphrase", "set"}, drafting},
		{[]string{"passphrase", "set"}, keyringChanged},
		{[]string{"keys", "rotate"}, keyringChanged},
		{[]string{"passphrase", "change"}, keyringChanged},
		{[]string{"passphrase", "remove"}, keyringChanged},
	} {
		owner, started := m.owner(), time.Now()
		before = m.read("vault/keyring.json")
		change := m.start(strings.NewReader(passphrase+"\n"+passphrase), round.command...)
		for !round.when() && !keyringChanged() && time.Since(started) < patience {
			time.Sleep(200 * time.Microsecond)
		}
		// The command goes too, or it would make its call again.
		_ = change.Process.Kill()
		m.kill(owner)
		change.wait()

		m.jsonFrom(passphrase, "unlock")
		equal(t, "verified", m.json("verify").Get("ok").Bool(), true)
		equal(t, "messages", len(m.messages("personal")), messages)
		equal(t, "drafts left", drafting(), false)
		m.jsonFrom(recovery, "recovery-key", "confirm")
		m.assertNotOnDisk("quillwort", "tamarisk", recovery)
	}
}

func TestLockEndsAnIngestThatIsWaitingForInput(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	m.json("status")
	input, feed := m.pipe()
	ingest := m.start(input, "ingest", "--block", "personal", "-")
	_, err := io.WriteString(feed, longMessages(12_000))
	must(t, err)
	eventually(t, "some is stored", func() bool { return m.json("status").Get("index.items").Int() > 0 })
	m.json("lock")
	must(t, feed.Close())
	got := ingest.wait()
	equal(t, "status", got.status, 1)
	contains(t, got.stderr, "cairn unlock")
	m.json("unlock")
	equal(t, "verified", m.json("verify").Get("ok").Bool(), true)
}

func TestHooksAreSilentWhileLocked(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	m.json("grant", "codex", "personal", "write")
	m.json("remember", "Billing runs on Postgres")
	m.json("lock")
	for _, event := range []string{"start", "prompt", "stop"} {
		got := m.start(strings.NewReader(`{"prompt":"billing","cwd":"/"}`), "hook", event, "--client", "codex").wait()
		equal(t, event, fmt.Sprint(got.status, got.stdout, got.stderr), "0")
	}
	equal(t, "locked", m.json("status").Get("locked").Bool(), true)
}

func TestSecretsSavedByAnEditorStillUnlock(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	sheet := m.json("recovery-key").Get("sheet").String()
	m.jsonFrom(passphrase, "passphrase", "set")
	asNotepadSaves := func(text string) string {
		var saved []byte
		for _, unit := range utf16.Encode([]rune("\uFEFF\r\n" + strings.ReplaceAll(text+"\n\n", "\n", "\r\n"))) {
			saved = append(saved, byte(unit), byte(unit>>8))
		}
		return string(saved)
	}
	m.json("lock")
	m.jsonFrom(asNotepadSaves(passphrase), "unlock")
	m.json("lock")
	m.jsonFrom(asNotepadSaves(sheet), "unlock", "--recovery")
}

func TestRollbackAsksForThePassphrase(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	must(t, os.CopyFS(m.vault, os.DirFS("../backend/app/testdata/format-1/home")))
	before := m.memories()
	m.json("remember", "Since the upgrade")
	m.jsonFrom(passphrase, "passphrase", "set")
	contains(t, m.fails("rollback").stderr, "passphrase")
	equal(t, "format", m.jsonFrom(passphrase, "rollback").Get("format").Int(), 1)
	m.jsonFrom(passphrase, "unlock")
	equal(t, "memories", m.memories(), before)
}
