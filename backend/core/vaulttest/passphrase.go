package vaulttest

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/crypto/argon2"
)

// DataKey opens the keyring of a vault that has a passphrase, by the format that docs/keys.md gives.
func DataKey(tb testing.TB, dir, passphrase string) []byte {
	tb.Helper()
	var keyring struct {
		Vault string
		Slots []struct {
			Key      []byte
			Argon2id struct {
				Salt   []byte
				Memory uint32 `json:"memory_kib"`
				Passes uint32
				Lanes  uint8
			}
		}
	}
	encoded, err := os.ReadFile(filepath.Join(dir, "keyring.json"))
	if err = errors.Join(err, json.Unmarshal(encoded, &keyring)); err != nil {
		tb.Fatal(err)
	}
	slot, cost := keyring.Slots[0], keyring.Slots[0].Argon2id
	block, _ := aes.NewCipher(argon2.IDKey([]byte(passphrase), cost.Salt, cost.Passes, cost.Memory, cost.Lanes, 32)) // the length is right
	wrapping, _ := cipher.NewGCMWithRandomNonce(block)
	key, err := wrapping.Open(nil, nil, slot.Key, []byte("cairn-keyring/1/"+keyring.Vault+"/passphrase"))
	if err != nil {
		tb.Fatal(err)
	}
	return key
}
