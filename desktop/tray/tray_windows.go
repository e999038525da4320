package tray

import (
	"context"
	"runtime"
	"strings"
	"time"

	"fyne.io/systray"

	"cairn/build/icons"
)

const hideWait = 2 * time.Second

// Show puts the icon in the notification area, where it would outlast a process that did not call hide.
//
// A window's messages go only to the thread that made it. RunWithExternalLoop reads them on
// another, so here the tray runs its own loop on one locked thread.
func (t *Tray) Show(ctx context.Context) (hide func()) {
	hidden := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		systray.Run(func() { t.run(ctx) }, nil)
		close(hidden)
	}()
	return func() {
		systray.Quit()
		select {
		case <-hidden:
		case <-time.After(hideWait):
		}
	}
}

func setIcon(state icons.State) { systray.SetIcon(state.ICO()) }

// literal keeps an ampersand from marking an access key.
func literal(label string) string { return strings.ReplaceAll(label, "&", "&&") }
