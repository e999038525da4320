package peer

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

// readings allows for a table that changes as it is read, which can hide a row.
const readings = 3

// ownsSocket reports whether this account has the socket that is connected from one end to another.
func ownsSocket(from, to netip.AddrPort) (bool, error) {
	for range readings {
		for _, path := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
			table, err := os.Open(path)
			if errors.Is(err, fs.ErrNotExist) && path == "/proc/net/tcp6" {
				continue
			}
			if err != nil {
				return false, err
			}
			uid, found := findSocket(table, from, to)
			if _ = table.Close(); found {
				return uid == strconv.Itoa(os.Geteuid()), nil
			}
		}
	}
	return false, nil
}

func findSocket(table io.Reader, from, to netip.AddrPort) (uid string, found bool) {
	const local, remote, owner, inode = 1, 2, 7, 9
	for rows := bufio.NewScanner(table); rows.Scan(); {
		// A socket that its process has closed has no inode, and is listed as root's.
		row := strings.Fields(rows.Text())
		if len(row) > inode && row[inode] != "0" && parseEnd(row[local]) == from && parseEnd(row[remote]) == to {
			return row[owner], true
		}
	}
	return "", false
}

// parseEnd reads an address that is printed as words in the machine's byte order, and a port.
func parseEnd(text string) netip.AddrPort {
	words, number, _ := strings.Cut(text, ":")
	raw, addrErr := hex.DecodeString(words)
	port, portErr := strconv.ParseUint(number, 16, 16)
	if addrErr != nil || portErr != nil || len(raw)%4 != 0 {
		return netip.AddrPort{}
	}
	for i := 0; i < len(raw); i += 4 {
		binary.NativeEndian.PutUint32(raw[i:], binary.BigEndian.Uint32(raw[i:]))
	}
	addr, _ := netip.AddrFromSlice(raw) // one of another length equals no address
	return end(addr, uint16(port))
}
