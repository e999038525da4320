package client

import (
	"context"
	"os"
	"os/exec"
	"time"

	"cairn/backend/home"
)

const upgradeCheckEvery = 2 * time.Second

// WatchForUpgrade is for the vault's owner, which no installer can reach: a package manager runs as another account.
// Whenever binary is replaced, it has the new file call the service, whose handshake takes over if that build is newer.
// It watches until stop is called.
func WatchForUpgrade(dir home.Dir, binary string) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	known, err := os.Stat(binary)
	if err != nil {
		return stop
	}
	go func() {
		for last := known; ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(upgradeCheckEvery):
			}
			now, err := os.Stat(binary)
			if err != nil {
				continue
			}
			// Seen twice, so that the installer has finished.
			if sameBuild(now, last) && !sameBuild(now, known) {
				known = now
				call := exec.Command(binary, "status", "--home", string(dir))
				Detach(call)
				_ = call.Run() // if the new file cannot run, this service goes on
			}
			last = now
		}
	}()
	return stop
}

func sameBuild(a, b os.FileInfo) bool { return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) }
