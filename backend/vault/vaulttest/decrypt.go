// Package vaulttest reads a vault's files without the vault package, by the format that docs/storage.md gives.
package vaulttest

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Decrypt returns the plain bytes of all pages, free ones too, of a closed vault that has a key file.
func Decrypt(tb testing.TB, dir string) []byte {
	tb.Helper()
	check := func(err error) {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
	}
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(dir, name))
		check(err)
		return data
	}
	aesOf := func(key []byte, err error) cipher.Block {
		check(err)
		block, err := aes.NewCipher(key)
		check(err)
		return block
	}
	var keyring struct {
		Vault string
		Slots []struct{ Key []byte }
	}
	check(json.Unmarshal(read("keyring.json"), &keyring))
	wrapping, err := cipher.NewGCMWithRandomNonce(aesOf(hex.DecodeString(strings.TrimSpace(string(read("vault.key"))))))
	check(err)
	pageCipher := aesOf(wrapping.Open(nil, nil, keyring.Slots[0].Key, []byte("cairn-keyring/1/"+keyring.Vault+"/key-file")))

	const pageSize, reserved, saltSize = 4096, 80, 16
	data := read("vault.db")
	for at := 0; at < len(data); at += pageSize {
		body := data[max(at, saltSize) : at+pageSize-reserved]
		cipher.NewCBCDecrypter(pageCipher, data[at+pageSize-reserved:][:aes.BlockSize]).CryptBlocks(body, body)
	}
	return data
}
