//go:build windowtest

package windowtest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"
)

// The bus names no service folder, so nothing installed on the machine is started for it.
const busConfig = `<busconfig>
  <type>session</type>
  <listen>unix:path=%s</listen>
  <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>`

// A panel plays the desktop's tray: items register with it, and it works their menus.
type panel struct {
	*session
	bus   *dbus.Conn
	items chan dbus.Sender
	menu  dbus.BusObject
}

// startBus gives the session its bus, with a panel on it.
func (s *session) startBus() *panel {
	s.Helper()
	config := filepath.Join(s.folder, "bus.conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, busConfig, dbus.EscapeBusAddressValue(filepath.Join(s.folder, "bus"))), 0o600); err != nil {
		s.Fatal(err)
	}
	bus, err := dbus.Connect(s.firstLine("dbus-daemon", "--config-file", config, "--nofork", "--print-address"))
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = bus.Close() })
	p := &panel{session: s, bus: bus, items: make(chan dbus.Sender, 8)}
	const watcher = "org.kde.StatusNotifierWatcher"
	err = bus.ExportMethodTable(map[string]any{"RegisterStatusNotifierItem": func(item dbus.Sender, _ string) *dbus.Error {
		p.items <- item
		return nil
	}}, "/StatusNotifierWatcher", watcher)
	if err == nil {
		_, err = bus.RequestName(watcher, dbus.NameFlagDoNotQueue)
	}
	if err != nil {
		s.Fatal(err)
	}
	return p
}

// startKeychain puts an unlocked keyring on the bus, as a login does.
func (p *panel) startKeychain() {
	p.Helper()
	keyring := p.command("gnome-keyring-daemon", "--foreground", "--components=secrets", "--unlock")
	keyring.Stdin = strings.NewReader("a password for this test")
	p.start(keyring)
	p.await("the keyring", func() bool {
		login := p.bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets/collection/login")
		locked, err := login.GetProperty("org.freedesktop.Secret.Collection.Locked")
		return err == nil && locked.Value() == false
	})
}

type menuEntry struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// entries returns the labels of the menu, without its separators, and their ids.
func (p *panel) entries() (labels []string, ids []int32) {
	p.Helper()
	if p.menu == nil {
		p.await("an icon in the tray", func() bool { return len(p.items) > 0 })
		item := string(<-p.items)
		var path dbus.ObjectPath
		if err := p.bus.Object(item, "/StatusNotifierItem").StoreProperty("org.kde.StatusNotifierItem.Menu", &path); err != nil {
			p.Fatal(err)
		}
		p.menu = p.bus.Object(item, path)
	}
	var revision uint32
	var root menuEntry
	if err := p.menu.Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root); err != nil {
		p.Fatal(err)
	}
	for _, child := range root.Children {
		var entry menuEntry
		if err := child.Store(&entry); err != nil {
			p.Fatal(err)
		}
		if label, ok := entry.Properties["label"].Value().(string); ok {
			labels, ids = append(labels, label), append(ids, entry.ID)
		}
	}
	return labels, ids
}

func (p *panel) awaitState(line string) {
	p.Helper()
	p.await("the tray to say "+line, func() bool {
		labels, _ := p.entries()
		return slices.Equal(labels, []string{line, "Open Cairn", "Quit"})
	})
}

func (p *panel) click(label string) {
	p.Helper()
	labels, ids := p.entries()
	at := slices.Index(labels, label)
	if at < 0 {
		p.Fatalf("the menu is %q, without %q", labels, label)
	}
	// Quit may end the app before it replies.
	call := p.menu.Call("com.canonical.dbusmenu.Event", dbus.FlagNoReplyExpected, ids[at], "clicked", dbus.MakeVariant(""), uint32(0))
	if call.Err != nil {
		p.Fatal(call.Err)
	}
}
