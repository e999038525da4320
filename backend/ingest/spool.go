package ingest

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"io"
	"os"

	"cairn/backend/ingest/internal/formats"
)

// withRandomAccess calls use with the content in a form that can be read in any order. A stream is
// first copied to a temporary file, encrypted under a key that never leaves memory.
func (c content) withRandomAccess(use func(*io.SectionReader) error) error {
	if c.random != nil {
		return use(c.random)
	}
	file, err := os.CreateTemp("", "cairn-spool-")
	if err != nil {
		return fmt.Errorf("no temporary file could be made for it: %w", err)
	}
	// Where an open file can be removed, not even a crash leaves it behind.
	if os.Remove(file.Name()) != nil {
		defer os.Remove(file.Name())
	}
	defer file.Close()
	spooled, err := spool(file, capped(c.Reader))
	if err != nil {
		return err
	}
	return use(spooled)
}

// spool encrypts r into the file, and returns the only way to read it back.
func spool(file *os.File, r io.Reader) (*io.SectionReader, error) {
	key := make([]byte, 32)
	rand.Read(key)
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(cipher.StreamWriter{S: keystream(block, 0), W: file}, r)
	return io.NewSectionReader(readerAtFunc(func(p []byte, offset int64) (int, error) {
		n, err := file.ReadAt(p, offset)
		keystream(block, offset).XORKeyStream(p[:n], p[:n])
		return n, err
	}), 0, size), err
}

// keystream returns AES in counter mode, wound forward to the offset.
func keystream(block cipher.Block, offset int64) cipher.Stream {
	var counter, passed [aes.BlockSize]byte
	binary.BigEndian.PutUint64(counter[8:], uint64(offset/aes.BlockSize))
	stream := cipher.NewCTR(block, counter[:])
	stream.XORKeyStream(passed[:offset%aes.BlockSize], passed[:offset%aes.BlockSize])
	return stream
}

// capped fails once r has given more than MaxStreamBytes.
func capped(r io.Reader) io.Reader {
	var total int64
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		if total += int64(n); total > MaxStreamBytes {
			return 0, streamTooLarge()
		}
		return n, err
	})
}

func streamTooLarge() error {
	return &formats.Refusal{Reason: fmt.Sprintf("it is larger than %d GB", MaxStreamBytes>>30), Hint: "Save it as a file, and ingest that."}
}
