// Package pagecrypto has SQLCipher use Go's AES and HMAC for its pages. They use the processor's instructions, where
// SQLCipher's own are portable C and several times slower. The algorithms, and so the file, are the same.
package pagecrypto

// void cairn_register_provider(void);
import "C"

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"sync"
	"unsafe"

	_ "github.com/mutecomm/go-sqlcipher/v4" // its C code holds the provider
)

// SQLite's results, and SQLCipher's mode for encrypting.
const (
	succeeded, failed = 0, 1
	encrypting        = 1
)

// hashes are in the order of SQLCipher's numbers for them.
var hashes = []func() hash.Hash{sha1.New, sha256.New, sha512.New}

var once sync.Once

// Install registers the provider, for the connections that are opened afterwards.
// Any release of SQLCipher but the one that provider.c names keeps its own.
func Install() { once.Do(func() { C.cairn_register_provider() }) }

func bytesAt(start *C.uchar, size C.int) []byte { return unsafe.Slice((*byte)(start), size) }

//export cairnPageHMAC
func cairnPageHMAC(
	_ unsafe.Pointer, algorithm C.int, key *C.uchar, keySize C.int,
	page *C.uchar, pageSize C.int, number *C.uchar, numberSize C.int, out *C.uchar,
) C.int {
	if algorithm < 0 || int(algorithm) >= len(hashes) || page == nil {
		return failed
	}
	mac := hmac.New(hashes[algorithm], bytesAt(key, keySize))
	mac.Write(bytesAt(page, pageSize))
	if number != nil {
		mac.Write(bytesAt(number, numberSize))
	}
	copy(bytesAt(out, C.int(mac.Size())), mac.Sum(nil))
	return succeeded
}

//export cairnPageCipher
func cairnPageCipher(_ unsafe.Pointer, mode C.int, key *C.uchar, keySize C.int, iv, in *C.uchar, size C.int, out *C.uchar) C.int {
	block, err := aes.NewCipher(bytesAt(key, keySize))
	if err != nil || size%aes.BlockSize != 0 {
		return failed
	}
	newMode := cipher.NewCBCDecrypter
	if mode == encrypting {
		newMode = cipher.NewCBCEncrypter
	}
	newMode(block, bytesAt(iv, aes.BlockSize)).CryptBlocks(bytesAt(out, size), bytesAt(in, size))
	return succeeded
}
