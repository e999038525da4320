//go:build !windows

package mcp

import (
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Polled returns a client's pipe in a form that Go's poller waits on. A plain blocking read keeps the
// scheduler from the call that it has just read, until a timer notices.
func Polled(in io.Reader) io.Reader {
	file, ok := in.(*os.File)
	if !ok {
		return in
	}
	info, err := file.Stat()
	if err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		return in
	}
	fd, err := syscall.Dup(int(file.Fd()))
	if err != nil || syscall.SetNonblock(fd, true) != nil {
		return in
	}
	syscall.CloseOnExec(fd)
	return os.NewFile(uintptr(fd), file.Name())
}
