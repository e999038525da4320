package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
)

// busConfig names no services, so the bus starts nothing of the machine's.
const busConfig = `<busconfig><type>session</type><listen>ADDRESS</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// startKeychain runs a private bus with an unlocked GNOME Keyring on it. It returns the machine as a desktop
// session sees it, and the keyring's process.
func startKeychain(m *machine) (*machine, *process) {
	needs(m, "dbus-daemon", "gnome-keyring-daemon")
	runtime, err := os.MkdirTemp("", "bus") // short enough for sockets
	must(m, err)
	m.Cleanup(func() { _ = os.RemoveAll(runtime) })
	address := "unix:path=" + filepath.Join(runtime, "bus")
	config := m.write("bus.conf", strings.Replace(busConfig, "ADDRESS", address, 1))
	bus := m.spawn(m.command("dbus-daemon", "--nofork", "--print-address", "--config-file", config))
	m.Cleanup(func() { bus.wait() })
	eventually(m, "the bus listens", func() bool { return bus.stdout.String() != "" })

	session := m.with("DBUS_SESSION_BUS_ADDRESS="+address, "XDG_RUNTIME_DIR="+runtime)
	cmd := session.command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	cmd.Stdin = strings.NewReader("login password")
	keyring := m.spawn(cmd)
	m.Cleanup(func() { keyring.wait() })
	conn, err := dbus.Connect(address)
	must(m, err)
	defer conn.Close()
	eventually(m, "the keyring is unlocked", func() bool {
		login := conn.Object("org.freedesktop.secrets", "/org/freedesktop/secrets/collection/login")
		locked, err := login.GetProperty("org.freedesktop.Secret.Collection.Locked")
		return err == nil && locked.Value() == false
	})
	return session, keyring
}

func TestKeyInTheKeychain(t *testing.T) {
	stripped := newMachine(t)
	session, keyring := startKeychain(stripped)
	session.json("remember", "Rent is 900")
	equal(t, "key", session.json("status").Get("vault.key").String(), "keychain")
	equal(t, "doctor on the key", session.json("doctor").Get(`checks.#(name=="key").result`).String(), "ok")
	equal(t, "key file", filesUnder(t, session.vault)["vault.key"], nil)

	session.json("stop")
	equal(t, "from an IDE's environment", stripped.memories(), []string{"Rent is 900"})
	session.json("stop")
	stale := stripped.with("DBUS_SESSION_BUS_ADDRESS=unix:path=" + stripped.path("gone"))
	equal(t, "from a terminal of an earlier login", stale.memories(), []string{"Rent is 900"})
	session.json("stop")

	stripped.kill(keyring.Process.Pid)
	before := filesUnder(t, session.vault)
	contains(t, session.fails("remember", "Rent is 950").stderr, "keychain", "Unlock")
	contains(t, stripped.fails("doctor").stdout, "keychain")
	for name, content := range filesUnder(t, session.vault) {
		if !strings.HasPrefix(name, "logs/") && !bytes.Equal(content, before[name]) {
			t.Errorf("the refusal changed %s", name)
		}
	}
}

func TestKeyFileWithoutAKeychain(t *testing.T) {
	m := newMachine(t)
	equal(t, "key", m.json("status").Get("vault.key").String(), "key-file")
	for _, command := range []string{"status", "doctor"} {
		got := m.run(command)
		equal(t, "status of "+command, got.status, 0)
		contains(t, got.stdout, "key file", "stolen disk")
	}
}
