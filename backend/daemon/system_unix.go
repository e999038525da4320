//go:build !windows

package daemon

import (
	"context"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/godbus/dbus/v5"

	"cairn/backend/home"
	"cairn/backend/socket"
)

const busWait = 2 * time.Second

// noCoreDumps keeps a crash in llama.cpp from writing the key and the indexes to disk.
func noCoreDumps() {
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})
}

// prepareSuccessor keeps the socket and the ports open, so that callers wait for the fresh program and are not refused.
func (d *Daemon) prepareSuccessor(program string) (succeed func(context.Context) error) {
	kept := socket.Keep(append(d.ports.Listeners(), d.listener)...)
	return func(context.Context) error { return kept.Exec(program) }
}

// shareSessionBus lets a service that an IDE started, without the environment, reach the keychain:
// an owner that knows the session bus notes its address for those that do not.
func shareSessionBus(dir home.Dir) {
	const variable = "DBUS_SESSION_BUS_ADDRESS"
	note := dir.Join("session-bus")
	// A terminal that has outlived its login names a bus that is gone.
	if address := os.Getenv(variable); busAnswers(address) {
		_ = home.WriteFile(note, []byte(address+"\n"), 0o600)
		return
	}
	noted, _ := os.ReadFile(note)
	if address := strings.TrimSpace(string(noted)); busAnswers(address) {
		_ = os.Setenv(variable, address)
	}
}

// busAnswers tells a live bus from that of an earlier login, which must not hide the standard one.
func busAnswers(address string) bool {
	if address == "" {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), busWait)
	defer cancel()
	conn, err := dbus.Connect(address, dbus.WithContext(ctx))
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}
