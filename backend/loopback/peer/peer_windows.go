package peer

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/windows"
)

var getExtendedTCPTable = windows.NewLazySystemDLL("iphlpapi.dll").NewProc("GetExtendedTcpTable")

// A rowLayout gives the offsets in a MIB_TCPROW_OWNER_PID or a MIB_TCP6ROW_OWNER_PID.
type rowLayout struct {
	family                                    uintptr
	size, addrSize                            int
	local, localPort, remote, remotePort, pid int
}

var layouts = []rowLayout{
	{family: windows.AF_INET, size: 24, addrSize: 4, local: 4, localPort: 8, remote: 12, remotePort: 16, pid: 20},
	{family: windows.AF_INET6, size: 56, addrSize: 16, local: 0, localPort: 20, remote: 24, remotePort: 44, pid: 52},
}

// ownsSocket reports whether this account has the socket that is connected from one end to another.
func ownsSocket(from, to netip.AddrPort) (bool, error) {
	for _, l := range layouts {
		rows, err := l.connections()
		if err != nil {
			return false, err
		}
		for ; len(rows) >= l.size; rows = rows[l.size:] {
			// A socket that has been closed has the pid 0.
			pid := binary.LittleEndian.Uint32(rows[l.pid:])
			if pid != 0 && l.endAt(rows, l.local, l.localPort) == from && l.endAt(rows, l.remote, l.remotePort) == to {
				return ownsProcess(pid)
			}
		}
	}
	return false, nil
}

func (l rowLayout) endAt(row []byte, addrAt, portAt int) netip.AddrPort {
	addr, _ := netip.AddrFromSlice(row[addrAt : addrAt+l.addrSize])
	return end(addr, binary.BigEndian.Uint16(row[portAt:]))
}

// connections returns the rows of the system's table of TCP connections.
func (l rowLayout) connections() ([]byte, error) {
	const ownerPIDConnections, countSize, spare = 4, 4, 16 << 10
	if err := getExtendedTCPTable.Find(); err != nil {
		return nil, err
	}
	for size := uint32(spare); ; size += spare {
		table := make([]byte, size)
		status, _, _ := getExtendedTCPTable.Call(uintptr(unsafe.Pointer(&table[0])),
			uintptr(unsafe.Pointer(&size)), 0, l.family, ownerPIDConnections, 0)
		switch err := windows.Errno(status); err {
		case windows.ERROR_SUCCESS:
			return table[countSize:][:int(binary.LittleEndian.Uint32(table))*l.size], nil
		case windows.ERROR_INSUFFICIENT_BUFFER:
		default:
			return nil, err
		}
	}
}

func ownsProcess(pid uint32) (bool, error) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer windows.CloseHandle(process)
	var token windows.Token
	if err := windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token); err != nil {
		return false, err
	}
	defer token.Close()
	theirs, theirErr := token.GetTokenUser()
	ours, ourErr := windows.GetCurrentProcessToken().GetTokenUser()
	if err := errors.Join(theirErr, ourErr); err != nil {
		return false, err
	}
	return theirs.User.Sid.Equals(ours.User.Sid), nil
}
