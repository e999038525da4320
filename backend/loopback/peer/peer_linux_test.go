package peer

import (
	"net/netip"
	"os/exec"
	"strings"
	"testing"
)

func TestLsofFindsTheSame(t *testing.T) {
	if own, err := lsofFinds("/no/such/lsof", netip.AddrPort{}, netip.AddrPort{}); own || err == nil {
		t.Errorf("without lsof: %v, %v", own, err)
	}
	lsof, err := exec.LookPath("lsof")
	if err != nil {
		t.Skip(err)
	}
	findsOnlyOpenSockets(t, func(from, to netip.AddrPort) (bool, error) { return lsofFinds(lsof, from, to) })
}

func TestAnIPv4ConnectionFromAnIPv6SocketIsFound(t *testing.T) {
	const row = "0: 0000000000000000FFFF00000100007F:D431 0000000000000000FFFF00000100007F:238C 01 0:0 00:0 0 1000 0 4711 1"
	if uid, found := findSocket(strings.NewReader(row), netip.MustParseAddrPort("127.0.0.1:54321"),
		netip.MustParseAddrPort("127.0.0.1:9100")); uid != "1000" || !found {
		t.Errorf("got %q, %v", uid, found)
	}
}
