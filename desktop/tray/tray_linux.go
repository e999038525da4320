package tray

import (
	"context"
	"log"
	"strings"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"

	"cairn/build/icons"
)

// Show puts the icon in the tray, if the desktop has a session bus.
//
// The icon goes with the process's connection to the bus, so hide has nothing to do. The library's
// own end function is best left uncalled: it panics whenever the start went wrong.
func (t *Tray) Show(ctx context.Context) (hide func()) {
	go func() {
		if err := probeSessionBus(); err != nil {
			log.Printf("There is no tray icon (%v). Launch Cairn again to raise its window.", err)
			t.follow(ctx, func(view) {})
			return
		}
		// The title is also the item's id, by which desktops remember where the user put it.
		systray.SetTitle("Cairn")
		start, _ := systray.RunWithExternalLoop(func() { t.run(ctx) }, nil)
		start()
	}()
	return func() {}
}

// probeSessionBus keeps the library from launching a bus of its own, which no tray would be on.
func probeSessionBus() error {
	conn, err := dbus.SessionBusPrivateNoAutoStartup()
	if err == nil {
		_ = conn.Close()
	}
	return err
}

func setIcon(state icons.State) { systray.SetIcon(state.PNG()) }

// literal keeps an underscore from marking an access key.
func literal(label string) string { return strings.ReplaceAll(label, "_", "__") }
