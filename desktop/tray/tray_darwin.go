package tray

import (
	"context"

	"fyne.io/systray"

	"cairn/build/icons"
)

// Show puts the icon in the menu bar. Call it on the main thread before Wails runs its loop there, and hide after.
func (t *Tray) Show(ctx context.Context) (hide func()) {
	start, end := systray.RunWithExternalLoop(func() { t.run(ctx) }, nil)
	start()
	return end
}

func setIcon(state icons.State) { systray.SetTemplateIcon(state.Template(), state.PNG()) }

func literal(label string) string { return label }
