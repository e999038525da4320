package e2e

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"testing"

	"cairn/backend/core/vaulttest"
)

// copiesIn counts each needle in the writable memory of a process that the test started.
func copiesIn(t *testing.T, pid int, needles map[string][]byte) map[string]int {
	layout, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
	must(t, err)
	memory, err := os.Open(fmt.Sprintf("/proc/%d/mem", pid))
	if os.IsPermission(err) {
		t.Skipf("this system does not let a process read its child: %v", err)
	}
	must(t, err)
	defer memory.Close()
	copies := map[string]int{}
	for line := range strings.Lines(string(layout)) {
		var from, to int64
		var rights string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &from, &to, &rights); err != nil || !strings.HasPrefix(rights, "rw") {
			continue
		}
		region := make([]byte, to-from)
		read, _ := memory.ReadAt(region, from) // it may have gone since
		for name, needle := range needles {
			if count := bytes.Count(region[:read], needle); count > 0 {
				copies[name] += count
				at := bytes.Index(region, needle)
				t.Logf("%d of the %s in %s, the first amid %q", count, name, strings.TrimSpace(line), region[max(at-60, 0):min(at+60, read)])
			}
		}
	}
	return copies
}

func TestLockDropsKeysAndTextFromMemory(t *testing.T) {
	t.Run("with no model", func(t *testing.T) { lockAndSearch(t, newMachine(t).withoutEmbedder()) })
	t.Run("with an embedder", func(t *testing.T) { lockAndSearch(t, newMachine(t)) })
}

func lockAndSearch(t *testing.T, m *machine) {
	service := m.start(nil, "serve")
	defer service.interrupt()
	eventually(t, "it serves", func() bool { return strings.Contains(service.stderr.String(), "Serving") })
	m.jsonFrom(passphrase, "passphrase", "set")
	m.json("lock")
	m.jsonFrom(passphrase, "unlock")
	recovery := m.jsonFrom(passphrase, "recovery-key").Get("recovery_key").String()
	m.json("remember", "The locker word is marzipanheron")
	m.json("ingest", "--block", "personal", m.write("chat.jsonl", `{"text":"It was marzipanheron all along"}`))
	m.json("wait")
	m.json("recall", "marzipanheron")
	dataKey := vaulttest.DataKey(t, m.vault, passphrase)
	needles := map[string][]byte{
		"text": []byte("marzipanheron"), "passphrase": []byte(passphrase), "recovery key": []byte(recovery),
		"key": dataKey, "key in hex": []byte(hex.EncodeToString(dataKey)),
	}
	if open := copiesIn(t, service.Process.Pid, needles); open["text"] == 0 || open["key"] == 0 {
		t.Fatalf("the search finds nothing in an open vault: %v", open)
	}
	t.Log("locking")
	m.json("lock")
	equal(t, "the owner", m.owner(), service.Process.Pid)
	eventually(t, "no copy is left", func() bool { return len(copiesIn(t, service.Process.Pid, needles)) == 0 })
}
