package wire

import "strconv"

// PortURL is the address of a loopback port.
func PortURL(number int) string { return "http://127.0.0.1:" + strconv.Itoa(number) }

// Ports are the loopback ports of the process that owns the vault. They belong to the machine and not to the vault,
// and stay open while it is locked.
type Ports interface {
	List() []Port
	// Set opens or closes a port, and remembers that. A number of 0 is any free one. A failure changes nothing.
	Set(name string, on bool, number int) error
	// HangUp ends the calls, sessions and streams of the token with this digest.
	HangUp(digest string)
}
