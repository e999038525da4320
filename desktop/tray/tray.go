// Package tray is Cairn's icon and menu in the system tray. A process has at most one.
package tray

import (
	"fyne.io/systray"

	"cairn/desktop/host"
)

var stateLines = map[host.Phase]string{
	host.Starting: "Starting…",
	host.Owning:   "Serving your AI tools",
	host.Attached: "Serving your AI tools",
	host.Stopped:  "Not running",
	host.Failed:   "The vault cannot be opened",
}

// A Tray calls open and quit when the user picks them.
type Tray struct {
	open, quit func()
	// phases holds the latest phase that the menu does not show yet.
	phases chan host.Phase
}

// New returns a Tray that is not shown yet.
func New(open, quit func()) *Tray {
	return &Tray{open: open, quit: quit, phases: make(chan host.Phase, 1)}
}

// SetState changes the menu's first line. It never blocks, and must not be called concurrently.
func (t *Tray) SetState(state host.State) {
	select {
	case <-t.phases:
	default:
	}
	t.phases <- state.Phase
}

func (t *Tray) buildMenu() {
	setIcon()
	systray.SetTooltip("Cairn")
	state := systray.AddMenuItem(stateLines[host.Starting], "")
	state.Disable()
	systray.AddSeparator()
	open := systray.AddMenuItem("Open Cairn", "")
	quit := systray.AddMenuItem("Quit", "")
	go func() {
		for {
			select {
			case phase := <-t.phases:
				state.SetTitle(stateLines[phase])
			case <-open.ClickedCh:
				t.open()
			case <-quit.ClickedCh:
				t.quit()
			}
		}
	}()
}
