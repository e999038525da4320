package tray

import (
	"fyne.io/systray"

	"cairn/build/icons"
)

// Show puts the icon in the menu bar. Call it on the main thread before Wails runs its loop there, and hide after.
func (t *Tray) Show() (hide func()) {
	start, end := systray.RunWithExternalLoop(t.buildMenu, nil)
	start()
	return end
}

func setIcon() { systray.SetTemplateIcon(icons.Template, icons.Tray) }
