package tray

import (
	"runtime"
	"time"

	"fyne.io/systray"

	"cairn/build/icons"
)

const hideWait = 2 * time.Second

// Show puts the icon in the notification area, where it would outlast a process that did not call hide.
//
// A window's messages go only to the thread that made it. RunWithExternalLoop reads them on
// another, so here the tray runs its own loop on one locked thread.
func (t *Tray) Show() (hide func()) {
	hidden := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		systray.Run(t.buildMenu, nil)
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

func setIcon() { systray.SetIcon(icons.Windows) }
