package vault

import (
	"bufio"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha512"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/schema"
)

// The layout of a SQLCipher 4 page: content, IV, then the HMAC of both and of the page's number. The first begins with a salt.
const (
	pageBytes   = 4096
	macAt       = pageBytes - sha512.Size
	ivAt        = macAt - aes.BlockSize
	pageCountAt = 28
)

// DamagedPages names what is wrong with the file of a vault that is not open. It reads the file itself, since
// SQLCipher will check none whose first pages are damaged.
func DamagedPages(k *keyring.Keys) []string {
	file, err := os.Open(filepath.Join(k.Dir, vaultName))
	if err != nil {
		return nil
	}
	defer file.Close()
	var report schema.Report
	var macKey []byte
	var number, expected uint32
	page := make([]byte, pageBytes)
	for pages := bufio.NewReaderSize(file, 256*pageBytes); ; {
		if _, err := io.ReadFull(pages, page); err != nil {
			break
		}
		if number++; number == 1 {
			macKey = pageMACKey(k.Data, page[:saltSize])
		}
		if !authentic(page, number, macKey) {
			report.Note("page %d is damaged", number)
		} else if block, err := aes.NewCipher(k.Data); number == 1 && err == nil {
			cipher.NewCBCDecrypter(block, page[ivAt:macAt]).CryptBlocks(page[saltSize:ivAt], page[saltSize:ivAt])
			expected = binary.BigEndian.Uint32(page[pageCountAt:])
		}
	}
	if number > 1 && report.Found == int(number) {
		return []string{"no page fits the key: the keyring is another vault's, or the file's first bytes are damaged"}
	}
	if number < expected {
		report.Note("the file was cut short: it has %d of its %d pages", number, expected)
	}
	return report.Problems
}

// fitVault reports whether the vault's file is encrypted under these keys.
func fitVault(k *keyring.Keys) bool {
	file, err := os.Open(filepath.Join(k.Dir, vaultName))
	if err != nil {
		return false
	}
	defer file.Close()
	page := make([]byte, pageBytes)
	_, err = io.ReadFull(file, page)
	return err == nil && authentic(page, 1, pageMACKey(k.Data, page[:saltSize]))
}

func authentic(page []byte, number uint32, macKey []byte) bool {
	mac, covered := hmac.New(sha512.New, macKey), page[:macAt]
	if number == 1 {
		covered = covered[saltSize:]
	}
	mac.Write(covered)
	mac.Write(binary.LittleEndian.AppendUint32(nil, number))
	return hmac.Equal(mac.Sum(nil), page[macAt:])
}

func pageMACKey(dataKey, salt []byte) []byte {
	const saltMask, rounds = 0x3a, 2
	masked := make([]byte, len(salt))
	for i, b := range salt {
		masked[i] = b ^ saltMask
	}
	key, _ := pbkdf2.Key(sha512.New, string(dataKey), masked, rounds, keyring.KeySize) // it fails only for a key of absurd length
	return key
}
