//go:build !linux && !darwin && !windows

package peer

import (
	"errors"
	"net/netip"
)

func ownsSocket(_, _ netip.AddrPort) (bool, error) { return false, errors.ErrUnsupported }
