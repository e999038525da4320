package peer

import (
	"errors"
	"net"
	"net/netip"
	"testing"
)

// connected returns both ends of a connection. It skips the test where the machine lacks the address.
func connected(t *testing.T, address string) (dialled, accepted net.Conn) {
	t.Helper()
	l, err := net.Listen("tcp", address)
	if err != nil {
		t.Skip(err)
	}
	defer l.Close()
	if dialled, err = net.Dial("tcp", l.Addr().String()); err == nil {
		accepted, err = l.Accept()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(dialled.Close(), accepted.Close()) })
	return dialled, accepted
}

// findsOnlyOpenSockets is what every way of asking the system must pass.
func findsOnlyOpenSockets(t *testing.T, owns func(from, to netip.AddrPort) (bool, error)) {
	for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
		t.Run(address, func(t *testing.T) {
			dialled, accepted := connected(t, address)
			from, to := endOf(accepted.RemoteAddr()), endOf(accepted.LocalAddr())
			if own, err := owns(from, to); !own || err != nil {
				t.Errorf("our own connection: %v, %v", own, err)
			}
			if own, err := owns(from, end(to.Addr(), 1)); own || err != nil {
				t.Errorf("a connection that is not there: %v, %v", own, err)
			}
			// The accepted end is still ours, and must not be taken for the other.
			_ = dialled.Close()
			if own, err := owns(from, to); own || err != nil {
				t.Errorf("a connection whose sender has gone: %v, %v", own, err)
			}
		})
	}
}

func TestOnlyAnOpenSocketOfOursIsFound(t *testing.T) { findsOnlyOpenSockets(t, ownsSocket) }

func TestAConnectionThatIsNotLoopbackTCPIsRefused(t *testing.T) {
	pipe, _ := net.Pipe()
	if _, accepted := connected(t, "127.0.0.1:0"); CheckOwn(accepted) != nil || !errors.Is(CheckOwn(pipe), ErrForeign) {
		t.Errorf("got %v and %v", CheckOwn(accepted), CheckOwn(pipe))
	}
}
