//go:build unix

package llm

import "golang.org/x/sys/unix"

// discardPages tells the system that the content of pages is not needed. Failure costs only memory.
func discardPages(pages []byte) { _ = unix.Madvise(pages, unix.MADV_DONTNEED) }
