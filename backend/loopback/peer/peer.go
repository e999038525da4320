// Package peer finds out whose process is at the other end of a loopback TCP connection.
package peer

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
)

// ErrForeign says that the other end was not found among this account's sockets.
var ErrForeign = errors.New("this connection is not from it")

// CheckOwn returns nil only if the other end of an accepted connection belongs to the account that this process runs as.
func CheckOwn(conn net.Conn) error {
	theirs, ours := endOf(conn.RemoteAddr()), endOf(conn.LocalAddr())
	if !theirs.Addr().IsLoopback() || !ours.Addr().IsLoopback() {
		return ErrForeign
	}
	own, err := ownsSocket(theirs, ours)
	switch {
	case err != nil:
		return fmt.Errorf("the system does not say whose connection this is (%w)", err)
	case !own:
		return ErrForeign
	}
	return nil
}

func endOf(addr net.Addr) netip.AddrPort {
	if tcp, ok := addr.(*net.TCPAddr); ok {
		return end(tcp.AddrPort().Addr(), tcp.AddrPort().Port())
	}
	return netip.AddrPort{}
}

// end gives an IPv4 address one form. Java, for one, reaches it through an IPv6 socket.
func end(addr netip.Addr, port uint16) netip.AddrPort { return netip.AddrPortFrom(addr.Unmap(), port) }
