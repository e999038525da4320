//go:build unix

package peer

import (
	"context"
	"errors"
	"net/netip"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const lsofWait = 10 * time.Second

// lsofFinds is ownsSocket by way of lsof. It is what macOS uses, and is built on Linux too so that it is tested there.
func lsofFinds(lsof string, from, to netip.AddrPort) (bool, error) {
	ctx, cancel := context.WithTimeout(context.Background(), lsofWait)
	defer cancel()
	listed, err := exec.CommandContext(ctx, lsof, "-nPwb", "-Fn", "-a", "-u", strconv.Itoa(os.Geteuid()),
		"-iTCP:"+strconv.Itoa(int(from.Port()))).Output()
	// It exits with 1 when it lists nothing.
	if exit, ran := errors.AsType[*exec.ExitError](err); err != nil && (!ran || exit.ExitCode() != 1) {
		return false, err
	}
	parse := func(text string) netip.AddrPort {
		parsed, _ := netip.ParseAddrPort(text) // the zero value equals no address
		return end(parsed.Addr(), parsed.Port())
	}
	for line := range strings.Lines(string(listed)) {
		name, isName := strings.CutPrefix(strings.TrimSpace(line), "n")
		if local, remote, _ := strings.Cut(name, "->"); isName && parse(local) == from && parse(remote) == to {
			return true, nil
		}
	}
	return false, nil
}
