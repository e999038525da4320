//go:build !windows

package socket

import (
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// inheritedVariable lists the descriptors of the listeners that Exec passes on.
const inheritedVariable = "CAIRN_LISTENERS"

// Kept are listeners that take connections, and let them wait, even after the originals are closed.
type Kept []uintptr

// Keep holds listeners open for Exec. One that cannot be held is left out, for the next program to open afresh.
func Keep(listeners ...net.Listener) (kept Kept) {
	for _, listener := range listeners {
		if own, ok := listener.(*ownListener); ok {
			own.kept = true
		}
		if raw, err := listener.(syscall.Conn).SyscallConn(); err == nil {
			_ = raw.Control(func(original uintptr) {
				if fd, err := unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, syscall.Stderr+1); err == nil {
					kept = append(kept, uintptr(fd))
				}
			})
		}
	}
	return kept
}

// Exec runs program in place of this process, with the same arguments and the kept listeners. It returns only if it fails.
func (k Kept) Exec(program string) error {
	setting := inheritedVariable + "="
	for _, fd := range k {
		if _, err := unix.FcntlInt(fd, unix.F_SETFD, 0); err != nil {
			return err
		}
		setting += fmt.Sprint(fd, " ")
	}
	return syscall.Exec(program, os.Args, append(os.Environ(), setting))
}

// Inherited returns, once, the listener on address that Exec passed to this program. Otherwise it returns nil.
func Inherited(address string) net.Listener {
	found, _ := inherited().LoadAndDelete(address)
	listener, _ := found.(net.Listener)
	return listener
}

var inherited = sync.OnceValue(func() *sync.Map {
	defer os.Unsetenv(inheritedVariable)
	var byAddress sync.Map
	for number := range strings.FieldsSeq(os.Getenv(inheritedVariable)) {
		if fd, err := strconv.Atoi(number); err == nil {
			file := os.NewFile(uintptr(fd), number)
			if listener, err := net.FileListener(file); err == nil {
				byAddress.Store(listener.Addr().String(), listener)
			}
			_ = file.Close()
		}
	}
	return &byAddress
})
