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
	bus        *dbus.Conn
	items      chan dbus.Sender
	item, menu dbus.BusObject
}

// newBus starts a bus on a socket of this name in the session's folder.
func (s *session) newBus(name string) *dbus.Conn {
	s.Helper()
	config := filepath.Join(s.folder, name+".conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, busConfig, dbus.EscapeBusAddressValue(filepath.Join(s.folder, name))), 0o600); err != nil {
		s.Fatal(err)
	}
	bus, err := dbus.Connect(s.firstLine("dbus-daemon", "--config-file", config, "--nofork", "--print-address"))
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = bus.Close() })
	return bus
}

// startBus gives the session its bus, with a panel on it.
func (s *session) startBus() *panel {
	s.Helper()
	bus := s.newBus("bus")
	p := &panel{session: s, bus: bus, items: make(chan dbus.Sender, 8)}
	const watcher = "org.kde.StatusNotifierWatcher"
	err := bus.ExportMethodTable(map[string]any{"RegisterStatusNotifierItem": func(item dbus.Sender, _ string) *dbus.Error {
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
func (p *panel) startKeychain() *process {
	p.Helper()
	keyring := p.command("gnome-keyring-daemon", "--foreground", "--components=secrets", "--unlock")
	keyring.Stdin = strings.NewReader("a password for this test")
	daemon := p.start(keyring)
	p.await("the keyring", func() bool {
		login := p.bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets/collection/login")
		locked, err := login.GetProperty("org.freedesktop.Secret.Collection.Locked")
		return err == nil && locked.Value() == false
	})
	return daemon
}

type menuEntry struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// forgetIcon is for when the app has been started again.
func (p *panel) forgetIcon() { p.item, p.menu = nil, nil }

// entries returns what the menu and its submenus show, without separators.
func (p *panel) entries() (shown []menuEntry) {
	p.Helper()
	if p.menu == nil {
		p.await("an icon in the tray", func() bool { return len(p.items) > 0 })
		owner := string(<-p.items)
		var path dbus.ObjectPath
		p.item = p.bus.Object(owner, "/StatusNotifierItem")
		if err := p.item.StoreProperty("org.kde.StatusNotifierItem.Menu", &path); err != nil {
			p.Fatal(err)
		}
		p.menu = p.bus.Object(owner, path)
	}
	var revision uint32
	var root menuEntry
	if err := p.menu.Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root); err != nil {
		p.Fatal(err)
	}
	for queue := root.Children; len(queue) > 0; queue = queue[1:] {
		var entry menuEntry
		if err := queue[0].Store(&entry); err != nil {
			p.Fatal(err)
		}
		if entry.label() != "" && entry.Properties["visible"].Value() != false {
			shown, queue = append(shown, entry), append(queue, entry.Children...)
		}
	}
	return shown
}

// label has a tick in front if the entry is checked.
func (e menuEntry) label() string {
	label, _ := e.Properties["label"].Value().(string)
	if e.Properties["toggle-state"].Value() == int32(1) {
		return "✓ " + label
	}
	return label
}

func (p *panel) labels() (labels []string) {
	for _, entry := range p.entries() {
		labels = append(labels, entry.label())
	}
	return labels
}

func (p *panel) awaitState(line string) {
	p.Helper()
	p.await("the tray to say "+line, func() bool { return slices.Index(p.labels(), line) == 0 })
}

func (p *panel) awaitEntry(label string) (id int32) {
	p.Helper()
	p.await("the tray to offer "+label, func() bool {
		return slices.ContainsFunc(p.entries(), func(e menuEntry) bool {
			id = e.ID
			return e.label() == label
		})
	})
	return id
}

func (p *panel) click(label string) {
	p.Helper()
	id := p.awaitEntry(label)
	// Quit may end the app before it replies.
	if call := p.menu.Call("com.canonical.dbusmenu.Event", dbus.FlagNoReplyExpected, id, "clicked", dbus.MakeVariant(""), uint32(0)); call.Err != nil {
		p.Fatal(call.Err)
	}
}

func (p *panel) icon() string {
	p.Helper()
	pixmap, err := p.item.GetProperty("org.kde.StatusNotifierItem.IconPixmap")
	if err != nil {
		p.Fatal(err)
	}
	return pixmap.String()
}
