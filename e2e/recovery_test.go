//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"cairn/models"
)

func TestTortureByFault_ADamagedVaultIsNamedAndRestored(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	m.json("remember", "Rent is 900")
	m.json("snapshot", "take")
	file := filepath.Join(m.vault, "vault.db")
	flip := func(page int) func([]byte) []byte {
		return func(data []byte) []byte {
			data[(page-1)*4096+200] ^= 1
			return data
		}
	}
	for _, c := range []struct {
		says   string
		damage func([]byte) []byte
	}{
		{"page 1 is damaged", flip(1)},
		{"page 3 is damaged", flip(3)},
		{"page 6 is damaged", flip(6)},
		{"cut short", func(data []byte) []byte { return data[:len(data)/2] }},
		{"missing or empty", func([]byte) []byte { return nil }},
	} {
		m.json("stop")
		must(t, os.WriteFile(file, c.damage([]byte(m.read("vault/vault.db"))), 0o600))
		got := m.run("verify")
		equal(t, "status of verify", got.status, 1)
		contains(t, got.stdout, c.says)
		contains(t, got.stderr, "cairn snapshot restore latest")
		m.json("snapshot", "restore", "latest")
		equal(t, "memories", m.memories(), []string{"Rent is 900"})
		m.json("verify")
	}
}

func TestTortureByFault_ALostKeyringComesBackFromASnapshotWithNothingLost(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	m.json("snapshot", "take")
	m.json("remember", "Stored after the snapshot")
	m.json("stop")
	must(t, os.Remove(filepath.Join(m.vault, "keyring.json")))
	contains(t, m.fails("list").stderr, "cairn snapshot restore latest")
	m.json("snapshot", "restore", m.json("snapshot", "restore", "latest").Get("safety.id").String())
	equal(t, "memories", m.memories(), []string{"Stored after the snapshot"})
}

func TestTortureByFault_ACutOffModelLeavesSearchByWordsUntilItIsFetchedAgain(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	name := models.DefaultEmbedder().GGUF.Name
	whole, err := os.ReadFile(filepath.Join(modelsDir, name))
	must(t, err)
	m.write("models/"+name, string(whole[:len(whole)/2]))
	m.json("remember", "Billing runs on Postgres")
	curator := models.All()[slices.IndexFunc(models.All(), func(m models.Model) bool { return m.Kind == models.Chat })]
	m.write("models/"+curator.GGUF.Name, "GGUF")
	contains(t, m.json("wait").Get("warnings").String(), "by words only. The model's file is cut off", curator.Name+" is cut off", curator.PullCommand())
	contains(t, m.json("recall", "billing").Get("context").String(), "Postgres")

	close(startHub(m).release)
	m.json("stop")
	m.json("model", "pull")
	equal(t, "embedder", m.json("wait").Get("embedder.state").String(), "ready")
}
