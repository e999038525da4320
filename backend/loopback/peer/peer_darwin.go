package peer

import "net/netip"

// ownsSocket reports whether this account has the socket that is connected from one end to another.
func ownsSocket(from, to netip.AddrPort) (bool, error) { return lsofFinds("/usr/sbin/lsof", from, to) }
