//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

func TestKilledOwnerLosesNoAcknowledgedWrite(t *testing.T) {
	const rounds, writers, each = 5, 4, 8
	m := newMachine(t)
	random := rand.New(rand.NewPCG(2026, 3))
	var acknowledged []string
	for round := range rounds {
		owner, killAfter := m.owner(), 1+random.IntN(writers*each/2)
		stored := make(chan string, writers*each)
		var writing sync.WaitGroup
		for writer := range writers {
			writing.Go(func() {
				for i := range each {
					note := fmt.Sprintf("Quillwort tray %d-%d-%d", round, writer, i)
					if got := m.run("remember", "--json", note+" opens with "+madeUpKey()); got.status == 0 {
						stored <- gjson.Get(got.stdout, "id").String()
					} else {
						contains(t, got.stderr, "safe to repeat")
					}
				}
			})
		}
		go func() { writing.Wait(); close(stored) }()
		for id := range stored {
			acknowledged = append(acknowledged, id)
			if killAfter--; killAfter == 0 {
				m.kill(owner)
				m.assertNotOnDisk("Quillwort", madeUpKey())
			}
		}
		listed := m.json("list")
		ids := texts(listed.Get("memories.#.id"))
		for _, id := range acknowledged {
			if !slices.Contains(ids, id) {
				t.Fatalf("round %d lost %s", round, id)
			}
		}
		lacks(t, listed.Raw, madeUpKey())
		equal(t, "verified", m.json("verify").Get("ok").Bool(), true)
	}
	if len(acknowledged) < rounds*writers*(each-1) {
		t.Errorf("only %d writes were acknowledged", len(acknowledged))
	}
}

func TestNothingIsOnDiskInTheClear(t *testing.T) {
	m := newMachine(t)
	m.json("block", "create", "Larkmoor")
	m.json("remember", "--tag", "tamarisk", "The locker word is quillwort, and the token "+madeUpKey())
	m.json("ingest", m.write("chat.jsonl", `{"text":"The heron nests by the sluice, token `+madeUpKey()+`"}`))
	m.json("recall", "who hid the marzipan?")
	m.fails("remember", "--block", "saxifrage", "a refused bergamot")
	m.json("wait")
	lacks(t, m.json("recall", "token").Raw, madeUpKey())
	phrases := []string{"Larkmoor", "tamarisk", "quillwort", "heron", "marzipan", "saxifrage", "bergamot", madeUpKey(), "SQLite format"}
	m.assertNotOnDisk(phrases...)
	m.json("stop")
	m.assertNotOnDisk(phrases...)
}

func TestVerifyFindsADamagedPage(t *testing.T) {
	m := newMachine(t)
	m.json("remember", "Rent is 900")
	m.json("stop")
	sound := m.read("vault/vault.db")
	for _, at := range []int{100, len(sound) / 2, len(sound) - 2000} {
		damaged := []byte(sound)
		damaged[at] ^= 0xff
		m.write("vault/vault.db", string(damaged))
		got := m.fails("verify")
		equal(t, fmt.Sprint("ok with damage at ", at, ": ", got), gjson.Get(got.stdout, "ok").Raw, "false")
		contains(t, got.stderr, "cairn snapshot restore")
		m.fails("doctor")
		m.json("stop")
		_, _ = os.Remove(m.path("vault/vault.db-wal")), os.Remove(m.path("vault/vault.db-shm"))
	}
}

func TestOlderVaultPutBackIsNoticed(t *testing.T) {
	m := newMachine(t)
	m.json("remember", "Rent is 900")
	m.json("stop")
	older := m.read("vault/vault.db")
	m.json("remember", "The kiln fires on Friday")
	m.json("stop")
	m.write("vault/vault.db", older)

	contains(t, m.fails("verify").stdout, `"ok":false`, "older copy")
	// Neither new writes nor a restart cover the evidence.
	m.json("remember", "The ladder is in the shed")
	m.json("stop")
	contains(t, m.fails("verify").stderr, "--accept-log")
	m.json("verify", "--accept-log")
	m.json("stop")
	equal(t, "verified", m.json("verify").Get("ok").Bool(), true)
}
