package coretest

import (
	"database/sql/driver"
	"testing"

	"cairn/backend/core"
	"cairn/backend/core/erase"
	"cairn/backend/core/internal/vault"
	"cairn/backend/core/session"
	"cairn/backend/core/snapshot"
	"cairn/backend/home"
	"cairn/backend/memory"
)

// OpenUnstarted opens a vault whose writer is wrapped. Nothing runs in the background, and the test's end closes it.
func OpenUnstarted(t *testing.T, opts core.Options, wrap func(driver.Conn) driver.Conn) *session.Parts {
	t.Helper()
	Check(t, opts.Home.Create())
	v := Must(vault.Open(t.Context(), string(opts.Home), vault.Options{WrapWriter: wrap}))(t)
	system := Must(core.Open(t.Context(), opts.WithDefaults(), v))(t)
	t.Cleanup(func() { Check(t, system.Close()) })
	return &session.Parts{System: system, Erasure: erase.New(system, v), Snapshots: snapshot.New(system, v)}
}

// BeginErasure commits the erasure of a phrase in a closed vault, and does none of what should follow.
func BeginErasure(t *testing.T, dir home.Dir, phrase string) {
	t.Helper()
	writeClosed(t, dir, func(tx *vault.Tx) error {
		_, err := tx.Erase(Must(tx.PlanErasure(vault.Target{Kind: memory.OfPhrase, Phrases: []string{phrase}}))(t))
		return err
	})
}

// DenyAlone denies a client one memory of a closed vault, and nothing that is related to it.
func DenyAlone(t *testing.T, dir home.Dir, id memory.ID, client string) {
	t.Helper()
	writeClosed(t, dir, func(tx *vault.Tx) error {
		m := &Must(tx.FindMemories(string(id)))(t)[0]
		m.DeniedClients = []string{client}
		return tx.PutMemory(m, memory.OwnerActor, memory.AccessSet, "")
	})
}

func writeClosed(t *testing.T, dir home.Dir, write func(*vault.Tx) error) {
	t.Helper()
	v := Must(vault.Open(t.Context(), string(dir), vault.Options{}))(t)
	Check(t, v.Write(t.Context(), write))
	Check(t, v.Close())
}
